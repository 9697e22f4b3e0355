"""The start and the end of a run.

A run that succeeds writes results/settings.yaml, and moves what its study did not make to
earlier-results/.
"""

from contextlib import ExitStack

import yaml
from snakemake.io import strip_wildcard_constraints
from snakemake.iocontainers import Wildcards

from medsift.core.errors import PROBLEMS
from medsift.core.files import written_whole
from medsift.jobs.forking import fork_server
from medsift.jobs.outdated import SETTINGS, current_files, set_aside
from medsift.jobs.recipes import is_stored

UNTIL_THE_END = ExitStack()


def spare_the_scheduler():
    """Lift Snakemake's default of 100 jobs a second, which these jobs never reach.

    To enforce it, the scheduler wakes once a second for every job that has finished while others
    wait, which soon takes a whole core. A stricter limit is a user's, and stays. An input function
    calls this, since only those run after the settings are made and before they are used.
    """
    scheduling = workflow.scheduling_settings
    limit = scheduling and scheduling.max_jobs_per_timespan
    if limit and limit.max_jobs >= 100 * limit.timespan:
        scheduling.max_jobs_per_timespan = None
    return []


def begin_run():
    """Have jobs leave their complaints for `end_run`."""
    PROBLEMS.write_text("")
    if asks_for_experiment():
        EXPERIMENT_ASKED_FOR.parent.mkdir(parents=True, exist_ok=True)
        EXPERIMENT_ASKED_FOR.touch()
    digests("").save()  # Jobs on a cluster read the Snakefile again.
    if workflow.local_exec and not IN_CONDA:
        UNTIL_THE_END.enter_context(fork_server(ROOT / "workflow/scripts/fork_server.py"))


def end_run(succeeded):
    """After Snakemake's own last words, give the warnings and what was made, or else the errors."""
    UNTIL_THE_END.close()
    lines = PROBLEMS.read_text(encoding="utf-8").splitlines()
    PROBLEMS.unlink()
    lines = [line for line in lines if line.startswith("warning: ") == succeeded]
    if succeeded:
        lines += tidy_results()
        save_settings()
        lines += what_was_made()
    else:
        Path(STUDY).unlink(missing_ok=True)
    for line in reversed(dict.fromkeys(lines)):
        atexit.register(print, f"medsift: {line}", file=sys.stderr)


def tidy_results():
    """Only files that some rule could have written are moved; a user's own notes stay."""
    current = current_files([*RESULTS, *ON_REQUEST, *TALLIES], PLANNED, is_unchanged)
    patterns = (
        str(file)
        for each in workflow.rules
        if not any(file.startswith("downloads/") for file in each.output)
        for file in [*each.output, *each.log, each.benchmark]
        if str(file).startswith("results/") and not str(file).startswith("results/work/")
    )
    counts = "results/accounting/**/*.parquet"  # Also those of a rule that has since been renamed.
    written = {file for pattern in [*patterns, counts] for file in existing_files(pattern)}
    if outdated := sorted(map(Path, written - current)):
        return [f"moved what this study did not make to {set_aside(outdated).resolve()}"]
    return []


def existing_files(pattern):
    return map(str, Path().glob(re.sub(r"\{\w+\}", "*", strip_wildcard_constraints(pattern))))


def is_unchanged(stored):
    owners = [each for each in workflow.rules if each.name == stored["name"]]
    wildcards = Wildcards(fromdict=stored["wildcards"])
    if not owners or ("batch" in stored["wildcards"] and wildcards.batch not in FILES):
        return False
    return is_stored(describe(owners[0], wildcards), recipe_path(owners[0], wildcards))


def save_settings():
    merged = yaml.safe_dump(settings.model_dump(), sort_keys=False, allow_unicode=True)
    with written_whole(SETTINGS) as draft:
        draft.write_text(merged, encoding="utf-8")


def what_was_made():
    planned = {file for path in PLANNED for file in paths_of(read_recipe(path)["outputs"])}
    made = [Path(file).resolve() for file in [*RESULTS, *ON_REQUEST] if file in planned]
    reports = [f"the report is {file}" for file in made if file.name == "report.html"]
    return reports or [f"made {file}" for file in made]
