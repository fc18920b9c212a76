import numpy as np
import pytest
from scipy.cluster.vq import kmeans2, vq
from sklearn.cluster import KMeans

from reference import clustering


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(60, 3))


def test_a_textbook_round():
    # The eight points of Han and Kamber's k-means exercise (Data Mining: Concepts and Techniques).
    X = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]])
    assert clustering.assign_clusters(X, X[[0, 3, 6]]).tolist() == [0, 2, 1, 1, 1, 1, 2, 1]
    assert clustering.kmeans_step(X, X[[0, 3, 6]]).tolist() == [[2, 10], [6, 6], [1.5, 3.5]]


def test_assignment_matches_scipy(X):
    np.testing.assert_array_equal(clustering.assign_clusters(X, X[:4]), vq(X, X[:4])[0])


def test_an_empty_cluster_stays_as_in_scipy(X):
    start = np.vstack([X[:2], [50, 50, 50]])
    with pytest.warns(UserWarning, match="empty"):
        centers, _ = kmeans2(X, start, iter=1, minit="matrix")
    np.testing.assert_allclose(clustering.kmeans_step(X, start), centers)


@pytest.mark.parametrize("max_steps", [1, 2, 3])
def test_a_run_cut_short_matches_scipy(X, max_steps):
    want = kmeans2(X, X[:4], iter=max_steps, minit="matrix")
    for got, expected in zip(clustering.kmeans(X, X[:4], max_steps), want):
        np.testing.assert_allclose(got, expected)


def test_a_full_run_matches_scikit_learn(X):
    oracle = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    centers, labels = clustering.kmeans(X, X[:4], 300)
    np.testing.assert_allclose(centers, oracle.cluster_centers_)
    np.testing.assert_array_equal(labels, oracle.labels_)
    assert clustering.kmeans_objective(X, centers, labels) == pytest.approx(oracle.inertia_)
