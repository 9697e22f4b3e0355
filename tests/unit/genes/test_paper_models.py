import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC

from medsift.genes.classes import Task
from medsift.genes.experiment import svm
from medsift.genes.experiment.svm import PaperModel


def random_counts(random, shape, density):
    counts = random.integers(1, 4, shape) * (random.random(shape) < density)
    return counts.astype(np.float32)


def plain_vectors(counts, links, visible):
    counts, links = counts[visible], links[:, visible]
    pooled = links @ counts
    expected = np.maximum(counts.sum(axis=0), 1) * (1 + links.sum(axis=1, keepdims=True))
    return np.where(pooled > 0, np.log((1 + pooled) / expected), 0)


def test_the_gram_matrix_is_the_plain_product(monkeypatch):
    monkeypatch.setattr(svm, "BLOCK", 16)
    vectors = random_counts(np.random.default_rng(0), (100, 200), np.geomspace(0.003, 0.5, 200))
    assert (svm.gram_matrix(csr_array(vectors)) == vectors @ vectors.T).all()


@pytest.mark.parametrize("seed", range(3))
def test_scores_are_those_of_a_plain_linear_svm(seed):
    random = np.random.default_rng(seed)
    counts = random_counts(random, (80, 120), np.geomspace(0.01, 0.3, 120))
    links = np.sign(random_counts(random, (50, 80), 0.1))
    training, test = np.arange(80) < 50, np.arange(80) >= 30
    tasks = [Task("", np.sort(random.permutation(50)[:20]), np.arange(20) % 2 == 0) for _ in "ab"]

    results = dict(PaperModel(csr_array(counts), csr_array(links), [1, 2])(tasks, training, [test]))
    for min_docs in (1, 2):
        used = (counts[training] > 0).sum(axis=0) >= min_docs
        taught, tested = (plain_vectors(counts, links, part)[:, used] for part in (training, test))
        for number, task in enumerate(tasks):
            vectors = taught[task.genes]
            plain = SVC(kernel="linear", C=1 / (vectors**2).sum(axis=1).mean())
            expected = plain.fit(vectors, task.labels).decision_function(tested)
            assert results[min_docs][0][:, number] == pytest.approx(expected, abs=5e-3)


def test_genes_without_any_feature_all_score_alike():
    model = PaperModel(csr_array((4, 0), dtype=np.float32), csr_array(np.eye(4, dtype="f")), [1])
    everything = np.ones(4, bool)
    [(_, [scores])] = model(
        [Task("", np.arange(2), np.array([True, False]))], everything, [everything]
    )
    assert np.ptp(scores) == 0
