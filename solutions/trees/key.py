"""Hidden cases and known mistakes for decision trees."""

import numpy as np

from reference import trees
from softmark import Exercise

from .decision_tree import DecisionTree  # noqa: F401 (it belongs to this key)
from .splits import (
    LAST_TIE,
    disputed,
    labels,
    last_of_the_best,
    midpoints,
    nearly_tied,
    odd_classes,
    scored_splits,
    squared_error,
    tied_splits,
)


def bits(p):
    return -np.sum(p * np.log2(p))


def entropy_by_bincount(y):
    counts = np.bincount(y)
    return bits(counts[counts > 0] / len(y))


def entropy_of_two_classes(y):
    p = np.mean(y == 1) if len(y) else 0
    return bits(np.array([p, 1 - p])) if 0 < p < 1 else 0.0


def weighted(impurity, left, right):
    return (len(left) * impurity(left) + len(right) * impurity(right)) / (len(left) + len(right))


def gain(impurity, left, right):
    return impurity(np.concatenate([left, right])) - weighted(impurity, left, right)


NATS = "Your answer is in nats. Entropy is measured in bits here: check the base of the logarithm."
BINCOUNT = (
    "Labels can be negative, so they cannot serve as positions to count in. Find the distinct labels first."
)
TWO_CLASSES = "You assume that the labels are 0 and 1. Sum over every class that occurs, whatever its label."
UNWEIGHTED = "You gave both sides the same weight. A side counts in proportion to the samples that it holds."
LOG_ZERO = "A class that is absent from one side gives 0 times log 0, which is NaN. It should add nothing."

entropy = Exercise(trees.entropy, atol=1e-6)


@entropy.cases("two classes")
def two_classes(rng, size):
    few = rng.integers(1, size + 1)
    return (labels(rng, rng.permutation([few, few * (size + 1) + size - 1])),)


@entropy.cases("many classes, with any labels")
def many_classes(rng, size):
    return (labels(rng, rng.integers(1, size + 2, 3), odd_classes(rng)),)


@entropy.cases("pure and empty sets")
def pure(rng, size):
    return (np.full(size - 1, rng.integers(0, 3)),)


@entropy.mistake(NATS)
def natural_log(y):
    return trees.entropy(y) * np.log(2)


@entropy.mistake("Entropy is never negative, but the logarithm of a fraction is. Check the sign.")
def no_minus_sign(y):
    return -trees.entropy(y)


@entropy.mistake(BINCOUNT)
def bincount(y):
    return entropy_by_bincount(y)


@entropy.mistake(TWO_CLASSES)
def two_classes_only(y):
    return entropy_of_two_classes(y)


split_entropy = Exercise(trees.split_entropy, uses=[entropy], atol=1e-6)
information_gain = Exercise(trees.information_gain, uses=[entropy, split_entropy], atol=1e-6)


@information_gain.cases("sides of different sizes", count=2)
@split_entropy.cases("sides of different sizes")
def uneven_sides(rng, size):
    sides = labels(rng, [1, size]), labels(rng, [2 * size + rng.integers(0, 3), 1])
    return sides if size % 2 else sides[::-1]


@information_gain.cases("many classes, with any labels", count=2)
@split_entropy.cases("many classes, with any labels")
def many_classes_split(rng, size):
    classes = odd_classes(rng)
    return labels(rng, [1, size, 1], classes), labels(rng, [size + 2, 1, rng.integers(1, 4)], classes)


@information_gain.cases("a pure or empty side")
@split_entropy.cases("a pure or empty side")
def pure_side(rng, size):
    mixed = labels(rng, [1, rng.integers(1, size + 2)])
    plain = np.full(size if size < 3 else 0, size - 1)  # all 0, all 1, then empty
    return (plain, mixed) if size % 2 else (mixed, plain)


@split_entropy.mistake(UNWEIGHTED)
def unweighted(left, right):
    return (trees.entropy(left) + trees.entropy(right)) / 2


@split_entropy.mistake("You weighted each side by its count. The weights are shares, which add up to 1.")
def weighted_by_counts(left, right):
    return trees.split_entropy(left, right) * (len(left) + len(right))


