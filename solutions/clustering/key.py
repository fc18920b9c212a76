"""Hidden cases and known mistakes for k-means."""

import numpy as np

from reference import clustering
from reference.neighbors import pairwise_distances
from softmark import Exercise

MANHATTAN = "You added up absolute differences. Euclidean distance adds up their squares."
TO_ORIGIN = "A center with no points jumped to the origin. It should stay where it is."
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
        rivals = by_manhattan(X, centers), np.abs(X[:, None] - centers).max(axis=2).argmin(axis=1)
        if is_clear(X, centers) and (size == 1 or all(np.any(labels != rival) for rival in rivals)):
            return X, centers


def tied(rng, size):
    """Whole numbers, so that the point halfway between two centers is tied exactly."""
    middle, offset = rng.integers(3, 9, size), rng.integers(1, 4, size) * rng.choice([-1, 1], size)
    if size == 2:
        middle = 3 * offset  # the point that is alone in its cluster is the origin, which tests as false
    X = rng.permutation(np.array([middle, middle + 2 * offset, middle - 3 * offset], dtype=float))
    if size == 3:
        X = X[np.argsort((X - middle) @ offset)]  # and here its index does, being 0
    return X, np.array([middle + offset, middle - offset], dtype=float)


def with_far_center(rng, size):
    """It comes first, then last, then between others. Even sizes have small, negative coordinates."""
    X, centers = scattered(rng, size)
    centers = np.insert(centers, [0, 3, 1, 2][size - 1], rng.uniform(40, 60, X.shape[1]), axis=0)
    return (X, centers) if size % 2 else (X / -10, centers / -10)


def means(X, labels, fallback):
    return np.array([X[labels == j].mean(axis=0) if j in labels else row for j, row in enumerate(fallback)])


assign_clusters = Exercise(clustering.assign_clusters)
assign_clusters.cases("typical points")(scattered)
assign_clusters.cases("a center with no points")(with_far_center)
assign_clusters.cases("a point halfway between centers")(tied)


@assign_clusters.mistake(MANHATTAN)
def manhattan(X, centers):
    return by_manhattan(X, centers)


@assign_clusters.mistake(
    "You added the differences and then squared, so they can cancel. Square each one first."
)
def summed_before_squaring(X, centers):
    return ((X[:, None] - centers).sum(axis=2) ** 2).argmin(axis=1)


@assign_clusters.mistake("You found the nearest point to each center. It is each point that needs a center.")
def wrong_axis(X, centers):
    return clustering.assign_clusters(centers, X)


@assign_clusters.mistake(LAST_TIE)
def tie_to_last(X, centers):
    return by_last_tie(X, centers)


kmeans_objective = Exercise(clustering.kmeans_objective, atol=1e-6)


@kmeans_objective.cases("points with their nearest centers")
def nearest_labels(rng, size):
    X, centers = scattered(rng, size)
    return X, centers, clustering.assign_clusters(X, centers)


@kmeans_objective.cases("labels that are not the nearest")
def other_labels(rng, size):
    X, centers, labels = nearest_labels(rng, size)
    return X, centers, (labels + 1) % len(centers)


@kmeans_objective.cases("an unused center")
def unused_center(rng, size):
    X, centers = with_far_center(rng, size)
    return X, centers, clustering.assign_clusters(X, centers)


@kmeans_objective.mistake("You averaged over the points. This objective is their sum.")
def averaged(X, centers, labels):
    return clustering.kmeans_objective(X, centers, labels) / len(X)


@kmeans_objective.mistake("You added up distances. The objective adds up their squares.")
def not_squared(X, centers, labels):
    return np.linalg.norm(X - centers[labels], axis=1).sum()


@kmeans_objective.mistake(
    "You measured each point to its nearest center. Use the center that `labels` gives it."
)
def labels_ignored(X, centers, labels):
    return clustering.kmeans_objective(X, centers, clustering.assign_clusters(X, centers))


@kmeans_objective.mistake(
    "When a center is unused, you miss the last cluster. There may be more centers than distinct labels."
)
def counts_used_labels(X, centers, labels):
    seen = labels < len(set(labels))
    return clustering.kmeans_objective(X[seen], centers, labels[seen])


kmeans_step = Exercise(clustering.kmeans_step, uses=[assign_clusters])
kmeans_step.cases("typical points", count=2)(scattered)
kmeans_step.cases("a center with no points", count=2)(with_far_center)
kmeans_step.cases("a point halfway between centers", count=3)(tied)


@kmeans_step.mistake("A center with no points became NaN, the mean of nothing. It should stay where it is.")
def empty_becomes_nan(X, centers):
    return means(X, clustering.assign_clusters(X, centers), np.full(centers.shape, np.nan))


@kmeans_step.mistake(TO_ORIGIN)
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


@kmeans_step.mistake("Only the first center moves. Is your `return` inside the loop?")
def moves_first_center_only(X, centers):
    return np.vstack([clustering.kmeans_step(X, centers)[:1], centers[1:]])


@kmeans_step.mistake(LAST_TIE)
def tie_to_last_center(X, centers):
    return means(X, by_last_tie(X, centers), centers)


@kmeans_step.mistake(
    "Only one point of each cluster reaches its sum. With an index that repeats, `+=` adds only once."
)
def repeated_index(X, centers):
    labels, moved = clustering.assign_clusters(X, centers), centers.copy()
    moved[labels] = X / np.bincount(labels)[labels, None]
    return moved


