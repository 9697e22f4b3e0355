"""Mean AP on test 1 of the Arabidopsis study, and of `best` on other classes and labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.metrics import average_precision_score

from benchmarks.pipeline import load_study, results_of
from medsift.genes.classes import find_members, read_classes
from medsift.genes.counts import Counts, read_links
from medsift.genes.experiment.protocols import Experiment
from medsift.genes.experiment.svm import PaperModel
from medsift.genes.index import index_literature
from medsift.genes.ranker import BestModel, Learner
from medsift.genes.suggestions import calibrate, cross_fit, deal_folds
from medsift.jobs.token_store import read_tokens
from medsift.ontology.graph import Ontology

# `best` was developed on these processes. None lies above or below a class of the study.
DEVELOPMENT = """32502 42221 19222 44085 30154 9416 71554 10817 51301 48511 8219 7017 42254 10876
    51640 9555 10038 30029 31047 9620 9908 9606 40007"""
FUNCTIONS = "16301 3677 3723 5215 16491 16787 16757 4842"
COMPONENTS = "5634 9507 5739 5886 5783 5794 5777 5856"
OTHER_CLASSES = [
    ("development processes", "P", DEVELOPMENT),
    ("functions", "F", FUNCTIONS),
    ("components", "C", COMPONENTS),
]


def measure(data):
    with results_of(load_study(data, "arabidopsis"), "genes") as results:
        return [*study_rows(results), *further_rows(results)]


def study_rows(results):
    metrics = pd.read_csv(results / "genes/metrics.tsv", sep="\t")
    rows = metrics.query("metric == 'ap' and scope == 'mean' and test == 1")
    rows = rows[(rows.min_docs == 2) | rows.model.isin(["pmids", "best"])].assign(set="study")
    return rows[["set", "model", "protocol", "value", "low", "high"]].to_dict("records")


def further_rows(results):
    work, mentions = results / "work", results / "genes/mentions.parquet"
    names, annotations = (
        pq.read_table(work / f"genes/{n}.parquet") for n in ("names", "annotations")
    )
    ontology = Ontology.read(work / "genes/ontology.parquet")
    shards = list(read_tokens(sorted(work.glob("tokens/*")), work / "survivors.parquet"))
    words = Counts.read(work / "genes/counts/words.parquet")
    links = read_links(mentions, words.rows)

    def literature(classes, wording=ontology):
        return index_literature(shards, pq.read_table(mentions), names, wording, classes)

    def row(name, classes, model):
        label = "best" if isinstance(model, BestModel) else "words"
        [scores] = Experiment(links, classes, pa.array([], "string"), 5, ["paper"]).run(
            label, model
        )
        fits = [fit for _, fit in scores.to_pandas().groupby(["class", "seed"], observed=True)]
        value = np.mean([average_precision_score(fit.label, fit.score) for fit in fits])
        chance = np.mean([fit.label.mean() for fit in fits])
        return {"set": name, "model": label, "protocol": "paper", "value": value, "chance": chance}

    for name, aspect, numbers in OTHER_CLASSES:
        terms = [f"GO:{number:0>7}" for number in numbers.split()]
        rows = [{"class": t, "term": t, "name": t, "aspect": aspect, "problem": ""} for t in terms]
        classes = [find_members(it, links.rows, annotations, ontology, 4) for it in rows]
        yield row(name, classes, PaperModel(words.matrix, links.matrix, [2]))
        yield row(name, classes, BestModel(literature(classes)))

    classes = read_classes(work / "genes/members.parquet")
    yield row(
        "study, no ontology", classes, BestModel(literature(classes, Ontology(ontology.table[:0])))
    )
    read = literature(classes)
    yield row("study, shuffled labels", [shuffled(it) for it in classes], BestModel(read))
    yield from calibration_rows(Learner(read, np.ones(len(words.rows), bool)), classes)


def shuffled(gene_class):
    member = gene_class.member.copy()
    member[gene_class.known] = np.random.default_rng(0).permutation(member[gene_class.known])
    return replace(gene_class, member=member)


def calibration_rows(learner, classes):
    """The share of members among annotated genes, each calibrated without its own fold."""
    tables, folds = [], list(map(deal_folds, classes))
    fits = cross_fit(learner, classes, folds)
    for gene_class, fold, (_, scores) in zip(classes, folds, fits, strict=True):
        for number in np.unique(fold):
            here = gene_class.known & (fold == number)
            probability = calibrate(scores, gene_class.known & ~here, gene_class.member)
            tables.append(pd.DataFrame({"p": probability[here], "member": gene_class.member[here]}))
    pairs = pd.concat(tables)
    for band, rows in pairs.groupby(pd.cut(pairs.p, [0, 0.05, 0.25, 0.5, 0.75, 1]), observed=True):
        yield {"set": f"probability {band}", "value": rows.member.mean(), "stated": rows.p.mean()}
