"""Builds the bundled MeSH: the table of descriptors, and the index of all names.

    python tools/build_mesh.py desc2024.gz supp2024.gz

Any files that the `mesh` setting takes will do. `--terms` adds a table with a row for each term,
for descriptor files that lack some: DescriptorUI, DescriptorName, ConceptUI and TermName.
The index holds keys, so build it again after any change to the normaliser.
Then run tools/index_tree.py.
"""

import argparse
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.mesh import Descriptor, descriptor_table, descriptors_only, read_mesh
from medsift.ontology.thesaurus import BUNDLED_INDEX, Thesaurus

CREDIT = (
    "Medical Subject Headings (MeSH) 2024, courtesy of the U.S. National Library of Medicine. "
    "NLM does not endorse this product, and this copy is not NLM's most current data."
)


def read_terms(path: Path) -> list[Descriptor]:
    table = pd.read_csv(path, sep="\t", keep_default_na=False, quoting=3)
    columns = table[["DescriptorUI", "DescriptorName", "TermName", "ConceptUI"]]
    return [
        Descriptor(descriptor, heading, [term], [], entry_concepts=[concept])
        for descriptor, heading, term, concept in columns.itertuples(index=False)
    ]


def build(files: list[Path], terms: Path | None) -> None:
    records = read_mesh(*files)
    if terms:
        listed = (Descriptor(**row) for row in records.to_pylist())
        records = descriptor_table([*read_terms(terms), *listed])
    table = descriptors_only(records).replace_schema_metadata({"credit": CREDIT})
    pq.write_table(
        table, BUNDLED_MESH, compression="zstd", compression_level=19, use_dictionary=False
    )
    Thesaurus.of_mesh(records).save(BUNDLED_INDEX, compression_level=19)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the bundled MeSH.")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--terms", type=Path)
    build(**vars(parser.parse_args()))
