"""Relation accuracy on the bundled set and on Tratz's, and the mapping of nouns to MeSH.

The rows for a pretrained encoder need the extra `encoder`, and are left out without it.
"""

from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from benchmarks.inputs import nlm_files
from benchmarks.pipeline import results_of

ENCODER = "sentence-transformers/all-mpnet-base-v2"
TRATZ = ("fine-random", "coarse-random", "fine-lexical", "coarse-lexical")
WITH_ENCODER = ("fine-random", "coarse-lexical")


def _read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""])


def _result(name, study):
    with results_of(study, f"results/compounds/{name}") as results:
        return _read(results / "compounds" / name)


def _accuracy(name, seeds, **compounds):
    metrics = _result("metrics.tsv", {"seeds": seeds, "compounds": compounds})
    shown = ["acc1", "acc2", "acc3", "weighted_f1", "calibration_error"]
    ours = metrics[(metrics["data"] != "paper") & metrics["metric"].isin(shown)]
    for (split, model), rows in ours.groupby(["split", "model"], sort=False):
        figures = rows.set_index("metric")["value"].to_dict()
        yield {"set": name, "split": split, "model": model, **figures}


def _mapping():
    """A model judged each sampled branch. A noun that now maps elsewhere counts as wrong."""
    nouns = _result("nouns.tsv", {"corpus": nlm_files()}).set_index("noun")
    mapped = nouns["method"] != "unknown"
    checked = _read(Path(__file__).with_name("checked_mappings.tsv"))
    same = checked["noun"].map(nouns["tree_number"].str[0]) == checked["branch"]
    right = (same & (checked["model_label"] == "right")).groupby(checked["sampled_from"]).mean()
    coverage = {
        "occurrences": nouns["count"][mapped].sum() / nouns["count"].sum(),
        "distinct nouns": mapped.mean(),
    }
    for unit, share in coverage.items():
        yield {"set": f"mined {unit}", "coverage": share, "right, model-labelled": right[unit]}


def measure(data):
    rows = [*_accuracy("bundled, model-labelled", seeds=5), *_mapping()]
    for name in TRATZ:
        labelled = str(data / f"compounds/tratz-{name}.tsv")
        rows += _accuracy(name, 1, labelled=labelled, models=["lexical-lr", "best"])
        if name in WITH_ENCODER and find_spec("transformers"):
            options = {"labelled": labelled, "models": ["best"], "encoder": ENCODER}
            rows += _accuracy(f"{name}, with the encoder", 1, **options)
    return rows
