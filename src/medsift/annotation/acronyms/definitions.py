"""Finds the acronyms that titles and abstracts define.

Each bracket or glossary entry is read in every way that could be a definition. The short form is
aligned with the words beside it, as in Schwartz and Hearst (2003), but several long forms are
proposed and letters may go unmatched. A linear scorer then takes the best one, or none.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from medsift.annotation.acronyms.proposals import Definition, Proposals, propose
from medsift.core.bundled import DATA

SCHEMA = pa.schema(
    {"row": pa.int32()}
    | dict.fromkeys(("short", "long", "meaning"), pa.string())
    | {"fit": pa.int8()}
)
BUNDLED = DATA / "acronym_weights.json"
TEXTS_AT_ONCE = 5_000
SCALE = 100  # Weights are log odds times this: whole numbers add up alike in any order.

Weights = Mapping[str, int]


def find_definitions(titles: pa.Array, abstracts: pa.Array) -> pa.Table:
    """Each document's distinct pairs of short and long form, as written and in text order."""
    return definition_table(_definitions(titles, abstracts))


def definition_table(definitions: Iterable[Definition]) -> pa.Table:
    found = list(definitions)
    return pa.table([[each[at] for each in found] for at in range(len(SCHEMA))], schema=SCHEMA)


def _definitions(titles: pa.Array, abstracts: pa.Array) -> Iterator[Definition]:
    for first in range(0, len(titles), TEXTS_AT_ONCE):
        parts = (column.slice(first, TEXTS_AT_ONCE).to_pylist() for column in (titles, abstracts))
        proposals = propose(join_parts(zip(*parts, strict=True)))
        for each in choose(proposals, _bundled_weights()):
            yield Definition(first + each.row, *each[1:])


def join_parts(documents: Iterable[Sequence[str]]) -> list[str]:
    """Each title with its abstract. No definition crosses the line break between them."""
    return ["\n".join(parts) for parts in documents]


def choose(proposals: Proposals, weights: Weights) -> list[Definition]:
    """At each site, the proposal that is likelier than all others and no definition together."""
    score = proposals.features @ np.array([weights[name] for name in proposals.names], np.int32)
    odds = np.exp(score / SCALE)
    site = np.unique(proposals.site, return_inverse=True)[1]
    chosen = np.flatnonzero(2 * odds > np.bincount(site, odds)[site] + 1)
    return list(dict.fromkeys(proposals.definitions(chosen[np.argsort(site[chosen])])))


@cache
def _bundled_weights() -> Weights:
    weights: Weights = json.loads(BUNDLED.read_text(encoding="utf-8"))
    return weights
