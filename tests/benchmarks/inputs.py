"""Where the benchmarks find NLM's two files."""

import os
from pathlib import Path

from medsift.io.readers.abstracts import read_abstracts


def nlm_files():
    return [
        Path(os.environ["MEDSIFT_NLM"]) / f"pubmed{name}.xml.gz" for name in ("20n0014", "21n1298")
    ]


def plant_files(data):
    """80,923 abstracts; the first file has the 26,795 on Arabidopsis."""
    folder = data / "arabidopsis"
    return [folder / "abstracts.tsv.gz", *sorted(folder.glob("other-plants-*.tsv.gz"))]


def abstracts_in(paths):
    return [record.abstract for path in paths for record in read_abstracts(path)]
