"""reference/generalization.py against scipy, scikit-learn and textbook classes of hypotheses."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq, linprog
from scipy.stats import binom
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

from reference import generalization


def labelings_by_lines(points):
    """The labelings for which scipy finds a separating hyperplane with an offset."""
    A = np.column_stack([points, np.ones(len(points))])

    def separable(labels):
        signs = 2 * np.array(labels)[:, None] - 1
        return linprog(np.zeros(A.shape[1]), -signs * A, -np.ones(len(A)), bounds=(None, None)).success

    return np.array([labels for labels in product([0, 1], repeat=len(A)) if separable(labels)])


@pytest.mark.parametrize(("n", "eps"), [(20, 0.2), (100, 0.1), (1000, 0.04)])
def test_the_bound_holds_for_coins(n, eps):
    one_coin_strays = 2 * binom.sf(n * (0.5 + eps), n, 0.5)
    assert 1 - (1 - one_coin_strays) ** 5 < generalization.hoeffding_bound(n, 5, eps)


def test_the_bound_is_the_best_of_chernoffs_bounds():
    # Hoeffding's lemma bounds each tail by exp(n * (s^2 / 8 - s * eps)), for every s > 0.
    s = np.linspace(0, 1, 1001)
    tail = np.exp(300 * (s**2 / 8 - s * 0.1)).min()
    assert_allclose(generalization.hoeffding_bound(300, 7, 0.1), 7 * 2 * tail)


@pytest.mark.parametrize(("n_hypotheses", "delta"), [(1, 0.03), (100, 0.05), (10**9, 1e-4)])
def test_gap_and_sample_size_match_scipys_roots_of_the_bound(n_hypotheses, delta):
    eps = brentq(lambda eps: generalization.hoeffding_bound(400, n_hypotheses, eps) - delta, 0, 1)
    assert_allclose(generalization.generalization_gap(400, n_hypotheses, delta), eps)
    n = brentq(lambda n: generalization.hoeffding_bound(n, n_hypotheses, 0.05) - delta, 1, 1e5)
    assert generalization.sample_size(n_hypotheses, 0.05, delta) == np.ceil(n)


def test_lines_label_a_square_in_14_ways():
    """Abu-Mostafa, Magdon-Ismail and Lin, Learning From Data: the perceptron's growth function at 4."""
    labelings = labelings_by_lines([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert generalization.count_dichotomies(np.vstack([labelings, labelings])) == 14
    assert not generalization.shatters(labelings)
    assert generalization.shatters(labelings[:, :3])


@pytest.mark.parametrize("d", [1, 2, 3])
def test_hyperplanes_have_vc_dimension_d_plus_one(d):
    points = np.random.default_rng(0).normal(size=(5, d))
    assert generalization.vc_dimension(labelings_by_lines(points)) == d + 1


def test_vc_dimension_at_its_extremes():
    assert generalization.vc_dimension(np.array([[0, 1, 1], [0, 1, 1]])) == 0
    assert generalization.vc_dimension(np.array(list(product([0, 1], repeat=4)))) == 4


def test_scikit_learns_ridge_minimises_the_regularized_error():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 3)), rng.normal(size=12)

    def error(alpha):
        model = Ridge(alpha).fit(X, y)
        train_error = mean_squared_error(y, model.predict(X))
        return generalization.regularized_error(train_error, model.coef_ @ model.coef_, 4, 12)

    assert min([3.9, 4, 4.1], key=error) == 4
