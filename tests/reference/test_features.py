import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

from assignments.features.features_helpers import labelled_rightly, ring_data
from reference import features


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def linear_program_finds_a_separator(Phi, y):
    signed = np.column_stack([Phi, np.ones(len(y))]) * (2 * y - 1)[:, None]
    return linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(y)), bounds=(None, None)).success


def test_polynomial_features_on_the_example_in_the_scikit_learn_manual():
    Phi = features.polynomial_features(np.arange(6.0).reshape(3, 2), 2)
    assert Phi.tolist() == [[1, 0, 1, 0, 0, 1], [1, 2, 3, 4, 6, 9], [1, 4, 5, 16, 20, 25]]


@pytest.mark.parametrize(("d", "degree"), [(1, 5), (2, 0), (2, 4), (3, 1), (4, 3)])
def test_polynomial_features_match_scikit_learn(rng, d, degree):
    X = rng.normal(size=(3, d))
    assert_allclose(features.polynomial_features(X, degree), PolynomialFeatures(degree).fit_transform(X))


def test_standardize_matches_scikit_learn_with_a_constant_column_that_rounds(rng):
    train, test = rng.normal(3, 2, (3, 4)), rng.normal(size=(5, 4))
    train[:, 1] = 0.1
    assert train.std(axis=0)[1] > 0
    scaler = StandardScaler().fit(train)
    for got, raw in zip(features.standardize(train, test), [train, test]):
        assert_allclose(got, scaler.transform(raw), atol=1e-12)


def test_one_hot_matches_scikit_learn():
    labels = np.array([3, 1, 1, 2])
    expected = OneHotEncoder(categories=[range(5)]).fit_transform(labels[:, None]).toarray()
    assert_array_equal(features.one_hot(labels, 5), expected)


def test_separating_features_separate_the_ring(rng):
    X, y = ring_data(rng, 400)
    assert linear_program_finds_a_separator(features.separating_features(X), y)


@pytest.mark.parametrize(
    ("feature_map", "separates"),
    [
        (features.separating_features, True),
        (lambda X: features.polynomial_features(X, 2), True),
        (lambda X: features.separating_features(X) ** 6, True),
        (lambda X: np.exp(-8 * features.separating_features(X)), True),
        (lambda X: 1 / features.separating_features(X), True),
        (lambda X: features.separating_features(X) > 1.5, True),
        (lambda X: np.abs(X - [2, -1]), True),
        (lambda X: features.separating_features(X + np.array([0.5, 0])), False),
        (lambda X: X, False),
        (lambda X: X**2, False),
        (lambda X: 0 * X, False),
    ],
)
def test_the_graders_separability_check_agrees_with_linear_programming(rng, feature_map, separates):
    X, y = ring_data(rng, 400)
    Phi = feature_map(X) * 1.0
    assert linear_program_finds_a_separator(Phi, y) == separates
    assert labelled_rightly(Phi, y).all() == separates
