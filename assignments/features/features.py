"""Feature maps.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def polynomial_features(X, degree):
    """Map each sample to all monomials of its features, up to a total degree.

    Each monomial appears once. They are ordered by degree, beginning with the constant 1, and
    within a degree as in a dictionary, by the sorted indices of their factors. For two features:
        1,   x1, x2,   x1 x1, x1 x2, x2 x2,   x1 x1 x1, x1 x1 x2, x1 x2 x2, x2 x2 x2,   ...
    For three, degree 2 runs x1 x1, x1 x2, x1 x3, x2 x2, x2 x3, x3 x3.

    X is (n, d) and degree is an integer, 0 or more.
    Returns (n, m), a column per monomial, where m is (d + degree) choose degree.

    >>> polynomial_features(np.array([[2.0, 3]]), 2)
    array([[1., 2., 3., 4., 6., 9.]])
    """
    raise NotImplementedError


def standardize(train, test):
    """Shift and scale every feature, using statistics of the training set alone.

    In both arrays, column j becomes (x - mean) / deviation, where the mean and the standard
    deviation are those of column j of train. Use the population deviation, whose variance
    divides by n. Where a training column's maximum equals its minimum, use a deviation of 1.
    Rounding can leave such a column's computed deviation just above 0, so do not test that.

    train is (n, d) and test is (m, d). They may hold integers, and must not be changed.
    Returns (new_train, new_test), float arrays of the same two shapes.

    >>> new_train, new_test = standardize(np.array([[1, 7], [5, 7]]), np.array([[4, 9]]))
    >>> new_train.tolist(), new_test.tolist()
    ([[-1.0, 0.0], [1.0, 0.0]], [[0.5, 2.0]])
    """
    raise NotImplementedError


def one_hot(labels, k):
    """Encode each label as a row of zeros with a 1 in that label's column.

    labels is (n,), integers from 0 to k - 1. A class need not appear to have its column.
    Returns an (n, k) array.

    >>> one_hot(np.array([2, 0]), 4)
    array([[0., 0., 1., 0.],
           [1., 0., 0., 0.]])
    """
    raise NotImplementedError


def separating_features(X):
    """Design features in which the ring data is linearly separable.

    In that data, which features_helpers.ring_data draws, class 0 lies within distance 1 of the
    point (2, -1), and class 1 between distances 1.5 and 2.5 of it. Any map is right if some
    linear classifier with an offset labels every mapped point correctly. Each row of the result
    must depend on that row of X alone.

    X is (n, 2). Returns finite numbers of shape (n, m), with m from 1 to 6. A map with m at
    most 2 earns full marks, and a wider one most of them.

    >>> len(separating_features(np.array([[2.0, -1], [0, 0], [4, -1]])))
    3
    """
    raise NotImplementedError
