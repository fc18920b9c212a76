"""Hidden cases and known mistakes for nearest neighbours."""

import numpy as np

from reference import neighbors
from reference.ensembles import majority_vote
from softmark import Exercise

MANHATTAN = "You added up absolute differences. Euclidean distance is the root of the sum of their squares."
LAST_TIE = "Of two samples equally far away, the one of lower index is nearer. Is your sort stable?"
ALL_TIED = "You keep every sample that is as near as the k-th, so a tie gives more than k. Take exactly k."
FARTHEST = "You took the farthest samples. Check the direction of your sort."
UNSTABLE = "numpy's default sort may reorder samples that are equally far away. Ask it for a stable one."


def manhattan_distances(A, B):
    return np.abs(A.astype(float)[:, None] - B).sum(axis=2)


def ranked(X, X_query, distances=neighbors.pairwise_distances, kind="stable"):
    return np.argsort(distances(X_query, X), axis=1, kind=kind)


def within_kth(X, X_query, k):
    """For each query, a mask of the samples that are no farther than its k-th nearest."""
    distances = neighbors.pairwise_distances(X_query, X)
    return distances <= np.sort(distances)[:, [k - 1]]


def looked_up(X, X_query, k):
    """For each query, the first sample that lies at each of its k least distances."""
    rows = neighbors.pairwise_distances(X_query, X).tolist()
    return np.array([[row.index(distance) for distance in sorted(row)[:k]] for row in rows])


pairwise_distances = Exercise(neighbors.pairwise_distances)


@pairwise_distances.cases("typical points")
def typical_points(rng, size):
    return rng.normal(0, 3, (size, size + 1)), rng.normal(0, 3, (2 * size + 1, size + 1))


@pairwise_distances.cases("shared rows, and a single feature")
def shared_rows(rng, size):
    """Tenths, whose squares round. Only signs and a power of 2 are drawn, and neither alters the rounding."""
    n, d = [(2, 1), (2, 2), (3, 3), (12, 9)][size - 1]
    tenths = ((np.arange(n * d) + 11) ** 3 % 47 + 1).reshape(n, d) / 10
    # Rows that all but coincide round badly in whatever order the terms are added.
    B = np.vstack([tenths, tenths + 1e-9]) if size == 4 else tenths
    scale = rng.choice([-1, 1], d) * rng.choice([1, 2, 4])
    return tenths * scale, B[::-1] * scale


@pairwise_distances.cases("uint8 pixels")
def pixels(rng, size):
    dark, bright = rng.integers(0, 100, (size, size + 1)), rng.integers(150, 256, (size + 1, size + 1))
    dark[0, 0], bright[0, 0] = 255, 0  # so that A - B and B - A both wrap, and a square passes 16 signed bits
    A, B = dark.astype(np.uint8), bright.astype(np.uint8)
    return (A + 0.5 if size == 3 else A), (B - 0.5 if size == 4 else B)  # only one need hold integers


@pairwise_distances.mistake("Those are squared distances. One step remains.")
def no_root(A, B):
    return neighbors.pairwise_distances(A, B) ** 2


@pairwise_distances.mistake(MANHATTAN)
def manhattan(A, B):
    return manhattan_distances(A, B)


@pairwise_distances.mistake(
    "You added the differences and then squared, so they can cancel. Square each one first."
)
def summed_before_squaring(A, B):
    return np.abs((A.astype(float)[:, None] - B).sum(axis=2))


@pairwise_distances.mistake("Unsigned integers wrap around when you subtract or square them. Work in floats.")
def pixels_wrap(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=2))


