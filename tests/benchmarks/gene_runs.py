"""The Arabidopsis study, run through the workflow for the gene benchmarks."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pipeline import ROOT


@contextmanager
def arabidopsis_results(data, *targets):
    """The results folder, once the targets are made."""
    text = (data.parent / "studies/arabidopsis.yaml").read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        study = Path(folder, "study.yaml")
        study.write_text(text.replace("../shared/data", str(data)), encoding="utf-8")
        arguments = [*targets, "--cores", "2", "-d", folder, "--configfile", study]
        subprocess.run(
            [sys.executable, "-m", "snakemake", *arguments],
            cwd=ROOT,
            check=True,
            capture_output=True,
        )
        yield Path(folder, "results")
