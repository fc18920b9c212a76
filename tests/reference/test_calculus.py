"""reference/calculus.py against autograd, scipy and published numbers."""

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from scipy.interpolate import interp1d

from reference import calculus

shapes = pytest.mark.parametrize(("m", "n"), [(1, 1), (2, 5), (4, 3), (3, 3)])


@pytest.fixture
def normal():
    rng = np.random.default_rng(0)
    return lambda *shape: rng.normal(size=shape)


def test_gradients_from_mit_6390s_spring_2025_review():
    got = calculus.numerical_gradient(lambda p: p[0] ** 2 + p[1] ** 3 + p[2], np.array([3, 2, 1]), 1e-5)
    assert_allclose(got, [6, 12, 1])
    got = calculus.numerical_gradient(lambda x: np.cos(x[0]), np.array([-4]), 1e-5)
    assert_allclose(got, [-0.7568], rtol=0, atol=5e-5)


def test_numerical_gradient_matches_autograd_on_three_axes(normal):
    def f(x):
        return anp.sum(anp.sin(x)) * anp.sum(x**2)

    x = normal(2, 3, 2)
    assert_allclose(calculus.numerical_gradient(f, x, 1e-5), autograd.grad(f)(x), rtol=1e-6)


@shapes
def test_matrix_derivatives_match_autograd(normal, m, n):
    a, X, b = normal(m), normal(m, n), normal(n)
    assert_allclose(calculus.bilinear_gradient(a, X, b), autograd.grad(lambda X: a @ X @ b)(X))
    assert_allclose(calculus.exp_bilinear_gradient(a, X, b), autograd.grad(lambda X: a @ anp.exp(X @ b))(X))
    want = autograd.grad(lambda w: anp.sum((X @ w - a) ** 2))(b)
    assert_allclose(calculus.squared_residual_gradient(X, b, a), want)


@shapes
def test_product_gradient_matches_autograd(normal, m, n):
    A, X, B = normal(6, m), normal(m, n), normal(n, 7)
    want = autograd.grad(lambda X: anp.sum(anp.sin(A @ X @ B)))(X)
    assert_allclose(calculus.product_gradient(A, B, np.cos(A @ X @ B)), want)


@pytest.mark.parametrize("t", [0, 0.2, 0.9, 1])
def test_chord_gap_matches_linear_interpolation(normal, t):
    def f(x):
        return np.sin(x).sum()

    x1, x2 = normal(2, 3)
    want = interp1d([0, 1], [f(x2), f(x1)])(t) - f(interp1d([0, 1], [x2, x1], axis=0)(t))
    assert_allclose(calculus.chord_gap(f, x1, x2, t), want, atol=1e-12)


def test_a_quadratic_is_convex_when_an_ldl_factorisation_has_no_negative_block(normal):
    verdicts = []
    for shift in np.linspace(0, 6, 30):
        A = normal(3, 3)
        H = A + A.T + shift * np.eye(3)
        D = scipy.linalg.ldl(H)[1]
        # A 2 by 2 block of D stands for one positive and one negative eigenvalue.
        verdicts.append(np.diag(D).min() > 0 and not np.diag(D, 1).any())
        assert calculus.is_convex_quadratic(H) == verdicts[-1]
    assert 0 < sum(verdicts) < 30


def test_a_flat_direction_is_convex_despite_rounding(normal):
    A = normal(6, 2)
    assert calculus.is_convex_quadratic(A @ A.T)
    assert not calculus.is_convex_quadratic(A @ A.T - 1e-8 * np.eye(6))


@shapes
def test_constants_match_scipy_and_autograds_hessian(normal, m, n):
    X, y = normal(m, n), normal(m)
    assert_allclose(calculus.lipschitz_constant(X), scipy.linalg.svdvals(X)[0])
    hessian = autograd.hessian(lambda w: anp.sum((X @ w - y) ** 2))(np.zeros(n))
    assert_allclose(calculus.smoothness_constant(X), scipy.linalg.eigvalsh(hessian)[-1])


def test_the_upper_bound_is_exact_for_a_round_bowl(normal):
    centre, x, y = normal(3, 4)

    def f(x):
        return 1.5 * anp.sum((x - centre) ** 2) + 7

    assert_allclose(calculus.quadratic_upper_bound(f(x), autograd.grad(f)(x), x, y, 3), f(y))
