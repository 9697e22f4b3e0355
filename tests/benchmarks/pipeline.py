"""Cold runs of the workflow, as a user starts them."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

ROOT = Path(__file__).parents[2]


def run_cold(study, *targets):
    """Seconds on two cores in an empty folder, and the job that took the most memory."""
    with TemporaryDirectory() as folder:
        config = Path(folder, "study.json")
        config.write_text(json.dumps(study, default=str))
        command = [sys.executable, "-m", "snakemake", *targets, "--cores", "2", "-d", folder]
        start = time.perf_counter()
        subprocess.run(
            [*command, "--configfile", config], cwd=ROOT, check=True, capture_output=True
        )
        seconds = time.perf_counter() - start
        logs = Path(folder, "results/benchmarks")
        megabytes, job = max(
            (pd.read_csv(path, sep="\t").max_rss.fillna(0).max(), path.relative_to(logs).parts[0])
            for path in logs.rglob("*.tsv")
        )
    return {"seconds": seconds, "largest job": job.removesuffix(".tsv"), "MB": round(megabytes)}
