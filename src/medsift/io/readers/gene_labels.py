"""Reads genes' labels from a GAF, SGD's go_slim_mapping.tab, NCBI's gene2go or a plain table."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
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

ITEM = "annotations"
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
        "taxon": TAXON_COLUMN,
    },
    required=[("gene", "symbol"), "label"],
)
LAYOUTS = (
    Layout(
        "a GAF",
        r"(?:[^\t]*\t){4}\w+:\d+\t(?:[^\t]*\t){3}[PFC]\t",
        "_ gene symbol qualifier label references evidence _ aspect name synonyms type taxon",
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

_ASPECTS = {"process": "P", "function": "F", "component": "C", "p": "P", "f": "F", "c": "C"}
_GO_IDS = re.compile(r"(?i)(GO:\d+[\s,;]*)+")
_PMID = re.compile(r"(?i)(?:^|[|,;]|PMID:)\s*(\d+)(?=$|[|,;\s])")

_remembered = lru_cache(maxsize=1 << 15)  # The same few cells recur in row after row.


class Subject(NamedTuple):
    """A gene as the file of labels names it."""

    gene: str
    symbol: str
    name: str
    synonyms: tuple[str, ...]


class Label(NamedTuple):
    subject: Subject
    label: str
    label_name: str
    aspect: str  # P, F, C or "".
    evidence: str
    negated: bool
    pmids: list[str]


def read_labels(path: Path, taxon: int | None, tally: Tally) -> list[Label]:
    """One item per gene and label, in the file's order. The tally gets only what is dropped."""
    table = GeneTable(path, COLUMNS, find_layout(path, LAYOUTS), taxon, ITEM)
    labels = []
    for row in table.read(tally):
        if problem := _problem(row):
            tally.drop(ITEM, 1, problem)
        else:
            labels += _labels(row, typed=table.layout is None)
    if not labels:
        raise InputError(path, "holds no labels", "Give a file with a row for each gene and label")
    return labels


@_remembered
def aspect_letter(name: str) -> str:
    """P, F or C for any usual spelling of one of GO's three aspects, else ""."""
    return _ASPECTS.get(name.lower().replace("_", " ").rpartition(" ")[2], "")


def _problem(row: Row) -> str:
    if not row["gene"] and not row["symbol"]:
        return "no gene id"
    if not row["label"]:
        return "no label"
    return "of a complex, not a gene" if row["type"].endswith("complex") else ""


def _labels(row: Row, typed: bool) -> list[Label]:
    subject = _subject(row["gene"], row["symbol"], row["name"], row["synonyms"], typed)
    aspect, evidence = aspect_letter(row["aspect"]), row["evidence"].upper()
    negated = "NOT" in row["qualifier"].upper().replace("|", " ").split()
    pmids = _pmids(row["references"])
    return [
        Label(subject, label, row["label_name"], aspect, evidence, negated, pmids)
        for label in _split_labels(row["label"])
    ]


@_remembered
def _subject(gene: str, symbol: str, name: str, synonyms: str, typed: bool) -> Subject:
    return Subject(gene or symbol, symbol, name, tuple(split_list(synonyms, loosely=typed)))


@_remembered
def _split_labels(cell: str) -> list[str]:
    return re.findall(r"GO:\d+", cell.upper()) if _GO_IDS.fullmatch(cell) else split_list(cell)


@_remembered
def _pmids(references: str) -> list[str]:
    return _PMID.findall(references)
