"""The ring data of the features assignment, and a check of whether a map separates it."""

import numpy as np


def ring_data(rng, n):
    """Draw n points X, of shape (n, 2), and their labels y. rng is an np.random.default_rng().

    Class 0 lies within 1 of the point (2, -1), and class 1 between 1.5 and 2.5 from it.
    """
    y = rng.permutation(n) % 2
    radius = np.where(y == 0, np.sqrt(rng.uniform(0, 1, n)), rng.uniform(1.5, 2.5, n))
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([2 + radius * np.cos(angle), -1 + radius * np.sin(angle)]), y


def count_separated(separating_features, n, seed):
    """Map n points of the ring data, fit a linear classifier, and count the points that it gets right.

    This is the public check of separating_features, and a right map scores n.
    """
    X, y = ring_data(np.random.default_rng(seed), n)
    Phi = np.asarray(separating_features(X), dtype=float)
    if Phi.ndim != 2 or len(Phi) != n or not 1 <= Phi.shape[1] <= 6:
        raise ValueError(f"the features have shape {Phi.shape}, but need ({n}, m) with m from 1 to 6")
    if not np.isfinite(Phi).all():
        raise ValueError("the features hold a NaN or an infinity")
    few = np.asarray(separating_features(X[:3]), dtype=float)
    if few.shape != Phi[:3].shape or not np.allclose(few, Phi[:3], rtol=1e-4, atol=1e-6):
        raise ValueError("a point's features depend on the other points, so a new point could not be mapped")
    return int(labelled_rightly(Phi, y).sum())


def labelled_rightly(Phi, y):
    """Which points a linear classifier gets right, after Newton's method on the logistic loss.

    That loss falls to 0 exactly when there is a separator, and Newton's method is indifferent
    to the features' scales, where a perceptron would fail right answers with a thin margin.
    """
    centred = Phi - np.median(Phi, axis=0)
    scale = np.abs(centred).max(axis=0)
    signed = np.column_stack([centred / np.where(scale, scale, 1), np.ones(len(y))]) * (2 * y - 1)[:, None]
    margins = np.zeros(len(y))
    for _ in range(100):
        wrong = np.exp(-np.logaddexp(0, margins))  # each sample's probability of the other label
        root = np.sqrt(wrong * (1 - wrong)) + 1e-12
        step = signed @ np.linalg.lstsq(signed * root[:, None], wrong / root, rcond=None)[0]
        trials = margins + 2.0 ** np.arange(-8, 4)[:, None] * step
        margins = trials[np.logaddexp(0, -trials).sum(axis=1).argmin()]
        if (margins > 1e-6).all():
            break
    return margins > 1e-6
