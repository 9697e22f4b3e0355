"""Genes that probably belong to a class and are not annotated to it yet.

Scores are cross-fitted. The genes are dealt into folds, and each fold is scored by a model that
saw none of its genes, not even as weak negatives. Platt's (1999) method then turns the scores into
probabilities, fitted on all the annotated genes, so at the class's real prevalence.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.optimize import minimize
from scipy.special import expit

from medsift.core.arrays import Bools, Floats, Ints, find
from medsift.core.progress import progress
from medsift.genes.classes import GeneClass, Task
from medsift.genes.evidence import Explainer, Question
from medsift.genes.index import Index
from medsift.genes.ranker import Fit, Learner
from medsift.genes.sparse import stable_hash, tasks_at_once

FOLDS = 5
SCHEMA = pa.schema(
    dict.fromkeys(("gene", "symbol", "class", "class_name"), pa.string())
    | {"probability": pa.float64()}
    | dict.fromkeys(
        ("existing_evidence", "terms", "pmids", "sentence", "ontology_terms"), pa.string()
    )
    | {"annotated": pa.bool_()}
)
TELLING_SCHEMA = pa.schema(
    {
        "class": pa.string(),
        "class_name": pa.string(),
        "rank": pa.int64(),
        "term": pa.string(),
        "weight": pa.float32(),
        "genes": pa.int64(),
    }
)


def suggest(
    index: Index, classes: list[GeneClass], min_probability: float
) -> tuple[pa.Table, pa.Table]:
    """The suggestions, new pairs first and then by probability, and each class's telling terms."""
    learner = Learner(index.about(gene_class.term for gene_class in classes))
    explainer, ids, symbols = Explainer(learner), index.ids, index.genes["symbol"]
    pairs, telling = [SCHEMA.empty_table()], [TELLING_SCHEMA.empty_table()]
    least = np.zeros(len(ids))  # Per gene: the threshold, or its best probability so far if lower.
    fold = deal_folds(ids)
    fits = progress(cross_fit(learner, classes, fold), "Suggesting", total=len(classes))
    waiting: list[tuple[GeneClass, dict[str, pa.Array], Question]] = []
    for gene_class, (fit, scores) in zip(classes, fits, strict=True):
        probability = calibrate(scores, gene_class.known, gene_class.member)
        wanted = ~gene_class.member & ~gene_class.negated & (probability >= least)
        least[wanted] = np.minimum(probability[wanted], min_probability)
        for task in range(FOLDS):
            genes = np.flatnonzero(wanted & (fold == task))
            columns = {
                "gene": ids.take(genes),
                "symbol": symbols.take(genes),
                "probability": probability[genes],
                "existing_evidence": [gene_class.evidence[gene] for gene in genes],
                "annotated": gene_class.known[genes],
            }
            waiting.append((gene_class, columns, explainer.ask(fit, task, genes)))
        if len(waiting) >= tasks_at_once(len(index.vocabulary)) or gene_class is classes[-1]:
            answers = explainer.explain([question for _, _, question in waiting])
            for (owner, known, _), answer in zip(waiting, answers, strict=True):
                pairs.append(_table(owner, known | answer, SCHEMA))
            waiting.clear()
        terms = explainer.telling_terms(fit.weights.mean(axis=1), np.flatnonzero(gene_class.member))
        telling.append(_table(gene_class, terms, TELLING_SCHEMA))
    table = pa.concat_tables(pairs)
    kept = table["probability"].to_numpy() >= least[find(table["gene"], ids)]
    return _ranked(table.filter(kept)), pa.concat_tables(telling)


def _table(gene_class: GeneClass, columns: dict[str, pa.Array], schema: pa.Schema) -> pa.Table:
    size = len(next(iter(columns.values())))
    named = {"class": [gene_class.label] * size, "class_name": [gene_class.name] * size}
    return pa.table(columns | named, schema)


def _ranked(pairs: pa.Table) -> pa.Table:
    keys = [("old", "ascending"), ("probability", "descending"), ("gene", "ascending")]
    marked = pairs.append_column("old", pc.not_equal(pairs["existing_evidence"], ""))
    return marked.sort_by(keys).drop_columns("old")


def deal_folds(genes: pa.Array) -> Ints:
    """Each gene's fold follows from its id alone, so it stays when other genes come and go."""
    return stable_hash(genes) % FOLDS


def cross_fit(
    learner: Learner, classes: list[GeneClass], fold: Ints
) -> Iterator[tuple[Fit, Floats]]:
    """Per class, a model per fold, and each gene's score under the model that never saw it."""
    at_once, hidden = max(1, learner.tasks_at_once // FOLDS), fold[:, None] == np.arange(FOLDS)
    for first in range(0, len(classes), at_once):
        some = classes[first : first + at_once]
        tasks = [_without(gene_class, genes) for gene_class in some for genes in hidden.T]
        fit = learner.fit(tasks, np.tile(hidden, len(some)))
        scores = fit.score(learner.profiles)
        for own in np.arange(len(tasks)).reshape(-1, FOLDS):
            yield fit.of_tasks(own), scores[:, own][hidden]


def _without(gene_class: GeneClass, hidden: Bools) -> Task:
    genes = np.flatnonzero(gene_class.known & ~hidden)
    return Task(gene_class.term, genes, gene_class.member[genes])


def calibrate(scores: Floats, known: Bools, member: Bools) -> Floats:
    """Probabilities for all genes. The scores' long upper tail is first drawn in."""
    inputs = np.column_stack([np.arcsinh(scores), np.ones(len(scores))])
    seen, labels = inputs[known], member[known]
    positives, negatives = labels.sum(), (~labels).sum()
    targets = np.where(labels, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = seen @ weights
        return (np.logaddexp(0, logits) - targets * logits).sum(), (expit(logits) - targets) @ seen

    fitted = minimize(loss, np.zeros(2), jac=True, bounds=[(0, None), (None, None)])
    probabilities: Floats = expit(inputs @ fitted.x)
    return probabilities
