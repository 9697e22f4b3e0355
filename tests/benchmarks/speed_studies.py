"""Whole studies, cold, from their inputs to the report."""

import yaml

from benchmarks.inputs import nlm_files
from benchmarks.pipeline import run_cold


def measure(data):
    studies = {"example": {}, "NLM's two files": {"corpus": nlm_files()}}
    for name in ("arabidopsis", "tratz"):
        text = (data.parent / f"studies/{name}.yaml").read_text(encoding="utf-8")
        studies[name] = yaml.safe_load(text.replace("../shared/data", str(data)))
    return [{"study": name, **run_cold(study)} for name, study in studies.items()]
