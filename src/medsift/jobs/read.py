"""The job that turns a batch of input files into records."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.progress import progress
from medsift.io.folders import files_in, text_stem
from medsift.io.readers.abstracts import read_abstracts
from medsift.io.readers.files import is_blank
from medsift.io.readers.record import Record
from medsift.jobs.checksums import checksum_table
from medsift.jobs.records import write_records

_GIVE_RECORDS = "Export it again with titles or abstracts, or leave it out"
_TITLE_ONLY = "title only"


def read_batch(
    files: list[Path],
    records: Path,
    checksums: Path,
    tally: Path,
    text_root: str = "",
    workers: int = 1,
) -> None:
    """Read files, and the files in folders, in order."""
    counts = Tally("read")
    root = Path(text_root) if text_root else None
    found = _read_sources(files, root, workers, counts)
    write_records(progress(found, f"reading {files[0].name}", unit=" records"), records)
    pq.write_table(checksum_table(("corpus", file) for file in files), checksums)
    counts.write(tally)


def _read_sources(
    sources: list[Path], root: Path | None, workers: int, counts: Tally
) -> Iterator[Record]:
    files = [file for source in sources for file in files_in(source)]
    # Among many texts, an empty one is a paper with no abstract rather than a failed export.
    blank = {file for file in files if text_stem(file) and is_blank(file)}
    if len(blank) == len(files):
        raise InputError(sources[0], "is empty", _GIVE_RECORDS)
    counts.drop("records", len(blank), "empty text file")
    for file in files:
        if file not in blank:
            yield from _with_text(file, read_abstracts(file, workers, root), counts)


def _with_text(source: Path, records: Iterable[Record], counts: Tally) -> Iterator[Record]:
    kept: Counter[str] = Counter()
    empty = deletions = 0
    for record in records:
        if record.deletion:
            deletions += 1
        elif record.title or record.abstract:
            kept[_remark(record)] += 1
        else:
            empty += 1
            continue
        yield record
    if not kept and not deletions:
        raise InputError(source, "holds no record with a title or an abstract", _GIVE_RECORDS)
    for remark, count in kept.items():
        counts.keep("records", count, remark)
    counts.drop("records", empty, "no title and no abstract")
    if deletions:
        counts.keep("deletion notices", deletions)
    logging.info("%s: %d records, %d deletion notices", source, kept.total(), deletions)
    if kept[_TITLE_ONLY] == kept.total() > 1:
        logging.warning("%s: only titles were found, and no abstract", source)


def _remark(record: Record) -> str:
    return "" if record.abstract else _TITLE_ONLY
