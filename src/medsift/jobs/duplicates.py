"""The job that applies replacements, versions, deletions and retractions across all batches."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, offsets_of
from medsift.core.database import connect
from medsift.core.errors import InputError
from medsift.jobs.survivors import SCHEMA

NUMBERED_ROWS = 20  # Ids that count from 0 or 1 for this long are row numbers.
CROWDED = 5  # So many different texts with one id in one file are no corrections of each other.
_NOTICE = "deletion notice"
_REPLACED = "replaced by a later record with the same id"

# Nearly all ids occur once, so they are set aside by a count before anything is sorted.
_DROPPED = f"""
    WITH records AS NOT MATERIALIZED (
        SELECT id, version, retracted, deletion, start + file_row_number AS position
        FROM read_parquet($files, hive_partitioning = false) JOIN starts ON file_index = batch
    ), contested AS (
        SELECT id FROM records GROUP BY id HAVING count(*) > 1 OR bool_or(deletion OR retracted)
    ), dated AS (
        SELECT *, position <= max(if(deletion, position, -1)) OVER copies AS deleted
        FROM records SEMI JOIN contested USING (id)
        WINDOW copies AS (PARTITION BY id, version)
    )
    SELECT position, CASE
        WHEN deletion THEN '{_NOTICE}'
        WHEN deleted THEN 'deleted by a later update'
        WHEN version < first(version) OVER rivals THEN 'superseded by a higher version'
        WHEN row_number() OVER rivals > 1 THEN '{_REPLACED}'
        WHEN retracted AND NOT $keep_retracted THEN 'retracted'
    END AS reason
    FROM dated
    WINDOW rivals AS (PARTITION BY id ORDER BY deleted, version DESC, position DESC)
    QUALIFY reason IS NOT NULL
"""
_REPEATED = f"""
    SELECT file_index, list(id) FROM (
        SELECT file_index, id FROM read_parquet($files, hive_partitioning = false)
        GROUP BY file_index, id, version HAVING count(*) >= {CROWDED}
    ) GROUP BY file_index ORDER BY file_index
"""
_CROWDED = f"""
    SELECT id, count(DISTINCT (title, abstract)) AS texts
    FROM read_parquet($file, hive_partitioning = false) WHERE id IN (SELECT unnest($ids))
    GROUP BY id, version HAVING texts >= {CROWDED} ORDER BY texts DESC, id LIMIT 1
"""


def find_survivors(
    records: list[Path],
    survivors: Path,
    tally: Path,
    keep_retracted: bool = False,
    sources: Sequence[str] = (),
    workers: int = 1,
) -> None:
    """Keep one record per id: of those not deleted later, the last of the highest version.

    `sources` names the first file of each batch, for messages.
    """
    batches = list(zip(sources or map(str, records), records, strict=True))
    _refuse_row_numbers(batches)
    starts = offsets_of(np.array([pq.read_metadata(path).num_rows for path in records], int))
    keep: Bools = np.ones(starts[-1], bool)
    reasons: Counter[str] = Counter()
    if records:
        with connect(workers, survivors.parent) as database:
            database.register("starts", pa.table({"batch": range(len(starts)), "start": starts}))
            values = {"files": list(map(str, records)), "keep_retracted": keep_retracted}
            for dropped in database.sql(_DROPPED, params=values).to_arrow_reader():
                keep[dropped["position"].to_numpy()] = False
                reasons.update(dropped["reason"].to_pylist())
            if reasons[_REPLACED] >= CROWDED - 1:
                _refuse_shared_ids(database, batches)
    with pq.ParquetWriter(survivors, SCHEMA) as writer:
        for path, flags in zip(records, np.split(keep, starts[1:-1]), strict=False):
            file = pq.ParquetFile(path)
            sizes = [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
            kept = file.read(["id", "year"]).filter(flags).to_pydict()
            row = [path.stem, sizes, flags, kept["id"], kept["year"]]
            writer.write_table(pa.table([[cell] for cell in row], SCHEMA))

    counts = Tally("survivors")
    counts.keep("records", int(keep.sum()))
    for reason in sorted(reasons.keys() - {_NOTICE}):
        counts.drop("records", reasons[reason], reason)
    counts.write(tally)
    logging.info("%d documents; dropped: %s", keep.sum(), dict(reasons))


def _refuse_shared_ids(database: DuckDBPyConnection, batches: list[tuple[str, Path]]) -> None:
    """A placeholder such as 0, or the id of a patient, would keep one of its many texts."""
    files = [str(path) for _, path in batches]
    for batch, ids in database.execute(_REPEATED, {"files": files}).fetchall():
        if found := database.execute(_CROWDED, {"file": files[batch], "ids": ids}).fetchone():
            problem = f"gives the id {found[0]!r} to {found[1]:,} different texts"
            fix = "Give each text its own id or an empty cell, or remove the id column"
            raise InputError(batches[batch][0], problem, fix)


def _refuse_row_numbers(batches: list[tuple[str, Path]]) -> None:
    """Of two unrelated tables that each number their rows, one would replace the other."""
    numbering = [list(map(str, range(start, start + NUMBERED_ROWS))) for start in (0, 1)]
    seen: dict[str, set[tuple[str, str]]] = {}
    for source, path in batches:
        if _top(path, "id") not in numbering:
            continue
        texts = set(zip(_top(path, "title"), _top(path, "abstract"), strict=True))
        if other := next((name for name in seen if seen[name].isdisjoint(texts)), None):
            problem = f"has row numbers for ids, as {other} has, so one would replace the other"
            raise InputError(source, problem, "Make the ids distinct, or remove the id column")
        seen[source] = texts


def _top(path: Path, column: str) -> list[str]:
    batches = pq.ParquetFile(path).iter_batches(NUMBERED_ROWS, columns=[column])
    return [value for top in islice(batches, 1) for value in top[column].to_pylist()]
