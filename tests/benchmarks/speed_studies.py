"""Whole studies, cold, from their inputs to the report."""

from benchmarks.inputs import nlm_files
from benchmarks.pipeline import load_study, run_cold


def measure(data):
    studies = {"976 abstracts": {"corpus": [data / "yeast/abstracts.tsv.gz"]}, "example": {}}
    studies["NLM's two files"] = {"corpus": nlm_files()}
    studies |= {name: load_study(data, name) for name in ("arabidopsis", "human", "tratz")}
    return [{"study": name, **run_cold(study)} for name, study in studies.items()]
