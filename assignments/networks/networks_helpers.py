"""Three data sets that no straight line separates.

Each function takes an np.random.default_rng() and a count, and returns X, of shape (n, 2), and
the labels y, of shape (n,).
"""

import numpy as np


def moons(rng, n):
    """Draw two half circles that hook into each other."""
    y = rng.permutation(n) % 2
    angle = rng.uniform(0, np.pi, n)
    upper_moon = np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.4])
    return 1.2 * upper_moon * (1 - 2 * y)[:, None] + rng.normal(0, 0.08, (n, 2)), y


def quadrants(rng, n):
    """Draw four squares, with opposite corners in the same class."""
    X = rng.uniform(0.15, 1.6, (n, 2)) * rng.choice([-1, 1], (n, 2))
    return X, (X[:, 0] * X[:, 1] < 0).astype(int)


def rings(rng, n):
    """Draw a disc of class 0 inside a ring of class 1."""
    y = rng.permutation(n) % 2
    radius, angle = rng.uniform(0, 0.7, n) + 1.1 * y, rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), y
