"""The part of each long table that the page has room for."""

from dataclasses import dataclass
from html import escape
from itertools import accumulate
from pathlib import Path

from medsift.report.rows import TSV, Row, Rows, query

TOP_TERMS = 3000
NEW_TERMS = 1500  # Also listed, whatever their score: the most frequent terms that MeSH lacks.
SUGGESTIONS = 1500
ROWS = 2000
ALIASES = 300
LONGEST_CELL = 500
MOST_BYTES = 1_000_000  # Of text per listing, so that no input can swell the page.

_TOTAL = "count(*) OVER () AS total"


@dataclass(frozen=True)
class Listing:
    rows: Rows
    total: int  # Rows in the whole table.

    @classmethod
    def of(cls, rows: Rows) -> "Listing":
        """From the first rows of a table, each of which holds the `total`."""
        short = [{name: _shorten(cell) for name, cell in row.items()} for row in rows]
        sizes = accumulate(map(_size, short))
        fitting = (row for row, size in zip(short, sizes, strict=True) if size <= MOST_BYTES)
        return cls(Rows(fitting), rows[0]["total"] if rows else 0)


def list_terms(terms: Path) -> Listing:
    sql = f"""
        WITH terms AS NOT MATERIALIZED (
            SELECT *, file_row_number + 1 AS rank FROM read_parquet($path)
        )
        SELECT * REPLACE (array_to_string(string_split(variants, '|')[:7], '|') AS variants),
            (SELECT count(*) FROM terms) AS total
        FROM terms
        WHERE rank <= {TOP_TERMS} OR rank IN (
            SELECT rank FROM terms WHERE mesh = '' ORDER BY frequency DESC, rank LIMIT {NEW_TERMS}
        )
        ORDER BY rank
    """
    return Listing.of(query(sql, terms))


def list_acronyms(acronyms: Path) -> Listing:
    """A row per pair, whatever the long form's case, with the most often defined first."""
    sql = f"""
        SELECT short, max(long) AS long, count(*) AS count, min(document) AS document, {_TOTAL}
        FROM read_parquet($path) GROUP BY short, lower(long)
        ORDER BY count DESC, short, long LIMIT {ROWS}
    """
    return Listing.of(query(sql, acronyms))


def list_suggestions(suggestions: Path) -> Listing:
    """In the file's order, with an equal share for each class, so that none crowds out the rest."""
    sql = f"""
        SELECT *, {_TOTAL} FROM {TSV}
        ORDER BY row_number() OVER (PARTITION BY class ORDER BY ordinality), ordinality
        LIMIT {SUGGESTIONS}
    """
    kept = Listing.of(query(sql, suggestions))
    return Listing(Rows(sorted(kept.rows, key=lambda row: row["ordinality"])), kept.total)


def list_aliases(aliases: Path, status: str) -> Listing:
    sql = f"SELECT *, {_TOTAL} FROM {TSV} WHERE status = '{status}' ORDER BY ordinality"
    return Listing.of(query(f"{sql} LIMIT {ALIASES}", aliases))


def list_relations(relations: Path) -> Listing:
    sql = f"SELECT *, (SELECT count(*) FROM {TSV}) AS total FROM {TSV} WHERE ordinality <= {ROWS}"
    return Listing.of(query(f"{sql} ORDER BY ordinality", relations))


def list_inputs(inputs: Path) -> Listing:
    """The corpus comes last, since it may be thousands of files."""
    sql = f"SELECT *, {_TOTAL} FROM read_parquet($path) ORDER BY role = 'corpus', file_row_number"
    return Listing.of(query(f"{sql} LIMIT {ROWS}", inputs))


def _shorten(cell: object) -> object:
    too_long = isinstance(cell, str) and len(cell) > LONGEST_CELL
    return f"{str(cell)[:LONGEST_CELL]}…" if too_long else cell


def _size(row: Row) -> int:
    return len(escape("".join(cell for cell in row.values() if isinstance(cell, str))).encode())
