"""A batch's term candidates on disk: an Arrow stream per shard, which is mapped, not read."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.terms.candidates import Candidates, Shard, find_candidates
from medsift.annotation.terms.settings import TermSettings
from medsift.core.parallel import map_in_threads
from medsift.core.progress import progress
from medsift.jobs.survivors import shard_survivors
from medsift.jobs.token_store import read_batch_tokens
from medsift.text.tokens import Tokens


def write_candidates(
    tokens: Path,
    definitions: Path,
    species: Path,
    candidates: Path,
    settings: dict[str, Any],
    workers: int = 1,
) -> None:
    """Of all the batch's records, since which of them survive may change."""
    shards = _with_acronyms(tokens, [definitions, species])
    rows = map_in_threads(partial(_find, TermSettings(**settings)), shards, workers)
    with pa.OSFile(str(candidates), "w") as file:
        for row in progress(rows, "finding terms", unit="shard"):
            with pa.ipc.new_stream(file, row.schema) as writer:
                writer.write_batch(row)


@dataclass(frozen=True)
class StoredShards:
    """The shards of some batches, read afresh each time that they are gone through."""

    tokens: list[Path]
    candidates: list[Path]
    survivors: Path

    def __iter__(self) -> Iterator[Shard]:
        for tokens, candidates in zip(self.tokens, self.candidates, strict=True):
            survivors = shard_survivors(self.survivors, tokens.stem)
            with pa.memory_map(str(candidates)) as file:
                for text, records in zip(read_batch_tokens(tokens), survivors, strict=True):
                    keep, ids, years = records.keep, records.id, records.year
                    kept = pa.array(np.cumsum(keep) - 1, mask=~keep)
                    found = _from_row(pa.ipc.open_stream(file).read_all())
                    year = years.take(kept).fill_null(0).to_numpy()
                    yield Shard(replace(text, ids=ids.take(kept)), found, keep, year)


def _with_acronyms(tokens: Path, paths: list[Path]) -> Iterator[tuple[Tokens, list[pa.Table]]]:
    """Each shard with its rows of these tables, in which `row` becomes a place in the shard."""
    tables, first = [pq.ParquetFile(path).read() for path in paths], 0
    for shard in read_batch_tokens(tokens):
        own = []
        for table in tables:
            row = table["row"].to_numpy() - first
            table = table.drop_columns("row").append_column("row", [row])
            own.append(table.filter((row >= 0) & (row < len(shard.ids))))
        yield shard, own
        first += len(shard.ids)


def _find(settings: TermSettings, shard: tuple[Tokens, list[pa.Table]]) -> pa.RecordBatch:
    found = find_candidates(shard[0], *shard[1], settings=settings)
    cells = {}
    for field in fields(found):
        part = getattr(found, field.name)
        for name, column in zip(_names(part), part, strict=True):
            values = column.combine_chunks() if isinstance(part, pa.Table) else pa.array(column)
            cells[f"{field.name}.{name}"] = pa.ListArray.from_arrays([0, len(values)], values)
    return pa.record_batch(cells)


def _names(part: Any) -> list[str]:
    return list(part.column_names if isinstance(part, pa.Table) else part._fields)


def _from_row(row: pa.Table) -> Candidates:
    parts: dict[str, Any] = {}
    for field in fields(Candidates):
        names = (name for name in row.column_names if name.startswith(f"{field.name}."))
        columns = {name.partition(".")[2]: row[name][0].values for name in names}
        kind: Any = field.type
        is_table = kind is pa.Table
        parts[field.name] = (
            pa.table(columns) if is_table else kind(*map(np.asarray, columns.values()))
        )
    return Candidates(**parts)
