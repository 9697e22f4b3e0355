"""The jobs that index a study's own MeSH and ontologies."""

from pathlib import Path

import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.io.readers.mesh import descriptors_only, read_mesh
from medsift.io.readers.obo import read_obo
from medsift.ontology.thesaurus import Thesaurus


def convert_mesh(sources: list[Path], mesh: Path, thesaurus: Path, tally: Path) -> None:
    counts = Tally("read_mesh")
    records = read_mesh(*sources, tally=counts)
    pq.write_table(descriptors_only(records), mesh)
    Thesaurus.of_mesh(records).save(thesaurus)
    counts.write(tally)


def index_ontologies(sources: list[Path], thesaurus: Path, tally: Path) -> None:
    counts = Tally("read_ontologies")
    Thesaurus.of_obo(term for path in sources for term in read_obo(path, counts)).save(thesaurus)
    counts.write(tally)
