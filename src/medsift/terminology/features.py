"""The terms of Nenadic et al. (2003), which the gene experiment uses as features.

They are all the candidates with a positive C-value, however rare, nested ones too. Nothing that
`extractor` adds for readers applies: no merging by MeSH concept, and no linked phrases.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from medsift.annotation.terms.runs import Kind
from medsift.core.arrays import encode
from medsift.core.tables import append, batches
from medsift.terminology.forms import (
    NESTED,
    WRITTEN_FORMS,
    Reading,
    c_values,
    choose_names,
    count_words,
    list_variants,
    sums,
)
from medsift.text.keys import paired

ROWS_AT_ONCE = 500_000
SCHEMA = pa.schema(
    {"key": pa.uint64(), "term": pa.string(), "variants": pa.string()}
    | {"c_value": pa.float64(), "frequency": pa.int64()}
)
OCCURRENCES = pa.schema({"document": pa.string(), "key": pa.uint64(), "count": pa.int32()})

_FORMS = f"""
    SELECT forms.*, coalesce(longer_terms, 0) AS longer_terms, coalesce(nested, 0) AS nested
    FROM ({WRITTEN_FORMS}) AS forms LEFT JOIN ({NESTED}) ON key = shorter
    ORDER BY key, frequency DESC, text
"""


Counted = tuple[pa.Table, pa.Table, pa.Table]


def count_candidates(reading: Reading) -> Counted:
    """One shard's written forms, their nesting, and how often each document has each candidate."""
    counted = reading.kind != Kind.LINKED.value
    found, tokens = reading.occurrences(counted), reading.tokens
    key, document = reading.key.take(found.form), tokens.document.take(found.first)
    pair, first = encode(paired(key, document))
    occurrences = [tokens.ids.take(document[first]), key[first], np.bincount(pair)]
    nesting = reading.nesting(reading.key, counted, counted)
    return reading.written(counted), nesting, pa.table(occurrences, schema=OCCURRENCES)


def store(database: DuckDBPyConnection, counted: Counted) -> pa.Table:
    """Keep what `paper_terms` needs, and give back the counts by document."""
    written, nesting, occurrences = counted
    append(database, "written", written)
    append(database, "nesting", nesting)
    return occurrences


def paper_terms(database: DuckDBPyConnection) -> Iterator[pa.Table]:
    """Every candidate that was stored, some thousands at a time."""
    pieces = batches(database, _FORMS, ROWS_AT_ONCE)
    waiting = next(pieces)
    for piece in pieces:
        # The last term's forms may go on in this piece.
        whole = int(np.searchsorted(waiting["key"].to_numpy(), piece["key"].to_numpy()[0]))
        yield _terms(waiting.slice(0, whole))
        waiting = pa.concat_tables([waiting.slice(whole), piece])
    yield _terms(waiting)


def _terms(forms: pa.Table) -> pa.Table:
    term, first = encode(forms["key"].to_numpy())
    names = forms["text"].combine_chunks().take(choose_names(forms, term))
    frequency = sums(forms, "frequency", term)
    nesting = (forms[name].to_numpy()[first] for name in ("nested", "longer_terms"))
    c_value = c_values(count_words(names), frequency, *nesting)
    columns = [forms["key"].take(first), names, list_variants(forms, term), c_value, frequency]
    is_plain = np.bincount(term, forms["kind"].to_numpy() != Kind.REWORDED) > 0
    return pa.table(columns, schema=SCHEMA).filter(is_plain & (frequency > 0))
