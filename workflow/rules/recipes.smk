"""How a rule calls its function in medsift.jobs, and how a rerun is decided by content.

Writes results/work/recipes/, a file per job, and results/work/digests.json.
"""

import atexit
import shlex
import sys
from functools import cache
from pathlib import Path

from snakemake.io import apply_wildcards

from medsift.io.fetch.sources import is_remote
from medsift.io.folders import files_in
from medsift.jobs.code_hash import hash_code
from medsift.jobs.digests import Digests
from medsift.jobs.recipes import Recipe, as_list, paths_of, read_recipe, store_recipe

IN_CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
RUNNER = ["python" if IN_CONDA else sys.executable, str(ROOT / "workflow/scripts/launch.py")]
JOB = (
    shlex.join(RUNNER).replace("{", "{{").replace("}", "}}") + " {input.recipe:q} {log:q} {threads}"
)
PLANNED = set()  # The recipes of the jobs that lead to this run's targets.


class StudyFiles:
    """Files that count by their content. Snakemake sees only those that it has to download."""

    def __init__(self, paths):
        self.paths = paths

    def __call__(self, wildcards):
        paths = as_list(self.paths(wildcards))
        return [ancient(path) for path in paths if is_remote(SOURCES.get(path, ""))]


def bundled(path):
    """An input that ships with medsift."""
    return StudyFiles(lambda wildcards: str(path))


def recipe(function, **options):
    """The input that makes a rule call `function`, with its named files and these settings.

    A setting may be a function of the wildcards.
    """

    def stored(wildcards):
        owner = next(each for each in workflow.rules if each.input.get("recipe") is stored)
        path = recipe_path(owner, wildcards)
        store_recipe(describe(owner, wildcards), path)
        PLANNED.add(path)
        return str(path.absolute() if prefix_of(owner) else path)

    stored.function, stored.options = function, options
    return stored


def describe(owner, wildcards):
    """The recipe that this study gives one job."""
    call, prefix = owner.input.recipe, prefix_of(owner)
    inputs = {name: files for name, files in owner.input.items() if name != "recipe"}
    own = [name for name, files in inputs.items() if isinstance(files, StudyFiles)]
    inputs = {name: resolve(files, wildcards, prefix) for name, files in inputs.items()}
    return Recipe(
        name=owner.name,
        wildcards=dict(wildcards.items()),
        function=call.function,
        inputs=inputs,
        outputs={name: resolve(files, wildcards, prefix) for name, files in owner.output.items()},
        records=resolve([*owner.log, owner.benchmark], wildcards, prefix),
        settings={
            name: value(wildcards) if callable(value) else value
            for name, value in call.options.items()
        },
        code=call.function and hash_code(call.function.rpartition(".")[0]),
        digests={
            path: digests(prefix).of(Path(path)) for name in own for path in as_list(inputs[name])
        },
    )


def resolve(files, wildcards, prefix):
    """The paths that a rule's input or output stands for in one job."""
    if isinstance(files, list):
        return [path for file in files for path in as_list(resolve(file, wildcards, prefix))]
    if not callable(files):
        return apply_wildcards(str(files), wildcards)
    paths = files.paths(wildcards) if isinstance(files, StudyFiles) else files(wildcards)
    made = ("results/", "downloads/") if prefix else ()
    placed = [prefix * path.startswith(made) + path for path in as_list(paths)]
    return placed[0] if isinstance(paths, str) else placed


def recipe_path(owner, wildcards):
    """It is named as the job's log is."""
    log = Path(resolve(owner.log[0], wildcards, "").removeprefix(prefix_of(owner)))
    name = log.relative_to("results/logs").with_suffix(".json")
    return Path(prefix_of(owner), "results/work/recipes", name)


def prefix_of(owner):
    """The folder that another workflow, which uses this one as a module, puts before each path."""
    return str(owner.log[0]).rpartition("results/logs/")[0]


@cache
def digests(prefix):
    known = Digests(Path(prefix, "results/work/digests.json").absolute())
    atexit.register(known.save)
    return known


def input_mb(input):
    """The size of all that a job reads. Files that are not made yet count as empty."""
    paths = map(Path, paths_of(read_recipe(Path(input.recipe))["inputs"]))
    files = (file for path in paths if path.exists() for file in files_in(path))
    return sum(file.stat().st_size for file in files) / 2**20
