"""Writes annotations as GAF 2.2, with the evidence code left for a curator to fill in."""

import re
from datetime import date
from pathlib import Path

import pyarrow as pa

SOURCE = "medsift"
# The relation that the GO Consortium takes by default in each aspect.
RELATIONS = {"P": "involved_in", "F": "enables", "C": "located_in"}


def write_gaf(annotations: pa.Table, path: Path, day: date) -> None:
    """From the table that `accepted_annotations` gives."""
    header = [
        "!gaf-version: 2.2",
        f"!generated-by: {SOURCE}",
        f"!date-generated: {day.isoformat()}",
        "!Accepted suggestions. Give each an evidence code, in column 7, before submitting it.",
    ]
    rows = ("\t".join(_cells(row, day)) for row in annotations.to_pylist())
    path.write_text("".join(f"{line}\n" for line in (*header, *rows)), encoding="utf-8")


def _cells(row: dict[str, str], day: date) -> list[str]:
    object_id = row["object_id"] or row["gene"]
    cells = [
        row["database"] or SOURCE,
        object_id,
        row["object_symbol"] or row["symbol"] or row["gene"],
        "part_of" if row["is_complex"] else RELATIONS.get(row["aspect"], ""),
        row["term"],
        _reference(row["pmid"]),
        *("", ""),  # The evidence code, and with or from.
        row["aspect"],
        "",
        row["gene"] if row["gene"] != object_id else "",
        row["object_type"] or "gene_product",
        f"taxon:{row['taxon']}" if row["taxon"] else "",
        day.strftime("%Y%m%d"),
        SOURCE,
        *("", ""),
    ]
    return [" ".join(cell.split()) for cell in cells]


def _reference(document: str) -> str:
    if re.fullmatch(r"\d{1,9}", document):
        return f"PMID:{document}"
    return f"{'DOI' if document.startswith('10.') else SOURCE}:{document}" if document else ""
