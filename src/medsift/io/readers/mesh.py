"""Reads MeSH descriptors: NLM's XML, its ASCII and tree files, or a plain table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from medsift.core.errors import InputError
from medsift.io.readers import xml
from medsift.io.readers.columns import Columns
from medsift.io.readers.files import read_head, read_lines
from medsift.io.readers.tables import read_rows

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("id", "heading")]
    + [(name, pa.list_(pa.string())) for name in ("entry_terms", "tree_numbers")]
)
COLUMNS = Columns(
    {
        "id": ("descriptor_id", "descriptor_ui", "mesh_id", "mesh_ui", "unique_id", "ui"),
        "heading": ("mesh_heading", "descriptor_name", "mh", "name", "label", "term", "descriptor"),
        "entry_terms": ("entry_term", "entries", "entry", "synonyms", "synonym", "terms"),
        "tree_numbers": ("tree_number", "tree_location", "tree", "trees", "mn"),
    },
    required=("heading", "tree_numbers"),
)

_TREE_NUMBER = r"[A-Z]\d\d(?:\.\d+)*"
_DESCRIPTOR_FILE = "Give NLM's descriptor file, descYYYY.gz"


class Descriptor(NamedTuple):
    id: str
    heading: str
    entry_terms: list[str]
    tree_numbers: list[str]


def read_mesh(path: Path) -> pa.Table:
    """One row per descriptor, as `SCHEMA`. Where the file has no ids, the heading is the id."""
    head = read_head(path)
    if xml.root_name(head) not in ("", "html", "HTML"):
        descriptors = _from_xml(path, xml.root_name(head))
    elif head.startswith(b"*NEWRECORD"):
        descriptors = _from_ascii(path)
    elif re.match(rf"[^;\t\r\n]+;{_TREE_NUMBER} *([\r\n]|$)".encode(), head):
        descriptors = _from_trees(path)
    else:
        descriptors = _from_table(path)
    table = descriptor_table(descriptors)
    if not len(table):
        raise InputError(path, "holds no MeSH descriptors", _DESCRIPTOR_FILE)
    return table


def descriptor_table(descriptors: Iterable[Descriptor]) -> pa.Table:
    """Merge the rows of each descriptor, and order them so that every format reads the same."""
    terms: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    numbers: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for descriptor in descriptors:
        key = (descriptor.id or descriptor.heading, descriptor.heading)
        terms[key].update(dict.fromkeys(filter(None, descriptor.entry_terms)))
        numbers[key].update(filter(None, descriptor.tree_numbers))
    rows = [
        Descriptor(*key, [term for term in terms[key] if term != key[1]], sorted(numbers[key]))
        for key in sorted(terms)
    ]
    return pa.Table.from_pylist([row._asdict() for row in rows], SCHEMA)


def _from_xml(path: Path, root: str) -> Iterator[Descriptor]:
    if root not in ("DescriptorRecordSet", "DescriptorRecord"):
        raise InputError(path, f"is XML of <{root}>, not of MeSH descriptors", _DESCRIPTOR_FILE)
    for block in xml.read_blocks(path, ["DescriptorRecord"]):
        for record in block.parse().iterchildren("DescriptorRecord"):
            terms = record.iterfind("ConceptList/Concept/TermList/Term/String")
            numbers = record.iterfind("TreeNumberList/TreeNumber")
            yield Descriptor(
                record.findtext("DescriptorUI", "").strip(),
                record.findtext("DescriptorName/String", "").strip(),
                [(term.text or "").strip() for term in terms],
                [(number.text or "").strip() for number in numbers],
            )


def _from_ascii(path: Path) -> Iterator[Descriptor]:
    for is_mark, lines in groupby(read_lines(path), lambda line: line.startswith("*NEWRECORD")):
        if is_mark:
            continue
        fields = defaultdict(list)
        for line in lines:
            name, _, value = line.partition(" = ")
            fields[name.strip().removeprefix("PRINT ")].append(value.partition("|")[0].strip())
        if fields["RECTYPE"] not in ([], ["D"]):
            problem = "holds MeSH qualifiers or supplementary concepts, not descriptors"
            raise InputError(path, problem, "Give NLM's dYYYY.bin or descYYYY.gz")
        if not (fields["UI"] and fields["MH"]):
            problem = "is cut off or damaged: a record lacks its MH or UI line"
            raise InputError(path, problem, "Download or copy it again")
        yield Descriptor(fields["UI"][0], fields["MH"][0], fields["ENTRY"], fields["MN"])


def _from_trees(path: Path) -> Iterator[Descriptor]:
    for line in filter(str.strip, read_lines(path)):
        heading, _, number = line.strip().rpartition(";")
        yield Descriptor("", heading.strip(), [], _tree_numbers(path, heading, number))


def _from_table(path: Path) -> Iterator[Descriptor]:
    for identifier, heading, terms, numbers in read_rows(path, COLUMNS):
        if heading:
            # A few entry terms hold a semicolon, so it separates only where no bar does.
            entry_terms = [
                term.strip() for term in re.split(r"\|" if "|" in terms else "; ", terms)
            ]
            yield Descriptor(
                identifier, heading, entry_terms, _tree_numbers(path, heading, numbers)
            )


def _tree_numbers(path: Path, heading: str, cell: str) -> list[str]:
    numbers = re.findall(r"[^|;,\s]+", cell.upper())
    numbers = [number for number in numbers if number not in ("NA", "N/A", "NULL", "-")]
    for number in numbers:
        if not re.fullmatch(_TREE_NUMBER, number):
            problem = f"gives {heading[:60]!r} the tree number {number[:60]!r}"
            raise InputError(path, problem, "Write tree numbers like C04.557, joined by |")
    return numbers
