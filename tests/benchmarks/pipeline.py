"""Cold runs of the workflow, as a user starts them."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

ROOT = Path(__file__).parents[2]


def load_study(data, name):
    """A study from the folder beside the data, with its paths made absolute."""
    text = (data.parent / f"studies/{name}.yaml").read_text(encoding="utf-8")
    return yaml.safe_load(text.replace("../shared/data", str(data)))


@contextmanager
def results_of(study, *targets):
    """The results folder, once the targets are made on two cores in an empty folder."""
    with TemporaryDirectory() as folder:
        config = Path(folder, "study.json")
        config.write_text(json.dumps(study, default=str))
        command = [sys.executable, "-m", "snakemake", *targets, "--cores", "2", "-d", folder]
        subprocess.run(
            [*command, "--configfile", config], cwd=ROOT, check=True, capture_output=True
        )
        yield Path(folder, "results")


def run_cold(study, *targets):
    """The seconds that a run takes, and the job that took the most memory."""
    start = time.perf_counter()
    with results_of(study, *targets) as results:
        seconds = time.perf_counter() - start
        logs = results / "benchmarks"
        megabytes, job = max(
            (pd.read_csv(path, sep="\t").max_rss.fillna(0).max(), path.relative_to(logs).parts[0])
            for path in logs.rglob("*.tsv")
        )
    return {"seconds": seconds, "largest job": job.removesuffix(".tsv"), "MB": round(megabytes)}
