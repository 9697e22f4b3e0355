"""Runs the benchmarks and prints a table for each.

make benchmarks                 # all of them
make benchmarks ONLY=quality    # those whose name holds this word
"""

import os
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd


def main(words):
    data = Path(os.environ["MEDSIFT_DATA"]).resolve()
    folder = Path(__file__).parent
    for path in sorted([*folder.glob("quality_*.py"), *folder.glob("speed_*.py")]):
        if not words or any(word in path.stem for word in words):
            rows = pd.DataFrame(import_module(f"benchmarks.{path.stem}").measure(data))
            table = rows.round(3).astype(object).fillna("").to_string(index=False)
            print(f"\n{path.stem}\n{table}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
