"""A few lines on what a finished run found, for the terminal."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

FULL_LOG = Path("results/logs/medsift.log")
WIDTH = 100

Row = dict[str, str]


def findings(folder: Path) -> list[str]:
    """Only the tables that are there count, since a run leaves none of another study's."""
    results = folder / "results"
    terms, genes = results / "terms/terms.tsv", results / "genes"
    lacking = (row for row in _rows(terms) if not row["mesh"])
    lines = [
        _corpus(results / "corpus.parquet"),
        _listed("Top terms", _rows(terms), lambda row: row["term"]),
        _listed("Not in MeSH", lacking, lambda row: row["term"]),
        _listed("Top genes", _rows(genes / "rankings.tsv"), lambda row: row["symbol"]),
        _listed(
            "GO suggestions", _rows(genes / "go_suggestions.tsv"), "{symbol}: {name}".format_map
        ),
        _listed(
            "Compounds",
            _rows(results / "compounds/relations.tsv"),
            lambda row: row["paraphrase"],
        ),
    ]
    # An abstract's control characters must not drive the terminal.
    return [re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines if line]


def pages(folder: Path) -> list[str]:
    """Where to look next."""
    results = (folder / "results").resolve()
    places = {"explorer": results / "explorer/index.html", "report": results / "report.html"}
    found = [f"medsift: the {name} is {path}" for name, path in places.items() if path.exists()]
    return [f"medsift: the tables are in {results}", *found]


def _corpus(path: Path) -> str:
    if not path.exists():
        return ""
    import pyarrow.parquet as pq

    return f"{'Abstracts':16}{pq.read_metadata(path).num_rows:,}"


def _rows(path: Path) -> Iterator[Row]:
    if path.exists():
        csv.field_size_limit(2**30)
        with path.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file, delimiter="\t")


def _listed(label: str, rows: Iterable[Row], show: Callable[[Row], str]) -> str:
    """As many of the first rows as fit on a line."""
    items = [item for item in map(show, islice(rows, 8)) if item]
    while len(items) > 1 and len(label.ljust(16) + "; ".join(items)) > WIDTH:
        items.pop()
    return label.ljust(16) + "; ".join(items) if items else ""
