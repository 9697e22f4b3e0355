"""The corpus's unambiguous acronyms, for documents that use one without defining it.

A short form gets in when its definitions agree, and when there are enough of them for how easily
it could mean something else. One abstract's "atypical pneumonia (ATP)" says nothing of other ATP.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from medsift.annotation.acronyms.definitions import Fit
from medsift.annotation.terms.candidates import Shard
from medsift.annotation.terms.glossary import NESTING, Acronyms, Glossary
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, encode
from medsift.core.parallel import map_in_threads
from medsift.core.tables import append
from medsift.text.keys import Hashes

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

_EVIDENCE = """sum(votes) AS votes, sum(definitions) AS definitions,
               max(usual) AS usual, max(size) AS size"""
_PAIRS = f"""
    CREATE TABLE pairs AS
    SELECT *, row_number() OVER (ORDER BY votes DESC, short, long) AS place FROM (
        SELECT * EXCLUDE (fit), count(*) AS definitions,
               sum(if(fit = {Fit.WHOLE}, {WHOLE_VOTES}, 1))::BIGINT AS votes
        FROM definitions GROUP BY ALL
    );
    CREATE TABLE uses AS SELECT short_key, sum(documents) AS documents
    FROM sites SEMI JOIN pairs USING (short_key) GROUP BY short_key;
    CREATE TABLE nested AS SELECT literal, literal AS long_key, length AS long_length
    FROM pairs LIMIT 0;
    DROP TABLE definitions; DROP TABLE sites
"""
# Long forms are one sense if they share a key, or name one concept.
_UNAMBIGUOUS = f"""
    WITH spelt_out AS (
        SELECT literal, min(long_key) AS long_key, arg_min(long_length, long_key) AS long_length
        FROM nested GROUP BY literal
    ),
    keyed AS (
        SELECT short_key, coalesce(long_key, literal) AS key, max(concept) AS concept,
               any_value(coalesce(long_length, length)) AS length, min(place) AS place,
               {_EVIDENCE}
        FROM pairs LEFT JOIN spelt_out USING (literal) GROUP BY short_key, key
    ),
    senses AS (
        SELECT short_key, arg_min(key, place) AS long_key, arg_min(length, place) AS long_length,
               min(place) AS place, {_EVIDENCE}
        FROM keyed GROUP BY short_key, concept, if(concept < 0, key, 0)
    ),
    totals AS (SELECT short_key, sum(votes) AS all_votes FROM pairs GROUP BY short_key)
    SELECT short, long, short_key, long_key, long_length
    FROM senses JOIN totals USING (short_key) LEFT JOIN uses USING (short_key)
    JOIN (SELECT place, short, long FROM pairs) USING (place)
    WHERE votes >= greatest({LEAST_VOTES}, {DOMINANT} * all_votes) AND definitions >= CASE usual
        WHEN 1 THEN 1
        WHEN 0 THEN greatest(1 + {SAFE_LENGTH} - size, {LEAST_SHARE} * documents)
        ELSE greatest({OVERRULING}, {OVERRULING_SHARE} * documents) END
    ORDER BY short, long
"""


def build_lexicon(
    database: DuckDBPyConnection,
    shards: Iterable[Shard],
    usual_sense: UsualSense,
    tally: Tally,
    workers: int = 1,
) -> pa.Table:
    """The short forms that can be trusted to mean one thing: `short`, `long` and their keys."""

    def evidence(shard: Shard) -> tuple[pa.Table, pa.Table]:
        parts = shard.candidates.definitions, shard.candidates.species
        votes = [_votes(each, shard.keep, usual_sense) for each in parts]
        return _uses(shard), pa.concat_tables(votes)

    for uses, votes in map_in_threads(evidence, shards, workers):
        append(database, "sites", uses)
        append(database, "definitions", votes)
    database.execute(_PAIRS)
    lexicon = database.sql(_UNAMBIGUOUS).to_arrow_table()
    # "IL-2 receptor" and "interleukin 2 receptor" become one sense once IL-2 is known.
    for _ in range(NESTING):
        spell_out = partial(_spelt_out, Glossary.of(lexicon))
        database.execute("TRUNCATE nested")
        for nested in map_in_threads(spell_out, shards, workers):
            append(database, "nested", nested)
        lexicon = database.sql(_UNAMBIGUOUS).to_arrow_table()
    [(shorts,)] = database.sql("SELECT count(DISTINCT short_key) FROM pairs").fetchall()
    tally.keep("short forms", len(lexicon))
    tally.drop("short forms", shorts - len(lexicon), "no agreed long form")
    return lexicon


def _uses(shard: Shard) -> pa.Table:
    """How many of the documents kept may use each short form."""
    short, document = shard.candidates.short_forms
    short = short.compress(shard.keep.take(document))
    number, first = encode(short)
    return pa.table({"short_key": short[first], "documents": np.bincount(number)})


def _votes(acronyms: Acronyms, keep: Bools, usual_sense: UsualSense) -> pa.Table:
    table, long = acronyms.table, acronyms.long_keys()
    usual, concept = usual_sense(table["short_literal"].to_numpy(), long.value)
    columns = {name: table[name] for name in ("short", "short_key", "fit", "size")}
    columns |= {"long": table["meaning"], "literal": long.value, "length": long.length}
    counts = table["stands_alone"].to_numpy() & ~table["is_circular"].to_numpy()
    counts &= keep[table["row"].to_numpy()]
    return pa.table(columns | {"usual": usual, "concept": concept}).filter(counts)


def _spelt_out(glossary: Glossary, shard: Shard) -> pa.Table:
    """The long forms that hold a short form of the glossary, with their keys before and after."""
    acronyms = shard.candidates.definitions
    literal, long = acronyms.long_keys().value, acronyms.long_keys(glossary)
    counts = (
        shard.keep[acronyms.table["row"].to_numpy()] & ~acronyms.table["is_circular"].to_numpy()
    )
    table = pa.table({"literal": literal, "long_key": long.value, "long_length": long.length})
    return table.filter(counts & (literal != long.value))
