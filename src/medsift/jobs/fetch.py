"""The jobs that fill downloads/."""

from pathlib import Path
from typing import Any

from medsift.core.accounting import Tally
from medsift.io.fetch.download import download
from medsift.io.fetch.pubmed import save_search
from medsift.io.fetch.settings import FetchSettings


def download_file(source: str, file: Path, fetch: dict[str, Any]) -> None:
    download(source, file, FetchSettings(**fetch))


def search_pubmed(
    source: str, records: Path, pmids: Path, tally: Path, fetch: dict[str, Any]
) -> None:
    """Save the hits of `pubmed:QUERY`, and count those that PubMed did not send."""
    hits, found = save_search(
        source.partition(":")[2].strip(), records, pmids, FetchSettings(**fetch)
    )
    counts = Tally("fetch")
    counts.keep("search hits", found)
    counts.drop("search hits", hits - found, "PubMed sent no record")
    counts.write(tally)
