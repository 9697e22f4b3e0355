"""The stages' tables, as rows that a template or a plot can pick from."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from medsift.core.database import connect

Row = dict[str, Any]

TSV = """(
    SELECT * FROM read_csv($path, delim = '\t', quote = '"', escape = '"', comment = '', skip = 0,
        header = true, all_varchar = true) WITH ORDINALITY
)"""  # `ordinality` is the row's place in the file.

_FIGURES = {"value", "sd", "low", "high", "n", "probability"}
_NUMBERS = _FIGURES | {"min_docs", "test", "count", "documents"}
_SPREADSHEET_GUARD = re.compile(r"^'(?=[=+\-@])")


class Rows(list[Row]):
    """Rows in a fixed order. They must not change once `where` has indexed them."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], Rows]] = {}

    def where(self, **wanted: Any) -> "Rows":
        columns = tuple(wanted)
        if columns not in self._indexes:
            self._indexes[columns] = self.grouped(*columns)
        return self._indexes[columns].get(tuple(wanted.values()), Rows())

    def one(self, **wanted: Any) -> Row | None:
        return next(iter(self.where(**wanted)), None)

    def grouped(self, *columns: str) -> dict[tuple[Any, ...], "Rows"]:
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for row in self:
            groups.setdefault(tuple(row[column] for column in columns), []).append(row)
        return {key: Rows(rows) for key, rows in groups.items()}

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self]

    def distinct(self, name: str) -> list[Any]:
        return list(dict.fromkeys(self.column(name)))

    def highest(self) -> Row | None:
        measured = (row for row in self if row["value"] is not None)
        return max(measured, key=lambda row: row["value"], default=None)


def query(sql: str, path: Path | list[Path]) -> Rows:
    """Run SQL that reads `$path`. The column `class` comes back as `label`."""
    files = str(path) if isinstance(path, Path) else list(map(str, path))
    with connect() as database:
        cursor = database.execute(sql, {"path": files})
        names = ["label" if name == "class" else name for name, *_ in cursor.description]
        return Rows(
            {name: _cell(name, cell) for name, cell in zip(names, row, strict=True)}
            for row in cursor.fetchall()
        )


def read_tsv(path: Path) -> Rows:
    return query(f"FROM {TSV} ORDER BY ordinality", path)


def _cell(column: str, cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return float(cell) if column in _NUMBERS else _SPREADSHEET_GUARD.sub("", cell)
