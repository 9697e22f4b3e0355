"""The paper's classifier: a linear SVM with SVM-light's defaults.

All the SVMs of one feature set read their kernel from one Gram matrix. That matrix and the scores
are both sums over the features, so only one block of features is in memory at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.linalg.blas import ssyrk
from sklearn import config_context
from sklearn.svm import SVC

from medsift.core.arrays import Bools, Floats, Ints, find
from medsift.genes.classes import Task
from medsift.genes.experiment.features import gene_vectors
from medsift.genes.experiment.protocols import Experiment
from medsift.genes.parts import Parts
from medsift.genes.sparse import (
    Matrix,
    cells_per_column,
    document_frequency,
    empty,
    hide_columns,
    row_of_cells,
    tasks_at_once,
)

DENSE_SHARE = 0.15  # A feature that more genes have is cheaper to multiply as a dense column.
BLOCK, DENSE_COLUMNS = 128, 1024
TOLERANCE, REFIT_STEPS = 0.001, 8
JITTER = 1e-5  # Two genes with the same abstracts would make the equations singular.


class _Block(NamedTuple):
    """Some features, as the training abstracts show them."""

    counts: Matrix  # Documents by features.
    spread: Ints  # Per feature: the documents that have it.
    vectors: Matrix  # Genes by features.


@dataclass(frozen=True)
class PaperModel:
    counts: Parts[Matrix]  # Documents by features, in blocks of features.
    links: Matrix  # Genes by documents.
    min_docs: list[int]
    binary: bool = False

    def __call__(
        self, tasks: list[Task], training: Bools, tests: list[Bools]
    ) -> Iterator[tuple[int, list[Floats]]]:
        def vectors(counts: Matrix, visible: Bools) -> Matrix:
            return gene_vectors(counts, self.links, visible, self.binary)

        blocks = self.counts.map(
            lambda it: _Block(it, document_frequency(it, training), vectors(it, training))
        )
        trained = np.unique(np.concatenate([task.genes for task in tasks]))
        trained = trained[np.argsort(-np.diff(self.links.indptr)[trained], kind="stable")]
        levels = sorted(set(self.min_docs), reverse=True)
        duals, biases = _fit(tasks, trained, blocks, levels)
        scores = np.zeros((len(levels), len(tests), self.links.shape[0], len(tasks)))
        for block in blocks:
            support = block.vectors[trained]
            targets = [
                block.vectors if np.array_equal(test, training) else vectors(block.counts, test)
                for test in tests
            ]
            for level, min_docs in enumerate(levels):
                used = hide_columns(support, block.spread >= min_docs)
                scores[level] += [_decide(target, used, duals[level]) for target in targets]
        for level, min_docs in enumerate(levels):
            yield min_docs, list(scores[level] + biases[level])


def _fit(
    tasks: list[Task], trained: Ints, blocks: Parts[_Block], levels: list[int]
) -> tuple[Floats, Floats]:
    """A `min_docs` of 1 only adds a few products to each kernel: those of single documents."""
    gram = np.zeros((len(trained), len(trained)), np.float32)
    extra = empty((len(trained), len(trained)))
    for block in blocks:
        vectors, shared = block.vectors[trained], block.spread >= 2
        if shared.any():
            add_products(gram, vectors, shared)
        single = hide_columns(vectors, ~shared & (1 in levels))
        extra = extra + single @ single.T
    if is_filled := gram.diagonal().any():  # It stays empty for `pmids`.
        mirror(gram)
    duals = np.zeros((len(levels), len(trained), len(tasks)), np.float32)
    biases = np.zeros((len(levels), len(tasks)))
    room = np.empty(max(len(task.genes) for task in tasks) ** 2)  # Fresh memory is slow to touch.
    for number, task in enumerate(tasks):
        rows = find(task.genes, trained)
        kernel = room[: len(rows) ** 2].reshape(len(rows), -1)
        if is_filled:
            _copy_part(gram, rows, kernel)
        else:
            kernel.fill(0)
        fit = None
        for level, min_docs in enumerate(levels):
            if min_docs == 1:
                added = extra[rows][:, rows]
                kernel[row_of_cells(added), added.indices] += added.data
            fit = (fit and refit_svm(kernel, task.labels, *fit)) or fit_svm(kernel, task.labels)
            duals[level, rows, number], biases[level, number] = fit
    return duals, biases


def run_paper_model(
    experiment: Experiment, model: str, counts: Parts[Matrix], min_docs: list[int]
) -> Iterator[pa.Table]:
    if model != "words":  # One of the paper's models is enough to show what the controls cost.
        protocols = [it for it in experiment.protocols if it in ("paper", "disjoint")]
        experiment = replace(experiment, protocols=protocols)
    binary = model == "pmids"
    classifier = PaperModel(counts, experiment.links.matrix, [1] if binary else min_docs, binary)
    return experiment.run(model, classifier)


def _decide(targets: Matrix, support: Matrix, duals: Floats) -> Floats:
    step = tasks_at_once(support.shape[1])
    firsts = range(0, duals.shape[1], step)
    return np.hstack([targets @ (support.T @ duals[:, at : at + step]) for at in firsts])


def add_products(gram: Floats, vectors: Matrix, used: Bools) -> None:
    """Add the inner products of the vectors' used features to the lower triangle.

    A product costs as much as the later vector has features, so the longest should come first.
    """
    common = cells_per_column(vectors) > DENSE_SHARE * len(gram)
    dense, rare = vectors[:, used & common].tocsc(), vectors[:, used & ~common]
    for first in range(0, len(gram), BLOCK):
        present = np.flatnonzero(cells_per_column(rare[first : first + BLOCK]))
        later = rare[first:][:, present]
        gram[first:, first : first + BLOCK] += later @ later[:BLOCK].T.toarray(order="C")
    for first in range(0, dense.shape[1], DENSE_COLUMNS):
        block = dense[:, first : first + DENSE_COLUMNS].toarray()
        ssyrk(1.0, block, beta=1.0, c=gram.T, overwrite_c=True)


def mirror(gram: Floats) -> None:
    """Copy the lower triangle over the upper one."""
    for first in range(0, len(gram), BLOCK):
        rows = slice(first, first + BLOCK)
        gram[:first, rows] = gram[rows, :first].T
        gram[rows, rows] = np.tril(gram[rows, rows]) + np.tril(gram[rows, rows], -1).T


def _copy_part(gram: Floats, rows: Ints, part: Floats) -> None:
    columns = rows.astype(np.intp)  # Or each `take` would convert them.
    for place, row in enumerate(rows.tolist()):
        part[place] = gram[row].take(columns, mode="clip")  # Clipping is quicker than checking.


def fit_svm(kernel: Floats, labels: Bools) -> tuple[Floats, float]:
    """The dual coefficients and the bias."""
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=_cost(kernel), kernel="precomputed", tol=TOLERANCE).fit(kernel, labels)
    coefficients = np.zeros(len(labels))
    coefficients[svm.support_] = svm.dual_coef_[0]
    return coefficients, svm.intercept_[0]


def refit_svm(
    kernel: Floats, labels: Bools, near: Floats, bias: float
) -> tuple[Floats, float] | None:
    """The same SVM, from the solution for a similar kernel, which libsvm cannot start from.

    Each step guesses which coefficients are at a bound, and solves for the others (the primal-dual
    active set method). None if a few steps do not meet libsvm's own test of optimality.
    """
    cost, signs, scale = _cost(kernel), np.where(labels, 1.0, -1.0), abs(near).max()
    duals, lengths = near * (cost / scale), kernel.diagonal() + JITTER / cost
    outputs = kernel @ duals
    for step in range(REFIT_STEPS):
        sizes, shortfall = signs * duals, 1 - signs * (outputs + bias)
        worst = np.maximum(shortfall * (sizes < cost), -shortfall * (sizes > 0)).max()
        if step and worst < TOLERANCE / 2 and sizes.min() >= 0 and sizes.max() <= cost:
            return duals, bias
        wish = sizes + shortfall / lengths
        is_free = (wish > 0) & (wish < cost)
        if not len(free := np.flatnonzero(is_free)):
            break
        before, duals = duals, np.where(is_free, duals, signs * cost * (wish >= cost))
        moved = np.flatnonzero(duals != before)
        outputs += (duals - before)[moved] @ kernel[moved]
        rows = kernel[free]
        system = rows[:, free] + JITTER / cost * np.eye(len(free))
        sides = np.column_stack([(signs - outputs)[free], np.ones(len(free))])
        to_margin, per_bias = np.linalg.solve(system, sides).T
        bias = (to_margin.sum() + duals.sum()) / per_bias.sum()  # The duals must add up to 0.
        change = to_margin - bias * per_bias
        duals[free] += change
        outputs += change @ rows
    return None


def _cost(kernel: Floats) -> float:
    """C = 1 / mean(<x, x>)."""
    return float(1 / (kernel.diagonal().mean() or 1))
