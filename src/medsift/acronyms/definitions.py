"""Finds the acronyms that titles and abstracts define."""

import re

import pyarrow as pa

SCHEMA = pa.schema([("row", pa.int32()), ("short", pa.string()), ("long", pa.string())])
_SHORT = re.compile(r" [(\[]((?=[^ )]*[A-Z])\w[\w-]{1,9})[)\];]")


def find_definitions(titles: pa.Array, abstracts: pa.Array) -> pa.Table:
    """Each document's distinct pairs of short and long form, as written and in text order."""
    rows = []
    for row, parts in enumerate(zip(titles.to_pylist(), abstracts.to_pylist(), strict=True)):
        text = "\n".join(parts)
        pairs = {}
        for match in _SHORT.finditer(text):
            before = re.split(r"[.;:] |[\n()]", text[max(0, match.start() - 150) : match.start()])
            letters = ".*?".join(filter(str.isalnum, match[1][::-1]))
            if found := re.match(rf"(?i).*?{letters}\b", before[-1][::-1]):
                pairs[match[1], found[0][::-1]] = None
        rows += [{"row": row, "short": short, "long": long} for short, long in pairs]
    return pa.Table.from_pylist(rows, SCHEMA)
