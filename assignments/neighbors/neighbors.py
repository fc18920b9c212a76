"""Nearest neighbours.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def pairwise_distances(A, B):
    """The Euclidean distance from every row of A to every row of B.

        D[i, j] = sqrt(sum over f of (A[i, f] - B[j, f])^2)

    A: (n, d) and B: (m, d). Either may hold integers, including uint8 pixels, whose own arithmetic
        wraps around. A row may appear in both, and is then at distance 0.
    Returns D, (n, m) floats.

    >>> pairwise_distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [0.0, 2.0]]))
    array([[5., 2.]])
    """
    raise NotImplementedError


def knn_classify(X, y, X_query, k):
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
    raise NotImplementedError


def knn_regress(X, y, X_query, k):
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
    raise NotImplementedError
