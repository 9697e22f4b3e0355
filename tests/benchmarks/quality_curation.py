"""The GO suggestions: the dated test, its calibration, their sentences, and their stability."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmarks.pipeline import load_study, results_of
from benchmarks.quality_genes import experiment_of
from medsift.core.arrays import find
from medsift.core.bundled import DATA
from medsift.genes.abstracts import Mentions
from medsift.genes.classes import find_classes
from medsift.genes.curation.candidates import Proposer
from medsift.genes.curation.dated_test import citations, dated_test, rank_later, split_at
from medsift.genes.curation.precedents import Precedents
from medsift.genes.curation.queue import DECISIONS, make_queue
from medsift.genes.curation.scoring import Network, score_terms
from medsift.genes.index import Index
from medsift.genes.search import GeneSpace
from medsift.genes.suggestions import suggest
from medsift.jobs.token_store import read_tokens

CUT = 25_000_000
NETWORK = Network.load(DATA / "curation_network.zip")
# Model-labelled: whether the sentence shown supports the term, for each study's top 100.
JUDGED = Path(__file__).with_name("suggestion_judgements.tsv")


def measure(data):
    rows = []
    for name in ("arabidopsis", "human"):
        with results_of(load_study(data, name), "curation", "genes") as results:
            found = [supported(results, name), *stability(results)]
            found += dated(results) if name == "arabidopsis" else []
        rows += [{"study": name} | row for row in found]
    return rows


def dated(results):
    index = Index.load(results / "genes/index.zip")
    model = index, GeneSpace.load(results / "genes/space.zip").embedding, NETWORK
    labels = pq.read_table(results / "work/genes/annotations.parquet")
    corpus = pq.read_table(results / "corpus.parquet", columns=["id"])["id"].combine_chunks()
    rows = dated_test(*model, labels, corpus, CUT).drop_columns(["cut", "note"]).to_pylist()
    ranked = next(rank_later(*model, *split_at(index, citations(labels), corpus, CUT))).to_pandas()
    bands = pd.cut(ranked.probability, [0, 0.05, 0.1, 0.2, 0.4, 1])
    for band, some in ranked.query("rank <= 5").groupby(bands, observed=True):
        figures = {"stated": some.probability.mean(), "value": some.later.mean(), "rows": len(some)}
        rows.append({"figure": f"probability {band}"} | figures)
    return rows


def supported(results, study):
    """A row that has entered the top 100 since the judging counts as unsupported."""
    top = pd.read_parquet(results / "genes/go_suggestions.parquet")[:100]
    judged = top.merge(pd.read_csv(JUDGED, sep="\t", dtype=str).query("study == @study"))
    value = (judged.supported == "yes").sum()
    return {"figure": "top 100 supported", "value": value, "rows": len(judged)}


def stability(results, seed=0):
    """The share of the top 200 that stays when one abstract in a hundred is left out.

    The other abstracts keep their mentions.
    """
    work = results / "work"
    mentions, ids = (
        pq.read_table(results / "genes/mentions.parquet"),
        experiment_of(results).links.columns,
    )
    kept = ids.filter(np.random.default_rng(seed).random(len(ids)) >= 0.01)
    fewer = Mentions.of(mentions.filter(find(mentions["document"], kept) >= 0))
    names, terms, classes, labels = (
        pq.read_table(work / f"genes/{it}.parquet")
        for it in ("names", "ontology", "classes", "annotations")
    )
    tokens = read_tokens(sorted(work.glob("tokens/*.parquet")), work / "survivors.parquet")
    index = Index.build(tokens, fewer, names, terms, classes)
    proposer = Proposer(index, Precedents.fit(index, GeneSpace.fit(index).embedding, labels))
    scored = score_terms(proposer, NETWORK)
    queue = make_queue(index, scored, labels, 0.05, DECISIONS.empty_table())
    pairs, _ = suggest(index, find_classes(classes, index.ids, labels, index.ontology, 4), 0.05)
    for name, column, table in (("go_suggestions", "term", queue), ("suggestions", "class", pairs)):
        before = pd.read_parquet(results / f"genes/{name}.parquet")[:200][["gene", column]]
        value = len(before.merge(table[:200].to_pandas())) / 200
        yield {"figure": f"top 200 of {name} kept", "value": value}
