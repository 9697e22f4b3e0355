import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.optimize import minimize as scipy_minimise
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from medsift.compounds.encoders import MeshEncoder, positions
from medsift.compounds.network import ConjugateGradientNetwork, Problem, minimise


def random_problem(seed, alpha=0.3):
    random = np.random.RandomState(seed)
    X = sparse.csr_array((random.rand(20, 6) < 0.4).astype(float))
    problem = Problem(X, (random.rand(20, 3) < 0.4).astype(float), alpha)
    start = problem.start(4, random)
    return problem, start.like(random.normal(0, 0.5, start.flat.shape))


def plain_loss(flat, problem, like):
    weights = like.like(flat)
    hidden = np.tanh(problem.X.toarray() @ weights.first + weights.first_bias)
    chance = 1 / (1 + np.exp(-(hidden @ weights.second + weights.second_bias)))
    decay = problem.alpha / 2 * ((weights.first**2).sum() + (weights.second**2).sum())
    return decay - np.log(np.where(problem.targets, chance, 1 - chance)).sum()


@pytest.mark.parametrize("seed", range(3))
def test_loss_and_gradient_match_finite_differences(seed):
    problem, weights = random_problem(seed)
    state = problem.forward(weights, weights.sums(problem.X))
    numeric = approx_fprime(weights.flat, plain_loss, 1e-7, problem, weights)
    assert state.loss == pytest.approx(plain_loss(weights.flat, problem, weights))
    gradient = problem.gradient(weights, state, 1 - state.hidden**2)
    np.testing.assert_allclose(gradient, numeric, atol=1e-4)


def test_training_ends_where_scipy_can_do_no_better():
    problem, start = random_problem(0, alpha=1.0)
    weights = minimise(problem, start, max_steps=1000, tolerance=0).weights
    polished = scipy_minimise(plain_loss, weights.flat, (problem, weights))
    assert plain_loss(weights.flat, problem, weights) == pytest.approx(polished.fun, rel=1e-5)


def test_the_size_with_the_lowest_training_error_learns_exclusive_or():
    X, y = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (30, 1)), ["no", "yes", "yes", "no"] * 30
    network = ConjugateGradientNetwork(hidden_sizes=(1, 10)).fit(X, y)
    assert network.weights_.shape == (2, 10, 2)
    assert network.score(X, y) == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [ConjugateGradientNetwork((5,), max_iter=20), MeshEncoder()])
def test_scikit_learn_conventions(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize(
    ("tree_number", "level", "expected"),
    [("D04.808.054.079", 3, "D 04 808"), ("Y11", 4, "Y 11 0 0"), ("", 2, "unknown 0")],
)
def test_positions(tree_number, level, expected):
    assert positions(tree_number, level) == expected.split()


def test_mesh_pipeline_generalises_to_unseen_words():
    numbers = {f"{branch}{n}": f"{branch}01.{n}" for branch in "AD" for n in range(12)}
    X = pd.DataFrame({"modifier": list(numbers), "head": "thing"})
    pipeline = make_pipeline(MeshEncoder(numbers, level=2), ConjugateGradientNetwork())
    assert cross_val_score(pipeline, X, X["modifier"].str[0], cv=2).min() == 1
    names = pipeline[0].fit(X).get_feature_names_out()
    assert list(names[:3]) == ["modifier_level1_A", "modifier_level1_D", "modifier_level2_01"]
