"""The corpus's unambiguous acronyms, for documents that use one without defining it.

A short form gets in when its definitions agree, and when there are enough of them for how easily
it could mean something else. One abstract's "atypical pneumonia (ATP)" says nothing of other ATP.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from medsift.annotation.acronyms.definitions import Fit
from medsift.annotation.terms.candidates import Candidates
from medsift.annotation.terms.glossary import (
    NESTING,
    Glossary,
    LongForms,
    can_stand_alone,
    short_keys,
)
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, encode
from medsift.core.tables import append, batches
from medsift.text.atoms import WORDS
from medsift.text.keys import Hashes, paired

# From the keys of short and long forms: 1 for a usual sense, -1 against one, and 0 if unknown;
# and a number that synonymous long forms share, or -1.
UsualSense = Callable[[Hashes, Hashes], tuple[Ints, Ints]]

DOMINANT = 0.85  # Short of all, since a popular acronym gathers misspelt long forms.
# A definition that leaves letters unexplained has one vote. It is often cut short or wrong.
WHOLE_VOTES = 5
LEAST_VOTES = 2
SAFE_LENGTH = 4  # Each character fewer needs one more definition.
LEAST_SHARE = 0.02  # Of the documents that use the short form, those that must define it.
# The definitions, and the share, that overrule the usual sense.
OVERRULING, OVERRULING_SHARE = 3, 0.1
PAIRS_AT_ONCE = 100_000

_PAIRS = f"""
    SELECT short, meaning AS long, count(*) AS definitions,
           sum(if(fit = {Fit.WHOLE}, {WHOLE_VOTES}, 1))::BIGINT AS votes
    FROM definitions GROUP BY ALL
"""
_UNAMBIGUOUS = f"""
    WITH senses AS (
        SELECT short_key, sum(votes) AS votes, sum(definitions) AS definitions,
               max(usual) AS usual, max(size) AS size,
               min((-votes, short, long, long_key, long_length)) AS commonest
        FROM (FROM keyed SELECT *, max(concept) OVER (PARTITION BY short_key, long_key) AS shared)
        GROUP BY short_key, shared, if(shared < 0, long_key, 0)
        QUALIFY sum(votes) >= {DOMINANT} * sum(sum(votes)) OVER (PARTITION BY short_key)
    )
    SELECT commonest[2] AS short, commonest[3] AS long, short_key,
           commonest[4] AS long_key, commonest[5] AS long_length
    FROM senses LEFT JOIN uses USING (short_key)
    WHERE votes >= {LEAST_VOTES} AND definitions >= CASE usual
        WHEN 1 THEN 1
        WHEN 0 THEN greatest(1 + {SAFE_LENGTH} - size, {LEAST_SHARE} * documents)
        ELSE greatest({OVERRULING}, {OVERRULING_SHARE} * documents) END
    ORDER BY short, long
"""
_USES = """
    CREATE OR REPLACE TABLE uses AS SELECT short_key, sum(documents) AS documents
    FROM sites GROUP BY short_key
"""


def count_acronyms(candidates: Candidates, keep: Bools) -> tuple[pa.Table, pa.Table]:
    """Of the documents kept: their definitions, and how many may use each short form."""
    definitions = pa.concat_tables([candidates.definitions, candidates.species])
    definitions = definitions.filter(keep[definitions["row"].to_numpy()])
    sites = candidates.sites
    sites = sites.take(np.append(keep, False)[sites.document])
    short = sites.short[encode(paired(sites.short, sites.document))[1]]
    number, first = encode(short)
    return definitions, pa.table({"short_key": short[first], "documents": np.bincount(number)})


def build_lexicon(
    database: DuckDBPyConnection,
    counted: Iterable[tuple[pa.Table, pa.Table]],
    usual_sense: UsualSense,
    variants: bool,
    tally: Tally,
) -> pa.Table:
    """The short forms that can be trusted to mean one thing, from each shard's `count_acronyms`."""
    for definitions, sites in counted:
        append(database, "definitions", definitions)
        append(database, "sites", sites)
    database.execute(_USES)
    for pairs in batches(database, _PAIRS, PAIRS_AT_ONCE):
        append(database, "keyed", _keyed(pairs, usual_sense, variants))
    lexicon = database.sql(_UNAMBIGUOUS).to_arrow_table()
    # "IL-2 receptor" and "interleukin 2 receptor" become one sense once IL-2 is known.
    database.execute("CREATE TABLE nesting AS FROM keyed WHERE may_nest")
    for _ in range(NESTING):
        database.execute("DELETE FROM keyed WHERE may_nest")
        for pairs in batches(database, "FROM nesting", PAIRS_AT_ONCE):
            keys = _long_forms(pairs, variants).keys(Glossary.of(lexicon))
            rekeyed = dict(zip(pairs.column_names, pairs.columns, strict=True))
            rekeyed |= {"long_key": keys.value, "long_length": keys.length}
            append(database, "keyed", pa.table(rekeyed))
        lexicon = database.sql(_UNAMBIGUOUS).to_arrow_table()
    [(shorts,)] = database.sql("SELECT count(DISTINCT short_key) FROM keyed").fetchall()
    tally.keep("short forms", len(lexicon))
    tally.drop("short forms", shorts - len(lexicon), "no agreed long form")
    database.execute(
        "DROP TABLE definitions; DROP TABLE sites; DROP TABLE keyed; DROP TABLE nesting"
    )
    return lexicon


def _keyed(pairs: pa.Table, usual_sense: UsualSense, variants: bool) -> pa.Table:
    pairs = pairs.filter(can_stand_alone(pairs["short"].combine_chunks()))
    shorts, longs = pairs["short"].combine_chunks(), _long_forms(pairs, variants)
    short, long = short_keys(shorts, variants), longs.keys()
    normalised = long if variants else WORDS.keys(pairs["long"].combine_chunks())
    usual, concept = usual_sense(WORDS.keys(shorts).value, normalised.value)
    columns = dict(zip(pairs.column_names, pairs.columns, strict=True)) | {
        "short_key": short,
        "long_key": long.value,
        "long_length": long.length,
        "usual": usual,
        "concept": concept,
        "size": pc.utf8_length(pc.replace_substring_regex(shorts, r"[^\pL\pN]|s$", "")),
        "may_nest": pc.match_substring_regex(pairs["long"], r"[A-Z\d]"),
    }
    return pa.table(columns).filter(~longs.is_circular(short))


def _long_forms(pairs: pa.Table, variants: bool) -> LongForms:
    return LongForms.of(pairs["long"].combine_chunks(), np.zeros(len(pairs), np.int32), variants)
