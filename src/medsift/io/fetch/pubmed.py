"""Saves the records of a PubMed search, in pages that survive an interruption."""

import gzip
import shutil
from collections.abc import Sequence
from pathlib import Path

from medsift.core.errors import InputError
from medsift.core.files import written_whole
from medsift.core.progress import progress
from medsift.io.fetch.eutils import EUtilities
from medsift.io.fetch.settings import FetchSettings

PAGE = 500  # Records per request: about 8 MB.
_OPENING = b'<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n'
_CLOSING = b"</PubmedArticleSet>\n"


def save_search(query: str, records: Path, pmids: Path, settings: FetchSettings) -> tuple[int, int]:
    """Write the hits as one gzipped PubmedArticleSet, in order of PMID.

    Returns the numbers of hits and of records.
    """
    client = EUtilities(query, settings)
    folder = records.with_name("unfinished")
    folder.mkdir(exist_ok=True)
    hits = _search_once(client, folder / pmids.name)
    pages = [
        _fetch_once(client, hits[start : start + PAGE], folder / f"{start}.gz")
        for start in progress(range(0, len(hits), PAGE), client.source[:40], unit="page")
    ]
    found = _join(pages, folder / records.name)
    shutil.copyfile(folder / pmids.name, pmids)
    (folder / records.name).replace(records)
    shutil.rmtree(folder)
    return len(hits), found


def _search_once(client: EUtilities, path: Path) -> list[int]:
    """A resumed run keeps the first run's hits, since its pages are cut from them."""
    if not path.exists():
        if not (hits := client.search()):
            fix = "Try the query on PubMed's own site"
            raise InputError(client.source, "no record matches", fix)
        _write_whole(path, "".join(f"{pmid}\n" for pmid in hits).encode())
    return [int(pmid) for pmid in path.read_text().split()]


def _fetch_once(client: EUtilities, pmids: Sequence[int], path: Path) -> Path:
    if not path.exists():
        found = client.fetch(pmids)
        # A well-formed reply can still lack records. What is absent twice has been withdrawn.
        if absent := [pmid for pmid in pmids if pmid not in found]:
            found |= client.fetch(absent)
        _write_whole(path, _pack(b"".join(found[pmid] + b"\n" for pmid in pmids if pmid in found)))
    return path


def _join(pages: list[Path], path: Path) -> int:
    """Gzip files joined end to end are one gzip file. Returns the number of records."""
    count = 0
    with path.open("wb") as file:
        file.write(_pack(_OPENING))
        for page in map(Path.read_bytes, pages):
            file.write(page)
            xml = gzip.decompress(page)
            count += xml.count(b"</PubmedArticle>") + xml.count(b"</PubmedBookArticle>")
        file.write(_pack(_CLOSING))
    return count


def _pack(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=4, mtime=0)  # No date, so equal hits hash alike.


def _write_whole(path: Path, data: bytes) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(data)
