"""Concept linking: F1 on BC5CDR and NCBI Disease, and the precision of judged random spans."""

from pathlib import Path
from runpy import run_path

import pandas as pd
import pyarrow as pa

from benchmarks.inputs import nlm_files, plant_files
from benchmarks.linking_gold import development_corpora, pair_scores, read_gold, unlabelled
from medsift.annotation.concepts.linker import ConceptLinker, bundled_model
from medsift.ontology.thesaurus import bundled_mesh

# Model-labelled. The spans were drawn at random from abstracts that no training step reads.
# "part" is a right concept for part of a longer name, as with "cells" in "red cells".
JUDGEMENTS = Path(__file__).with_name("concept_judgements.tsv")
SAMPLES = {"medline": 200, "plants": 100}


def link(corpus, model=None):
    return ConceptLinker(model=model).annotate(corpus.tokens, *corpus.definitions).to_pandas()


def with_current_ids(gold):
    """MeSH has since made descriptors of some records. Such an id gives way to its name's."""
    mesh = bundled_mesh()
    retired = gold[~gold["id"].isin(mesh.concepts["id"].to_pandas())]
    found = mesh.link(pa.array(retired["text"], pa.string()))["id"].to_pylist()
    successor = retired.assign(new=found).dropna().groupby("id")["new"].agg(lambda it: it.mode()[0])
    return gold.assign(id=gold["id"].map(successor).fillna(gold["id"]))


def gold_scores(data, name, model=None):
    corpus = read_gold(data, name)
    spans, updated = link(corpus, model), with_current_ids(corpus.gold)
    return [
        {"test": name, "type": kind}
        | pair_scores(spans, corpus.gold, kind)
        | {"F1, retired ids updated": pair_scores(spans, updated, kind)["F1"]}
        for kind in sorted(set(corpus.gold["type"]))
    ]


def without_ncbi(data):
    """A model that has seen nothing of NCBI Disease."""
    trainer = run_path(str(Path(__file__).parents[2] / "tools/train_concept_linker.py"))
    bc5cdr = read_gold(data, "bc5cdr-train", "bc5cdr-dev")
    english = bundled_model().english
    return trainer["train"](bc5cdr, bc5cdr.gold[:0], development_corpora(data), english)


def unseen_corpus(data, domain):
    paths, rest = (nlm_files(), 5) if domain == "medline" else (plant_files(data), 1)
    return unlabelled(paths, lambda pmid: pmid % 8 == rest)


def judged_precision(data, domain):
    """Over the judged spans that are still made. If many are not, judge a new sample."""
    judged = pd.read_csv(JUDGEMENTS, sep="\t", dtype={"document": str}, keep_default_na=False)
    kept = judged[judged["domain"] == domain].merge(link(unseen_corpus(data, domain)))
    return {
        "test": f"{len(kept)} {domain} spans",
        "precision": (kept["right"] != "no").mean(),
        "whole names only": (kept["right"] == "yes").mean(),
    }


def measure(data):
    rows = [*gold_scores(data, "bc5cdr-test"), *gold_scores(data, "ncbi-disease-dev")]
    rows += gold_scores(data, "ncbi-disease-train", without_ncbi(data))
    return rows + [judged_precision(data, domain) for domain in SAMPLES]
