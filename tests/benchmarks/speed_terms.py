"""Terminology beside JATE, pyate and the bare counting of words."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.inputs import abstracts_in, nlm_files, plant_files
from benchmarks.pipeline import ROOT, run_cold
from benchmarks.term_gold import genia
from benchmarks.timing import seconds
from medsift import extract_terms

ROUNDS = 3


def measure(data):
    texts, _ = genia(data)
    ours = {
        "API, first call": seconds(lambda: extract_terms(texts), repeats=1),
        "API, later calls": seconds(lambda: extract_terms(texts)),
    }
    peers = {peer: peer_seconds(peer, texts) for peer in ("JATE", "pyate")}
    rows = [
        row("GENIA", texts, way, ours[way], peer, peers[peer]) for peer in peers for way in ours
    ]
    corpora = {
        "yeast": [data / "yeast/abstracts.tsv.gz"],
        "NLM": nlm_files(),
        "plants": plant_files(data),
    }
    rows += [each for name, files in corpora.items() for each in beside_counting(name, files)]
    return [*rows, one_more_file(data)]


def beside_counting(name, files):
    """The median of rounds in which each takes its turn, since a shared machine's speed drifts."""
    texts = abstracts_in(files)
    ways = {
        "counting": lambda: seconds(lambda: CountVectorizer().fit_transform(texts), repeats=1),
        "API": lambda: seconds(lambda: extract_terms(texts), repeats=1),
        "snakemake, 2 cores": lambda: run_cold({"corpus": files}, "terms")["seconds"],
    }
    rounds = [{way: timed() for way, timed in ways.items()} for _ in range(ROUNDS)]
    ours = {way: median(each[way] for each in rounds) for way in ways}
    counting = ours.pop("counting")
    return [row(name, texts, way, ours[way], "CountVectorizer", counting) for way in ours]


def one_more_file(data):
    """Adding the 976 yeast abstracts to a finished study, beside that study's cold run."""
    files = plant_files(data)
    with TemporaryDirectory() as folder:
        study = Path(folder, "study.json")
        command = [sys.executable, "-m", "snakemake", "terms", "--cores", "2", "-d", folder]

        def run(corpus):
            study.write_text(json.dumps({"corpus": corpus}, default=str))
            line = [*command, "--configfile", study]
            subprocess.run(line, cwd=ROOT, check=True, capture_output=True)

        cold = seconds(lambda: run(files), repeats=1)
        added = seconds(lambda: run([*files, data / "yeast/abstracts.tsv.gz"]), repeats=1)
    return row("plants", abstracts_in(files), "snakemake, one more file", added, "cold run", cold)


def peer_seconds(peer, texts):
    with TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text, encoding="utf-8")
        script = Path(__file__).with_name("term_peers.py")
        command = [os.environ["MEDSIFT_PEERS"], "-P", script, peer, folder]
        return float(subprocess.check_output(command, stderr=subprocess.DEVNULL).split()[-1])


def row(corpus, texts, way, ours, peer, theirs):
    return {
        "corpus": corpus,
        "documents": len(texts),
        "through": way,
        "seconds": ours,
        "peer": peer,
        "peer seconds": theirs,
        "times faster": theirs / ours,
    }
