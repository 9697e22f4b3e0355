"""What the files of gene names and of gene labels share: fixed layouts and a species column."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import dropwhile
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.species import same_species
from medsift.io.readers.columns import Columns
from medsift.io.readers.delimited import split_rows
from medsift.io.readers.files import read_head, read_lines
from medsift.io.readers.tables import read_rows

TAXON_COLUMN = ("tax_id", "taxon_id", "ncbi_taxon_id")
MAIN_TAXON_SHARE = 0.9  # One species' file also holds a few rows of its strains and relatives.
MAX_TAXA = 100

_ID = re.compile(r"\d{5}|^\d+$")
_NUMERIC = ("gene", "references", "taxon")
_GROUPED = re.compile(r"(\d{1,3}([ ,.])\d{3}(?:\2\d{3})*)(?:[.,]0{1,2})?|(\d+)[.,]0{1,2}")
_EXPONENT = re.compile(r"\d[.,]\d+[Ee]\+?\d\d?")

Row = dict[str, str]


class Layout(NamedTuple):
    """A database's format, whose columns are known by their place."""

    name: str
    signature: str  # Matches some row near the top, with its cells joined by tabs.
    order: str  # The columns' names, with "_" for those that are not needed.
    width: int  # The fewest cells that a whole row has.
    separator: str = "\t"  # A spreadsheet may have changed it.


def find_layout(path: Path, layouts: Sequence[Layout]) -> Layout | None:
    """None stands for a table with a header."""
    lines = read_head(path).decode(errors="replace").splitlines()
    for separator in "\t,;":
        rows = ["\t".join(next(csv.reader([line], delimiter=separator), [])) for line in lines]
        for layout in layouts:
            if any(re.match(layout.signature, row) for row in rows):
                return layout._replace(separator=separator)
    return None


class GeneTable:
    """The rows of one species, streamed. `taxon` is known once they have been read."""

    def __init__(
        self, path: Path, columns: Columns, layout: Layout | None, taxon: int | None, item: str
    ) -> None:
        self.path, self.columns, self.layout, self.item = path, columns, layout, item
        self.taxon = taxon

    def read(self, tally: Tally) -> list[Row]:
        """A cell that holds only "-", NCBI's mark for none, comes back empty."""
        taxa: Counter[str] = Counter()
        wanted = self._wanted_taxa()
        rows = []
        for cells in self._cells(taxa):
            filled = ["" if cell == "-" else cell for cell in cells] if "-" in cells else cells
            row = dict(zip(self.columns.names, filled, strict=True))
            row["taxon"] = taxon = _bare_taxon(row["taxon"])
            taxa[taxon] += 1
            if self.taxon is None and len(taxa) > MAX_TAXA:
                raise self._needs_taxon("holds many species", taxa)
            if self.taxon is None or not taxon or taxon in wanted:
                rows.append(row)
        self._settle_taxon(taxa)
        kept = ("", str(self.taxon))
        rows = [row for row in rows if row["taxon"] in kept]
        tally.drop(self.item, taxa.total() - len(rows), "of another species")
        return rows

    def _wanted_taxa(self) -> list[str]:
        return [] if self.taxon is None else list(map(str, same_species(self.taxon)))

    def _settle_taxon(self, taxa: Counter[str]) -> None:
        named = Counter({taxon: count for taxon, count in taxa.items() if taxon})
        if not named:
            return
        main, count = named.most_common(1)[0]
        if self.taxon is not None:
            # Only the fullest of a species' taxa is kept, since the others repeat its genes.
            fullest = max(self._wanted_taxa(), key=named.__getitem__)
            if not named[fullest]:
                raise self._needs_taxon(f"has no row of taxon {self.taxon}", named)
            self.taxon = int(fullest)
        elif not main.isdecimal():
            raise self._needs_taxon("has taxa that are not NCBI's numbers", named)
        elif count < MAIN_TAXON_SHARE * named.total():
            raise self._needs_taxon("holds several species", named)
        else:
            self.taxon = int(main)

    def _needs_taxon(self, problem: str, taxa: Counter[str]) -> InputError:
        seen = ", ".join(taxon for taxon, _ in taxa.most_common(5))
        fix = "Set genes.taxon to the NCBI taxon number of the species to study"
        return InputError(self.path, f"{problem} (its taxa include {seen})", fix)

    def _cells(self, taxa: Counter[str]) -> Iterator[Sequence[str]]:
        if self.layout is None:
            numeric = [name in _NUMERIC for name in self.columns.names]
            for row in read_rows(self.path, self.columns, keep_blank=True):
                marked = zip(row, numeric, strict=True)
                yield [_plain_number(cell) if is_id else _composed(cell) for cell, is_id in marked]
            return
        order = self.layout.order.split()
        pick = itemgetter(*(order.index(n) if n in order else -1 for n in self.columns.names))
        lines = read_lines(self.path)
        if order[0] == "taxon" and self.taxon is not None:
            lines = _of_taxa(lines, self._wanted_taxa(), taxa)
        lines = (_composed(line) for line in lines if not line.startswith(("!", "#", '"!', '"#')))
        padding = [""] * len(order)
        try:
            for cells in dropwhile(_is_heading, split_rows(lines, self.layout.separator)):
                if any(map(str.strip, cells)):
                    self._check_width(cells, self.layout)
                    yield list(map(str.strip, pick(cells + padding)))
        except csv.Error as error:
            problem = f"is cut off or has a stray double quote ({error})"
            raise InputError(self.path, problem, "Give the file as it was downloaded") from error

    def _check_width(self, cells: list[str], layout: Layout) -> None:
        if len(cells) < layout.width:
            problem = (
                f"has a row of {len(cells)} cells, starting {' '.join(cells)[:40]!r}, "
                f"where {layout.name} has at least {layout.width}"
            )
            raise InputError(self.path, problem, "Download it again, in case it was cut off")


def _composed(text: str) -> str:
    """Names that look alike are alike: é is one character, and a no-break space is a space."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _plain_number(cell: str) -> str:
    """An id as it was before a spreadsheet formatted it: 7157.0, 7,157 and 7.157E+03 are 7157."""
    if _EXPONENT.fullmatch(cell):
        number = Decimal(cell.replace(",", "."))
        return str(int(number)) if number.as_tuple().exponent in range(-20, 1) else cell
    grouped = _GROUPED.fullmatch(cell)
    return re.sub(r"\D", "", grouped[1] or grouped[3]) if grouped else cell


def _is_heading(cells: list[str]) -> bool:
    """A title, or a header that someone added. Every row of data has a cell that is an id."""
    return sum(map(bool, cells)) < 3 or not any(map(_ID.search, cells))


@cache
def _bare_taxon(cell: str) -> str:
    """A GAF may add an interacting species: taxon:3702|taxon:223353."""
    return cell.partition("|")[0].rpartition(":")[2]


def _of_taxa(lines: Iterable[str], wanted: list[str], taxa: Counter[str]) -> Iterator[str]:
    """Skip other species unparsed: NCBI's files of all species have tens of millions of rows."""
    for line in lines:
        first = line.partition("\t")[0]
        if first in wanted or not first.isdecimal():
            yield line
        else:
            taxa[first] += 1


def split_list(cell: str, loosely: bool = False) -> list[str]:
    """The items of "A|B", and `loosely` those of "A, B" and "A;B" too. PIP2;1 stays whole."""
    items = re.split(r"[,;](?!\d)", cell) if loosely and "|" not in cell else cell.split("|")
    return [item for item in map(str.strip, items) if item]
