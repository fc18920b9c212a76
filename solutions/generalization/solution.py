"""Generalization: worked solutions."""

import math
from itertools import combinations


def hoeffding_bound(n, n_hypotheses, eps):
    """Bound the chance that any hypothesis has training and true errors more than eps apart."""
    # The leading 2 is there because the training error can be too high or too low.
    one_hypothesis = 2 * math.exp(-2 * eps**2 * n)
    # The union bound adds up the chances. A result above 1 is true, though it says nothing.
    return n_hypotheses * one_hypothesis


def generalization_gap(n, n_hypotheses, delta):
    """The eps at which the Hoeffding bound equals delta."""
    # The logarithm undoes exp, so it is the natural one. Mind the brackets around 2 * n.
    return math.sqrt(math.log(2 * n_hypotheses / delta) / (2 * n))


def sample_size(n_hypotheses, eps, delta):
    """The least whole n at which the Hoeffding bound is at most delta."""
    # Take logarithms of bound <= delta and solve for n.
    needed = math.log(2 * n_hypotheses / delta) / (2 * eps**2)
    # Round up: int or round could leave n just short of the guarantee.
    return math.ceil(needed)


def count_dichotomies(labelings):
    """The number of different rows of labelings."""
    seen = set()
    for row in labelings:
        # A set can hold tuples but not arrays. Packing a row into a numpy integer overflows past 64 points.
        seen.add(tuple(row))
    return len(seen)


def shatters(labelings):
    """Whether the rows show every possible labeling of the points."""
    n_points = labelings.shape[1]
    # Count the different rows, not all the rows: a repeat adds no labeling.
    return count_dichotomies(labelings) == 2**n_points


def vc_dimension(labelings):
    """The size of the largest set of columns that the rows shatter."""
    n_points = labelings.shape[1]
    largest = 0
    for size in range(1, n_points + 1):
        # Try every choice of columns, not only adjacent ones. One shattered set of a size is enough.
        for columns in combinations(range(n_points), size):
            if shatters(labelings[:, list(columns)]):
                largest = size
    return largest


def regularized_error(train_error, omega, lam, n):
    """The training error plus a charge for the complexity omega."""
    # train_error is already a mean, so only the charge is divided by n.
    return train_error + (lam / n) * omega
