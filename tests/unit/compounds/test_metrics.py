import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from medsift.compounds import claims
from medsift.compounds.metrics import Bootstrap, calibration_error, mark_hits
from medsift.core.claims import Estimate


def predictions(relation, top1, **columns):
    frame = pd.DataFrame({"relation": relation, "top1": top1, "top2": None, "top3": None})
    return frame.assign(**{"modifier": frame.index, "head": "", "seed": 0, **columns})


def test_any_true_relation_among_the_top_k_is_a_hit():
    rows = predictions(["a|b", "a", "a", "b"], list("bbzz"), top2=list("zaba"), top3=list("azaz"))
    hits = mark_hits(rows)[["acc1", "acc2", "acc3"]].astype(int).to_numpy().tolist()
    assert hits == [[1, 1, 1], [0, 1, 1], [0, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize("seed", range(3))
def test_weighted_f1_matches_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth, guess = random.choice(list("aabc"), 60), random.choice(list("abd"), 60)
    bootstrap = Bootstrap(predictions(truth, guess))
    expected = f1_score(truth, guess, average="weighted")
    assert bootstrap.weighted_f1(bootstrap.rows)[0] == pytest.approx(expected)


def test_more_seeds_on_the_same_compounds_do_not_narrow_the_interval():
    once = predictions("a", list("ab" * 200))
    for rows in (once, pd.concat([once.assign(seed=seed) for seed in range(5)], ignore_index=True)):
        bootstrap = Bootstrap(rows)
        figure = Estimate.of(bootstrap.mean(bootstrap.rows, "acc1"))
        assert figure.high - figure.low == pytest.approx(2 * 1.96 * 0.025, rel=0.1)


def test_calibration_error():
    rows = pd.DataFrame({"acc1": [True, False, True, True], "probability": [0.5, 0.5, 0.8, 0.8]})
    assert calibration_error(rows) == pytest.approx(0.1)


def test_a_few_compounds_decide_nothing():
    frames = [
        predictions(list("aab"), [guess] * 3, model=model, split="5-95", unseen="both", inputs=1)
        for model, guess in (("mesh6", "a"), ("lexical-nn", "b"))
    ]
    table = claims.judge_claims(Bootstrap(pd.concat(frames, ignore_index=True)))
    assert set(table["verdict"]) == set(table["claim_verdict"]) == {"not tested"}
    assert "it needs 20 test compounds, and has 3" in set(table["note"])


def test_one_relation_tests_no_claim():
    frames = [
        predictions("a", ["a"] * 100, model=model, split="50-50", unseen="both", inputs=1)
        for model in ("mesh6", "lexical-nn", "lexical-lr")
    ]
    table = claims.judge_claims(Bootstrap(pd.concat(frames, ignore_index=True)))
    assert set(table["claim_verdict"]) == {"not tested"}
    assert set(table["note"]) == {claims.ONE_RELATION}


def test_verdicts_follow_the_data():
    guesses = {"lexical-lr": "aaab", "lexical-nn": "abab", "mesh3": "abab"}
    frames = [
        predictions(
            list("aaac" * 100), list(guess * 100), model=model, split="50-50", unseen="neither"
        ).assign(inputs=10 if model == "mesh3" else 100)
        for model, guess in guesses.items()
    ]
    table = claims.judge_claims(Bootstrap(pd.concat(frames, ignore_index=True)))
    assert dict(zip(table["claim"], table["claim_verdict"], strict=True)) == {
        claims.MATCHES: "supported",
        claims.BEAT_LOGISTIC: "contradicted",
        claims.SCARCE: "not tested",
        claims.SECOND_NOUN: "not tested",
    }