@split_entropy.mistake("You added the two entropies. Average them, each weighted by its side's share.")
def sides_added(left, right):
    return trees.entropy(left) + trees.entropy(right)


@information_gain.mistake(NATS)
def gain_in_nats(left, right):
    return trees.information_gain(left, right) * np.log(2)


@information_gain.mistake(UNWEIGHTED)
def unweighted_sides(left, right):
    return trees.entropy(np.concatenate([left, right])) - unweighted(left, right)


@information_gain.mistake(
    "You subtracted both entropies in full. Weight each by its side's share of the samples."
)
def sides_subtracted_in_full(left, right):
    return trees.entropy(np.concatenate([left, right])) - sides_added(left, right)


@information_gain.mistake("That is the entropy that remains. The gain is how far it fell from the parent's.")
def remaining_entropy(left, right):
    return trees.split_entropy(left, right)


@information_gain.mistake("The sign is reversed. A split never adds entropy, so a gain is never negative.")
def reversed_sign(left, right):
    return -trees.information_gain(left, right)


@information_gain.mistake(LOG_ZERO)
def log_of_zero(left, right):
    classes = np.unique(np.concatenate([left, right]))
    return gain(lambda y: bits(np.mean(y[:, None] == classes, axis=0)) if len(y) else 0.0, left, right)


@information_gain.mistake(BINCOUNT)
def labels_as_positions(left, right):
    return gain(entropy_by_bincount, left, right)


@information_gain.mistake(TWO_CLASSES)
def assumes_two_classes(left, right):
    return gain(entropy_of_two_classes, left, right)


def upper_value(X, feature, threshold):
    return feature, X[X[:, feature] >= threshold, feature].min()


def unweighted_variance(left, right):
    return left.var() + right.var()


def needs_sorting(X, y, cost, feature, threshold):
    between_rows = np.isclose(midpoints(X[:, feature]), threshold, atol=0.01).any()
    return not between_rows and scored_splits(np.sort(X, axis=0), y, cost)[0][1] != feature


def one_clear_winner(rng, size, targets, cost, rival_cost):
    """Data with no tie for the best split.

    From size 3, the rival way of scoring picks another split. At size 3, so does sorting `X` without `y`,
    or not sorting it at all.
    """
    n, d = [(3, 1), (5, 2), (6, 3), (7, 2)][size - 1]
    low, high = {1: (1, 9), 2: (-9, -1)}.get(size, (-9, 9))  # so that thresholds of both signs win
    while True:
        X, y = rng.uniform(low, high, (n, d)), targets(n)
        splits = scored_splits(X, y, cost)
        clear = len(splits) == (n - 1) * d and splits[1][0] - splits[0][0] > 1e-3
        if not clear or (size > 2 and scored_splits(X, y, rival_cost)[0][1:] == splits[0][1:]):
            continue
        if size != 3 or needs_sorting(X, y, cost, *splits[0][1:]):
            return X, y


def repeated_values(rng, size, y):
    """Few distinct values in each column, and one column that is constant."""
    X = np.column_stack([rng.permutation(np.arange(len(y)) % (size + 1)) * step for step in (2.0, -3.0)])
    return np.insert(X, size % 3, 5.0, axis=1), y


DATA_VALUE = "Your threshold is one of the data values. It should lie halfway between two neighbouring ones."
UNSORTED = "You took midpoints between consecutive rows. Sort each feature's distinct values first."
LEFT_BEHIND = (
    "You sort a feature's values, but `y` stays in its old order. Each sample must keep its own target."
)

best_split = Exercise(trees.best_split, uses=[entropy, split_entropy, information_gain], atol=1e-6)


