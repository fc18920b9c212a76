"""Any map of the ring data is right if a linear classifier can finish the job."""

import numpy as np
import pytest

from assignments.features.features_helpers import ring_data

pytestmark = pytest.mark.exercise("separating_features")


def mapped(student, X):
    Phi = np.asarray(student.separating_features(X), dtype=float)
    assert Phi.ndim == 2
    assert len(Phi) == len(X)
    assert 1 <= Phi.shape[1] <= 6
    assert np.isfinite(Phi).all()
    return Phi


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


@pytest.mark.points(3)
def test_separates(student, rng):
    """A linear classifier separates the mapped ring data"""
    X, y = ring_data(rng, 400)
    Phi = mapped(student, X)
    assert is_separable(Phi, y)
    # A map that looks at the whole batch, its mean for example, could not be used on a new point.
    np.testing.assert_allclose(mapped(student, X[:3]), Phi[:3], rtol=1e-4, atol=1e-6)


def test_is_narrow(student, rng):
    """The map has at most two features"""
    assert mapped(student, ring_data(rng, 10)[0]).shape[1] <= 2
