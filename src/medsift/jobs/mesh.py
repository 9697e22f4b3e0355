"""The job that turns a study's own MeSH into the table that later stages read."""

from pathlib import Path

import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.io.readers.mesh import read_mesh


def convert_mesh(source: Path, mesh: Path, tally: Path) -> None:
    table = read_mesh(source)
    pq.write_table(table, mesh)
    counts = Tally("read_mesh")
    for numbers in table["tree_numbers"].to_pylist():
        counts.keep("MeSH descriptors", 1, "" if numbers else "no tree number")
    counts.write(tally)
