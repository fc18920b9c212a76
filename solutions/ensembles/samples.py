"""Small data sets for the ensembles' cases.

Every split takes a student's code some time. So a case has either several tiny trees, which show how trees
are combined, or one larger tree, which shows how a tree is grown.
"""

import numpy as np


def shuffled(rng, values, d):
    """d columns, each with all the values in an order of its own."""
    return np.column_stack([rng.permutation(values) for _ in range(d)])


def regression_data(rng, n, d):
    """(X, y, X_query). Samples are whole numbers and queries lie a quarter off, so none is on a threshold."""
    X = shuffled(rng, np.arange(n + 2.0), d)[:n]
    return X, rng.normal(10, 3, n), shuffled(rng, np.arange(n + 2) + 0.25, d)


def on_thresholds(rng, n, d):
    """(X, y, X_query), where each feature of the queries takes every value that a threshold can.

    The targets are negative, and so are most features.
    """
    X, y, _ = regression_data(rng, n, d)
    halves = np.arange(1, 2 * X.max()) / 2
    return X - (n - 1), -y, shuffled(rng, halves, d) - (n - 1)


def two_levels(rng):
    """(X, y, X_query), all negative. The root splits on feature 1, and then each side on feature 0.

    With leaves of 2, each side ends in a lone sample and a pair. Queries lie on every threshold, and the
    root's is not halfway between two consecutive rows.
    """
    X = np.array([[2.0, 0], [0, 1], [4, 2], [5, 4], [3, 5], [1, 3]])
    y = np.array([0, 8, 2, 28, 22, 20]) + rng.uniform(0, 1, 6)
    X_query, shift = np.vstack([X, [[1, 0], [4, 5], [3, 2.5]]]), rng.integers(6, 9, 2)
    return X - shift, -y, X_query - shift


def disputed(rng, size):
    """(X, y). Variances, absolute errors, and errors about a median or an extreme, pick another split.

    Size 2 is the mirror image, in case only one side is scored wrongly. At size 3, errors that are also
    weighted by their sides' sizes pick another. The first feature is constant.
    """
    y = np.array([6, 1, 5, 6, 7, 9] if size < 3 else [0, 3, 4, 6], dtype=float)
    X = np.column_stack([np.ones(len(y)), np.cumsum(rng.integers(1, 4, len(y)))])
    return -X if size == 2 else X, y + rng.integers(1, 9)


def equal_features(rng, n, d):
    """(X, y, X_query). Like columns tie at every split, and the queries tell them apart. Values repeat.

    The columns are shifted, so that the first has the highest thresholds for an odd n, and else the lowest.
    """
    x = rng.permutation(np.arange(n) // 2).astype(float)
    X_query = np.where(np.eye(d, dtype=bool), x.max(), x.min())
    shifts = (-1) ** n * np.arange(d)
    return x[:, None] + shifts, 4 * x + rng.normal(10, 0.5, len(x)), X_query + shifts


def bootstrap(rng, n, trees):
    """Each tree lacks a row of its own and has another twice, so that no two trees are alike."""
    rows = rng.permutation(n)
    return np.array([rng.permutation([*np.delete(rows, b), rows[b - 1]]) for b in range(trees)])


def subsets(rng, trees, d):
    """Two features for each tree, in order. No two trees have the same pair."""
    features = rng.permutation(d)
    return np.sort([[features[b], features[b - 1]] for b in range(trees)])


def nearly_tied(rng, size):
    """Three samples whose second split is better than the first: by 4e-10, a tie, or at size 2 by 4e-7."""
    X, low = np.cumsum(rng.integers(1, 4, (3, 1)), axis=0).astype(float), rng.integers(1, 5)
    return X, np.array([low, low + 4, low - (1e-10 if size == 1 else 1e-7)])
