"""reference/regression.py against scikit-learn, scipy, autograd and published fits."""

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_squared_error

from reference import regression

# Longley (1967), as distributed by NIST's Statistical Reference Datasets: employment, then six features.
LONGLEY = np.array(
    [
        [60323, 83.0, 234289, 2356, 1590, 107608, 1947],
        [61122, 88.5, 259426, 2325, 1456, 108632, 1948],
        [60171, 88.2, 258054, 3682, 1616, 109773, 1949],
        [61187, 89.5, 284599, 3351, 1650, 110929, 1950],
        [63221, 96.2, 328975, 2099, 3099, 112075, 1951],
        [63639, 98.1, 346999, 1932, 3594, 113270, 1952],
        [64989, 99.0, 365385, 1870, 3547, 115094, 1953],
        [63761, 100.0, 363112, 3578, 3350, 116219, 1954],
        [66019, 101.2, 397469, 2904, 3048, 117388, 1955],
        [67857, 104.6, 419180, 2822, 2857, 118734, 1956],
        [68169, 108.4, 442769, 2936, 2798, 120445, 1957],
        [66513, 110.8, 444546, 4681, 2637, 121950, 1958],
        [68655, 112.6, 482704, 3813, 2552, 123366, 1959],
        [69564, 114.2, 502601, 3931, 2514, 125368, 1960],
        [69331, 115.7, 518173, 4806, 2572, 127852, 1961],
        [70551, 116.9, 554894, 4007, 2827, 130081, 1962],
    ]
)


@pytest.fixture(params=[(12, 3), (4, 4), (3, 7), (5, 1)], ids=str)
def data(request):
    rng = np.random.default_rng(0)
    n, d = request.param
    return rng.normal(2, 3, (n, d)), rng.normal(10, 2, n), rng.normal(size=d)


def test_prediction_and_objective_match_scikit_learn(data):
    X, y, _ = data
    model = Ridge(alpha=2).fit(X, y)
    assert_allclose(regression.linear_predict(X, model.coef_, model.intercept_), model.predict(X))
    assert_allclose(
        regression.ridge_objective(X, y, model.coef_, model.intercept_, 0.3),
        mean_squared_error(y, model.predict(X)) + 0.3 * scipy.linalg.norm(model.coef_) ** 2,
    )


def test_gradients_match_autograd(data):
    X, y, theta = data

    def objective(theta, theta0, lam):
        return anp.mean((anp.dot(X, theta) + theta0 - y) ** 2) + lam * anp.sum(theta**2)

    assert_allclose(regression.mse_gradient(X, y, theta), autograd.grad(objective)(theta, 0.0, 0.0))
    d_theta, d_theta0 = regression.ridge_gradient(X, y, theta, 1.5, 0.3)
    assert_allclose(d_theta, autograd.grad(objective, 0)(theta, 1.5, 0.3))
    assert_allclose(d_theta0, autograd.grad(objective, 1)(theta, 1.5, 0.3))


@pytest.mark.parametrize("copies", [1, 2])
def test_least_squares_predicts_as_scikit_learn_does_even_when_singular(data, copies):
    X, y = np.tile(data[0], copies), data[1]
    want = LinearRegression(fit_intercept=False).fit(X, y).predict(X)
    assert_allclose(X @ regression.least_squares(X, y), want)


@pytest.mark.parametrize("scale", [1e-5, 1, 1e5])
def test_the_solution_is_unique_when_scipy_finds_no_null_space(data, scale):
    X = data[0]
    for features in X, np.column_stack([X, X.sum(axis=1)]):
        assert regression.has_unique_solution(scale * features) == (
            scipy.linalg.null_space(features).size == 0
        )


@pytest.mark.parametrize("lam", [0.01, 1, 50])
def test_ridge_fit_matches_scikit_learn_with_alpha_n_lam(data, lam):
    X, y, _ = data
    model = Ridge(alpha=len(y) * lam).fit(X, y)
    theta, theta0 = regression.ridge_fit(X, y, lam)
    assert_allclose(theta, model.coef_)
    assert_allclose(theta0, model.intercept_)


def test_anscombes_first_set():
    """Anscombe (1973), Graphs in Statistical Analysis: the fitted line is 3 + 0.5 x."""
    x = np.array([10.0, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5])
    y = np.array([8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68])
    assert_allclose(np.append(*regression.ridge_fit(x[:, None], y, 0)), [0.5, 3], rtol=0, atol=0.005)


def test_nists_certified_fit_of_the_ill_conditioned_longley_data():
    theta, theta0 = regression.ridge_fit(LONGLEY[:, 1:], LONGLEY[:, 0], 0)
    certified = [15.0618722713733, -0.035819179292591, -2.02022980381683, -1.03322686717359]
    certified += [-0.0511041056535807, 1829.15146461355]
    assert_allclose(theta, certified, rtol=1e-10)
    assert_allclose(theta0, -3482258.63459582, rtol=1e-10)
