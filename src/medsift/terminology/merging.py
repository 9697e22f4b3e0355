"""Merges the forms of all shards into terms, and computes their C-values.

C-value (Frantzi, Ananiadou and Mima 2000) is log2|a| * (f(a) - mean of f(b) over T_a), where T_a
holds the longer candidates that contain a. Every candidate counts in T_a, however rare. Of b's
occurrences, those count that hold a: "BCC" is an occurrence of "basal cell carcinoma", but not
of "cell carcinoma".
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from medsift.core.arrays import Ints, encode, matches, offsets_of
from medsift.terminology.forms import COUNTS, Kind
from medsift.text.keys import paired

ROWS_AT_ONCE = 500_000
# An acronym that is hardly ever spelt out, such as DNA, has become the word itself.
RARE_FULL_FORM = 0.02
# "loss of function" is shown for "function loss" only if it is much the commoner.
REWORDED_WEIGHT = 0.2

_CANDIDATES = f"""
    CREATE OR REPLACE TABLE candidates AS
    SELECT key, sum(frequency)::BIGINT AS frequency FROM forms
    GROUP BY key HAVING min(kind) < {Kind.REWORDED}
"""
_FORMS_BY_TERM = f"""
    WITH frequent AS (SELECT key FROM candidates WHERE frequency >= $min_frequency),
    held AS (SELECT unnest(holds) AS key, key AS longer, frequency FROM forms),
    nesting AS (
        SELECT key, sum(frequency) / count(DISTINCT longer) AS nested_mean,
               count(DISTINCT longer) AS longer_terms
        FROM held SEMI JOIN frequent USING (key) GROUP BY key
    ),
    written AS (
        SELECT key, text, min(kind) AS kind, {", ".join(f"sum({n})::BIGINT AS {n}" for n in COUNTS)}
        FROM forms SEMI JOIN frequent USING (key) GROUP BY key, text
    )
    SELECT written.*, hash(lower(text)) AS any_case, coalesce(nested_mean, 0) AS nested_mean,
           coalesce(longer_terms, 0) AS longer_terms
    FROM written LEFT JOIN nesting USING (key)
    ORDER BY key, frequency DESC, text
"""


def merge_forms(database: DuckDBPyConnection, min_frequency: int) -> Iterator[pa.Table]:
    """The terms of the view `forms`, some thousands at a time."""
    database.execute(_CANDIDATES)
    query = database.sql(_FORMS_BY_TERM, params={"min_frequency": min_frequency})
    reader = query.to_arrow_reader(ROWS_AT_ONCE)
    waiting = reader.schema.empty_table()
    for batch in reader:
        # The last term's forms may go on in this batch.
        if whole := int(np.searchsorted(waiting["key"].to_numpy(), batch["key"].to_numpy()[0])):
            yield _terms(waiting.slice(0, whole))
        waiting = pa.concat_tables([waiting.slice(whole), pa.table(batch)])
    yield _terms(waiting)


def _terms(forms: pa.Table) -> pa.Table:
    key, text = forms["key"].to_numpy(), forms["text"].combine_chunks()
    term, first = encode(key)
    offsets = np.append(first, len(key))
    counts = {name: forms[name].to_numpy() for name in COUNTS}
    totals = {name: np.diff(offsets_of(column)[offsets]) for name, column in counts.items()}
    shown = text.take(_shown(forms, term, first, totals["frequency"]))
    words = pc.count_substring(shown, " ").to_numpy() + 1
    c_value = np.log2(words) * (totals["frequency"] - forms["nested_mean"].to_numpy()[first])
    return pa.table(
        {
            "key": key[first],
            "term": shown,
            "commonest": text.take(first),
            "variants": pc.binary_join(pa.ListArray.from_arrays(offsets, text), "|"),
            "words": words,
            "c_value": c_value,
            "longer_terms": forms["longer_terms"].take(first),
            "reworded": np.bincount(
                term, counts["frequency"] * (forms["kind"].to_numpy() == Kind.REWORDED), len(first)
            ),
            **totals,
        }
    )


def _shown(forms: pa.Table, term: Ints, first: Ints, term_frequency: Ints) -> Ints:
    """Each term's commonest full form, in the case that it has inside a sentence."""
    frequency, kind = forms["frequency"].to_numpy(), forms["kind"].to_numpy()
    full = kind == Kind.FULL
    rare = RARE_FULL_FORM * term_frequency
    spelt_out = np.bincount(term, frequency * full, len(first)) >= rare
    text = forms["text"].combine_chunks()
    any_case, _ = encode(paired(forms["key"].to_numpy(), forms["any_case"].to_numpy()))
    weight = np.where(kind == Kind.REWORDED, REWORDED_WEIGHT * matches(text, " of "), 1)
    uses = np.bincount(any_case, frequency * weight)[any_case]
    inside = frequency - np.maximum(forms["initial"].to_numpy(), forms["in_title"].to_numpy())
    # "early-onset AD" is no full form, but says more than "EOAD".
    defined = (forms["definitions"].to_numpy() > 0) & (uses >= rare[term])
    fullness = np.where(full & spelt_out[term], 2, defined)
    capitalised = pc.count_substring_regex(text, "[A-Z][a-z]").to_numpy()
    return np.lexsort((capitalised, -inside, -uses, -fullness, term))[first]
