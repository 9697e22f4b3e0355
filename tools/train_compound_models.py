"""Fits the two models that ship for compounds.

    python tools/train_compound_models.py relations
    python tools/train_compound_models.py bracketing --craft craft-bracketing.tsv.gz

Fit them again after any change to the bundled vectors, the phrase counts or the labels.
"""

import argparse
from pathlib import Path

import pandas as pd

from medsift.compounds import bracketing, classifier
from medsift.compounds.labelled import bundled_examples
from medsift.core.accounting import Tally

BRACKETINGS = Path(__file__).with_name("bracketings.tsv")
CRAFT_WEIGHT = 0.5  # CRAFT calls a flat phrase right-branching, so many of its labels are wrong.


def read_bracketings(part: str, craft: Path | None) -> pd.DataFrame:
    """The `train` or `test` compounds, with their `bracketing` and their `source`."""
    own = pd.read_csv(BRACKETINGS, sep="\t", keep_default_na=False)
    tables = [own[own["part"] == part].rename(columns={"opens_with": "source"})]
    if craft:
        rows = pd.read_csv(craft, sep="\t", keep_default_na=False).query("label != 'mixed'")
        rows = rows[rows["splits"].str.contains("test") == (part == "test")]
        compound = rows["w1"] + " " + rows["w2"] + " " + rows["w3"]
        tables.append(
            pd.DataFrame({"compound": compound, "bracketing": rows["label"], "source": "CRAFT"})
        )
    return pd.concat(tables, ignore_index=True)


def fit_bracketer(rows: pd.DataFrame) -> bracketing.Bracketer:
    """Within each source, left and right weigh the same."""
    sizes = (
        rows.groupby(keys)["source"].transform("size")
        for keys in (["source"], ["source", "bracketing"])
    )
    weights = (
        next(sizes)
        / next(sizes)
        / 2
        * (rows["source"] == "CRAFT").map({True: CRAFT_WEIGHT, False: 1})
    )
    is_left = (rows["bracketing"] == "left").to_numpy()
    return bracketing.Bracketer.fit(list(rows["compound"]), is_left, weights.to_numpy())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", choices=["relations", "bracketing"])
    parser.add_argument("--craft", type=Path, help="CRAFT's compounds of three nouns")
    arguments = parser.parse_args()
    if arguments.model == "relations":
        model = classifier.RelationClassifier(compact=True)
        model.fit_examples(bundled_examples(), Tally("")).save(classifier.BUNDLED_MODEL)
    else:
        tested = read_bracketings("test", arguments.craft)["compound"].str.lower()
        rows = read_bracketings("train", arguments.craft)
        fit_bracketer(rows[~rows["compound"].str.lower().isin(tested)]).save(
            bracketing.BUNDLED_MODEL
        )


if __name__ == "__main__":
    main()
