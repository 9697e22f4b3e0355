"""Brackets, relations and paraphrases of compounds that come with no sentence."""

import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from medsift import classify_compounds
from medsift.compounds.bracketing import Bracketer, Words, bundled_bracketer, windows_of_three
from medsift.compounds.classifier import RelationClassifier
from medsift.compounds.phrases import PhraseCounts, bundled_counts, word_keys
from medsift.compounds.relations import COLUMNS, definitions, paraphrases, parse

BRACKETINGS = [
    "[lung cancer] risk",
    "[heart rate] variability",
    "[rotator cuff] repair",
    "[zinc finger] protein",
    "[bone marrow] biopsy",
    "stroke [risk factor]",
    "glioma [cell line]",
    "[lung cancer] [risk factor]",
    "[type 2 diabetes mellitus] patients",
    "[T cell] activation",
    "mouse [T cell]",
    "[vitamin D] deficiency",
    "[quality of life] score",
    "[fatty acid] synthesis",
    "liver biopsy",
]


def plain(bracketing):
    return re.sub(r"[][]", "", bracketing)


def test_brackets():
    assert list(classify_compounds(map(plain, BRACKETINGS))["bracketing"]) == BRACKETINGS


def test_a_relation_and_a_paraphrase_at_each_level():
    [row] = classify_compounds(["liver biopsy frequency"]).itertuples()
    assert (row.modifier, row.head, row.relation) == ("liver biopsy", "frequency", "time-of")
    assert row.paraphrase == "frequency of liver biopsy"
    assert row.parts == "liver biopsy: biopsy of liver (procedure)"


@pytest.mark.parametrize(
    ("modifier", "head", "relation", "expected"),
    [
        ("radiation", "injury", "cause", "injury caused by radiation"),
        ("insulin", "Resistance", "other", "Resistance to insulin"),
        ("vitamin A", "B cells", "purpose", "B cells for vitamin A"),
        ("{0}", "firm", "OWNER", "firm related to {0}"),
    ],
)
def test_paraphrases(modifier, head, relation, expected):
    said = paraphrases(*(pa.array([each]) for each in (modifier, head, relation)))
    assert said.to_pylist() == [expected]


def test_another_scheme_borrows_no_meanings_from_a_shared_name():
    model = RelationClassifier().fit([("oil", "pump"), ("state", "bank")], ["PURPOSE", "OWNER"])
    [row] = classify_compounds(["oil pump"], model).itertuples()
    assert (row.relation, row.paraphrase) == ("PURPOSE", "pump related to oil")
    assert not len(definitions(model.relations_))


def test_any_words_give_a_whole_tree_that_does_not_depend_on_the_other_rows():
    generator = random.Random(0)
    words = ["cell", "T", "2", "of", "lung", "risk", "fatty", "acid", "β", "%", "Müller", "中"]
    texts = [" ".join(generator.choices(words, k=generator.randint(2, 9))) for _ in range(300)]
    rows = parse([(text,) for text in texts]).to_pylist()
    for text, row in zip(texts, rows, strict=True):
        assert text == row["compound"] == plain(row["bracketing"])
        assert text == f"{row['modifier']} {row['head']}"
        assert row["bracketing"].count("[") == row["bracketing"].count("]")
        parts = {text, *(level[side] for level in row["levels"] for side in level)}
        assert {f"{level['modifier']} {level['head']}" for level in row["levels"]} <= parts
    assert parse([(text,) for text in texts[::-7]]).to_pylist() == rows[::-7]


def test_rows_keep_their_order_and_index():
    texts = pd.Series(["lung cyst", None, "lung", "  lung   cyst "], index=list("dcba"))
    table = classify_compounds(texts)
    assert (list(table.index), list(table.columns)) == (list("dcba"), COLUMNS)
    assert list(table["relation"].isna()) == [False, True, True, False]
    assert classify_compounds([]).empty
    given = classify_compounds(pd.DataFrame({"modifier": ["lung"], "head": ["cancer risk"]}))
    assert list(given["bracketing"]) == ["lung [cancer risk]"]
    with pytest.raises(TypeError, match="list of strings"):
        classify_compounds("lung cyst")


def test_a_cold_call_imports_no_training_library():
    code = "import medsift, sys; medsift.classify_compounds(['a b c']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    assert not {"sklearn", "scipy", "duckdb", "torch"} & set(loaded.stdout.split())


def test_a_corpus_teaches_its_own_phrases():
    words = Words.of(pa.array(["zorb", "quill", "marn"]))
    chances = []
    for phrase in ("zorb quill", "quill marn"):
        corpus = PhraseCounts.of(word_keys(pa.array([phrase])).value, "alone", 50)
        bracketer = bundled_bracketer().with_corpus(corpus)
        chances += list(bracketer.chance_of_left(words, windows_of_three(1)))
    assert chances[0] > 0.5 > chances[1]


def test_the_bundled_counts_are_keyed_as_text_is_today():
    """If this fails, the normaliser has changed: run tools/count_phrases.py."""
    phrases = ["Tumour cells", "tumor-cell", "TNF-α expression", "TNF alpha expression", "cell of"]
    counts = bundled_counts().count(word_keys(pa.array(phrases)), "alone")
    assert counts[0] == counts[1] > 100
    assert counts[2] == counts[3] > counts[4] == 0


def test_the_shipped_bracketer_on_the_model_labelled_test_set():
    rows = pd.read_csv(Path(__file__).parents[3] / "tools/bracketings.tsv", sep="\t")
    rows = rows[rows["part"] == "test"]
    is_left = classify_compounds(rows["compound"])["bracketing"].str.startswith("[")
    right = is_left == (rows["bracketing"] == "left")
    assert right.groupby(rows["bracketing"]).mean().mean() > 0.88


def test_a_bracketer_is_fitted_saved_and_loaded(tmp_path):
    rows = BRACKETINGS[:7] * 8
    is_left = np.array([row.startswith("[") for row in rows])
    Bracketer.fit(list(map(plain, rows)), is_left, np.ones(len(rows))).save(tmp_path / "model")
    found = Bracketer.load(tmp_path / "model").bracket(
        pa.array([plain(row).split() for row in rows])
    )
    assert found["bracketing"].to_pylist() == rows
