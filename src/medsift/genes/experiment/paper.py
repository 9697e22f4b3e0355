"""The six models of Nenadic et al. (2003), and the job that scores one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import hstack

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.experiment.svm import add_products, fit_svm
from medsift.genes.experiment.trials import Experiment, Task, write_scores
from medsift.genes.features.counts import Counts, read_links
from medsift.genes.features.sparse import Matrix, hide_columns, tasks_at_once
from medsift.genes.features.weight import document_frequency, gene_vectors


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
        vectors = gene_vectors(self.counts, self.links[trained], training, self.binary)
        fits = list(self._fit(tasks, trained, vectors, document_frequency(self.counts, training)))
        targets = [gene_vectors(self.counts, self.links, test, self.binary) for test in tests]
        for min_docs, used, duals, biases in fits:
            support = hide_columns(vectors, used)
            yield min_docs, [_decide(target, support, duals) + biases for target in targets]

    def _fit(
        self, tasks: list[Task], trained: Ints, vectors: Matrix, spread: Ints
    ) -> Iterator[tuple[int, Bools, Floats, Floats]]:
        """A lower `min_docs` only adds its own features' products to the Gram matrix."""
        gram = np.zeros((len(trained), len(trained)), np.float32)
        added = np.zeros(len(spread), bool)
        for min_docs in sorted(set(self.min_docs), reverse=True):
            used = spread >= min_docs
            add_products(gram, hide_columns(vectors, used & ~added))
            added = used
            duals = np.zeros((len(trained), len(tasks)), np.float32)
            biases = np.zeros(len(tasks))
            for number, task in enumerate(tasks):
                rows = np.searchsorted(trained, task.genes)
                duals[rows, number], biases[number] = fit_svm(gram, rows, task.labels)
            yield min_docs, used, duals, biases


def _decide(targets: Matrix, support: Matrix, duals: Floats) -> Floats:
    step = tasks_at_once(support.shape[1])
    firsts = range(0, duals.shape[1], step)
    return np.hstack([targets @ (support.T @ duals[:, at : at + step]) for at in firsts])


def score_paper_model(
    model: str,
    counts: list[Path],
    mentions: Path,
    members: Path,
    cited: Path,
    scores: Path,
    seeds: int,
    min_docs: list[int],
    protocols: list[str],
) -> None:
    """Several files of counts are concatenated, as for `words+terms`."""
    parts = [Counts.read(path) for path in counts]
    links = read_links(mentions, parts[0].rows)
    matrix = hstack([part.matrix for part in parts], format="csr")
    del parts
    binary = model == "pmids"
    classifier = PaperModel(matrix, links.matrix, [1] if binary else min_docs, binary)
    if model != "words":  # One of the paper's models is enough to show what the controls cost.
        protocols = [protocol for protocol in protocols if protocol in ("paper", "disjoint")]
    experiment = Experiment.read(links, members, cited, seeds, protocols)
    write_scores(experiment.run(model, classifier), scores)
