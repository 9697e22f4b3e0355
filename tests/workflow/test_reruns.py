"""What a rerun repeats, and that how a study is run never changes its results."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
import yaml

from support.running import (
    EXAMPLE,
    QUICK,
    command,
    copy_project,
    differences,
    example_articles,
    jobs,
    snakemake,
    write_articles,
)

GENES = yaml.safe_load((EXAMPLE / "study.yaml").read_text())["genes"]
GENES |= {key: str(EXAMPLE / GENES[key]) for key in ("names", "labels", "ontology")}
STUDY = QUICK | {"corpus": "medline/*.xml", "genes": GENES | {"models": ["words+terms", "best"]}}
ONE_RULE_PER_STAGE = [
    *("read", "tag", "rank_terms", "find_mentions", "count_features", "run_best"),
    *("compare_compound_models", "write_report"),
]
PAGES = {"write_report", "write_explorer", "all"}
TEXT_RULES = {"read", "tag", "find_definitions"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def finished(tmp_path_factory, project):
    folder = tmp_path_factory.mktemp("finished")
    write_articles(folder / "medline/n1.xml", example_articles())
    snakemake(folder, study=STUDY, project=project)
    return folder


@pytest.fixture
def planned(finished, project):
    return lambda study=STUDY: jobs(snakemake(finished, "-n", study=study, project=project))


@contextmanager
def edited(path):
    original = path.read_bytes()
    path.write_bytes(original + b"\n")
    try:
        yield
    finally:
        path.write_bytes(original)


def test_a_rerun_does_nothing(finished, project):
    assert "Nothing to be done" in snakemake(finished, study=STUDY, project=project)


def test_a_new_update_file_is_the_only_one_read_and_tagged(finished, project, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "run")
    write_articles(folder / "medline/n2.xml", example_articles()[:1])
    counts = jobs(snakemake(folder, "-n", study=STUDY, project=project))
    assert {rule: counts[rule] for rule in TEXT_RULES} == dict.fromkeys(TEXT_RULES, 1)


@pytest.mark.parametrize(
    ("section", "change", "expected"),
    [
        ("compounds", {"iterations": 11}, {"compare_compound_models", "score_compound_models"}),
        ("genes", {"min_docs": [2]}, {"score_paper_models", "assess_genes"}),
    ],
)
def test_a_changed_classifier_setting_reruns_only_its_models(planned, section, change, expected):
    rules = planned(STUDY | {section: STUDY[section] | change})
    assert set(rules) == expected | PAGES | {"note_study"}


def test_an_edit_to_the_plots_redraws_only_the_report(planned, project):
    with edited(project / "src/medsift/report/plots.py"):
        assert set(planned()) == {"write_report", "all"}


def test_an_edit_to_the_tagger_retags_but_reads_nothing(planned, project):
    with edited(project / "src/medsift/text/tagger.py"):
        assert {"read", "tag"} & set(planned()) == {"tag"}


def kill_during(rule, folder, line):
    """Kill Snakemake and its jobs, with no warning, once a job of this rule has begun its work."""
    logs = folder / "results/logs"
    with subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL, process_group=0) as process:
        while not [*logs.glob(f"{rule}.log"), *logs.glob(f"{rule}/*.log")]:
            assert process.poll() is None, f"the run ended before {rule}"
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
    shutil.rmtree(folder / ".snakemake/locks")  # What --unlock does, a second sooner.


def test_kills_cores_and_the_split_into_files_change_no_result(finished, project, tmp_path):
    articles = example_articles()
    # The second file repeats some records, as an update does.
    write_articles(tmp_path / "medline/n1.xml", articles[:120])
    write_articles(tmp_path / "medline/n2.xml", articles[100:])
    options = ["--cores", "1", "--rerun-incomplete"]
    for rule in ONE_RULE_PER_STAGE:
        line = command(tmp_path, *options, "--until", rule, study=STUDY, project=project)
        kill_during(rule, tmp_path, line)
    snakemake(tmp_path, *options, study=STUDY, project=project)
    assert differences(finished, tmp_path) == ["duplicates.parquet", "duplicates.tsv"]


def test_a_benchmark_holds_the_jobs_own_memory(finished):
    names, cells = map(
        str.split, (finished / "results/benchmarks/rank_terms.tsv").read_text().splitlines()
    )
    assert float(cells[names.index("max_rss")]) > 60  # The launcher takes 10 MB.


def test_a_job_that_the_system_kills_is_named_and_the_run_ends(tmp_path):
    project = copy_project(tmp_path / "project")
    with (project / "src/medsift/jobs/provenance.py").open("a") as module:
        module.write("import os\ndef list_inputs(**_): os.kill(os.getpid(), 9)\n")
    output = snakemake(tmp_path, "list_inputs", project=project, succeeds=False)
    assert "Error in rule list_inputs" in output
