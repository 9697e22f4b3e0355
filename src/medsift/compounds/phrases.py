"""How often short phrases are used as a whole, which is the evidence for bracketing.

alone      it is a whole run of nouns, with or without one adjective: "lung cancer"
opens      the distinct longer runs that start with it: "lung cancer risk"
closes     the distinct longer runs that end with it: "human lung cancer"
hyphen     it is written with a hyphen: "lung-cancer"
acronym    it is the long form of an acronym: "lung cancer (LC)"
name       it is a name in MeSH or the Gene Ontology
in_name    it stands inside such a name
reworded   it is turned round a preposition: "cancer of the lung"
adjective  for one word: it is tagged as an adjective or a participle

Phrases are keyed by the shared normaliser, so case, hyphens, plurals and spelling do not matter.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, Ints
from medsift.core.bundled import DATA
from medsift.core.saving import load_model, save_model
from medsift.text.atoms import WORDS
from medsift.text.keys import Hashes, Keys, paired

USES = (
    *("alone", "opens", "closes", "hyphen", "acronym"),
    *("name", "in_name", "reworded", "adjective"),
)
HYPHENATED = r"^\pL+(-\pL+)+$"
BUNDLED_COUNTS = DATA / "phrase_counts.zip"
KIND, FORMAT_VERSION = "table of phrase counts", 1
KEY_BITS = 36  # Keeps the file small. One look-up in 100,000 finds another phrase's row.


def word_keys(words: pa.StringArray) -> Keys:
    """Keys that `Keys.join` turns into those of phrases."""
    distinct = pc.dictionary_encode(words)
    return WORDS.keys(distinct.dictionary)[distinct.indices.to_numpy()]


def _short(keys: Hashes) -> Hashes:
    return paired(keys, np.zeros(1, np.uint64)) >> np.uint64(64 - KEY_BITS)


@dataclass(frozen=True)
class PhraseCounts:
    keys: Hashes  # Sorted.
    counts: Ints  # A row per key and a column for each of USES.

    @classmethod
    def of(cls, keys: Hashes, use: str, counts: Ints | int = 1) -> Self:
        """Count one use of these phrases, which may repeat."""
        distinct, rows = np.unique(_short(keys), return_inverse=True)
        table = np.zeros((len(distinct), len(USES)), np.int32)
        np.add.at(table[:, USES.index(use)], rows, counts)
        return cls(distinct, table)

    def __add__(self, other: "PhraseCounts") -> "PhraseCounts":
        keys = np.union1d(self.keys, other.keys)
        table = np.zeros((len(keys), len(USES)), np.int32)
        for part in (self, other):
            table[np.searchsorted(keys, part.keys)] += part.counts
        return PhraseCounts(keys, table)

    def __getitem__(self, phrases: Keys) -> Floats:
        """A row of counts per phrase, with zeros for one that was never seen."""
        keys = _short(phrases.value)
        found = np.zeros((len(keys), len(USES)), np.float32)
        if len(self.keys):
            rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            known = self.keys[rows] == keys
            found[known] = self.counts[rows[known]]
        return found

    def count(self, phrases: Keys, *uses: str) -> Floats:
        total: Floats = self[phrases][:, [USES.index(use) for use in uses]].sum(axis=1)
        return total

    def save(self, path: str | Path) -> None:
        columns = dict(zip(USES, self.counts.T, strict=True))
        gaps = np.diff(self.keys, prepend=np.uint64(0)).astype("<u8")
        # Bytes of the same rank compress better side by side.
        parts = {"gaps": gaps.view(np.uint8).reshape(-1, 8).T.copy(), "counts": pa.table(columns)}
        save_model(path, KIND, FORMAT_VERSION, parts)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        parts = load_model(path, KIND, FORMAT_VERSION)
        keys = np.cumsum(parts["gaps"].T.copy().view("<u8").ravel())
        return cls(keys, np.array([parts["counts"][use].to_numpy() for use in USES]).T)


@cache
def bundled_counts() -> PhraseCounts:
    return PhraseCounts.load(BUNDLED_COUNTS)
