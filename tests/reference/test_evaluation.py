"""reference/evaluation.py against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split

from reference import evaluation


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def data(rng):
    X = rng.normal(size=(17, 8))
    return X, X[:, 0] * 2 + rng.normal(size=17)


def ridge(X_train, y_train, X_held_out, alpha=1.0):
    return Ridge(alpha).fit(X_train, y_train).predict(X_held_out)


def test_losses_match_scikit_learn(rng):
    guess, y = rng.integers(4, size=(2, 30))
    assert_allclose(evaluation.mean_squared_error(guess / 3, y), metrics.mean_squared_error(y, guess / 3))
    assert_allclose(evaluation.zero_one_error(guess, y), metrics.zero_one_loss(y, guess))


def test_split_matches_two_unshuffled_splits(rng):
    order = rng.permutation(11)
    rest, test = train_test_split(order, test_size=2, shuffle=False)
    train, validation = train_test_split(rest, test_size=3, shuffle=False)
    for got, want in zip(evaluation.split_data(order, 3, 2), [train, validation, test], strict=True):
        assert_array_equal(got, want)


def test_split_with_nothing_held_out():
    assert [part.tolist() for part in evaluation.split_data(np.array([2, 0, 1]), 0, 0)] == [[2, 0, 1], [], []]


def test_folds_match_scikit_learn():
    for n in range(2, 13):
        for k in range(2, n + 1):
            want = [fold.tolist() for _, fold in KFold(k).split(np.zeros(n))]
            assert [fold.tolist() for fold in evaluation.kfold_indices(n, k)] == want


@pytest.mark.parametrize("k", [2, 5, 17])
def test_cross_validation_matches_scikit_learn_on_a_lopsided_loss(data, k):
    def loss(guess, y):
        return metrics.mean_pinball_loss(y, guess, alpha=0.2)

    scoring = metrics.make_scorer(metrics.mean_pinball_loss, alpha=0.2)
    want = cross_val_score(Ridge(), *data, cv=KFold(k), scoring=scoring).mean()
    assert_allclose(evaluation.cross_validate(ridge, loss, *data, k), want)


def test_selection_matches_a_grid_search(data):
    alphas = [100.0, 0.01, 3.0, 20.0]
    search = GridSearchCV(Ridge(), {"alpha": alphas}, cv=KFold(4), scoring="neg_mean_squared_error")
    best = evaluation.select_hyperparameter(ridge, evaluation.mean_squared_error, *data, 4, alphas)
    assert best == search.fit(*data).best_params_["alpha"]


def test_the_first_of_tied_candidates_wins(data):
    assert evaluation.select_hyperparameter(ridge, lambda guess, y: 1.0, *data, 2, [2.0, 1.0, 3.0]) == 2.0
