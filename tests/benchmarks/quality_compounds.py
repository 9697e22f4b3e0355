"""Relations on the bundled set and on Tratz's, brackets, mined compounds, and nouns in MeSH.

The rows for a pretrained encoder need the extra `encoder`, and are left out without it.
"""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import nlm_files
from benchmarks.pipeline import ROOT, results_of
from medsift import classify_compounds
from medsift.compounds.classifier import RelationClassifier
from medsift.compounds.labelled import Example, bundled_examples, collect, make_splits
from medsift.core.accounting import Tally

ENCODER = "sentence-transformers/all-mpnet-base-v2"
TRATZ = ("fine-random", "coarse-random", "fine-lexical", "coarse-lexical")
WITH_ENCODER = ("coarse-lexical",)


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
    checked = checked[checked["noun"].isin(nouns.index)]
    same = checked["noun"].map(nouns["tree_number"].str[0]) == checked["branch"]
    right = (same & (checked["model_label"] == "right")).groupby(checked["sampled_from"]).mean()
    coverage = {
        "occurrences": nouns["count"][mapped].sum() / nouns["count"].sum(),
        "distinct nouns": mapped.mean(),
    }
    for unit, share in coverage.items():
        yield {"set": f"mined {unit}", "coverage": share, "right, model-labelled": right[unit]} | {
            "n": (checked["sampled_from"] == unit).sum()
        }


def with_later_samples():
    """The same 50-50 test halves, when the two later samples are trained on as well."""
    data = collect(bundled_examples("random"), str.casefold, Tally(""))
    hits = []
    for split in make_splits(data, seeds=5):
        if split.name == "50-50":
            half = [Example(*data.written[row], data.labels[row].split("|")) for row in split.train]
            examples = half + bundled_examples("uncertain", "common")
            model = RelationClassifier(compact=True).fit_examples(examples, Tally(""))
            guesses = zip(model.predict(data.written[split.test]), split.test, strict=True)
            hits += [guess in data.labels[row].split("|") for guess, row in guesses]
    yield {"set": "bundled, with the later samples", "split": "50-50", "acc1": np.mean(hits)}


def bracketing(data):
    """Left and right count equally, as they would in a balanced set."""
    own = _read(ROOT / "tools/bracketings.tsv").query("part == 'test'")
    craft = _read(data / "compounds/craft-bracketing.tsv.gz")
    craft = craft[craft["splits"].str.contains("test") & (craft["label"] != "mixed")]
    compound = craft["w1"] + " " + craft["w2"] + " " + craft["w3"]
    craft = pd.DataFrame({"compound": compound, "bracketing": craft["label"]})
    for name, rows in {"model-labelled": own, "CRAFT": craft}.items():
        is_left = classify_compounds(rows["compound"])["bracketing"].str.startswith("[")
        right = (is_left == (rows["bracketing"] == "left")).groupby(rows["bracketing"]).mean()
        yield {"set": f"brackets, {name}", "n": len(rows), "acc1": right.mean(), **right.to_dict()}


def mined():
    """A model labelled each sampled compound in its sentence, without seeing the relation given."""
    rows = _read(Path(__file__).with_name("mined_compounds.tsv"))
    found = classify_compounds(rows[["modifier", "head"]])["relation"]
    labels = zip(found, rows["relation"], strict=True)
    right = [label != "wrong-parse" and guess in label.split("|") for guess, label in labels]
    formed = (rows["relation"] != "wrong-parse").mean()
    yield {"set": "mined, model-labelled", "well formed": formed, "acc1": np.mean(right)}


def measure(data):
    rows = [*_accuracy("bundled, model-labelled", seeds=5), *with_later_samples()]
    rows += [*bracketing(data), *mined(), *_mapping()]
    for name in TRATZ:
        labelled = str(data / f"compounds/tratz-{name}.tsv")
        rows += _accuracy(name, 1, labelled=labelled, models=["lexical-lr", "best"])
        if name in WITH_ENCODER and find_spec("transformers"):
            options = {"labelled": labelled, "models": ["best"], "encoder": ENCODER}
            rows += _accuracy(f"{name}, with the encoder", 1, **options)
    return rows
