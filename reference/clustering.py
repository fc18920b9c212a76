"""k-means: alternate between assigning points to centers and moving centers to their points."""

import numpy as np

from .arrays import Floats, Ints
from .neighbors import pairwise_distances


def assign_clusters(X: Floats, centers: Floats) -> Ints:
    """The index of the center nearest to each point, by Euclidean distance.

    A point equally near to several centers takes the lowest index.

    X: (n, d) points. centers: (k, d).
    Returns (n,) integer labels from 0 to k - 1.

    >>> assign_clusters(np.array([[0.0], [3.0], [5.0]]), np.array([[4.0], [2.0]]))
    array([1, 0, 0])
    """
    return pairwise_distances(X, centers).argmin(axis=1)


def kmeans_objective(X: Floats, centers: Floats, labels: Ints) -> float:
    """The sum, not the mean, of the squared distances from the points to their own centers.

        sum over i of ||X[i] - centers[labels[i]]||^2

    X: (n, d) points. centers: (k, d).
    labels: (n,) indices of centers. They need not be the nearest ones, and a center may be unused.
    Returns a number.

    >>> X = np.array([[0.0, 0.0], [4.0, 1.0]])
    >>> float(kmeans_objective(X, np.array([[1.0, 1.0]]), np.array([0, 0])))
    11.0
    """
    return float(np.sum((X - centers[labels]) ** 2))


def kmeans_step(X: Floats, centers: Floats) -> Floats:
    """One round of k-means: assign every point, then move every center.

    Each point joins its nearest center by Euclidean distance, and the lowest index in a tie. Each
    center then moves to the mean of its points. A center that got no points stays where it is.

    X: (n, d) points, as floats.
    centers: (k, d) floats. Leave this array as it is.
    Returns the new centers, (k, d), in the same order.

    >>> X = np.array([[0.0, 0.0], [2.0, 1.0], [8.0, 6.0]])
    >>> kmeans_step(X, np.array([[1.0, 1.0], [6.0, 6.0], [0.0, 9.0]]))
    array([[1. , 0.5],
           [8. , 6. ],
           [0. , 9. ]])
    """
    return _move(X, centers, assign_clusters(X, centers))


def kmeans(X: Floats, centers: Floats, max_steps: int) -> tuple[Floats, Ints]:
    """Run k-means from the given centers.

    A round assigns the points and then moves the centers, as in kmeans_step. Stop when a round's
    labels equal those of the round before, or after max_steps rounds.

    X: (n, d) points, as floats, on any scale.
    centers: (k, d) starting centers, as floats. Leave this array as it is.
    max_steps: at least 1, and perhaps far more rounds than there is time for.
    Returns (centers, labels): the (k, d) centers after the last move, and the (n,) assignment that
        was made just before that move. Do not assign again at the end.

    >>> X = np.array([[0.0], [2.0], [10.0]])
    >>> centers, labels = kmeans(X, np.array([[0.0], [1.0]]), 1)
    >>> centers.tolist(), labels.tolist()
    ([[0.0], [6.0]], [0, 1, 1])
    """
    labels: Ints = np.full(len(X), -1)
    for _ in range(max_steps):
        previous, labels = labels, assign_clusters(X, centers)
        if np.array_equal(labels, previous):
            break
        centers = _move(X, centers, labels)
    return centers, labels


def _move(X: Floats, centers: Floats, labels: Ints) -> Floats:
    moved = centers.astype(float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved
