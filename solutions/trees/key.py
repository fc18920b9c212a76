"""Hidden cases and known mistakes for decision trees."""

import numpy as np

from reference import trees
from softmark import Exercise


def labels(rng, counts, classes=None):
    """Shuffled labels, with counts[i] of the i-th class."""
    return rng.permutation(np.repeat(np.arange(len(counts)) if classes is None else classes, counts))


def odd_classes(rng):
    """Three labels, one of them negative, with gaps between them."""
    return np.array([-rng.integers(1, 4), rng.integers(1, 4), rng.integers(5, 10)])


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


@information_gain.cases("sides of different sizes")
@split_entropy.cases("sides of different sizes")
def uneven_sides(rng, size):
    sides = labels(rng, [1, size]), labels(rng, [2 * size + rng.integers(0, 3), 1])
    return sides if size % 2 else sides[::-1]


@information_gain.cases("many classes, with any labels")
@split_entropy.cases("many classes, with any labels")
def many_classes_split(rng, size):
    classes = odd_classes(rng)
    return labels(rng, [1, size, 1], classes), labels(rng, [size + 2, 1, rng.integers(1, 4)], classes)


@information_gain.cases("a pure or empty side")
@split_entropy.cases("a pure or empty side")
def pure_side(rng, size):
    mixed, plain = labels(rng, [1, rng.integers(1, size + 2)]), np.zeros(size if size < 3 else 0, dtype=int)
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
