"""Finds the acronyms that titles and abstracts define.

Each bracket or glossary entry is read in every way that could be a definition. The short form is
aligned with the words beside it, as in Schwartz and Hearst (2003), but several long forms are
proposed and letters may go unmatched. A linear scorer then takes the best one, or none.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from medsift.acronyms.proposals import Definition, Proposals, propose
from medsift.arrays import Ints

SCHEMA = pa.schema([("row", pa.int32()), ("short", pa.string()), ("long", pa.string())])
BUNDLED = Path(__file__).parents[1] / "data" / "acronym_weights.json"
TEXTS_AT_ONCE = 2_000

Weights = Mapping[str, int]  # Hundredths of a log odds: whole numbers add up alike everywhere.


def find_definitions(titles: pa.Array, abstracts: pa.Array) -> pa.Table:
    """Each document's distinct pairs of short and long form, as written and in text order."""
    found = list(_definitions(titles, abstracts))
    return pa.table([[each[at] for each in found] for at in range(len(SCHEMA))], schema=SCHEMA)


def _definitions(titles: pa.Array, abstracts: pa.Array) -> Iterator[Definition]:
    for first in range(0, len(titles), TEXTS_AT_ONCE):
        parts = (column.slice(first, TEXTS_AT_ONCE).to_pylist() for column in (titles, abstracts))
        proposals = propose(join_parts(zip(*parts, strict=True)))
        for row, short, long in choose(proposals, _bundled_weights()):
            yield first + row, short, long


def join_parts(documents: Iterable[Sequence[str]]) -> list[str]:
    """Each title with its abstract. No definition crosses the line break between them."""
    return ["\n".join(parts) for parts in documents]


def choose(proposals: Proposals, weights: Weights) -> list[Definition]:
    """Each site's best proposal, where that is likelier than no definition at all."""
    score: Ints = proposals.features @ np.array([weights[name] for name in proposals.names], int)
    likely = np.flatnonzero(score > 0)
    ranked = likely[np.lexsort((-score[likely], proposals.site[likely]))]
    best = ranked[np.diff(proposals.site[ranked], prepend=-1) > 0]
    return list(dict.fromkeys(proposals.definitions(best)))


@cache
def _bundled_weights() -> Weights:
    weights: Weights = json.loads(BUNDLED.read_text(encoding="utf-8"))
    return weights
