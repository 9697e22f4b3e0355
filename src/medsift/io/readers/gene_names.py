"""Reads genes' names from SGD_features.tab, NCBI's gene_info, TAIR's aliases or a plain table."""

import re
from collections.abc import Iterator
from pathlib import Path

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.gene_records import GeneList, Kind, Name
from medsift.io.readers.columns import Columns
from medsift.io.readers.gene_tables import (
    TAXON_COLUMN,
    GeneTable,
    Layout,
    Row,
    find_layout,
    split_list,
)

ITEM = "rows of gene names"
ID_COLUMN = (
    *("gene_id", "sgdid", "primary_sgdid", "entrez_id", "entrez_gene_id", "hgnc_id"),
    *("ensembl_gene_id", "locus_name", "locus_id", "locus", "agi", "id", "identifier", "gene"),
    *("systematic_name", "orf", "locus_tag"),
)
SYMBOL_COLUMN = (
    *("symbol", "gene_symbol", "approved_symbol", "standard_name", "standard_gene_name"),
    *("gene_name", "gene"),
)
SYNONYM_COLUMN = ("synonym", "aliases", "alias", "alias_symbol", "alias_symbols", "gene_synonym")
COLUMNS = Columns(
    {
        "gene": ID_COLUMN,
        "symbol": SYMBOL_COLUMN,
        "synonyms": (*SYNONYM_COLUMN, "names", "other_names"),
        "previous": ("prev_symbol", "previous_symbols", "symbol_from_nomenclature_authority"),
        "name": (
            "full_name",
            "full_name_from_nomenclature_authority",
            "approved_name",
            "gene_name",
            "name",
        ),
        "description": (),
        "designations": ("other_designations", "alias_name", "alias_names"),
        "locus": ("locus_tag", "systematic_name", "feature_name", "orf"),
        "xrefs": ("dbxrefs", "secondary_sgdid"),
        "type": ("type_of_gene", "feature_type"),
        "taxon": TAXON_COLUMN,
    },
    required=[("gene", "symbol")],
)
LAYOUTS = (
    Layout(
        "SGD_features.tab",
        r"S\d{9}\t(?:ORF|CDS|ARS|\w+_gene)\t(?:[^\t]*\t){4}",
        "gene type _ locus symbol synonyms _ xrefs",
        width=7,
    ),
    Layout(
        "gene_info",
        r"\d+\t\d+\t(?:[^\t]*\t){7}(?:protein-coding|\w+RNA|pseudo|other|unknown)\t",
        "taxon gene symbol locus synonyms xrefs _ _ description type previous name _ designations",
        width=14,
    ),
)

_SGD_ID = re.compile(r"S\d{9}")
_SGD_GENE = re.compile(r"(?i)ORF|.*gene|blocked.reading.frame|not (in systematic|physically) .*|")
_DATE = re.compile(r"\d\d?-[A-Z][a-z]{2}(-\d+)?|\d{4}-\d\d-\d\d( 00:00:00)?")


def read_names(path: Path, taxon: int | None, tally: Tally) -> GeneList:
    """Every name of every gene, in the file's order."""
    table = GeneTable(path, COLUMNS, find_layout(path, LAYOUTS), taxon, ITEM)
    names: list[Name] = []
    types = {}
    for row in table.read(tally):
        if problem := _problem(row):
            tally.drop(ITEM, 1, problem)
            continue
        tally.keep(ITEM)
        types[row["gene"] or row["symbol"]] = row["type"]
        for name in _names(row, typed=table.layout is None):
            if _DATE.fullmatch(name.alias):
                tally.drop("gene names", 1, "turned into a date by a spreadsheet")
            elif name.alias:
                names.append(name)
    if not names:
        raise InputError(path, "holds no genes", "Give a file with a row for each gene or alias")
    tally.keep("gene names", len(names))
    return GeneList(names, types, table.taxon)


def _problem(row: Row) -> str:
    if not row["gene"] and not row["symbol"]:
        return "no gene id"
    part_of_a_gene = _SGD_ID.fullmatch(row["gene"]) and not _SGD_GENE.fullmatch(row["type"])
    if part_of_a_gene or row["type"] == "biological-region" or row["symbol"] == "NEWENTRY":
        return "not a gene"
    return ""


def _names(row: Row, typed: bool) -> Iterator[Name]:
    """People who type a table also part its synonyms with commas, which databases do not."""
    gene = row["gene"] or row["symbol"]
    # NCBI's description is a name; anyone else's is prose.
    names = "|".join([row["name"], row["description"] if row["taxon"] else ""])
    loosely = typed and not row["taxon"] and not _SGD_ID.fullmatch(gene)
    aliases: dict[Kind, list[str]] = {
        "id": [gene, row["locus"]],
        "symbol": split_list(row["symbol"]),
        "synonym": split_list(row["synonyms"], loosely) + split_list(row["previous"], loosely),
        # TAIR writes NULL, and R writes NA, for a gene without a full name.
        "name": [name for name in split_list(names) if name not in ("NULL", "NA")],
        "designation": split_list(row["designations"]),
        "xref": split_list(row["xrefs"]),
    }
    return (Name(gene, alias, kind) for kind, group in aliases.items() for alias in group)
