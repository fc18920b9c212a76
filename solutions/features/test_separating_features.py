"""Any map of the ring data is right if a linear classifier can finish the job."""

import numpy as np
import pytest

from assignments.features.features_helpers import count_separated

pytestmark = pytest.mark.exercise("separating_features")


@pytest.mark.points(3)
def test_separates(student, rng):
    """A linear classifier separates 400 new points"""
    assert count_separated(student.separating_features, 400, rng) == 400


def test_is_narrow(student, rng):
    """It does so with at most two features"""

    def narrow(X):
        Phi = student.separating_features(X)
        assert np.shape(Phi)[1] <= 2
        return Phi

    assert count_separated(narrow, 400, rng) == 400
