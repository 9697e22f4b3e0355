"""Spans: the one form of everything that is found in text.

Offsets count the characters of `title + " " + abstract`, and `end` is past the last one.
"""

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Column, Ints, find, offsets_of
from medsift.text.tokens import Tokens

KINDS = ("term", "acronym", "concept", "gene")
SCHEMA = pa.schema(
    {"document": pa.string(), "start": pa.int32(), "end": pa.int32()}
    | dict.fromkeys(("text", "kind", "id", "type"), pa.string())
)


def make_spans(
    tokens: Tokens, first: Ints, stop: Ints, kind: str, ids: Column, types: Column | str = ""
) -> pa.Table:
    """A span for each range of tokens, from `first` up to but not including `stop`."""
    columns = [
        tokens.ids.take(tokens.document[first]),
        tokens.start[first],
        tokens.end(stop - 1),
        tokens.text(first, stop),
        pa.repeat(kind, len(first)),
        ids,
        pa.repeat(types, len(first)) if isinstance(types, str) else types,
    ]
    return pa.table(columns, names=SCHEMA.names).cast(SCHEMA)


def token_ranges(tokens: Tokens, spans: pa.Table) -> tuple[Ints, Ints]:
    """The `first` and `stop` of the tokens that each span touches. Its document is among these."""
    row = find(spans["document"], tokens.ids).astype(np.int64)
    place = (tokens.document.astype(np.int64) << 32) + tokens.start
    first = np.searchsorted(place, (row << 32) + spans["start"].to_numpy(), "right") - 1
    stop = np.searchsorted(place, (row << 32) + spans["end"].to_numpy())
    return np.maximum(first, offsets_of(tokens.lengths)[row]), stop
