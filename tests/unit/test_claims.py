import numpy as np
import pytest

from medsift.core.claims import RESAMPLES, Estimate, joint_verdict, resample_weights


def test_weights_are_the_sample_then_resamples_of_its_size():
    weights = resample_weights(30)
    assert weights.shape == (30, 1 + RESAMPLES)
    assert (weights[:, 0] == 1).all()
    assert (weights.sum(axis=0) == 30).all()
    assert np.array_equal(weights, resample_weights(30))


def test_the_interval_of_a_mean_spans_two_standard_errors_each_way():
    sample = np.random.default_rng(1).normal(size=400)
    estimate = Estimate.of(sample @ resample_weights(400) / 400)
    assert estimate.value == pytest.approx(sample.mean())
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * sample.std() / 20, rel=0.1)


def test_resamples_without_a_figure_are_left_out():
    assert Estimate.of(np.array([1, np.nan, 2, 2])) == Estimate(1, 2, 2)
    alone = Estimate.of(np.array([1.0]))
    assert np.isnan([alone.low, alone.high]).all()


@pytest.mark.parametrize(
    ("low", "high", "better", "same"),
    [
        (0.03, 0.05, "supported", "contradicted"),
        (0.001, 0.01, "supported", "supported"),
        (-0.01, 0.05, "undecided", "undecided"),
        (-0.05, -0.03, "contradicted", "contradicted"),
        (np.nan, np.nan, "undecided", "undecided"),
    ],
)
def test_verdicts_follow_the_interval(low, high, better, same):
    estimate = Estimate((low + high) / 2, low, high)
    assert (estimate.is_positive(), estimate.is_zero()) == (better, same)


def test_a_claim_needs_all_its_parts():
    assert joint_verdict(["supported", "supported"]) == "supported"
    assert joint_verdict(["supported", "undecided"]) == "undecided"
    assert joint_verdict(["supported", "undecided", "contradicted"]) == "contradicted"


def test_only_a_clear_gain_contradicts_no_gain():
    estimates = (Estimate(0.1, 0.05, 0.15), Estimate(0, -0.01, 0.01), Estimate(-0.1, -0.15, -0.05))
    assert [each.is_no_gain() for each in estimates] == ["contradicted", "supported", "undecided"]
