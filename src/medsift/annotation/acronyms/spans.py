"""Marks every use of a short form in the document that defines it."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from medsift.annotation.acronyms.definitions import cut, join_parts
from medsift.text.spans import SCHEMA


def acronym_spans(documents: pa.RecordBatch | pa.Table, definitions: pa.Table) -> pa.Table:
    """Spans in text order, whose `id` is the short form's meaning.

    `documents` has `id`, `title` and `abstract`, and `row` in `definitions` is a place in it. A use
    takes the latest definition before it, or else the first. "IL-2R" hides the "IL" inside it.
    """
    texts = join_parts(documents["title"], documents["abstract"])
    uses: list[int] = []  # Four numbers for each: its row, start, end and definition.
    defined = set()
    pairs = (definitions[name].to_pylist() for name in ("row", "short", "start"))
    for number, (row, short, site) in enumerate(zip(*pairs, strict=True)):
        stem = _singular(short)
        if len(stem) < 2 or (stem.istitle() and stem.isalpha() and len(stem) < 3):
            # "A" and "As" are words too, so only the definition itself is sure.
            uses += row, site, site + len(short), number
            continue
        since = site if (row, stem) in defined else 0
        defined.add((row, stem))
        for start, end in _uses(texts[row], stem, since):
            uses += row, start, end, number
    row, start, end, number = _outermost(np.array(uses, np.int64).reshape(-1, 4)).T
    columns = [
        documents["id"].take(row),
        start,
        end,
        cut(texts, row, start, end),
        pa.repeat("acronym", len(row)),
        definitions["meaning"].take(number),
        pa.repeat("", len(row)),
    ]
    return pa.table(columns, names=SCHEMA.names).cast(SCHEMA)


def _singular(short: str) -> str:
    return short[:-1] if len(short) > 2 and short[-1] == "s" and not short[-2].islower() else short


def _uses(text: str, stem: str, since: int) -> Iterator[tuple[int, int]]:
    """Where the short form, or its plural, has no letter or digit on either side."""
    start = text.find(stem, since)
    while start >= 0:
        end = start + len(stem)
        end += text.startswith("s", end)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            yield start, end
        start = text.find(stem, end)


def _outermost(uses: np.ndarray) -> np.ndarray:
    """In text order, without those that lie inside another or that a later definition takes."""
    row, start, end, number = uses.T
    order = np.lexsort((-number, -end, start, row))
    reach = (row << 32 | end)[order]
    return uses[order[np.diff(np.maximum.accumulate(reach), prepend=-1) > 0]]
