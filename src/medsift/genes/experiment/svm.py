"""The paper's classifier: a linear SVM with SVM-light's defaults.

All the SVMs of one feature set read their kernel from one Gram matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy.linalg.blas import ssyrk
from sklearn import config_context
from sklearn.svm import SVC

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.classes import Task
from medsift.genes.experiment.features import gene_vectors
from medsift.genes.experiment.protocols import Experiment
from medsift.genes.sparse import (
    Matrix,
    cells_per_column,
    document_frequency,
    hide_columns,
    row_of_cells,
    tasks_at_once,
)

DENSE_SHARE = 0.04  # A feature that more genes have is cheaper to multiply as a dense column.
BLOCK = 512


@dataclass(frozen=True)
class PaperModel:
    counts: Matrix  # Documents by features.
    links: Matrix  # Genes by documents.
    min_docs: list[int]
    binary: bool = False

    def __call__(
        self, tasks: list[Task], training: Bools, tests: list[Bools]
    ) -> Iterator[tuple[int, list[Floats]]]:
        trained = np.unique(np.concatenate([task.genes for task in tasks]))
        everyone = gene_vectors(self.counts, self.links, training, self.binary)
        vectors = everyone[trained]
        fits = list(self._fit(tasks, trained, vectors, document_frequency(self.counts, training)))
        targets = [
            everyone
            if np.array_equal(test, training)
            else gene_vectors(self.counts, self.links, test, self.binary)
            for test in tests
        ]
        for min_docs, used, duals, biases in fits:
            support = hide_columns(vectors, used)
            yield min_docs, [_decide(target, support, duals) + biases for target in targets]

    def _fit(
        self, tasks: list[Task], trained: Ints, vectors: Matrix, spread: Ints
    ) -> Iterator[tuple[int, Bools, Floats, Floats]]:
        """A `min_docs` of 1 only adds a few products to each kernel: those of single documents."""
        levels = sorted(set(self.min_docs), reverse=True)
        shared = spread >= 2
        gram = gram_matrix(hide_columns(vectors, shared)) if shared.any() else None
        single = hide_columns(vectors, ~shared & (1 in levels))
        extra = single @ single.T
        duals = np.zeros((len(levels), len(trained), len(tasks)), np.float32)
        biases = np.zeros((len(levels), len(tasks)))
        for number, task in enumerate(tasks):
            rows = np.searchsorted(trained, task.genes)
            kernel = np.zeros((len(rows), len(rows))) if gram is None else _part_of(gram, rows)
            for level, min_docs in enumerate(levels):
                if min_docs == 1:
                    added = extra[rows][:, rows]
                    kernel[row_of_cells(added), added.indices] += added.data
                duals[level, rows, number], biases[level, number] = fit_svm(kernel, task.labels)
        for level, min_docs in enumerate(levels):
            yield min_docs, spread >= min_docs, duals[level], biases[level]


def run_paper_model(
    experiment: Experiment, model: str, counts: Matrix, min_docs: list[int]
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


def gram_matrix(vectors: Matrix) -> Floats:
    """The inner product of every two vectors."""
    gram = np.zeros((vectors.shape[0], vectors.shape[0]), np.float32)
    common = cells_per_column(vectors) > DENSE_SHARE * len(gram)
    dense, rare = vectors[:, np.flatnonzero(common)].tocsc(), vectors[:, np.flatnonzero(~common)]
    for first in range(0, len(gram), BLOCK):
        stop = first + BLOCK
        gram[first:stop, :stop] = (rare[first:stop] @ rare[:stop].T).toarray()
    for first in range(0, dense.shape[1], 2 * BLOCK):
        block = dense[:, first : first + 2 * BLOCK].toarray()
        ssyrk(1.0, block, beta=1.0, c=gram.T, overwrite_c=True)
    _mirror(gram)
    return gram


def _mirror(gram: Floats) -> None:
    """Copy the lower triangle over the upper one."""
    for first in range(0, len(gram), BLOCK):
        rows = slice(first, first + BLOCK)
        gram[:first, rows] = gram[rows, :first].T
        gram[rows, rows] = np.tril(gram[rows, rows]) + np.tril(gram[rows, rows], -1).T


def _part_of(gram: Floats, rows: Ints) -> Floats:
    part = np.empty((len(rows), len(rows)))
    for place, row in enumerate(rows.tolist()):
        part[place] = gram[row].take(rows, mode="clip")  # Clipping is quicker than checking.
    return part


def fit_svm(kernel: Floats, labels: Bools) -> tuple[Floats, float]:
    """The dual coefficients and the bias, with C = 1 / mean(<x, x>)."""
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=1 / (kernel.diagonal().mean() or 1), kernel="precomputed").fit(kernel, labels)
    coefficients = np.zeros(len(labels))
    coefficients[svm.support_] = svm.dual_coef_[0]
    return coefficients, svm.intercept_[0]
