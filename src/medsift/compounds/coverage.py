"""Records how each noun was mapped to MeSH, and chooses the acronyms that help."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.compounds.mapping import UNKNOWN, NounMapper
from medsift.core.accounting import Tally
from medsift.core.database import connect
from medsift.io.tsv import stream_tsv

COLUMNS = ["noun", "count", "method", "tree_number", "category"]
NOUNS_AT_ONCE = 50_000

_SPELLINGS = """
    SELECT noun, sum(count)::BIGINT AS count
    FROM (SELECT unnest([modifier, head]) AS noun, count FROM mined) GROUP BY noun
"""
# The models ignore case, so a short form counts only where it is the word's usual spelling:
# "PCR" does, but "PCr" and "STEP" do not.
_ACRONYMS = """
    SELECT lower(short) AS short, long FROM lexicon JOIN (
        SELECT noun AS short FROM spellings
        QUALIFY row_number() OVER (PARTITION BY lower(noun) ORDER BY count DESC, noun DESC) = 1
    ) USING (short)
    ORDER BY ALL
"""


def map_mined_nouns(
    mined: Path, lexicon: Path, mesh: Path, acronyms: Path, nouns: Path, tally: Path
) -> None:
    """Map every noun of the mined compounds. Also writes the acronyms used, for the models."""
    with connect(1, scratch=acronyms.parent) as database:
        database.read_parquet(str(mined)).create_view("mined")
        database.read_parquet(str(lexicon)).create_view("lexicon")
        database.sql(_SPELLINGS).create("spellings")
        database.sql(_ACRONYMS).write_parquet(str(acronyms))
        mapper = load_mapper(mesh, acronyms)
        uses: Counter[str] = Counter()
        database.execute("FROM spellings")
        for noun, count in iter(database.fetchone, None):
            uses[mapper.normalise(noun)] += count
    counts = Tally("noun mapping")
    for method, count in sorted(write_nouns(mapper, uses, nouns).items()):
        counts.keep("noun occurrences", count, "no category" if method == UNKNOWN.method else "")
    counts.write(tally)


def load_mapper(mesh: Path, acronyms: Path | list[Path]) -> NounMapper:
    """`acronyms` is an empty list where there is no corpus to take them from."""
    rows = pq.read_table(acronyms).to_pylist() if acronyms else []
    return NounMapper(pq.read_table(mesh), {row["short"]: row["long"] for row in rows})


def write_nouns(mapper: NounMapper, uses: Counter[str], path: Path) -> Counter[str]:
    """A row per noun, commonest first. Returns the occurrences that each method mapped."""
    nouns = sorted(uses, key=lambda noun: (-uses[noun], noun))
    places = zip(mapper.index.headings, mapper.index.tree_numbers, strict=True)
    headings = {number: heading for heading, numbers in places for number in numbers}
    by_method: Counter[str] = Counter()

    def batches() -> Iterator[pa.RecordBatch]:
        for start in range(0, len(nouns), NOUNS_AT_ONCE):
            some = nouns[start : start + NOUNS_AT_ONCE]
            rows = []
            for noun, (method, number, _) in zip(some, mapper.map(some), strict=True):
                by_method[method] += uses[noun]
                rows.append((noun, uses[noun], method, number, headings.get(number, "")))
            yield pa.record_batch(list(zip(*rows, strict=True)), COLUMNS)

    stream_tsv(batches(), COLUMNS, path)
    return by_method
