"""Decision trees.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def entropy(y):
    """The entropy of a set of labels, in bits.

        H(y) = -sum over the classes c that occur in y of p_c * log2(p_c)

    where p_c is the fraction of y that equals c.

    y: (n,) integer labels. There may be any number of classes, and labels may be negative or skip
        values. An empty y has entropy 0.
    Returns a number.

    >>> round(float(entropy(np.array([1, 1, 1, -1]))), 3)
    0.811
    """
    raise NotImplementedError


def split_entropy(left, right):
    """The entropy that remains after a split: each side's, weighted by its share of the samples.

        (n_left * H(left) + n_right * H(right)) / (n_left + n_right)

    H is the entropy in bits.

    left: (n_left,) and right: (n_right,) integer labels of any classes, negative ones included.
        One side may be empty, but not both.
    Returns a number.

    >>> round(float(split_entropy(np.array([0, 0, 1]), np.array([1]))), 3)
    0.689
    """
    raise NotImplementedError


def information_gain(left, right):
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
    raise NotImplementedError


def best_split(X, y):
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
    raise NotImplementedError


def best_regression_split(X, y):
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
    raise NotImplementedError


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

    def __init__(self, max_leaf_size, task):
        """max_leaf_size is at least 1, and task is "classify" or "regress"."""
        raise NotImplementedError

    def fit(self, X, y):
        """Grow the tree, replacing any earlier one. What this returns is ignored.

        X: (n, d) samples, n >= 1.
        y: (n,) integer labels, negative ones included, or real targets.
        """
        raise NotImplementedError

    def predict(self, X):
        """Walk each row of X, (m, d), down to a leaf. Returns the leaves' predictions, (m,)."""
        raise NotImplementedError
