"""When a small training error promises a small error on new data."""

import math
from itertools import combinations

import numpy as np

from .arrays import Ints


def hoeffding_bound(n: int, n_hypotheses: int, eps: float) -> float:
    """Bound the chance that any hypothesis has training and true errors more than eps apart.

        bound = 2 * n_hypotheses * exp(-2 * eps^2 * n)

    n >= 1 is the number of samples, n_hypotheses >= 1 and 0 < eps < 1. Returns the bound as it
    is, even when it is above 1.

    >>> round(float(hoeffding_bound(200, 10, 0.1)), 3)
    0.366
    """
    return 2 * n_hypotheses * math.exp(-2 * eps**2 * n)


def generalization_gap(n: int, n_hypotheses: int, delta: float) -> float:
    """The eps at which the Hoeffding bound equals delta.

        gap = sqrt(ln(2 * n_hypotheses / delta) / (2 * n))

    With probability at least 1 - delta, every hypothesis has a training error within this gap
    of its true error. n >= 1, n_hypotheses >= 1 and 0 < delta < 1. Returns the gap as it is,
    even when it is above 1.

    >>> round(float(generalization_gap(200, 10, 0.05)), 3)
    0.122
    """
    return math.sqrt(math.log(2 * n_hypotheses / delta) / (2 * n))


def sample_size(n_hypotheses: int, eps: float, delta: float) -> int:
    """The least whole number of samples n with 2 * n_hypotheses * exp(-2 * eps^2 * n) <= delta.

    n_hypotheses >= 1, 0 < eps < 1 and 0 < delta < 1. Returns an integer, which must be exact.

    >>> int(sample_size(10, 0.1, 0.05))
    300
    """
    return math.ceil(math.log(2 * n_hypotheses / delta) / (2 * eps**2))


def count_dichotomies(labelings: Ints) -> int:
    """The number of different ways in which the hypotheses label the points.

    labelings is (hypotheses, points), each at least 1, and holds 0s and 1s: entry [h, i] is the
    label that hypothesis h gives to point i. Hypotheses that agree on every point count once.
    There may be as many as 100 points. Returns an integer.

    >>> int(count_dichotomies(np.array([[0, 1], [1, 0], [0, 1], [1, 1]])))
    3
    """
    return len({tuple(row) for row in labelings.tolist()})


def shatters(labelings: Ints) -> bool:
    """Whether the hypotheses label the points in every possible way.

    labelings is (hypotheses, points), each at least 1, and holds 0s and 1s: entry [h, i] is the
    label that hypothesis h gives to point i. Rows may repeat. Returns True or False.

    >>> bool(shatters(np.array([[0, 1], [1, 0], [0, 1], [1, 1]])))
    False
    >>> bool(shatters(np.array([[0, 1], [1, 0], [0, 0], [1, 1]])))
    True
    """
    return count_dichotomies(labelings) == 2 ** labelings.shape[1]


def vc_dimension(labelings: Ints) -> int:
    """The size of the largest set of the points that the hypotheses shatter.

    labelings is (hypotheses, points) and holds 0s and 1s: entry [h, i] is the label that
    hypothesis h gives to point i. There is at least one hypothesis, and there are 1 to 7 points.

    A set of points is any choice of columns, adjacent or not. It is shattered when the rows show
    every possible labeling of those columns. Returns an integer: 0 if no point gets both labels.

    >>> int(vc_dimension(np.array([[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 1, 1]])))
    2
    """
    n_points = labelings.shape[1]
    for size in range(1, n_points + 1):
        # Every subset of a shattered set is shattered, so the first size that fails is the last to try.
        if not any(shatters(np.take(labelings, s, axis=1)) for s in combinations(range(n_points), size)):
            return size - 1
    return n_points


def regularized_error(train_error: float, omega: float, lam: float, n: int) -> float:
    """The training error plus a charge for the complexity omega of the hypothesis.

        error = train_error + (lam / n) * omega

    train_error is already a mean over the n >= 1 samples. omega >= 0 and lam >= 0 are numbers.
    Returns a number.

    >>> round(float(regularized_error(0.1, 8.0, 0.5, 20)), 3)
    0.3
    """
    return train_error + lam / n * omega