@kmeans_step.mistake(
    "A cluster that holds only point 0 looks empty to you. Count its points: an index of 0 tests as false."
)
def index_zero_is_false(X, centers):
    labels = clustering.assign_clusters(X, centers)
    return means(X, labels, centers) if labels[0] in labels[1:] else means(X[1:], labels[1:], centers)


kmeans = Exercise(clustering.kmeans, uses=[assign_clusters, kmeans_step])


def moving_start(rng, n, k, d, labellings):
    """A start that goes through at least so many labellings, with no tie or empty cluster on the way."""
    while True:
        X, start = rng.uniform(1, 9, (n, d)), rng.uniform(1, 5, (k, d))
        centers, seen = start, set()
        while is_clear(X, centers):
            labels = tuple(clustering.assign_clusters(X, centers))
            if labels in seen:
                if len(seen) >= labellings:
                    return X, start
                break
            seen.add(labels)
            centers = clustering.kmeans_step(X, centers)


def short_start(rng, d):
    """Its second round changes a label. That is enough wherever the number of rounds is not the point."""
    return moving_start(rng, 4, 2, d, 2)


def slow_start(rng, size):
    """From size 2, its third round changes a label too."""
    return short_start(rng, 1) if size == 1 else moving_start(rng, 7, 5 - size, size, 3)


@kmeans.cases("running until the labels repeat", count=3)
def to_convergence(rng, size):
    return *slow_start(rng, size), 50


@kmeans.cases("running out of steps", count=3)
def cut_short(rng, size):
    return *slow_start(rng, size), 1 if size % 2 else 2


@kmeans.cases("a center with no points")
def with_empty_cluster(rng, size):
    """The first round puts every point in cluster 0 at size 1, and in cluster 1 at size 2."""
    X, centers = short_start(rng, size - 1) if size > 2 else (rng.uniform(1, 9, (3, 1)), np.zeros((1, 1)))
    centers = np.insert(centers, [1, 0, 2, 1][size - 1], rng.uniform(40, 60, X.shape[1]), axis=0)
    return (X, centers, 50) if size % 2 else (-X, -centers, 50)


@kmeans.cases("a point halfway between centers", count=2)
def tied_start(rng, size):
    return *tied(rng, size), 50


@kmeans.cases("tiny or huge coordinates", count=3)
def extreme_coordinates(rng, size):
    X, centers = short_start(rng, size)
    scale = -1e12 if size == 2 else 1e-9
    return X * scale, centers * scale, 50


# Once the labels repeat, more rounds change nothing but the time taken. A timeout also fails every later
# group, so this one is last.
@kmeans.cases("stopping long before max_steps", count=2)
def endless_allowance(rng, size):
    return *short_start(rng, size), 10**9


@kmeans.mistake(
    "You stop after one round. If the old and new values are one array, they always compare equal."
)
def stops_at_once(X, centers, max_steps):
    return clustering.kmeans(X, centers, 1)


@kmeans.mistake("You run until nothing changes, even when `max_steps` rounds have already been made.")
def no_step_limit(X, centers, max_steps):
    return clustering.kmeans(X, centers, 1000)


@kmeans.mistake("You make one round more than `max_steps` allows.")
def extra_round(X, centers, max_steps):
    return clustering.kmeans(X, centers, max_steps + 1)


@kmeans.mistake("Your labels belong to the final centers. Return the assignment made before the last move.")
def assigns_again(X, centers, max_steps):
    centers, _ = clustering.kmeans(X, centers, max_steps)
    return centers, clustering.assign_clusters(X, centers)


@kmeans.mistake(
    "Your labels start as zeros, so a first round that puts every point in cluster 0 looks like a repeat."
)
def labels_start_at_zero(X, centers, max_steps):
    labels = clustering.assign_clusters(X, centers)
    return clustering.kmeans(X, centers, max_steps) if labels.any() else (centers, labels)


@kmeans.mistake("You stop when the centers hardly move, which depends on their units. Compare the labels.")
def stops_on_small_moves(X, centers, max_steps):
    hardly_moves = np.allclose(clustering.kmeans_step(X, centers), centers)
    return clustering.kmeans(X, centers, 1 if hardly_moves else max_steps)


@kmeans.mistake(
    "You stop after the second round, though labels are still changing. Stop only when every label repeats."
)
def stops_after_two_rounds(X, centers, max_steps):
    return clustering.kmeans(X, centers, min(max_steps, 2))


@kmeans.mistake(TO_ORIGIN)
def empty_restarts_at_origin(X, centers, max_steps):
    labels = None
    for _ in range(max_steps):
        previous, labels = labels, clustering.assign_clusters(X, centers)
        centers = means(X, labels, np.zeros(centers.shape))
        if np.array_equal(labels, previous):
            break
    return centers, labels


@kmeans.mistake("When the steps run out you return nothing. The loop's end needs a `return` too.")
def nothing_at_the_limit(X, centers, max_steps):
    last, labels = clustering.kmeans(X, centers, max_steps)
    settled = max_steps > 1 and np.array_equal(labels, clustering.kmeans(X, centers, max_steps - 1)[1])
    return (last, labels) if settled else None
