"""The ring data of the features assignment."""

import numpy as np


def ring_data(rng, n):
    """Draw n points X, of shape (n, 2), and their labels y. rng is an np.random.default_rng().

    Class 0 lies within 1 of the point (2, -1), and class 1 between 1.5 and 2.5 from it.
    """
    y = rng.permutation(n) % 2
    radius = np.where(y == 0, np.sqrt(rng.uniform(0, 1, n)), rng.uniform(1.5, 2.5, n))
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([2 + radius * np.cos(angle), -1 + radius * np.sin(angle)]), y
