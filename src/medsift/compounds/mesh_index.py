"""Looks up MeSH descriptors by whole name, by head word and by any word."""

import re
from collections import defaultdict

import pyarrow as pa

from medsift.text.plurals import singular

ENTRY_WEIGHT = 0.5  # A word in a heading says more about a descriptor than one in an entry term.

_WORD = re.compile(r"[^\W_]+")
_AFTER_HEAD = re.compile(r", | \(| (?:of|in|for|with|to|by|as|on|from|at) ")
_LABEL = re.compile(r".*\d.*|.{1,2}|[ivx]+|alpha|beta|gamma|delta|kappa")

Votes = dict[int, float]  # Descriptors, by row, and the weight of each.


def head_word(name: str) -> str:
    """The noun that a lower-case name is a kind of, or "".

    It is "receptors" in "receptors, cell surface", "rate" in "rate of growth" and "interleukin"
    in "interleukin-6".
    """
    words = _WORD.findall(_AFTER_HEAD.split(name, maxsplit=1)[0])
    return next((word for word in reversed(words) if not _LABEL.fullmatch(word)), "")


def name_key(name: str) -> str:
    """A lower-case name without its spaces, hyphens and plural: "t-cells" and "t cell" agree."""
    *others, last = _WORD.findall(name) or [""]
    return "".join(others) + singular(last)


class MeshIndex:
    """The descriptors that have a tree number. All keys are lower-case and singular."""

    def __init__(self, mesh: pa.Table) -> None:
        rows = [row for row in mesh.to_pylist() if row["tree_numbers"]]
        self.headings: list[str] = [row["heading"] for row in rows]
        self.tree_numbers: list[list[str]] = [sorted(row["tree_numbers"]) for row in rows]
        self.names: list[list[str]] = []  # Each descriptor's heading, then its entry terms.
        self.abbreviations: set[str] = set()
        self.by_name: defaultdict[str, Votes] = defaultdict(dict)
        self.by_head: defaultdict[str, Votes] = defaultdict(dict)
        self.by_word: defaultdict[str, Votes] = defaultdict(dict)
        for number, row in enumerate(rows):
            self._add(number, [row["heading"], *row["entry_terms"]])
        self.by_head.pop("", None)

    def _add(self, descriptor: int, written: list[str]) -> None:
        self.abbreviations.update(name.lower() for name in written if name.isupper())
        names = [name.lower() for name in written]
        self.names.append(names)
        for place, name in enumerate(names):
            weight = ENTRY_WEIGHT if place else 1.0
            if ", " not in name or not place:  # An inverted entry term repeats a plain one.
                self.by_name[name_key(name)].setdefault(descriptor, weight)
                self.by_head[singular(head_word(name))].setdefault(descriptor, weight)
        for text, weight in ((names[0], 1.0), (" ".join(names[1:]), ENTRY_WEIGHT)):
            for word in dict.fromkeys(_WORD.findall(text)):
                self.by_word[singular(word)].setdefault(descriptor, weight)
