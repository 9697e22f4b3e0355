"""Mean AP on test 1 of both gene studies, and of `best` on other classes, names and labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from sklearn.metrics import average_precision_score

from benchmarks.pipeline import load_study, results_of
from medsift.genes.classes import find_members
from medsift.genes.experiment.svm import PaperModel
from medsift.genes.index import Index
from medsift.genes.ranker import BestModel, Learner
from medsift.genes.suggestions import calibrate, cross_fit, deal_folds
from medsift.jobs.gene_experiment import read_counts, read_experiment
from medsift.jobs.gene_index import read_mentions
from medsift.jobs.token_store import read_tokens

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
    rows = []
    for name in ("arabidopsis", "human"):
        study = load_study(data, name)
        with results_of(study, "genes") as results:
            experiment = experiment_of(results, study.get("seeds", 5))
            found = [*study_rows(results), *without_curated_wording(results, experiment)]
            found += further_rows(results, experiment) if name == "arabidopsis" else []
        rows += [{"study": name} | row for row in found]
    return rows


def experiment_of(results, seeds=5):
    files = [results / "corpus.parquet", results / "genes/mentions.parquet"]
    files += [results / f"work/genes/{it}.parquet" for it in ("annotations", "ontology", "classes")]
    return read_experiment(*files, seeds, ["paper"], min_positives=4)


def build_index(results, **tables):
    """The study's index, with other tables in place of its names or its ontology."""
    work = results / "work"
    names = ("names", "ontology", "classes")
    catalogue = {name: pq.read_table(work / f"genes/{name}.parquet") for name in names} | tables
    tokens = read_tokens(sorted(work.glob("tokens/*.parquet")), work / "survivors.parquet")
    return Index.build(
        tokens, read_mentions(results / "genes/mentions.parquet"), *catalogue.values()
    )


def scored(name, experiment, model):
    if isinstance(model, Index):
        model = BestModel(model, experiment.links.columns)
    label = "best" if isinstance(model, BestModel) else "words"
    [scores] = experiment.run(label, model)
    fits = [fit for _, fit in scores.to_pandas().groupby(["class", "seed"], observed=True)]
    value = np.mean([average_precision_score(fit.label, fit.score) for fit in fits])
    chance = np.mean([fit.label.mean() for fit in fits])
    return {"set": name, "model": label, "protocol": "paper", "value": value, "chance": chance}


def without_curated_wording(results, experiment):
    """The mentions stay, but `best` sees no full name or symbol; and then no synonym of GO's."""
    names, terms = (
        pq.read_table(results / f"work/genes/{it}.parquet") for it in ("names", "ontology")
    )
    ids = names.filter(pc.field("kind") == "id")
    yield scored("no gene names", experiment, build_index(results, names=ids))
    none = pa.array([[]] * len(terms), terms["synonyms"].type)
    terms = terms.drop_columns("synonyms").append_column("synonyms", none)
    bare = build_index(results, names=ids, ontology=terms)
    yield scored("no gene names or GO synonyms", experiment, bare)


def study_rows(results):
    metrics = pd.read_csv(results / "genes/metrics.tsv", sep="\t")
    rows = metrics.query("metric == 'ap' and scope == 'mean' and test == 1")
    rows = rows[(rows.min_docs == 2) | rows.model.isin(["pmids", "best"])].assign(set="study")
    return rows[["set", "model", "protocol", "value", "low", "high"]].to_dict("records")


def further_rows(results, experiment):
    index, links = Index.load(results / "genes/index.zip"), experiment.links
    annotations = pq.read_table(results / "work/genes/annotations.parquet")
    counts = read_counts(results / "work/genes/counts/words.parquet", links.columns)
    words = PaperModel(counts.map(lambda it: it.matrix), links.matrix, [2])
    for name, aspect, numbers in OTHER_CLASSES:
        terms = [f"GO:{number:0>7}" for number in numbers.split()]
        rows = [{"class": t, "term": t, "name": t, "aspect": aspect, "problem": ""} for t in terms]
        classes = [find_members(it, links.rows, annotations, index.ontology, 4) for it in rows]
        for model in (words, index):
            yield scored(name, replace(experiment, classes=classes), model)
    classes = experiment.classes
    yield scored(
        "shuffled labels", replace(experiment, classes=list(map(shuffled, classes))), index
    )
    yield from calibration_rows(Learner(index.about(it.term for it in classes)), classes)


def shuffled(gene_class):
    member = gene_class.member.copy()
    member[gene_class.known] = np.random.default_rng(0).permutation(member[gene_class.known])
    return replace(gene_class, member=member)


def calibration_rows(learner, classes):
    """The share of members among annotated genes, each calibrated without its own fold."""
    tables, fold = [], deal_folds(learner.index.ids)
    fits = cross_fit(learner, classes, fold)
    for gene_class, (_, scores) in zip(classes, fits, strict=True):
        for number in np.unique(fold):
            here = gene_class.known & (fold == number)
            probability = calibrate(scores, gene_class.known & ~here, gene_class.member)
            tables.append(pd.DataFrame({"p": probability[here], "member": gene_class.member[here]}))
    pairs = pd.concat(tables)
    for band, rows in pairs.groupby(pd.cut(pairs.p, [0, 0.05, 0.25, 0.5, 0.75, 1]), observed=True):
        yield {"set": f"probability {band}", "value": rows.member.mean(), "stated": rows.p.mean()}
