"""The job that writes the surviving documents as one table."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from medsift.jobs.records import DOCUMENT
from medsift.jobs.survivors import read_survivors


def write_corpus(records: list[Path], survivors: Path, corpus: Path) -> None:
    """Copy a shard at a time, in corpus order."""
    with pq.ParquetWriter(corpus, DOCUMENT, compression="zstd", use_dictionary=False) as writer:
        for path in records:
            keep = read_survivors(survivors, path.stem)
            file = pq.ParquetFile(path)
            for shard in range(file.num_row_groups):
                table = file.read_row_group(shard, DOCUMENT.names)
                here, keep = np.split(keep, [len(table)])
                writer.write_table(table.filter(here))
