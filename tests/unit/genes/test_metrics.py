import numpy as np
import pytest
from sklearn import metrics

from medsift.core.claims import resample_weights
from medsift.genes.experiment.claims import judge_claims
from medsift.genes.experiment.metrics import (
    METRICS,
    RECALLS,
    Run,
    Scope,
    Summary,
    measure_ranking,
    precision_curve,
)


@pytest.mark.parametrize("decimals", [0, 1, 6])
def test_every_resample_agrees_with_scikit_learn(decimals):
    random = np.random.default_rng(decimals)
    genes = random.integers(60, size=90)  # A pooled ranking holds a gene several times.
    labels = random.random(90) < 0.3
    scores = (random.normal(size=90) + labels).round(decimals)
    weights = resample_weights(60)[:, :6]
    found = dict(zip(METRICS, measure_ranking(scores, labels, genes, weights), strict=True))
    references = {
        "ap": (metrics.average_precision_score, scores),
        "auc": (metrics.roc_auc_score, scores),
        "accuracy": (metrics.accuracy_score, scores > 0),
        "f1": (metrics.f1_score, scores > 0),
    }
    for name, (metric, predicted) in references.items():
        expected = [metric(labels, predicted, sample_weight=w) for w in weights[genes].T]
        assert found[name] == pytest.approx(expected, abs=1e-5)


def test_low_recall_and_the_curve_on_a_worked_example():
    labels = np.array([flag == "+" for flag in "-+-+++++--"])
    scores = -np.arange(10.0)
    values = measure_ranking(scores, labels, np.arange(10), np.ones((10, 1), np.float32))
    assert values[METRICS.index("ap_low_recall")] == pytest.approx(1 / 2)
    curve = dict(zip(RECALLS, precision_curve(scores, labels), strict=True))
    assert [curve[0], curve[0.5], curve[0.52], curve[1]] == [1 / 2, 3 / 5, 4 / 6, 6 / 8]


def test_a_resample_without_positives_has_no_value():
    weights = np.array([[1, 0], [1, 2]], np.float32)
    values = measure_ranking(np.array([1.0, 0]), np.array([True, False]), np.arange(2), weights)
    assert values[:, 0] == pytest.approx(1)
    assert np.isnan(values[:, 1]).all()


def verdicts(paper, disjoint=()):
    random = np.random.default_rng(0)
    results = {}
    for protocol, values in {"paper": paper, "disjoint": dict(disjoint)}.items():
        for model, value in values.items():
            for min_docs in (1, 2):
                summary = Summary(random.normal(value, 0.002, (len(METRICS), 200)), None, None)
                scopes = [Scope(1, "mean"), Scope(1, "class", "small")]
                results[Run(model, min_docs, protocol)] = dict.fromkeys(scopes, summary)
    rows = judge_claims(results, [1, 2], {"small"}).to_pylist()
    return list({row["claim"]: row["claim_verdict"] for row in rows}.values())


AS_PUBLISHED = {"words": 0.3, "lemmas": 0.3, "stems": 0.3, "terms": 0.4, "words+terms": 0.4}


def test_results_like_the_papers_support_its_claims():
    found = verdicts(AS_PUBLISHED | {"pmids": 0.5}, {"terms": 0.3, "pmids": 0.1})
    assert found == ["supported"] * 5


def test_other_results_contradict_them():
    paper = AS_PUBLISHED | {"stems": 0.4, "terms": 0.2, "pmids": 0.1}
    assert verdicts(paper) == ["contradicted", "supported", *["contradicted"] * 3]


def test_a_claim_is_not_tested_without_its_runs():
    assert verdicts({"words": 0.3}) == ["not tested", "undecided", *["not tested"] * 3]
