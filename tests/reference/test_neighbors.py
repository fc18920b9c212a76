import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from reference import neighbors


@pytest.mark.parametrize("dtype", [float, np.uint8])
def test_distances_match_scipy(dtype):
    points = np.random.default_rng(0).uniform(0, 255, (9, 3)).astype(dtype)
    np.testing.assert_allclose(neighbors.pairwise_distances(points[:4], points), cdist(points[:4], points))


@pytest.mark.parametrize("k", [1, 2, 5, 30])
def test_predictions_match_scikit_learn(k):
    rng = np.random.default_rng(k)
    X, X_query = rng.normal(size=(30, 3)), rng.normal(size=(20, 3))
    labels, targets = rng.integers(-1, 3, 30), rng.normal(size=30)
    classifier, regressor = KNeighborsClassifier(k).fit(X, labels), KNeighborsRegressor(k).fit(X, targets)
    np.testing.assert_array_equal(neighbors.knn_classify(X, labels, X_query, k), classifier.predict(X_query))
    np.testing.assert_allclose(neighbors.knn_regress(X, targets, X_query, k), regressor.predict(X_query))


def test_the_example_in_scikit_learns_documentation():
    X, y = np.array([[0], [1], [2], [3]]), np.array([0, 0, 1, 1])
    assert neighbors.knn_regress(X, y, np.array([[1.5]]), 2).tolist() == [0.5]


def test_equally_distant_samples_count_in_order_of_index():
    X = np.resize([2.0, 1.0, -1.0], (60, 1))
    assert neighbors.knn_regress(X, np.arange(60.0), np.zeros((1, 1)), 4).tolist() == [(1 + 2 + 4 + 5) / 4]
