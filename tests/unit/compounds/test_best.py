import numpy as np
import pytest
from scipy import sparse

from medsift.compounds import best
from medsift.compounds.best import KernelRidge, RelationClassifier
from medsift.compounds.features import Features
from medsift.compounds.nouns import NounVectors, NounViews

KINDS, NOUNS = 3, 60


def invented(rows, noise=0.0, encoded=False):
    """Compounds whose relation follows from both nouns' kinds together, and from neither alone."""
    random = np.random.default_rng(0)
    kinds = np.eye(KINDS, dtype=np.float32)[np.arange(NOUNS) % KINDS]
    nouns = NounVectors(0.3 * sparse.eye_array(NOUNS, dtype=np.float32, format="csr"), 0.9 * kinds)
    pairs = random.integers(NOUNS, size=(rows, 2))
    relations = pairs.sum(axis=1) % KINDS
    unsure = (pairs[:, 1] % KINDS == 0) & (random.random(rows) < noise)
    relations[unsure] = random.integers(KINDS, size=unsure.sum())
    if encoded:
        features = Features(NounVectors(0 * nouns.sparse, 0 * kinds), pairs, kinds[pairs])
    else:
        features = Features(nouns, pairs)
    return features, np.eye(KINDS, dtype=bool)[relations]


def held_out(features, targets):
    train, test = np.array_split(np.arange(len(features)), 2)
    classifier = RelationClassifier().fit(features.take(train), targets[train])
    scores = classifier.decision_function(features.take(test))
    return targets[test, scores.argmax(axis=1)], classifier.probability(scores)


def test_leave_one_out_scores_match_refitting():
    features, targets = invented(25, noise=0.5)
    rows = np.arange(25)
    refitted = [
        KernelRidge(features.take(rows[rows != row]), targets[rows != row]).scores(
            features.take(rows[[row]])
        )
        for row in rows
    ]
    left_out = KernelRidge(features, targets).left_out
    np.testing.assert_allclose(left_out, np.concatenate(refitted), atol=1e-4)


@pytest.mark.parametrize("encoded", [False, True])
def test_learns_what_needs_both_nouns(encoded):
    assert held_out(*invented(200, encoded=encoded))[0].all()


def test_a_large_set_is_learned_in_parts(monkeypatch):
    monkeypatch.setattr(best, "MAX_ROWS", 100)
    hits, chances = held_out(*invented(500))
    assert hits.all()
    assert chances.min() > 0.9


def test_probabilities_match_the_accuracy_of_sure_and_unsure_compounds():
    hits, chances = held_out(*invented(2000, noise=0.8))
    sure = chances > np.quantile(chances, 0.3)
    for group in (sure, ~sure):
        assert chances[group].mean() == pytest.approx(hits[group].mean(), abs=0.06)
    assert hits[sure].mean() > hits[~sure].mean() + 0.3


def test_nouns_of_a_kind_are_alike_in_or_out_of_mesh(mapper):
    nouns = NounViews(mapper)(["liver", "kidney", "aspirin", "ibuprofen", "tumor", "tumour"])
    likeness = nouns.likeness(nouns)
    assert likeness[4, 5] == pytest.approx(1, abs=1e-5)
    np.fill_diagonal(likeness, 0)
    assert list(likeness.argmax(axis=1)) == [1, 0, 3, 2, 5, 4]
