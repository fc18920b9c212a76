"""Worked solutions: feature maps."""

from itertools import combinations_with_replacement

import numpy as np


def polynomial_features(X, degree):
    """Map each sample to all monomials of its features, up to a total degree."""
    n, d = X.shape
    columns = []
    for k in range(degree + 1):
        # This lists each sorted choice of k indices once, in dictionary order. itertools.product
        # would give both x1 x2 and x2 x1, and plain combinations would miss x1 x1.
        for factors in combinations_with_replacement(range(d), k):
            column = np.ones(n)  # With no factors, this stays the constant 1.
            for j in factors:
                column = column * X[:, j]
            columns.append(column)
    return np.column_stack(columns)


def standardize(train, test):
    """Shift and scale every feature, using statistics of the training set alone."""
    mean = np.mean(train, axis=0)
    # Do not look for a deviation of 0: rounding can leave a constant column's at about 1e-17.
    constant = np.max(train, axis=0) == np.min(train, axis=0)
    deviation = np.where(constant, 1, np.std(train, axis=0))
    # The test set gets the training set's statistics, or one value would mean two different things.
    return (train - mean) / deviation, (test - mean) / deviation


def one_hot(labels, k):
    """Encode each label as a row of zeros with a 1 in that label's column."""
    # The width is k, not the largest label plus one: the last classes may be absent.
    codes = np.zeros((len(labels), k))
    for i, label in enumerate(labels):
        codes[i, label] = 1
    return codes


def separating_features(X):
    """Map each point to its squared distance from the centre of the rings."""
    # This is at most 1 in class 0 and at least 2.25 in class 1, so a threshold separates them.
    # Measure from the centre (2, -1), not from the origin.
    squared_distance = (X[:, 0] - 2) ** 2 + (X[:, 1] + 1) ** 2
    # A single feature is still a column: (n, 1), not (n,).
    return np.column_stack([squared_distance])
