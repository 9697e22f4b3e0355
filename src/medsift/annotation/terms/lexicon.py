"""The corpus's unambiguous acronyms, for documents that use one without defining it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from medsift.annotation.acronyms.fit import Fit
from medsift.annotation.terms.glossary import (
    NESTING,
    Glossary,
    can_stand_alone,
    is_circular,
    short_keys,
)
from medsift.core.accounting import Tally
from medsift.core.database import connect
from medsift.text.atoms import Phrases

DOMINANT = 0.85  # Short of all, since a popular acronym gathers misspelt long forms.
# A definition that leaves letters unexplained has one vote. It is often cut short or wrong.
WHOLE_VOTES = 5
LEAST_VOTES = 2

_PAIRS = f"""
    SELECT short, meaning AS long, sum(if(fit = {Fit.WHOLE}, {WHOLE_VOTES}, 1))::BIGINT AS votes
    FROM definitions GROUP BY ALL
"""
_UNAMBIGUOUS = f"""
    WITH senses AS (
        SELECT short_key, long_key, any_value(long_length) AS long_length, sum(votes) AS votes,
               first(short ORDER BY votes DESC, short, long) AS short,
               first(long ORDER BY votes DESC, short, long) AS long
        FROM keyed GROUP BY short_key, long_key
    )
    SELECT short, long, short_key, long_key, long_length FROM senses
    QUALIFY votes >= greatest({LEAST_VOTES}, {DOMINANT} * sum(votes) OVER (PARTITION BY short_key))
    ORDER BY short, long
"""


def build_lexicon(database: DuckDBPyConnection, variants: bool, tally: Tally) -> pa.Table:
    """The short forms of the view `definitions` that nearly always mean one thing."""
    pairs = database.sql(_PAIRS).to_arrow_table()
    pairs = pairs.filter(can_stand_alone(pairs["short"].combine_chunks()))
    short = short_keys(Phrases.of(pairs["short"].combine_chunks(), variants))
    longs = Phrases.of(pairs["long"].combine_chunks(), variants)
    sound = ~is_circular(short, longs)
    glossary = Glossary()
    # "IL-2 receptor" and "interleukin 2 receptor" become one sense once IL-2 is known.
    for _ in range(NESTING + 1):
        long = glossary.phrase_keys(longs, np.zeros(len(pairs), np.int32))
        keyed = {name: pairs[name] for name in pairs.column_names}
        keyed |= {"short_key": short, "long_key": long.value, "long_length": long.length}
        database.register("keyed", pa.table(keyed).filter(sound))
        lexicon = database.sql(_UNAMBIGUOUS).to_arrow_table()
        glossary = Glossary.of(lexicon)
    tally.keep("short forms", len(lexicon))
    tally.drop("short forms", len(np.unique(short[sound])) - len(lexicon), "no agreed long form")
    return lexicon


def write_lexicon(definitions: list[Path], lexicon: Path, tally: Path, variants: bool) -> None:
    counts = Tally("acronym lexicon")
    with connect(scratch=lexicon.parent) as database:
        database.read_parquet([str(path) for path in definitions]).create_view("definitions")
        pq.write_table(build_lexicon(database, variants, counts), lexicon)
    counts.write(tally)
