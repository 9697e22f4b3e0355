import numpy as np
import pyarrow as pa
import pytest

from medsift.compounds import classifier
from medsift.compounds.classifier import Kernel, RelationClassifier, bundled_classifier, solve_ridge
from medsift.compounds.features import Features, emphasis, noun_vectors, plain_nouns
from medsift.compounds.labelled import bundled_examples
from medsift.compounds.relations import RELATIONS
from medsift.core.accounting import Tally
from medsift.core.errors import InputError

KINDS, NOUNS = 3, 60


@pytest.fixture
def as_invented(monkeypatch):
    """Invented vectors have no views to weigh."""
    monkeypatch.setattr(classifier, "emphasis", lambda features: 1)


def invented(rows, noise=0.0, encoded=False):
    """Compounds whose relation follows from both nouns' kinds together, and from neither alone."""
    random = np.random.default_rng(0)
    kinds = np.eye(KINDS, dtype=np.float32)[np.arange(NOUNS) % KINDS]
    names = pa.array(map(str, range(NOUNS)))
    vectors = np.hstack([0.3 * np.eye(NOUNS, dtype=np.float32), 0.9 * kinds])
    pairs = random.integers(NOUNS, size=(rows, 2))
    relations = pairs.sum(axis=1) % KINDS
    unsure = (pairs[:, 1] % KINDS == 0) & (random.random(rows) < noise)
    relations[unsure] = random.integers(KINDS, size=unsure.sum())
    features = Features(names, vectors * (not encoded), pairs, kinds[pairs] if encoded else None)
    return features, np.eye(KINDS, dtype=bool)[relations]


def held_out(features, targets):
    train, test = np.array_split(np.arange(len(features)), 2)
    model = RelationClassifier().fit_features(features.take(train), targets[train])
    scores = model.scores(features.take(test))
    return targets[test, scores.argmax(axis=1)], model.probability(scores)


def test_the_kernel_matches_its_formula_however_it_is_cut(monkeypatch):
    monkeypatch.setattr(classifier, "ROWS_AT_ONCE", 7)
    monkeypatch.setattr(classifier, "HEADS_AT_ONCE", 11)
    features, _ = invented(50)
    sides = (features.vectors[side] for side in features.pairs.T)
    factors = [
        np.polynomial.polynomial.polyval(vectors @ vectors.T, polynomial)
        for vectors, polynomial in zip(sides, classifier.POLYNOMIALS, strict=True)
    ]
    np.testing.assert_allclose(Kernel(features, 1).matrix(), factors[0] * factors[1], atol=1e-5)


def test_leave_one_out_scores_match_refitting():
    features, targets = invented(25, noise=0.5)
    matrix = Kernel(features, 1).matrix()
    refitted = []
    for row, others in enumerate(~np.eye(25, dtype=bool)):
        penalised = matrix[others][:, others] + classifier.RIDGE * np.eye(24)
        refitted.append(matrix[row, others] @ np.linalg.solve(penalised, targets[others]))
    np.testing.assert_allclose(solve_ridge(matrix, targets)[1], refitted, atol=1e-4)


@pytest.mark.parametrize("encoded", [False, True])
def test_learns_what_needs_both_nouns(as_invented, encoded):
    assert held_out(*invented(200, encoded=encoded))[0].all()


def test_a_large_set_is_learned_in_parts(as_invented, monkeypatch):
    monkeypatch.setattr(classifier, "MAX_ROWS", 100)
    hits, chances = held_out(*invented(500))
    assert hits.all()
    assert chances.min() > 0.9


def test_probabilities_match_the_accuracy_of_sure_and_unsure_compounds(as_invented):
    hits, chances = held_out(*invented(2000, noise=0.8))
    sure = chances > np.quantile(chances, 0.3)
    for group in (sure, ~sure):
        assert chances[group].mean() == pytest.approx(hits[group].mean(), abs=0.06)
    assert hits[sure].mean() > hits[~sure].mean() + 0.3


def test_nouns_of_a_kind_are_similar():
    nouns = ["liver", "kidney", "aspirin", "ibuprofen", "tumor", "Tumours", "TNF-α", "TNF-alpha"]
    vectors = noun_vectors(plain_nouns(pa.array(nouns)))
    similarity = vectors @ vectors.T
    assert similarity[[4, 6], [5, 7]] == pytest.approx(1, abs=1e-5)
    np.fill_diagonal(similarity, 0)
    assert list(similarity.argmax(axis=1)) == [1, 0, 3, 2, 5, 4, 7, 6]


def test_general_english_leans_on_the_general_views():
    for modifier, head, is_changed in (("lung", "cancer", False), ("oil", "tycoon", True)):
        features = Features.of(pa.array([modifier]), pa.array([head]))
        scales = emphasis(features)
        assert (scales[0] > 1 > scales[-1]) == is_changed
        assert np.linalg.norm(features.vectors * scales, axis=1) == pytest.approx(1, abs=1e-5)


def test_the_shipped_model_is_what_its_training_data_gives():
    """If this fails, run tools/train_compound_models.py."""
    shipped, fitted = (
        bundled_classifier(),
        RelationClassifier(compact=True).fit_examples(bundled_examples(), Tally("")),
    )
    assert shipped.relations_ == fitted.relations_ == sorted(RELATIONS)
    assert shipped.kernel_.known.nouns == fitted.kernel_.known.nouns
    np.testing.assert_array_equal(shipped.kernel_.known.pairs, fitted.kernel_.known.pairs)
    np.testing.assert_allclose(shipped.weights_, fitted.weights_, atol=0.05)
    np.testing.assert_allclose(shipped.calibration_, fitted.calibration_, atol=0.05)


def test_nothing_to_learn_from():
    with pytest.raises(InputError, match="is empty"):
        RelationClassifier().fit([("lung", "cyst")], [""])
