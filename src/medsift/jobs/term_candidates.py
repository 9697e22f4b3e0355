"""A batch's term candidates on disk: an Arrow stream per shard, which is mapped, not read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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
from medsift.jobs.token_store import read_batch_tokens, read_token_shard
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
            with pa.memory_map(str(candidates)) as file:
                for number, records in enumerate(shard_survivors(self.survivors, tokens.stem)):
                    found = _assembled(Candidates, "", pa.ipc.open_stream(file).read_all())
                    kept = pa.array(np.cumsum(records.keep) - 1, mask=~records.keep)
                    text = partial(_tokens, tokens, number, records.id.take(kept))
                    years = records.year.take(kept).fill_null(0).to_numpy()
                    yield Shard(text, found, records.keep, years)


def _tokens(path: Path, number: int, ids: pa.StringArray) -> Tokens:
    return replace(read_token_shard(path, number), ids=ids)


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
    tokens, (definitions, species) = shard
    found = find_candidates(tokens, definitions, species, settings)
    return pa.record_batch(dict(_cells(found, "")))


def _cells(part: Any, name: str) -> Iterator[tuple[str, pa.ListArray]]:
    """Each array or table within nested records, as one cell under a name such as ".forms.kind"."""
    if isinstance(part, np.ndarray | pa.Table):
        values = (
            pa.array(part)
            if isinstance(part, np.ndarray)
            else part.to_struct_array().combine_chunks()
        )
        yield name, pa.ListArray.from_arrays([0, len(values)], values)
    else:
        for field in type(part).__annotations__:
            yield from _cells(getattr(part, field), f"{name}.{field}")


def _assembled(kind: Any, name: str, row: pa.Table) -> Any:
    if name not in row.schema.names:
        fields = kind.__annotations__.items()
        return kind(*(_assembled(each, f"{name}.{field}", row) for field, each in fields))
    values = row[name][0].values
    return pa.Table.from_struct_array(values) if kind is pa.Table else values.to_numpy()
