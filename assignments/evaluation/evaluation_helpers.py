"""A learning algorithm and two losses, for the checks to pass to your functions."""

from statistics import median

import numpy as np


def local_median(X_train, y_train, X_held_out, radius=1.25):
    """Guess the median label of the training rows within `radius` in every feature, or of all if none is."""
    near = np.abs(X_held_out[:, None] - X_train).max(axis=2) < radius
    return np.array([median(y_train[rows] if rows.any() else y_train) for rows in near])


def absolute_error(guess, y):
    """The mean distance between guess and label."""
    return float(np.mean(np.abs(guess - y)))


def lopsided_error(guess, y):
    """Like absolute_error, but guessing too high costs three times as much as guessing too low."""
    return float(np.mean(np.maximum(3 * (guess - y), y - guess)))
