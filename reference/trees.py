"""Decision trees: measure impurity, find the best split, and grow a tree by repeating it."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

Targets = NDArray[Any]  # integer labels to classify, real numbers to regress

TIE = 1e-9  # scores this close are equal; otherwise rounding alone would choose between splits


def entropy(y: Ints) -> float:
    """The entropy of a set of labels, in bits.

        H(y) = -sum over the classes c that occur in y of p_c * log2(p_c)

    where p_c is the fraction of y that equals c.

    y: (n,) integer labels. There may be any number of classes, and labels may be negative or skip
        values. An empty y has entropy 0.
    Returns a number.

    >>> round(float(entropy(np.array([1, 1, 1, -1]))), 3)
    0.811
    """
    shares = [count / len(y) for count in Counter(np.asarray(y).tolist()).values()]
    return math.fsum([p * math.log2(1 / p) for p in shares])


def split_entropy(left: Ints, right: Ints) -> float:
    """The entropy that remains after a split: each side's, weighted by its share of the samples.

        (n_left * H(left) + n_right * H(right)) / (n_left + n_right)

    H is the entropy in bits.

    left: (n_left,) and right: (n_right,) integer labels of any classes, negative ones included.
        One side may be empty, but not both.
    Returns a number.

    >>> round(float(split_entropy(np.array([0, 0, 1]), np.array([1]))), 3)
    0.689
    """
    return (len(left) * entropy(left) + len(right) * entropy(right)) / (len(left) + len(right))


def information_gain(left: Ints, right: Ints) -> float:
    """How many bits of entropy a split removes.

        gain = H(parent) - (n_left * H(left) + n_right * H(right)) / (n_left + n_right)

    The parent holds the labels of both sides together. H is the entropy in bits: -sum of
    p_c * log2(p_c) over the classes c that occur, where p_c is the fraction of labels equal to c.

    left: (n_left,) and right: (n_right,) integer labels. There may be any number of classes, and
        labels may be negative or skip values. One side, but never both, may be empty, and then has
        entropy 0.
    Returns a number.

    >>> round(float(information_gain(np.array([0, 0, 1]), np.array([1]))), 3)
    0.311
    """
    return entropy(np.concatenate([left, right])) - split_entropy(left, right)


def best_split(X: Floats, y: Ints) -> tuple[int, float]:
    """The split that leaves the least weighted entropy, and so gains the most information.

    A split sends a sample right when x[feature] >= threshold, and left otherwise. A feature's
    candidate thresholds are the midpoints between its neighbouring distinct values, so a constant
    feature has none. All splits that score within 1e-9 of the best are tied: of those, take the
    lowest feature index, then the lowest threshold. Return a split even if it gains nothing.

    X: (n, d) samples, in no particular order. At least one feature is not constant.
    y: (n,) integer labels.
    Returns (feature, threshold): an integer and a number.

    >>> X = np.array([[1.0, 6.0], [2.0, 1.0], [3.0, 4.0], [4.0, 2.0]])
    >>> feature, threshold = best_split(X, np.array([1, 0, 1, 0]))
    >>> int(feature), float(threshold)
    (1, 3.0)
    """
    return _cheapest_split(X, y, split_entropy)


def best_regression_split(X: Floats, y: Floats) -> tuple[int, float]:
    """The split that leaves the least squared error when each side predicts its own mean.

        error = sum((y_left - mean(y_left))^2) + sum((y_right - mean(y_right))^2)

    A split sends a sample right when x[feature] >= threshold, and left otherwise. A feature's
    candidate thresholds are the midpoints between its neighbouring distinct values, so a constant
    feature has none. All splits that score within 1e-9 of the best are tied: of those, take the
    lowest feature index, then the lowest threshold. Return a split even if it gains nothing.

    X: (n, d) samples, in no particular order. At least one feature is not constant.
    y: (n,) real targets.
    Returns (feature, threshold): an integer and a number.

    >>> X = np.array([[1.0], [2.0], [4.0]])
    >>> feature, threshold = best_regression_split(X, np.array([1.0, 2.0, 9.0]))
    >>> int(feature), float(threshold)
    (0, 3.0)
    """
    return _cheapest_split(X, y, _split_squared_error)


def _split_squared_error(left: Floats, right: Floats) -> float:
    return len(left) * _variance(left) + len(right) * _variance(right)


def _variance(y: Floats) -> float:
    """On a node's few samples, `y.var()` takes several times as long."""
    deviations = y - y.sum() / len(y)
    return float(deviations @ deviations) / len(y)


