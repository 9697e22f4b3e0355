"""Where the benchmarks find NLM's two files."""

import os
from pathlib import Path


def nlm_files():
    return [
        Path(os.environ["MEDSIFT_NLM"]) / f"pubmed{name}.xml.gz" for name in ("20n0014", "21n1298")
    ]
