"""Any map of the ring data is right if a linear classifier can finish the job."""

import numpy as np
import pytest

from assignments.features.features_helpers import ring_data
from solutions.features.separability import is_separable

pytestmark = pytest.mark.exercise("separating_features")


def mapped(student, X):
    Phi = np.asarray(student.separating_features(X), dtype=float)
    assert Phi.ndim == 2
    assert len(Phi) == len(X)
    assert 1 <= Phi.shape[1] <= 6
    assert np.isfinite(Phi).all()
    return Phi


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
