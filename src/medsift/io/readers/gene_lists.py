"""Reads the small files that users make by hand: lists of genes, and decisions on suggestions."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.io.readers.columns import Columns
from medsift.io.readers.files import is_blank, read_head, read_lines
from medsift.io.readers.gene_names import ID_COLUMN, SYMBOL_COLUMN
from medsift.io.readers.tables import WORKBOOKS, read_rows, visible_sheets

_GENE = {"gene": (*ID_COLUMN, "genes"), "symbol": (*SYMBOL_COLUMN, "symbols")}
LIST = Columns(_GENE, required=[("gene", "symbol")])
DECISIONS = Columns(
    _GENE | {"term": ("go_id", "term_id", "go_term", "go"), "decision": ("verdict", "status")},
    required=[("gene", "symbol"), "term", "decision"],
)
_WORDS = dict.fromkeys(("accept", "accepted", "yes", "y"), "accept")
_WORDS |= dict.fromkeys(("reject", "rejected", "no", "n"), "reject")
_SEMICOLON = r"(?<!\d);|;(?!\d+(?:;|\s*$))"  # The gene PIP2;1 stays whole.


def read_gene_list(path: Path, count_known: Callable[[Sequence[str]], int]) -> list[str]:
    """The names in one line, or in one column: that of the genes' header, or with most genes."""
    rows = [row for row in _cells(path) if any(row) and not row[0].startswith("#")]
    if len(rows) == 1:
        rows = [[name] for cell in rows[0] for name in cell.split()]
    top = next((number for number, row in enumerate(rows[:20]) if LIST.find(row)), None)
    below = rows if top is None else rows[top + 1 :]
    columns = [list(filter(None, column)) for column in zip_longest(*below, fillvalue="")]
    named = [] if top is None else [at for at in LIST.find(rows[top]).values() if at < len(columns)]

    def merit(at: int) -> tuple[bool, bool, int]:
        """Ranks and counts can pass for NCBI's gene numbers, so words come before numbers."""
        known, is_numeric = count_known(columns[at]), all(map(str.isdecimal, columns[at]))
        return known > 0 and at in named, 2 * known > len(below) and not is_numeric, known

    if not any(columns):
        raise InputError(path, "lists no gene", "Write one symbol, alias or id on each line")
    return columns[max(range(len(columns)), key=merit)]


def read_decisions(path: Path, tally: Tally) -> list[tuple[str, str, str]]:
    """Each decided row's gene and term as written, and "accept" or "reject"."""
    found = []
    for gene, symbol, term, decision in () if is_blank(path) else read_rows(path, DECISIONS):
        if not decision:
            tally.drop("decisions", 1, "left empty")
        elif decision.lower() in _WORDS:
            found.append((gene or symbol, term, _WORDS[decision.lower()]))
        else:
            problem = f"has the decision {decision!r} for {gene or symbol} and {term}"
            raise InputError(path, problem, "Write accept or reject, or leave the cell empty")
    return found


def _cells(path: Path) -> list[list[str]]:
    if read_head(path).startswith(WORKBOOKS):
        return [row for sheet in visible_sheets(path).values() for row in sheet]
    lines = list(read_lines(path))
    has_columns = all(";" in line for line in lines if line.strip()) and len(lines) > 1
    ends = _SEMICOLON if has_columns and not any("\t" in line for line in lines) else "[\t,]"
    return [[cell.strip().strip('"') for cell in re.split(ends, line)] for line in lines]
