"""Nearest neighbours: answer each query from the training samples closest to it."""

import numpy as np

from .arrays import Floats, Ints
from .ensembles import majority_vote


def pairwise_distances(A: Floats, B: Floats) -> Floats:
    """The Euclidean distance from every row of A to every row of B.

        D[i, j] = sqrt(sum over f of (A[i, f] - B[j, f])^2)

    A: (n, d) and B: (m, d). Either may hold integers, including uint8 pixels, whose own arithmetic
        wraps around. A row may appear in both, and is then at distance 0.
    Returns D, (n, m) floats.

    >>> pairwise_distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [0.0, 2.0]]))
    array([[5., 2.]])
    """
    differences = A.astype(float)[:, None, :] - B[None, :, :]
    return np.linalg.norm(differences, axis=2)


def knn_classify(X: Floats, y: Ints, X_query: Floats, k: int) -> Ints:
    """Give each query the commonest label among its k nearest training samples.

    Distance is Euclidean. Of two samples equally far away, the one of lower index is nearer. A tied
    vote goes to the lowest label. A training sample that equals the query counts like any other.

    X: (n, d) training samples. They and the queries are floats, never uint8.
    y: (n,) integer labels, which may be negative or skip values.
    X_query: (m, d). k: from 1 to n.
    Returns (m,) labels.

    >>> X = np.array([[0.0], [2.0], [3.0], [9.0]])
    >>> knn_classify(X, np.array([5, 7, 7, 5]), np.array([[0.5]]), 3)
    array([7])
    """
    return majority_vote(y[_nearest(X, X_query, k)].T)


def knn_regress(X: Floats, y: Floats, X_query: Floats, k: int) -> Floats:
    """Give each query the plain mean of the targets of its k nearest training samples.

    Distance is Euclidean. Of two samples equally far away, the one of lower index is nearer. A
    training sample that equals the query counts like any other.

    X: (n, d) training samples. They and the queries are floats, never uint8.
    y: (n,) targets.
    X_query: (m, d). k: from 1 to n.
    Returns (m,) predictions.

    >>> X = np.array([[0.0], [2.0], [9.0]])
    >>> knn_regress(X, np.array([1.0, 4.0, 10.0]), np.array([[0.5], [8.0]]), 2)
    array([2.5, 7. ])
    """
    return y[_nearest(X, X_query, k)].mean(axis=1)


def _nearest(X: Floats, X_query: Floats, k: int) -> Ints:
    """(m, k) indices into X. Only a stable sort keeps equally distant samples in order of index."""
    return np.argsort(pairwise_distances(X_query, X), axis=1, kind="stable")[:, :k]
