"""The time of curation on Arabidopsis, of questions to its index, and of larger corpora."""

import multiprocessing
import resource
import subprocess
import sys
import time
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.pipeline import load_study, results_of, run_cold
from benchmarks.quality_curation import NETWORK
from medsift.core.arrays import find
from medsift.genes.curation.candidates import Proposer
from medsift.genes.curation.precedents import Precedents
from medsift.genes.curation.queue import DECISIONS, make_queue
from medsift.genes.curation.scoring import score_terms
from medsift.genes.index import Index, Mentions
from medsift.genes.search import GeneSpace
from medsift.jobs.token_store import read_tokens

COPIES = (1, 6, 50)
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
        return [*rows, *questions(results), *(row for it in COPIES for row in growth(results, it))]


def questions(results):
    lines = subprocess.check_output([sys.executable, "-c", QUESTIONS, results], text=True)
    cells = (line.split("\t") for line in lines.splitlines())
    return [{"work": call, "seconds": float(seconds)} for call, seconds in cells]


def growth(results, copies):
    """Each stage runs in a process of its own, as in the workflow."""
    for stage in (index_copies, curate_copies):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            yield pool.apply(measured, (stage, results, copies))


def measured(stage, results, copies):
    mentions, shards = copied(results, copies)
    start = time.process_time()
    stage(results, mentions, shards)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    row = {"work": stage.__name__, "abstracts with genes": len(mentions.documents)}
    return row | {"seconds": time.process_time() - start, "MB": megabytes}


def copied(results, copies):
    """In each further copy the genes swap abstracts, so that their literatures really grow."""
    columns = ["gene", "document", "sentence", "text", "probability"]
    table, tables = pq.read_table(results / "genes/mentions.parquet", columns=columns), []
    genes = table["gene"].unique()

    def renamed(ids, copy):
        return pc.binary_join_element_wise(ids, f"-{copy}" if copy else "", "")

    for copy in range(copies):
        swapped = genes.take(np.roll(np.arange(len(genes)), copy)[find(table["gene"], genes)])
        tables.append(
            pa.table([swapped, renamed(table["document"], copy), *table.columns[2:]], columns)
        )
    files = sorted(results.glob("work/tokens/*.parquet")), results / "work/survivors.parquet"
    shards = (
        replace(it, ids=renamed(it.ids, copy))
        for copy in range(copies)
        for it in read_tokens(*files)
    )
    return Mentions.of(pa.concat_tables(tables)), shards


def index_copies(results, mentions, shards):
    tables = (
        pq.read_table(results / f"work/genes/{it}.parquet")
        for it in ("names", "ontology", "classes")
    )
    index = Index.build(shards, mentions, *tables)
    index.save(results / "copies.zip")
    GeneSpace.fit(index).save(results / "copies-space.zip")


def curate_copies(results, mentions, shards):
    index, labels = (
        Index.load(results / "copies.zip"),
        pq.read_table(results / "work/genes/annotations.parquet"),
    )
    embedding = GeneSpace.load(results / "copies-space.zip").embedding
    proposer = Proposer(index, Precedents.fit(index, embedding, labels))
    parts = chain([index.abstracts], index.read_rest(shards, mentions))
    scored = score_terms(proposer, NETWORK, parts, np.ones(len(index.ids), bool))
    make_queue(index, scored, labels, 0.05, DECISIONS.empty_table())
