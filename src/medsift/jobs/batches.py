"""Splits a corpus into batches: the files that one job reads.

A batch's name depends only on its first file, so a new file leaves the other batches cached.
"""

import glob
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from medsift.core.errors import InputError
from medsift.io.fetch.sources import is_remote, local_path, stable_name
from medsift.io.folders import files_in, text_stem

SMALL_BYTES = 1_000_000  # Starting a job takes longer than reading such a file.
MANY_FILES = 32  # A longer run of small files is packed.
PACK_BYTES = 32_000_000


class File(NamedTuple):
    source: str
    size: int  # Zero for a download or a folder of texts.
    run: str | None  # Neighbours in the same run may share a job. None shares with nothing.


def local_files(corpus: Iterable[str]) -> list[str]:
    """The files, and folders of texts, that the entries of a corpus stand for, in order."""
    sources = [source for batch in plan_batches(corpus).values() for source in batch]
    for source in filter(is_remote, sources):
        raise InputError(source, "only a study can fetch it", "Download it, and give the file")
    return sources


def plan_batches(corpus: Iterable[str]) -> dict[str, list[str]]:
    """The sources of each batch, by batch name, in corpus order."""
    files: dict[str, File] = {}
    for entry in corpus:
        for file in _expand(entry):
            files.pop(file.source, None)  # A file named twice counts where it comes last.
            files[file.source] = file
    return {
        stable_name(Path(batch[0]).name.partition(".")[0], batch[0]): batch
        for run, members in groupby(files.values(), lambda file: file.run)
        for batch in _split(run, list(members))
    }


def _split(run: str | None, files: list[File]) -> Iterator[list[str]]:
    if run is None or len(files) <= MANY_FILES:
        yield from ([file.source] for file in files)
        return
    pack, size = [], 0
    for file in files:
        pack.append(file.source)
        size += file.size
        if size >= PACK_BYTES or file is files[-1]:
            yield pack
            pack, size = [], 0


def _expand(entry: str) -> Iterator[File]:
    if is_remote(entry):
        yield from (File(source, 0, None) for source in _numbered(entry))
        return
    named, paths = Path(entry).expanduser(), _matches(entry)
    texts = sum(bool(text_stem(path)) for path in paths)
    if named.is_dir() and 2 * texts > len(paths):
        yield File(str(named), 0, None)
        return
    # Files listed one by one form a single run; each glob or folder is a run of its own.
    run = "" if paths == [named] else entry
    for path in paths:
        size = Path(local_path(str(path))).stat().st_size  # Explains a dangling link.
        yield File(str(path), size, run if size < SMALL_BYTES else None)


def _numbered(url: str) -> list[str]:
    """A server cannot be globbed, so `n{0001..0003}` stands for n0001, n0002 and n0003."""
    if not (match := re.fullmatch(r"(http.*)\{(\d+)\.\.(\d+)\}(.*)", url)):
        return [url]
    before, first, last, after = match.groups()
    if int(first) > int(last):
        raise InputError(url, "the range is empty", "Put the lower number first")
    return [f"{before}{n:0{len(first)}}{after}" for n in range(int(first), int(last) + 1)]


def _matches(entry: str) -> list[Path]:
    pattern = Path(entry).expanduser()
    if pattern.exists() or not re.search(r"[*?[]", entry):
        found = [local_path(entry)]
    else:
        found = glob.glob(str(pattern), recursive=True)  # noqa: PTH207 (it may be absolute)
    paths = sorted({file for name in found for file in files_in(Path(name))})
    if not paths:
        fix = f"Check the name; relative paths start from {Path.cwd()}"
        raise InputError(entry, "no file matches" if not found else "it holds no files", fix)
    return paths
