"""Public helpers of the regression assignment."""

import numpy as np


def fitted_values(theta, X, y):
    """What least_squares is judged by: all minimisers predict the same on the training data."""
    return np.einsum("nd,d->n", X, theta)
