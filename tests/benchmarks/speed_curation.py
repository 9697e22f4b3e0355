"""The time of curation on Arabidopsis, and of questions to its index."""

import subprocess
import sys

from benchmarks.pipeline import load_study, results_of, run_cold

QUESTIONS = """
import sys, time
start = time.process_time()
import medsift
for call in ("index = medsift.GeneIndex.load(sys.argv[1])", "index.rank('iron homeostasis')",
             "index.rank(genes=['IRT1', 'FRO2'])", "index.suggest('PIN1')"):
    exec(call)
    print(call, -start + (start := time.process_time()), sep="\\t")
"""


def measure(data):
    study = load_study(data, "arabidopsis")
    rows = [{"work": "curation, cold, on two cores"} | run_cold(study, "curation")]
    with results_of(study, "curation") as results:
        return [*rows, *questions(results)]


def questions(results):
    lines = subprocess.check_output([sys.executable, "-c", QUESTIONS, results], text=True)
    cells = (line.split("\t") for line in lines.splitlines())
    return [{"work": call, "seconds": float(seconds)} for call, seconds in cells]
