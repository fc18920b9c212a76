"""Worked solutions: decision trees."""

from collections import Counter
from itertools import pairwise

import numpy as np


def entropy(y):
    """Measure the entropy of a set of labels, in bits."""
    bits = 0.0
    # A Counter takes any labels, negative ones too, and lists only those that occur: no log of 0.
    for count in Counter(y).values():
        p = count / len(y)
        bits -= p * np.log2(p)
    return bits


def split_entropy(left, right):
    """Measure the entropy that remains after a split."""
    # Without the weights, cutting off one lone sample would look as good as sorting out half of them.
    return (len(left) * entropy(left) + len(right) * entropy(right)) / (len(left) + len(right))


def information_gain(left, right):
    """Measure how many bits of entropy a split removes."""
    # On arrays, left + right would add the labels instead of joining them.
    return entropy(np.concatenate([left, right])) - split_entropy(left, right)


def split_error(left, right):
    """Measure the squared error that remains when each side predicts its own mean."""
    # These are sums, not means, so each side already counts in proportion to its size.
    return np.sum((left - np.mean(left)) ** 2) + np.sum((right - np.mean(right)) ** 2)


def lowest_scoring_split(X, y, score):
    """Find the (feature, threshold) with the lowest score(left targets, right targets)."""
    scores = {}
    for feature in range(X.shape[1]):
        values = X[:, feature]
        # np.unique sorts and drops repeats, so every midpoint has samples on both sides.
        for low, high in pairwise(np.unique(values)):
            threshold = float(low + high) / 2
            right = values >= threshold
            scores[feature, threshold] = score(y[~right], y[right])
    # Find the best score first and its ties afterwards, or rounding would choose among equal splits.
    best = min(scores.values())
    tied = [split for split in scores if scores[split] - best <= 1e-9]
    return min(tied)  # Tuples compare by feature first, and then by threshold.


def best_split(X, y):
    """Find the split that leaves the least weighted entropy."""
    return lowest_scoring_split(X, y, split_entropy)


def best_regression_split(X, y):
    """Find the split that leaves the least squared error."""
    return lowest_scoring_split(X, y, split_error)


def commonest(y):
    """Find the commonest label, and the lowest of them in a tie."""
    # np.unique sorts the labels, and argmax takes the first of the highest counts.
    labels, counts = np.unique(y, return_counts=True)
    return labels[np.argmax(counts)]


class DecisionTree:
    """A tree that is grown greedily: either a leaf, or a split with a smaller tree on each side."""

    def __init__(self, max_leaf_size, task):
        """Remember the settings. The task is "classify" or "regress"."""
        self.max_leaf_size = max_leaf_size
        self.task = task

    def fit(self, X, y):
        """Grow the tree, replacing any earlier one."""
        # "The split gains nothing" is no reason to stop: on XOR only the second question helps.
        # Equal samples can have different targets, so they need a test of their own.
        self.is_leaf = len(y) <= self.max_leaf_size or len(set(y)) == 1 or len(np.unique(X, axis=0)) == 1
        if self.is_leaf:
            self.value = commonest(y) if self.task == "classify" else np.mean(y)
        else:
            find_split = best_split if self.task == "classify" else best_regression_split
            self.feature, self.threshold = find_split(X, y)
            right = X[:, self.feature] >= self.threshold
            self.left = DecisionTree(self.max_leaf_size, self.task)
            self.left.fit(X[~right], y[~right])
            self.right = DecisionTree(self.max_leaf_size, self.task)
            self.right.fit(X[right], y[right])

    def predict(self, X):
        """Walk each row of X down to a leaf, and return the leaves' predictions."""
        predictions = []
        for x in X:
            node = self
            while not node.is_leaf:
                # No training sample lies on a threshold, but a query can, and it goes right.
                node = node.right if x[node.feature] >= node.threshold else node.left
            predictions.append(node.value)
        return np.array(predictions)