def _midpoints(column: Floats) -> Floats:
    values = np.unique(column)
    below, above = values[:-1], values[1:]
    middle = (below + above) / 2
    # Between adjacent floats the middle can round down to the lower one, and split nothing.
    return np.where(middle > below, middle, above)


def _cheapest_split(X: Floats, y: Targets, cost: Callable[[Targets, Targets], float]) -> tuple[int, float]:
    splits = [(j, float(threshold)) for j, column in enumerate(X.T) for threshold in _midpoints(column)]
    costs = np.array([cost(y[X[:, j] < threshold], y[X[:, j] >= threshold]) for j, threshold in splits])
    return splits[int(np.argmax(costs <= costs.min() + TIE))]


@dataclass(frozen=True)
class _Branch:
    feature: int
    threshold: float
    left: "_Branch | float"  # a leaf is just its prediction
    right: "_Branch | float"


class DecisionTree:
    """A tree that is grown greedily, one best split at a time.

    A node becomes a leaf when it holds max_leaf_size samples or fewer, when its targets are all
    equal, or when no split exists because its samples are all the same point. Any other node is
    split, even if that gains nothing, and both sides are grown in the same way. A sample goes right
    when x[feature] >= threshold.

    With task "classify", split by best_split; a leaf predicts its commonest label, and the lowest
    of them in a tie. With task "regress", split by best_regression_split; a leaf predicts the mean.

    >>> tree = DecisionTree(2, "regress")
    >>> tree.fit(np.array([[1.0], [2.0], [4.0]]), np.array([1.0, 2.0, 9.0]))
    >>> tree.predict(np.array([[0.0], [3.0]]))
    array([1.5, 9. ])
    """

    def __init__(self, max_leaf_size: int, task: str) -> None:
        """max_leaf_size is at least 1, and task is "classify" or "regress"."""
        self.max_leaf_size = max_leaf_size
        self.classifies = {"classify": True, "regress": False}[task]

    def fit(self, X: Floats, y: Targets) -> None:
        """Grow the tree, replacing any earlier one. What this returns is ignored.

        X: (n, d) samples, n >= 1.
        y: (n,) integer labels, negative ones included, or real targets.
        """
        self.root = self._grow(X, y)

    def predict(self, X: Floats) -> Targets:
        """Walk each row of X, (m, d), down to a leaf. Returns the leaves' predictions, (m,)."""
        return np.array([self._walk(x) for x in X])

    def _grow(self, X: Floats, y: Targets) -> _Branch | float:
        if len(y) <= self.max_leaf_size or (y == y[0]).all() or (X[0] == X).all():
            return self._leaf(y)
        feature, threshold = self._split(X, y)
        right = X[:, feature] >= threshold
        return _Branch(feature, threshold, self._grow(X[~right], y[~right]), self._grow(X[right], y[right]))

    def _split(self, X: Floats, y: Targets) -> tuple[int, float]:
        return best_split(X, y) if self.classifies else best_regression_split(X, y)

    def _leaf(self, y: Targets) -> float:
        if not self.classifies:
            return float(y.mean())
        labels, counts = np.unique(y, return_counts=True)
        return labels[counts.argmax()]

    def _walk(self, x: Floats) -> float:
        node = self.root
        while isinstance(node, _Branch):
            node = node.right if x[node.feature] >= node.threshold else node.left
        return node
