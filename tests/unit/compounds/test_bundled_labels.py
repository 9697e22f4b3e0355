"""The shape of the bundled, model-labelled compounds, and that their page describes them."""

import csv
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[3] / "docs" / "compound-labels.md"


@pytest.fixture(scope="module")
def rows():
    text = (files("medsift") / "data" / "compounds.tsv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def test_each_row_is_a_compound_with_a_source(rows):
    assert list(rows[0]) == ["modifier", "head", "relation", "sought", "pmid", "sample"]
    for row in rows:
        part = r"\S+( \S+)*" if row["sample"] == "common" else r"\S+"
        pattern = rf"{part}\t{part}\t[a-z|-]+\t(yes|no)\t\d+\t(random|uncertain|common)"
        assert re.fullmatch(pattern, "\t".join(row.values()))


def test_no_compound_is_repeated(rows):
    assert len({(row["modifier"].lower(), row["head"].lower()) for row in rows}) == len(rows)


def test_every_relation_has_enough_examples(rows):
    counts = Counter(row["relation"] for row in rows)
    assert Counter(row["sample"] for row in rows)["random"] == 2761 <= len(rows) / 2
    assert len(counts) == 20
    assert min(counts.values()) >= 40


def test_no_head_dominates(rows):
    assert max(Counter(row["head"] for row in rows).values()) < 0.02 * len(rows)


def test_the_page_gives_the_true_counts(rows):
    table = re.findall(
        r"^\| `(\S+)` \| (\d+) \| (\d+) \| (\d+) \|$", PAGE.read_text("utf-8"), re.MULTILINE
    )
    stated = {name.replace("\\", ""): list(map(int, counts)) for name, *counts in table}
    counts = Counter((row["relation"], row["sample"]) for row in rows)
    samples = ("random", "uncertain", "common")
    assert stated == {name: [counts[name, each] for each in samples] for name, _ in counts}


def test_the_page_gives_the_true_agreement(rows):
    first = {(row["modifier"], row["head"]): row["relation"] for row in rows}
    with Path(__file__).with_name("second_labels.tsv").open(encoding="utf-8") as file:
        second = list(csv.DictReader(file, delimiter="\t"))
    agreed = sum(first[row["modifier"], row["head"]] == row["relation"] for row in second)
    assert f"{agreed} of {len(second)}" in PAGE.read_text("utf-8")
