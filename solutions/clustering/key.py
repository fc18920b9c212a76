"""Hidden cases and known mistakes for k-means."""

import numpy as np

from reference import clustering
from reference.neighbors import pairwise_distances
from softmark import Exercise

MANHATTAN = "You added up absolute differences. Euclidean distance adds up their squares."
LAST_TIE = "A point equally near to several centers belongs to the one of lowest index."


def by_manhattan(X, centers):
    return np.abs(X[:, None] - centers).sum(axis=2).argmin(axis=1)


def by_last_tie(X, centers):
    return len(centers) - 1 - clustering.assign_clusters(X, centers[::-1])


def is_clear(X, centers):
    """Every center gets a point, and no point is so near a border that rounding could move it."""
    nearest, second = np.sort(pairwise_distances(X, centers), axis=1)[:, :2].T
    return np.all(second - nearest > 0.01) and len(set(clustering.assign_clusters(X, centers))) == len(
        centers
    )


def scattered(rng, size):
    """Points and centers with no tie and no empty cluster, where the choice of distance matters."""
    n, k, d = [(3, 2, 2), (7, 3, 2), (10, 2, 3), (14, 4, 3)][size - 1]
    while True:
        X, centers = rng.uniform(1, 9, (n, d)), rng.uniform(1, 9, (k, d))
        labels = clustering.assign_clusters(X, centers)
        if is_clear(X, centers) and (size < 3 or np.any(labels != by_manhattan(X, centers))):
            return X, centers


def tied(rng, size):
    """Whole numbers, so that the point halfway between two centers is tied exactly."""
    middle, offset = rng.integers(3, 9, size), rng.integers(1, 4, size) * rng.choice([-1, 1], size)
    X = rng.permutation(np.array([middle, middle + 2 * offset, middle - 3 * offset], dtype=float))
    return X, np.array([middle + offset, middle - offset], dtype=float)


def with_far_center(rng, size):
    X, centers = scattered(rng, size)
    return X, np.insert(centers, size % 3, rng.uniform(40, 60, X.shape[1]), axis=0)


def means(X, labels, fallback):
    return np.array([X[labels == j].mean(axis=0) if j in labels else row for j, row in enumerate(fallback)])


assign_clusters = Exercise(clustering.assign_clusters)

kmeans_step = Exercise(clustering.kmeans_step, uses=[assign_clusters])
kmeans_step.cases("typical points")(scattered)
kmeans_step.cases("a center with no points")(with_far_center)
kmeans_step.cases("a point halfway between centers")(tied)


@kmeans_step.mistake("A center with no points became NaN, the mean of nothing. It should stay where it is.")
def empty_becomes_nan(X, centers):
    return means(X, clustering.assign_clusters(X, centers), np.full(centers.shape, np.nan))


@kmeans_step.mistake("A center with no points jumped to the origin. It should stay where it is.")
def empty_goes_to_origin(X, centers):
    return means(X, clustering.assign_clusters(X, centers), np.zeros(centers.shape))


@kmeans_step.mistake("A center with no points was dropped. Keep it, unmoved, in its own row.")
def empty_is_dropped(X, centers):
    return clustering.kmeans_step(X, centers)[np.unique(clustering.assign_clusters(X, centers))]


@kmeans_step.mistake("You averaged all of a cluster's numbers together. Each coordinate needs its own mean.")
def mean_without_axis(X, centers):
    blurred = np.broadcast_to(X.mean(axis=1, keepdims=True), X.shape)
    return means(blurred, clustering.assign_clusters(X, centers), centers)


@kmeans_step.mistake(MANHATTAN)
def manhattan_step(X, centers):
    return means(X, by_manhattan(X, centers), centers)


@kmeans_step.mistake(LAST_TIE)
def tie_to_last_center(X, centers):
    return means(X, by_last_tie(X, centers), centers)
