"""Reads a user's table of noun compounds, with or without their relations."""

import re
from collections.abc import Iterator
from pathlib import Path

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.io.readers.columns import Columns
from medsift.io.readers.tables import Row, read_rows

_NOUNS = {
    "modifier": ("mod", "modifier_noun", "noun1", "n1", "word1", "w1", "first", "first_noun"),
    "head": ("head_noun", "noun2", "n2", "word2", "w2", "second", "second_noun"),
    "compound": ("compounds", "noun_compound", "noun_compounds", "nc", "phrase", "term"),
}
_LABELS = {
    "relation": ("relations", "semantic_relation", "label", "labels", "class", "category"),
    "split": ("set", "part", "partition", "subset"),
}
_BOTH_NOUNS = (("modifier", "compound"), ("head", "compound"))

UNLABELLED = Columns(_NOUNS, required=_BOTH_NOUNS)
LABELLED = Columns(_NOUNS | _LABELS, required=(*_BOTH_NOUNS, "relation"))

PARTS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
MOST_WORDS = 30

# A modifier, a head, its relations, and its part of the split or "".
Labelled = tuple[str, str, list[str], str]


def read_compounds(path: Path, tally: Tally) -> Iterator[tuple[str, ...]]:
    """Each row's modifier and head as written, or else its whole compound."""
    for modifier, head, compound in _filled(path, UNLABELLED, tally):
        is_whole = not (modifier and head) and len(compound.split()) > 1
        nouns = (compound,) if is_whole else _nouns(path, modifier, head, compound)
        if len(nouns[0].split()) > MOST_WORDS:
            problem = f"has a compound of over {MOST_WORDS} words: {nouns[0][:60]!r}"
            raise InputError(path, problem, "Give noun compounds, not sentences")
        yield nouns


def read_examples(path: Path, tally: Tally) -> list[Labelled]:
    """The rows of a labelled table. Several relations are joined by "|" or ";"."""
    examples = [
        (*_nouns(path, modifier, head, compound), _relations(relation), _part(path, split))
        for modifier, head, compound, relation, split in _filled(path, LABELLED, tally)
    ]
    parts = {part for *_, relations, part in examples if relations}
    if not parts:
        raise InputError(path, "holds no labelled compound", "Add rows that have a relation")
    if parts != {""} and ("" in parts or not parts >= {"train", "test"}):
        problem = "gives some rows no split" if "" in parts else "lacks a train or a test split"
        fix = "Mark every row as train, validation or test, or remove the split column"
        raise InputError(path, problem, fix)
    return examples


def _filled(path: Path, columns: Columns, tally: Tally) -> Iterator[Row]:
    for row in read_rows(path, columns, keep_blank=True):
        if any(row):
            tally.keep("rows of compounds")
            yield row
        else:
            tally.drop("rows of compounds", 1, "no compound")


def _nouns(path: Path, modifier: str, head: str, compound: str) -> tuple[str, str]:
    """A compound in one cell parts at its last space, or else at its last hyphen or underscore."""
    if modifier and head:
        return modifier, head
    parted = re.fullmatch(r"(?s)(.*\S)\s+(\S+)", compound) or re.fullmatch(
        r"(.+)[-_](.+)", compound
    )
    if not parted:
        problem = f"has a row with fewer than two nouns: {(compound or modifier or head)[:60]!r}"
        raise InputError(path, problem, "Give it a modifier and a head, or remove it")
    return parted[1], parted[2]


def _relations(cell: str) -> list[str]:
    return [" ".join(name.split()) for name in re.split(r"[|;]", cell) if name.strip()]


def _part(path: Path, cell: str) -> str:
    if cell and cell.lower() not in PARTS:
        raise InputError(path, f"has the split {cell[:30]!r}", "Write train, validation or test")
    return PARTS.get(cell.lower(), "")