@pairwise_distances.mistake("Unsigned integers wrap around below 0. Convert to floats before you subtract.")
def subtraction_wraps(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


@pairwise_distances.mistake(
    "You expand the square. For equal rows, rounding can leave it just below 0, and the root of that is NaN."
)
def root_of_a_negative(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt(np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T)


def scattered(rng, size):
    """(X, X_query), where no two samples are nearly as far from a query as each other."""
    n, m, d = [(4, 2, 1), (6, 4, 2), (7, 5, 3), (9, 6, 4)][size - 1]
    while True:
        X, X_query = rng.uniform(-9, 9, (n, d)), rng.uniform(-9, 9, (m, d))
        if np.diff(np.sort(neighbors.pairwise_distances(X_query, X))).min() > 1e-3:
            return X, X_query


def equidistant(rng, size):
    """(X, X_query, k): the samples lie 1 or 2 steps from one query, and k cuts through those at 1.

    The distances are not drawn, so an unstable sort errs under every secret or under none. The sizes
    span the lengths at which numpy's default sort changes its method.
    """
    n, query = [2, 8, 20, 40, 300][size - 1], rng.integers(-5, 6, (1, 2))
    distances = np.resize([2, 2, 1, 1, 1], n) if size > 1 else np.ones(n)
    steps = (distances * rng.choice([-1, 1], n))[:, None] * np.eye(2)[rng.integers(2, size=n)]
    return query + steps, query.astype(float), max(n // 4, 1)


def tie_to_first(votes):
    return np.array([max(row, key=row.count) for row in votes.tolist()])


knn_classify = Exercise(neighbors.knn_classify, uses=[pairwise_distances])


@knn_classify.cases("two classes and an odd k")
def two_classes(rng, size):
    while True:
        X, X_query = scattered(rng, size)
        y, k = rng.permutation(np.arange(len(X)) % 2), 3 if size < 4 else 5
        right = neighbors.knn_classify(X, y, X_query, k)
        if size < 4 or np.any(right != manhattan_vote(X, y, X_query, k)):
            return X, y, X_query, k


@knn_classify.cases("tied votes, with any labels")
def tied_votes(rng, size):
    """From size 2, the lowest of some tied labels is not the nearest, and of some is not the farthest."""
    while True:
        X, X_query = scattered(rng, size)
        classes = rng.permutation(np.arange(-5, 12, 3))[: size + 1]
        y, k = rng.permutation(np.resize(classes, len(X))), 2 * size if size < 3 else size
        votes = y[ranked(X, X_query)[:, :k]]
        lowest = majority_vote(votes.T)
        if size == 1 or all(np.any(lowest != tie_to_first(order)) for order in (votes, votes[:, ::-1])):
            return X, y, X_query, k


@knn_classify.cases("k = 1 on the training set, and k = n")
def extreme_k(rng, size):
    """With k = n every query has the same neighbours, so two queries are enough."""
    X, _ = scattered(rng, size)
    y = rng.permutation(np.arange(len(X)) % 3 - 1)
    return (X, y, X, 1) if size % 2 else (X, y, X[:2], len(X))


@knn_classify.cases("samples equally far away", count=6)
def tied_samples(rng, size):
    """Each label gets one vote and later samples have lower ones, so any sample taken out of turn wins."""
    if size == 6:  # the first of the tied samples, the last, and a vote of them all give three labels
        query = rng.integers(-5, 6, (1, 2)).astype(float)
        return query + np.vstack([np.eye(2), -np.eye(2)]), np.array([2, 1, 1, 0]), query, 1
    X, X_query, k = equidistant(rng, size)
    return X, -np.arange(len(X)), X_query, k


@knn_classify.mistake(MANHATTAN)
def manhattan_vote(X, y, X_query, k):
    return majority_vote(y[ranked(X, X_query, manhattan_distances)[:, :k]].T)


@knn_classify.mistake(
    "Your tied votes go to the label of the nearest sample. Here they go to the lowest label."
)
def tie_to_nearest(X, y, X_query, k):
    return tie_to_first(y[ranked(X, X_query)[:, :k]])


@knn_classify.mistake("Labels can be negative, so they cannot serve as positions to count in.")
def bincount(X, y, X_query, k):
    return np.array([np.bincount(votes).argmax() for votes in y[ranked(X, X_query)[:, :k]]])


@knn_classify.mistake(LAST_TIE)
def later_sample_votes(X, y, X_query, k):
    return neighbors.knn_classify(X[::-1], y[::-1], X_query, k)


@knn_classify.mistake(UNSTABLE)
def unstable_vote(X, y, X_query, k):
    return majority_vote(y[ranked(X, X_query, kind=None)[:, :k]].T)


@knn_classify.mistake(FARTHEST)
def farthest_vote(X, y, X_query, k):
    return majority_vote(y[ranked(X, X_query)[:, -k:]].T)


@knn_classify.mistake("Only the nearest sample has a say. All k should vote, and each vote counts alike.")
def nearest_decides(X, y, X_query, k):
    return neighbors.knn_classify(X, y, X_query, 1)


@knn_classify.mistake("Your tied votes go to the highest label. They should go to the lowest.")
def tie_to_highest(X, y, X_query, k):
    return -neighbors.knn_classify(X, -y, X_query, k)


@knn_classify.mistake(ALL_TIED)
def every_tied_sample_votes(X, y, X_query, k):
    return np.concatenate([majority_vote(y[near, None]) for near in within_kth(X, X_query, k)])


knn_regress = Exercise(neighbors.knn_regress, uses=[pairwise_distances], atol=1e-6)


@knn_regress.cases("typical data")
def typical_targets(rng, size):
    """At size 4, Manhattan distance picks other neighbours."""
    while True:
        X, X_query = scattered(rng, size)
        arguments = X, rng.normal(5, 3, len(X)), X_query, size + 1
        if size < 4 or np.abs(manhattan_mean(*arguments) - neighbors.knn_regress(*arguments)).max() > 0.1:
            return arguments


@knn_regress.cases("k = 1 on the training set, and k = n")
def extreme_k_targets(rng, size):
    X, _, X_query, k = extreme_k(rng, size)
    y = rng.normal(-9, 3, len(X))
    y[-1] = y[0]  # a target that two neighbours share counts twice
    return X, y, X_query, k


@knn_regress.cases("samples equally far away", count=5)
def tied_targets(rng, size):
    """The targets only rise or only fall, so any sample taken out of turn moves the mean."""
    X, X_query, k = equidistant(rng, size)
    return X, (-1) ** size * np.cumsum(rng.integers(2, 5, len(X))) / 2, X_query, k


@knn_regress.mistake(
    "You skip the nearest sample. That is for leave-one-out; here even an exact match counts."
)
def skips_nearest(X, y, X_query, k):
    return y[ranked(X, X_query)[:, 1 : k + 1]].mean(axis=1)


@knn_regress.mistake(FARTHEST)
def farthest(X, y, X_query, k):
    return y[ranked(X, X_query)[:, -k:]].mean(axis=1)


@knn_regress.mistake("You averaged over all the queries at once. Each query needs its own mean.")
def mean_without_axis(X, y, X_query, k):
    return neighbors.knn_regress(X, y, X_query, k).mean()


@knn_regress.mistake(LAST_TIE)
def later_sample_counts(X, y, X_query, k):
    return neighbors.knn_regress(X[::-1], y[::-1], X_query, k)


@knn_regress.mistake(
    "Of two samples equally far away, you take the one with the lower target. Sorting pairs does that. "
    "The lower index counts as nearer."
)
def lower_target_counts(X, y, X_query, k):
    order = np.argsort(y, kind="stable")
    return neighbors.knn_regress(X[order], y[order], X_query, k)


@knn_regress.mistake(UNSTABLE)
def unstable_mean(X, y, X_query, k):
    return y[ranked(X, X_query, kind=None)[:, :k]].mean(axis=1)


@knn_regress.mistake(ALL_TIED)
def every_tied_sample(X, y, X_query, k):
    return np.array([y[near].mean() for near in within_kth(X, X_query, k)])


@knn_regress.mistake(
    "Of samples equally far away, you take the first again and again. A distance does not identify a sample."
)
def same_sample_again(X, y, X_query, k):
    return y[looked_up(X, X_query, k)].mean(axis=1)


@knn_regress.mistake(MANHATTAN)
def manhattan_mean(X, y, X_query, k):
    return y[ranked(X, X_query, manhattan_distances)[:, :k]].mean(axis=1)
