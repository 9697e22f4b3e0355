"""Finds the wanted columns among the names that a user's table gives them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from medsift.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Columns:
    """What to take from a table.

    `names` maps each wanted column to its other names, best first. Letter case, spaces,
    punctuation and a remark in brackets do not count. `required` lists the columns that must be
    there; a tuple in it means any one of those. `prose` lists the columns of running text, whose
    lists are paragraphs, and which a stray line break may cut in two.
    """

    names: Mapping[str, Sequence[str]]
    required: Sequence[str | tuple[str, ...]] = ()
    prose: Sequence[str] = ()

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """Where each wanted column is, or nothing if this row lacks a required one."""
        cells = _folded(header)
        places: dict[str, int] = {}
        for column, spellings in self._spellings.items():
            found = (cells.index(name) for name in spellings if name in cells)
            place = next((place for place in found if place not in places.values()), None)
            if place is not None:
                places[column] = place
        return places if all(places.keys() & set(group) for group in self._groups) else {}

    def missing(self, path: Path | str, header: Sequence[str]) -> InputError:
        """The error for a table whose likeliest header is this."""
        present = Columns(self.names).find(header)
        groups = [group for group in self._groups if not present.keys() & set(group)]
        lacking = groups[0] if groups else tuple(self.names)
        seen = ", ".join(repr(cell.strip()[:30]) for cell in header[:12])
        accepted = ", ".join(name for column in lacking for name in (column, *self.names[column]))
        return InputError(
            path,
            f"has no column for {' or '.join(lacking)}; its first row holds {seen or 'nothing'}",
            f"Give it a header row that names one of: {accepted}",
        )

    def knows(self, name: str) -> bool:
        """Whether this is a name of any wanted column."""
        return _fold(name) in self._known

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset().union(*self._spellings.values())

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """A column's own name comes first, unless the list gives it another place."""
        return {
            column: [_fold(name) for name in (others if column in others else (column, *others))]
            for column, others in self.names.items()
        }

    @cached_property
    def _groups(self) -> list[tuple[str, ...]]:
        return [(group,) if isinstance(group, str) else group for group in self.required]


def _folded(header: Sequence[str]) -> list[str]:
    """A remark in brackets stays only where it tells two columns apart."""
    bare = [_fold(cell.partition(" (")[0]) for cell in header]
    uses = Counter(bare)
    return [
        _fold(cell) if uses[name] > 1 else name for cell, name in zip(header, bare, strict=True)
    ]


def _fold(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].casefold())
