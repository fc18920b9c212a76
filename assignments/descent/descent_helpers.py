"""Objectives for the checks to pass to your functions. `functools.partial` fixes all but theta and i."""

import numpy as np


def bowl(curvature, centre, theta):
    """A quadratic with its minimum, 1, at `centre`."""
    return 1 + float(np.sum(curvature * (theta - centre) ** 2)) / 2


def bowl_gradient(curvature, centre, theta):
    return curvature * (theta - centre)


def pull_towards(points, theta, i):
    """The gradient of sample i's loss, the squared distance from theta to points[i]."""
    return 2 * (theta - points[i])
