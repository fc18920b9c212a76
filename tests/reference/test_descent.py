"""reference/descent.py against the optimisers of autograd and scikit-learn."""

import autograd
import numpy as np
import pytest
from autograd.misc import optimizers
from numpy.testing import assert_allclose
from scipy.optimize import rosen, rosen_der
from sklearn.linear_model import SGDRegressor

from reference import descent

START = np.array([-0.5, 0.8, 0.3])


def by_autograd(optimizer, **settings):
    return optimizer(lambda theta, _: rosen_der(theta), START, **settings)


def test_gradient_descent_takes_autograds_steps():
    theta, steps = descent.gradient_descent(rosen, rosen_der, START, 0.001, 0, 25)
    assert steps == 25
    assert_allclose(theta, by_autograd(optimizers.sgd, num_iters=25, step_size=0.001, mass=0))


def test_gradient_descent_stops_at_the_first_small_change():
    path = []
    by_autograd(optimizers.sgd, step_size=0.001, mass=0, callback=lambda theta, *_: path.append(theta))
    first = np.flatnonzero(np.abs(np.diff([rosen(theta) for theta in path])) < 0.05)[0] + 1
    theta, steps = descent.gradient_descent(rosen, rosen_der, START, 0.001, 0.05, 1000)
    assert steps == first > 1
    assert_allclose(theta, path[first])


def test_gradient_descent_goes_on_when_f_rises():
    theta, steps = descent.gradient_descent(lambda x: x @ x, lambda x: 2 * x, np.ones(1), 1.5, 0.1, 3)
    assert (theta.tolist(), steps) == ([-8], 3)


def test_sgd_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, order = rng.normal(size=(6, 3)), rng.normal(size=6), rng.integers(6, size=20)
    model = SGDRegressor(penalty=None, fit_intercept=False, shuffle=False, eta0=0.2, power_t=0.5)
    grad_i = autograd.grad(lambda theta, i: (X[i] @ theta - y[i]) ** 2 / 2)
    theta = descent.sgd(grad_i, np.zeros(3), 0.2 / np.sqrt(np.arange(1, 21)), order)
    assert_allclose(theta, model.partial_fit(X[order], y[order]).coef_)


def test_momentum_matches_autograd():
    theta, velocity = START, np.zeros(3)
    for _ in range(25):
        theta, velocity = descent.momentum_step(theta, rosen_der(theta), velocity, 0.001, 0.8)
    # autograd scales each gradient by 1 - mass.
    assert_allclose(theta, by_autograd(optimizers.sgd, num_iters=25, step_size=0.001 / 0.2, mass=0.8))


@pytest.mark.parametrize("eps", [1e-8, 0.5])
def test_adagrad_matches_autograds_rmsprop_in_the_limit_of_no_forgetting(eps):
    # With gradients scaled by 1 / sqrt(1 - gamma), RMSProp's update is average = gamma * average + grad^2.
    # It starts from ones, and gamma is all but 1.
    scale = 1e4
    gamma = 1 - 1 / scale**2
    want = optimizers.rmsprop(
        lambda theta, _: scale * rosen_der(theta), START, None, 25, 0.05 / scale, gamma, eps
    )
    theta, total = START, np.ones(3)
    for _ in range(25):
        theta, total = descent.adagrad_step(theta, rosen_der(theta), total, 0.05, eps)
    assert_allclose(theta, want, rtol=1e-5)


@pytest.mark.parametrize("eps", [1e-8, 0.5])
def test_adam_matches_autograd(eps):
    theta, m, v = START, np.zeros(3), np.zeros(3)
    for t in range(1, 26):
        theta, m, v = descent.adam_step(theta, rosen_der(theta), m, v, t, 0.05, 0.8, 0.95, eps)
    assert_allclose(
        theta, by_autograd(optimizers.adam, num_iters=25, step_size=0.05, b1=0.8, b2=0.95, eps=eps)
    )
