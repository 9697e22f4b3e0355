import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC

from medsift.genes.classes import Task
from medsift.genes.experiment import svm
from medsift.genes.experiment.svm import PaperModel
from medsift.genes.parts import Parts


def random_counts(random, shape, density):
    counts = random.integers(1, 4, shape) * (random.random(shape) < density)
    return counts.astype(np.float32)


def split(counts, blocks=1):
    return Parts(blocks, lambda at: csr_array(np.array_split(counts, blocks, axis=1)[at]))


def plain_vectors(counts, links, visible):
    counts, links = counts[visible], links[:, visible]
    pooled = links @ counts
    expected = np.maximum(counts.sum(axis=0), 1) * (1 + links.sum(axis=1, keepdims=True))
    return np.where(pooled > 0, np.log((1 + pooled) / expected), 0)


def test_the_gram_matrix_is_the_plain_product(monkeypatch):
    monkeypatch.setattr(svm, "BLOCK", 16)
    vectors = random_counts(np.random.default_rng(0), (100, 200), np.geomspace(0.003, 0.5, 200))
    gram, is_even = np.zeros((100, 100), np.float32), np.arange(200) % 2 == 0
    for used in (is_even, ~is_even):
        svm.add_products(gram, csr_array(vectors), used)
    svm.mirror(gram)
    assert (gram == vectors @ vectors.T).all()


@pytest.mark.parametrize(("seed", "blocks"), [(0, 1), (1, 1), (2, 5)])
def test_scores_are_those_of_a_plain_linear_svm(seed, blocks):
    random = np.random.default_rng(seed)
    counts = random_counts(random, (80, 120), np.geomspace(0.01, 0.3, 120))
    links = np.sign(random_counts(random, (50, 80), 0.1))
    training, test = np.arange(80) < 50, np.arange(80) >= 30
    tasks = [Task("", np.sort(random.permutation(50)[:20]), np.arange(20) % 2 == 0) for _ in "ab"]

    model = PaperModel(split(counts, blocks), csr_array(links), [1, 2])
    results = dict(model(tasks, training, [test]))
    for min_docs in (1, 2):
        used = (counts[training] > 0).sum(axis=0) >= min_docs
        taught, tested = (plain_vectors(counts, links, part)[:, used] for part in (training, test))
        for number, task in enumerate(tasks):
            vectors = taught[task.genes]
            plain = SVC(kernel="linear", C=1 / (vectors**2).sum(axis=1).mean())
            expected = plain.fit(vectors, task.labels).decision_function(tested)
            assert results[min_docs][0][:, number] == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_refit_finds_libsvms_solution(seed):
    """Some genes have the same abstracts, with the same label or not, and one has none."""
    random = np.random.default_rng(seed)
    labels, vectors = np.arange(120) % 2 == 0, random_counts(random, (120, 300), 0.1).astype(float)
    vectors[labels, :40] *= 2
    vectors[:6], vectors[20] = vectors[[10, 11, 12, 14, 15, 16]], 0
    kernel, fewer = (it @ it.T for it in (vectors, vectors[:, :280]))
    found = svm.refit_svm(kernel, labels, *svm.fit_svm(fewer, labels))
    scores = [kernel @ duals + bias for duals, bias in (found, svm.fit_svm(kernel, labels))]
    assert scores[0] == pytest.approx(scores[1], abs=2e-3)


def test_genes_without_any_feature_all_score_alike():
    model = PaperModel(split(np.zeros((4, 0), "f")), csr_array(np.eye(4, dtype="f")), [1])
    everything = np.ones(4, bool)
    [(_, [scores])] = model(
        [Task("", np.arange(2), np.array([True, False]))], everything, [everything]
    )
    assert np.ptp(scores) == 0