@best_split.cases("one best split")
def clear_labels(rng, size):
    return one_clear_winner(
        rng, size, lambda n: rng.integers(2 + size // 4, size=n), trees.split_entropy, unweighted
    )


@best_split.cases("repeated values and a constant feature", count=3)
def repeated_labels(rng, size):
    return repeated_values(rng, size, labels(rng, [size, size, size + 1], odd_classes(rng)))


@best_split.cases("tied splits, and splits that gain nothing")
def tied_labels(rng, size):
    return tied_splits(rng, size, labels(rng, [1, size // 2 + size % 2]))


@best_split.mistake(DATA_VALUE)
def threshold_on_data(X, y):
    return upper_value(X, *trees.best_split(X, y))


@best_split.mistake(UNWEIGHTED)
def unweighted_score(X, y):
    return scored_splits(X, y, unweighted)[0][1:]


@best_split.mistake(LAST_TIE)
def last_tie(X, y):
    return last_of_the_best(scored_splits(X, y, trees.split_entropy))


@best_split.mistake(UNSORTED)
def unsorted_values(X, y):
    return scored_splits(X, y, trees.split_entropy, midpoints)[0][1:]


@best_split.mistake("You crash on a constant feature. It offers no thresholds, so pass over it.")
def constant_feature(X, y):
    if np.any(np.ptp(X, axis=0) == 0):
        raise ValueError("attempt to get argmin of an empty sequence")
    return trees.best_split(X, y)


@best_split.mistake(LEFT_BEHIND)
def labels_left_behind(X, y):
    return trees.best_split(np.sort(X, axis=0), y)


@best_split.mistake("You pick the worst split. The best leaves the least entropy, and so gains the most.")
def worst_split(X, y):
    return scored_splits(X, y, lambda left, right: -trees.split_entropy(left, right))[0][1:]


@best_split.mistake(
    "Of tied splits you take the lowest threshold, whatever its feature. The feature comes first."
)
def threshold_breaks_ties(X, y):
    splits = scored_splits(X, y, trees.split_entropy)
    return min(splits, key=lambda split: (split[0], split[2]))[1:]


best_regression_split = Exercise(trees.best_regression_split, atol=1e-6)
best_regression_split.allows(
    lambda y: abs(y) < 100
)  # beyond that, a score's rounding nears the 1e-9 of a tie


@best_regression_split.cases("one best split")
def clear_targets(rng, size):
    return one_clear_winner(rng, size, lambda n: rng.normal(5, 3, n), squared_error, unweighted_variance)


@best_regression_split.cases("repeated values and a constant feature", count=3)
def repeated_targets(rng, size):
    return repeated_values(rng, size, rng.normal(5, 3, 3 * size + 1))


@best_regression_split.cases("tied splits, and splits that gain nothing")
def tied_targets(rng, size):
    return tied_splits(rng, size, rng.permutation(9)[: size + 1].astype(float))


@best_regression_split.cases("a split that other scores would not choose", count=2)
def disputed_targets(rng, size):
    return disputed(rng, size)


@best_regression_split.cases("scores that differ by very little", count=3)
def nearly_tied_targets(rng, size):
    return nearly_tied(rng, size)


@best_regression_split.mistake(
    "You take a split that is better by a hair. Scores within 1e-9 of the best are tied."
)
def no_tolerance(X, y):
    splits = [(j, t, x >= t) for j, x in enumerate(X.T) for t in midpoints(np.unique(x))]
    # Summing in another order changes the last bits, so only a real difference can be recognised.
    return min((round(squared_error(y[~right], y[right]), 12), j, t) for j, t, right in splits)[1:]


@best_regression_split.mistake(
    "You added the two sides' mean squared errors. Sum the errors, so that every sample counts alike."
)
def variances_added(X, y):
    return scored_splits(X, y, unweighted_variance)[0][1:]


@best_regression_split.mistake(DATA_VALUE)
def threshold_on_a_sample(X, y):
    return upper_value(X, *trees.best_regression_split(X, y))


@best_regression_split.mistake(LAST_TIE)
def last_tied_split(X, y):
    return last_of_the_best(scored_splits(X, y, squared_error))


@best_regression_split.mistake(LEFT_BEHIND)
def targets_left_behind(X, y):
    return trees.best_regression_split(np.sort(X, axis=0), y)


@best_regression_split.mistake(UNSORTED)
def unsorted_rows(X, y):
    def error(left, right):  # a midpoint between equal rows can leave a side empty
        return squared_error(left, right) if len(left) else np.inf

    return scored_splits(X, y, error, midpoints)[0][1:]
