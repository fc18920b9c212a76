"""Decide, with numpy alone, whether labelled points are linearly separable."""

import numpy as np


def is_separable(Phi, y):
    """Look for a separator by Newton's method on the logistic loss.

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
            return True
    return False
