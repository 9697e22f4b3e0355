"""From counted forms to the ranked list of terms."""

import math
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from medsift.core.accounting import Tally
from medsift.core.database import connect
from medsift.core.parallel import map_in_threads
from medsift.core.progress import progress
from medsift.io.tsv import stream_tsv
from medsift.terminology.merging import ROWS_AT_ONCE, merge_forms
from medsift.terminology.mesh_link import MeshIndex
from medsift.terminology.scoring import score_terms

SCHEMA = pa.schema(
    [
        ("term", pa.string()),
        ("score", pa.float64()),
        ("c_value", pa.float64()),
        ("frequency", pa.int64()),
        ("documents", pa.int64()),
        ("variants", pa.string()),
        ("mesh", pa.string()),
        ("mesh_heading", pa.string()),
    ]
)
# Two senses of "MS patients" that are never spelt out look alike, so only the commoner is listed.
_RANKED = """
    SELECT * EXCLUDE (key) FROM scored
    SEMI JOIN (SELECT arg_max(key, (frequency, key)) AS key FROM scored GROUP BY lower(term))
    USING (key)
    ORDER BY score DESC, term
"""


def default_min_frequency(documents: int) -> int:
    """1 below 5,000 documents, and one more for each tenfold growth."""
    return 1 + int(math.log10(max(documents, 500) / 500))


def rank_terms(
    database: DuckDBPyConnection,
    mesh: MeshIndex,
    documents: int,
    min_frequency: int | None,
    workers: int = 1,
) -> DuckDBPyRelation:
    """The terms of the view `forms`, best first, in `SCHEMA`."""
    writer = database.cursor()  # The first connection is busy streaming the forms.
    writer.from_arrow(SCHEMA.insert(0, pa.field("key", pa.uint64())).empty_table()).create("scored")
    merged = merge_forms(database, min_frequency or default_min_frequency(documents))
    parts = map_in_threads(partial(_scored, mesh, documents), merged, workers)
    for scored in progress(parts, "ranking terms", unit="part"):
        writer.from_arrow(scored).insert_into("scored")
    return database.sql(_RANKED)


def _scored(mesh: MeshIndex, documents: int, terms: pa.Table) -> pa.Table:
    linked = mesh.link(terms)
    scored = linked.append_column("score", pa.array(score_terms(linked, documents)))
    return scored.select(["key", *SCHEMA.names])


def write_terms(
    forms: list[Path],
    survivors: Path,
    mesh_index: Path,
    terms: Path,
    tsv: Path,
    tally: Path,
    min_frequency: int | None,
    workers: int,
) -> None:
    documents = pc.sum(pc.list_flatten(pq.ParquetFile(survivors).read()["keep"])).as_py() or 0
    index = MeshIndex(pq.ParquetFile(mesh_index).read())
    with connect(workers, terms.parent) as database:
        database.read_parquet([str(path) for path in forms]).create_view("forms")
        rank_terms(database, index, documents, min_frequency, workers).write_parquet(str(terms))
        _count(database, pq.read_metadata(terms).num_rows).write(tally)
    stream_tsv(pq.ParquetFile(terms).iter_batches(ROWS_AT_ONCE), SCHEMA.names, tsv)


def _count(database: DuckDBPyConnection, listed: int) -> Tally:
    query = "SELECT (SELECT count(*) FROM candidates), (SELECT count(*) FROM scored)"
    [(candidates, scored)] = database.sql(query).fetchall()
    tally = Tally("terms")
    tally.keep("candidates", listed)
    tally.drop("candidates", candidates - scored, "rarer than terms.min_frequency")
    tally.drop("candidates", scored - listed, "written just like a commoner term")
    return tally
