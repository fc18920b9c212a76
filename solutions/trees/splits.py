"""Labels and candidate splits, for both parts of the key."""

import numpy as np

LAST_TIE = (
    "Of several equally good splits you keep the last. Take the lowest feature, then the lowest threshold."
)


def labels(rng, counts, classes=None):
    """Shuffled labels, with counts[i] of the i-th class."""
    return rng.permutation(np.repeat(np.arange(len(counts)) if classes is None else classes, counts))


def odd_classes(rng):
    """Three labels, one of them negative, with gaps between them."""
    return np.array([-rng.integers(1, 4), rng.integers(1, 4), rng.integers(5, 10)])


def midpoints(values):
    return (values[:-1] + values[1:]) / 2


def scored_splits(X, y, cost, thresholds=lambda x: midpoints(np.unique(x))):
    """Every candidate as (score, feature, threshold), best first. Rounding lets near scores tie."""
    splits = [(j, t, x >= t) for j, x in enumerate(X.T) for t in thresholds(x)]
    return sorted((round(cost(y[~right], y[right]), 9), j, t) for j, t, right in splits)


def squared_error(left, right):
    return len(left) * left.var() + len(right) * right.var()


def last_of_the_best(splits):
    return max(split for split in splits if split[0] == splits[0][0])[1:]


def tied_splits(rng, size, half):
    """Symmetric targets on two mirrored columns; at size 2, XOR, where no split gains anything."""
    if size == 2:
        return np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]) + rng.integers(9, size=2), half[[0, 1, 1, 0]]
    x, order = np.cumsum(rng.integers(1, 4, 2 * len(half))), rng.permutation(2 * len(half))
    return np.column_stack([x, -x])[order].astype(float), np.concatenate([half, half[::-1]])[order]


def nearly_tied(rng, size):
    """Three samples whose second split is better than the first: by less than 1e-9, or at size 3 by more."""
    x, low = np.cumsum(rng.integers(1, 4, (3, 1)), axis=0), rng.integers(1, 5)
    return x.astype(float), np.array([low, low + rng.integers(2, 5), low - (1e-10 if size < 3 else 1e-7)])


def disputed(rng, size):
    """(X, y). Variances, absolute errors, and errors about a median or an extreme, pick another split.

    Size 2 is the mirror image, with negative targets, in case only one side is scored wrongly.
    """
    X = np.cumsum(rng.integers(1, 4, (6, 1)), axis=0).astype(float)
    y = np.array([6, 1, 5, 6, 7, 9], dtype=float) + rng.integers(1, 9)
    return (X, y) if size == 1 else (-X, -y)
