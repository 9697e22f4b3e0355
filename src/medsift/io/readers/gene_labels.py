"""Reads genes' labels from a GAF, SGD's go_slim_mapping.tab, NCBI's gene2go or a plain table."""

import re
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.gene_records import Label, Subject, aspect_letter
from medsift.io.readers.columns import Columns
from medsift.io.readers.gene_names import ID_COLUMN, SYMBOL_COLUMN, SYNONYM_COLUMN
from medsift.io.readers.gene_tables import (
    TAXON_COLUMN,
    GeneTable,
    Layout,
    Row,
    find_layout,
    split_list,
)

ITEM = "rows of gene labels"
COLUMNS = Columns(
    {
        "gene": ("db_object_id", *ID_COLUMN),
        "symbol": ("db_object_symbol", *SYMBOL_COLUMN),
        "synonyms": ("db_object_synonym", *SYNONYM_COLUMN),
        "name": ("db_object_name", "full_name"),
        "label": (
            *("label", "labels", "class", "classes", "go_id", "go_term_id", "go_term_accession"),
            *("go", "term_id", "term", "go_term", "category", "pathway", "group", "annotation"),
        ),
        "label_name": ("go_term", "go_slim_term", "go_term_name", "term_name"),
        "aspect": ("go_aspect", "category", "namespace", "go_domain"),
        "evidence": ("evidence_code", "go_term_evidence_code"),
        "qualifier": ("relation",),
        "references": ("pmids", "pmid", "pubmed", "reference", "db_reference"),
        "type": ("db_object_type", "feature_type"),
        "database": ("db",),
        "taxon": TAXON_COLUMN,
    },
    required=[("gene", "symbol"), "label"],
)
LAYOUTS = (
    Layout(
        "a GAF",
        r"(?:[^\t]*\t){4}\w+:\d+\t(?:[^\t]*\t){3}[PFC]\t",
        "database gene symbol qualifier label references evidence _ aspect name synonyms type "
        "taxon",
        width=15,
    ),
    Layout(
        "go_slim_mapping.tab",
        r"(?:[^\t]*\t){2}S\d{9}\t[PFC]\t",
        "synonyms symbol gene aspect label_name label type",
        width=7,
    ),
    Layout(
        "gene2go",
        r"\d+\t\d+\tGO:\d+\t(?:[^\t]*\t){4}",
        "taxon gene label evidence qualifier label_name references aspect",
        width=8,
    ),
)

_SUBJECT = itemgetter("gene", "symbol", "name", "synonyms", "database", "type", "taxon")
_PLACEHOLDER = re.compile(r"[-–—.?]*|NA|<NA>|(?i:#?n/a|n\.a\.|nan|null|none)")
_GO_IDS = re.compile(r"(?i)(GO:\d+[\s,;]*)+")
_PMID = re.compile(r"(?i)(?:^|[|,;]|PMID:)\s*(\d+)(?=$|[|,;\s])")

_remembered = lru_cache(maxsize=1 << 15)  # The same few cells recur in row after row.


def read_labels(path: Path, taxon: int | None, tally: Tally) -> list[Label]:
    """One item per gene and label, in the file's order."""
    table = GeneTable(path, COLUMNS, find_layout(path, LAYOUTS), taxon, ITEM)
    labels = []
    for row in table.read(tally):
        if problem := _problem(row):
            tally.drop(ITEM, 1, problem)
        else:
            tally.keep(ITEM)
            if row["taxon"] and row["gene"].isdecimal() and not row["database"]:  # As in gene2go.
                row |= {"database": "NCBIGene", "type": "gene"}
            labels += _labels(row, typed=table.layout is None)
    if not labels:
        raise InputError(path, "holds no labels", "Give a file with a row for each gene and label")
    return labels


def _problem(row: Row) -> str:
    if not row["gene"] and not row["symbol"]:
        return "no gene id"
    if not _split_labels(row["label"]):
        return "no label"
    return "of a complex, not a gene" if row["type"].lower().endswith("complex") else ""


def _labels(row: Row, typed: bool) -> list[Label]:
    subject = _subject(*_SUBJECT(row), typed=typed)
    aspect, evidence = aspect_letter(row["aspect"]), _filled(row["evidence"]).upper()
    negated, qualifier = _qualifier(row["qualifier"])
    pmids = _pmids(row["references"])
    return [
        Label(subject, label, row["label_name"], aspect, evidence, negated, pmids, qualifier)
        for label in _split_labels(row["label"])
    ]


@_remembered
def _subject(gene: str, symbol: str, name: str, synonyms: str, *rest: str, typed: bool) -> Subject:
    return Subject(gene or symbol, symbol, name, tuple(split_list(synonyms, typed)), *rest)


@_remembered
def _split_labels(cell: str) -> list[str]:
    """A comma parts only GO ids, since names such as "transport, vesicular" hold one."""
    if _GO_IDS.fullmatch(cell):
        return re.findall(r"GO:\d+", cell.upper())
    return list(filter(_filled, map(str.strip, re.split(r"\||;(?!\d)", cell))))


@_remembered
def _filled(cell: str) -> str:
    """Nothing, for what people and programs write in a cell that has no value."""
    return "" if _PLACEHOLDER.fullmatch(cell) else cell


@_remembered
def _qualifier(cell: str) -> tuple[bool, str]:
    """Whether it says NOT, and the relation. GAF parts the two by "|", and gene2go by a space."""
    words = _filled(cell).lower().replace("|", " ").split()
    return "not" in words, "_".join(word for word in words if word != "not")


@_remembered
def _pmids(references: str) -> list[str]:
    return _PMID.findall(references)
