"""The corpus's unambiguous acronyms, for documents that use one without defining it.

A short form gets in when its definitions agree, and when there are enough of them for how easily
it could mean something else. One abstract's "atypical pneumonia (ATP)" says nothing of other ATP.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from medsift.annotation.acronyms.definitions import Fit
from medsift.annotation.terms.candidates import Shard
from medsift.annotation.terms.glossary import NESTING, Acronyms, Glossary
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, encode
from medsift.core.tables import append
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

_UNAMBIGUOUS = f"""
    WITH pairs AS (
        SELECT short, long, short_key, long_key, long_length, usual, size, count(*) AS definitions,
               sum(if(fit = {Fit.WHOLE}, {WHOLE_VOTES}, 1))::BIGINT AS votes,
               max(max(concept)) OVER (PARTITION BY short_key, long_key) AS concept
        FROM definitions GROUP BY short, long, short_key, long_key, long_length, usual, size
    ),
    senses AS (
        SELECT short_key, sum(votes) AS votes, sum(definitions) AS definitions,
               max(usual) AS usual, max(size) AS size,
               min((-votes, short, long, long_key, long_length)) AS commonest
        FROM pairs GROUP BY short_key, concept, if(concept < 0, long_key, 0)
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
    CREATE TABLE uses AS SELECT short_key, sum(documents) AS documents
    FROM sites SEMI JOIN definitions USING (short_key) GROUP BY short_key;
    DROP TABLE sites
"""


def build_lexicon(
    database: DuckDBPyConnection, shards: Iterable[Shard], usual_sense: UsualSense, tally: Tally
) -> pa.Table:
    """The short forms that can be trusted to mean one thing: `short`, `long` and their keys."""
    for shard in shards:
        append(database, "sites", _uses(shard))
    glossary = Glossary()
    # "IL-2 receptor" and "interleukin 2 receptor" become one sense once IL-2 is known.
    for depth in range(NESTING + 1):
        database.execute("DROP TABLE IF EXISTS definitions")
        for shard in shards:
            parts = shard.candidates.definitions, shard.candidates.species
            votes = [_votes(each, shard.keep, glossary, usual_sense) for each in parts]
            append(database, "definitions", pa.concat_tables(votes))
        if depth == 0:
            database.execute(_USES)
        lexicon = database.sql(_UNAMBIGUOUS).to_arrow_table()
        glossary = Glossary.of(lexicon)
    [(shorts,)] = database.sql(
        "SELECT count(*) FROM (SELECT DISTINCT short_key FROM definitions)"
    ).fetchall()
    tally.keep("short forms", len(lexicon))
    tally.drop("short forms", shorts - len(lexicon), "no agreed long form")
    database.execute("DROP TABLE definitions; DROP TABLE uses")
    return lexicon


def _uses(shard: Shard) -> pa.Table:
    """How many of the documents kept may use each short form."""
    sites = shard.candidates.sites
    kept = np.flatnonzero(np.append(shard.keep, False).take(sites.document))
    short = sites.short.take(kept)
    short = short.take(encode(paired(short, sites.document.take(kept)))[1])
    number, first = encode(short)
    return pa.table({"short_key": short[first], "documents": np.bincount(number)})


def _votes(
    acronyms: Acronyms, keep: Bools, glossary: Glossary, usual_sense: UsualSense
) -> pa.Table:
    table, long = acronyms.table, acronyms.long_keys(glossary)
    usual, concept = usual_sense(table["short_literal"].to_numpy(), acronyms.long_keys().value)
    columns = {name: table[name] for name in ("short", "short_key", "fit", "size")}
    columns |= {"long": table["meaning"], "long_key": long.value, "long_length": long.length}
    counts = table["stands_alone"].to_numpy() & ~table["is_circular"].to_numpy()
    counts &= keep[table["row"].to_numpy()]
    return pa.table(columns | {"usual": usual, "concept": concept}).filter(counts)
