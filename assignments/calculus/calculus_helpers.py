"""Functions for the checks to pass to yours. Each takes an array of any shape and returns a number."""

import numpy as np


def tangle(x):
    """A cubic in which every entry has its own weight and also interacts with all the others."""
    entries = np.ravel(x)
    return float(np.arange(1, entries.size + 1) @ entries**3 + entries.sum() ** 2)


def bowl(x):
    """Convex, and steeper than a quadratic."""
    return float(np.sum(np.power(x, 4) + np.square(x)))


def dome(x):
    """Concave."""
    return 5 - bowl(x)
