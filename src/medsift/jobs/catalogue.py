"""From a study's files of names, labels and terms to the four tables of its catalogue."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.core.gene_records import GeneList
from medsift.genes.catalogue.register import name_table
from medsift.genes.catalogue.tables import build_catalogue
from medsift.io.readers.gene_labels import read_labels
from medsift.io.readers.gene_names import read_names
from medsift.io.readers.obo import read_obo


def write_catalogue(
    *,
    names_file: Path | None,
    labels_file: Path | None,
    ontology_file: Path | None,
    wanted: Sequence[str],
    evidence: Sequence[str] | None,
    taxon: int | None,
    tally: Path,
    **outputs: Path,
) -> None:
    """`outputs` are names, annotations, ontology and classes."""
    counts = Tally("gene catalogue")
    listed = read_names(names_file, taxon, counts) if names_file else GeneList([], {}, taxon)
    labels = read_labels(labels_file, listed.taxon, counts) if labels_file else []
    terms = read_obo(ontology_file, counts) if ontology_file else []
    catalogue = build_catalogue(listed, labels, terms, wanted, evidence, counts)
    for name, table in catalogue._asdict().items():
        pq.write_table(table, outputs[name])
    counts.write(tally)


def read_gene_names(path: str | Path, taxon: int | None = None) -> pa.Table:
    """The catalogue's table of names, from a file of names alone."""
    return name_table(read_names(Path(path), taxon, Tally("gene catalogue")), {})
