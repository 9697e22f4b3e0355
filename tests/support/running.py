"""Runs the workflow as a user does, and compares what two runs made."""

import gzip
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from support.medline import article_set

CHECKOUT = Path(__file__).parents[2]
EXAMPLE = CHECKOUT / "workflow/example"

# Small enough for tests that need every stage to run, but no good scores.
QUICK = {
    "seeds": 1,
    "compounds": {"models": ["mesh2", "best"], "hidden_sizes": [10], "iterations": 10},
}


def command(folder, *arguments, study=None, project=CHECKOUT):
    folder.mkdir(parents=True, exist_ok=True)
    line = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", project / "Snakefile"]
    if study is not None:
        (folder / "study.yaml").write_text(yaml.safe_dump(study))
        line += ["--configfile", "study.yaml"]
    return line if {"--cores", "--profile"} & set(arguments) else [*line, "--cores", "2"]


def run(line, folder, succeeds=True):
    """All that the command prints."""
    done = subprocess.run(
        line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
    return done.stdout


def snakemake(folder, *arguments, succeeds=True, **options):
    return run(command(folder, *arguments, **options), folder, succeeds)


def medsift(folder, *arguments, succeeds=True):
    line = [sys.executable, "-c", "from medsift.cli import main; main()", *arguments]
    return run(line, folder, succeeds)


def jobs(output):
    """How many jobs of each rule a run, or a dry run, planned."""
    table = re.search(r"^Job stats:\n.*\n-.*\n((?:.+\n)*?)total", output, re.MULTILINE)
    rows = map(str.split, table[1].splitlines() if table else [])
    return {rule: int(count) for rule, count in rows}


def copy_project(folder):
    """A checkout that a test may edit."""
    for name in ("src", "workflow", "envs", "profiles"):
        shutil.copytree(CHECKOUT / name, folder / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


def example_articles():
    xml = gzip.decompress((EXAMPLE / "abstracts.xml.gz").read_bytes()).decode()
    return re.findall("<PubmedArticle>.*?</PubmedArticle>", xml)


def write_articles(path, articles):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(article_set(*articles), encoding="utf-8")


def tables(folder):
    """Every table meant for users, as a path under results/."""
    top = folder / "results"
    stages = ("terms", "features", "genes", "compounds")
    files = [*top.iterdir(), *(f for stage in stages for f in (top / stage).rglob("*"))]
    return {f.relative_to(top) for f in files if f.suffix in (".tsv", ".parquet") and f.is_file()}


def differences(first, second):
    """The names of the tables that are not identical in two runs."""
    names = tables(first) | tables(second)
    assert names
    runs = (first / "results", second / "results")
    return sorted(str(name) for name in names if not _same(*(run / name for run in runs)))


def _same(one, other):
    if not (one.exists() and other.exists()):
        return False
    if one.read_bytes() == other.read_bytes():
        return True
    # The same rows may lie in different row groups.
    return one.suffix == ".parquet" and pd.read_parquet(one).equals(pd.read_parquet(other))
