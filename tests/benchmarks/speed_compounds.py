"""`classify_compounds` from a cold import, and on distinct compounds after that, on one core."""

import subprocess
import sys

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.inputs import plant_files
from benchmarks.pipeline import results_of
from benchmarks.timing import seconds
from medsift import classify_compounds

COLD = "import medsift; medsift.classify_compounds(['lung cancer risk'])"


def measure(data):
    tratz = pd.read_csv(data / "compounds/tratz-fine-random.tsv", sep="\t", keep_default_na=False)
    with results_of(
        {"corpus": plant_files(data)[:1]}, "results/compounds/mined.parquet"
    ) as results:
        mined = pd.read_parquet(results / "compounds/mined.parquet")["compound"]
    inputs = {
        "Tratz": tratz["modifier"] + " " + tratz["head"],
        "mined, a sample": mined.sample(20_000, random_state=0),
        "mined": mined,
    }
    cold = seconds(lambda: subprocess.run([sys.executable, "-c", COLD], check=True))
    rows = [{"input": "one compound, from a cold import", "seconds": cold}]
    with threadpool_limits(1):
        for name, compounds in inputs.items():
            taken = seconds(lambda compounds=compounds: classify_compounds(compounds))
            rate = len(compounds) / taken
            rows.append({"input": name, "n": len(compounds), "seconds": taken, "per second": rate})
    return rows
