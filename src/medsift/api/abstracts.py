"""Abstracts for notebooks: from files to a DataFrame, and from what users pass to documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from medsift.api.strings import as_strings
from medsift.core.accounting import Tally
from medsift.core.arrays import find, in_one_piece
from medsift.core.errors import InputError
from medsift.io.duplicates import Duplicates, Survivors
from medsift.io.folders import text_root
from medsift.io.readers.abstract_tables import COLUMNS
from medsift.io.readers.abstracts import read_files
from medsift.io.readers.record import DOCUMENT, SHARD, year_in
from medsift.jobs.batches import local_files
from medsift.text.cleaning import clean_abstracts, clean_titles
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens

Texts: TypeAlias = pd.DataFrame | Iterable[str | None]

_SHARD = pa.schema(list(DOCUMENT)[:4])


def read_abstracts(
    *sources: str | Path | Iterable[str | Path], keep_retracted: bool = False
) -> pd.DataFrame:
    """One row per paper, as in corpus.parquet: `id`, `title`, `abstract`, `year` and `mesh`.

    Each source is a file in any format that a study's `corpus` takes, a folder, a pattern such as
    `exports/*.ris`, or a list of those. Duplicates are merged.
    """
    groups = ([each] if isinstance(each, str | Path) else each for each in sources)
    files = local_files(str(source) for group in groups for source in group)
    if not files:
        raise TypeError("read_abstracts needs at least one file")
    root = text_root(files)
    shards = list(read_files(list(map(Path, files)), Tally(""), 1, Path(root) if root else None))
    duplicates = Duplicates(lambda names: (each.select(names) for each in shards), keep_retracted)
    documents = map(Survivors.documents, duplicates.survivors(), shards)
    frame: pd.DataFrame = pa.concat_tables(documents).to_pandas(
        types_mapper={pa.int16(): pd.Int16Dtype()}.get
    )
    return frame


@dataclass(frozen=True)
class Documents:
    """What a user passed to the API, cleaned as the workflow cleans its corpus."""

    table: pa.Table  # id (always text), title, abstract, year.
    labels: "pd.Index[Any]"  # What the user calls each row: its id, or else its position.
    from_strings: bool  # Then each title is "", so the text starts at offset 1.

    @classmethod
    def of(cls, texts: Texts) -> "Documents":
        """From a DataFrame with a title or an abstract column, or from strings."""
        if isinstance(texts, pa.Table):
            texts = texts.to_pandas()
        if isinstance(texts, pd.DataFrame):
            return cls(*_from_frame(texts), from_strings=False)
        frame = pd.DataFrame({"abstract": pd.Series(as_strings(texts, "texts"), dtype=object)})
        return cls(*_from_frame(frame), from_strings=True)

    def __len__(self) -> int:
        return len(self.table)

    def shards(self) -> Iterator[pa.RecordBatch]:
        """The table in order, `SHARD` rows at a time. No documents give one empty shard."""
        for start in range(0, max(len(self), 1), SHARD):
            columns = list(map(in_one_piece, self.table.slice(start, SHARD)))
            yield pa.record_batch(columns, _SHARD)

    def tokens(self) -> Iterator[Tokens]:
        """The tagged tokens of each shard."""
        for shard in self.shards():
            yield tag(tokenise(shard["id"], shard["title"], shard["abstract"]))

    def frame(self, result: pa.Table, *id_columns: str) -> pd.DataFrame:
        """A result for the user, with the ids in these columns as the user gave them."""
        frame: pd.DataFrame = result.to_pandas()
        for name in id_columns:
            rows = find(result[name].cast(pa.string()), self.table["id"].combine_chunks())
            known = rows >= 0
            labels = self.labels if known.all() else self.labels.to_series().convert_dtypes()
            frame[name] = labels.array.take(rows, allow_fill=not known.all())
        return frame


def _from_frame(frame: pd.DataFrame) -> tuple[pa.Table, "pd.Index[Any]"]:
    if frame.index.name and frame.index.name not in frame:
        frame = frame.reset_index()
    header = list(map(str, frame.columns))
    if not (places := COLUMNS.find(header)):
        raise COLUMNS.missing("the DataFrame", header)
    columns = {name: frame.iloc[:, place] for name, place in places.items()}
    blank = pd.Series("", frame.index, object)
    titles, abstracts = (
        as_strings(columns.get(name, blank), name) for name in ("title", "abstract")
    )
    dates = columns.get("year", blank).astype("string").fillna("").tolist()
    # In the frame of `read_abstracts` a line is a section. Elsewhere it may be mere wrapping.
    by_section = set(DOCUMENT.names) <= set(header)
    labels = _labels(frame, columns)
    sections = [text.split("\n") for text in abstracts] if by_section else abstracts
    # A column of text holds at most 2 GB, so the abstracts are cleaned a shard at a time.
    starts = range(0, len(frame), SHARD)
    cleaned = [clean_abstracts(sections[start : start + SHARD]) for start in starts]
    years = {date: year_in(date) for date in set(dates)}
    table = [
        list(map(str, labels)),
        clean_titles(titles),
        pa.chunked_array(cleaned, pa.string()),
        list(map(years.get, dates)),
    ]
    return pa.table(table, _SHARD), labels


def _labels(frame: pd.DataFrame, columns: Mapping[str, "pd.Series[Any]"]) -> "pd.Index[Any]":
    """The first column of ids that is complete, or else the rows' positions."""
    named = [frame["id"]] if "id" in frame else []
    for column in [*named, *(columns[name] for name in ("pmid", "id", "doi") if name in columns)]:
        if column.notna().all() and (column != "").all():
            labels: pd.Index[Any] = pd.Index(column)
            if (repeated := labels.astype(str).duplicated()).any():
                problem = f"gives the id {labels[repeated][0]} to several rows"
                fix = f"Call drop_duplicates({column.name!r}), or drop that column"
                raise InputError("the DataFrame", problem, fix)
            return labels
    return pd.Index(np.arange(len(frame)))
