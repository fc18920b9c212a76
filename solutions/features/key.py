"""Hidden cases and known mistakes for feature maps."""

from itertools import product

import numpy as np

from assignments.features import features_helpers as helpers
from reference import features
from softmark import Exercise

polynomial = Exercise(features.polynomial_features)


def samples(rng, n, d):
    """Draw features that differ in size from each other and from 1, so that no two monomials agree."""
    return (1.3 + 0.4 * rng.permutation(d) + rng.uniform(0, 0.2, (n, d))) * rng.choice([-1, 1], (n, d))


@polynomial.cases("two features")
def two_features(rng, size):
    return samples(rng, size, 2), [2, 2, 3, 4][size - 1]


@polynomial.cases("one feature, and degrees 0 and 1")
def low_degrees(rng, size):
    d, degree = [(1, 3), (2, 0), (3, 1), (1, 5)][size - 1]
    return samples(rng, size + 1, d), degree


@polynomial.cases("many features", count=3)
def many_features(rng, size):
    return samples(rng, size, 3 + size // 3), 2 + size // 2


@polynomial.cases("equal features, zeros and ones", count=3)
def coinciding_monomials(rng, size):
    X = samples(rng, size + 1, 2)
    X[:, 1] = [X[:, 0], 0, 1][size - 1]
    return X, 2


@polynomial.mistake("You have the powers of each feature, but not the products of different features.")
def no_cross_terms(X, degree):
    return np.hstack([np.ones((len(X), 1)), *(X**power for power in range(1, degree + 1))])


@polynomial.mistake("`x1 x2` and `x2 x1` are the same monomial, and it should appear once.")
def cross_terms_repeated(X, degree):
    orderings = (
        factors for order in range(degree + 1) for factors in product(range(X.shape[1]), repeat=order)
    )
    return np.column_stack([X[:, list(factors)].prod(axis=1) for factors in orderings])


@polynomial.mistake("The monomial of degree 0 is missing: the first column is constant.")
def no_constant(X, degree):
    return features.polynomial_features(X, degree)[:, 1:]


@polynomial.mistake("You stop one degree early. Monomials of degree `degree` itself belong too.")
def top_degree_missing(X, degree):
    return features.polynomial_features(X, degree - 1)


standardize = Exercise(features.standardize, atol=1e-5)


def spread(rng, n, d):
    """Draw columns with different means, and with deviations well above 1."""
    steps = rng.permuted(np.tile(np.arange(n)[:, None], d), axis=0)
    return (steps + rng.uniform(0, 0.3, (n, d))) * (4 + np.arange(d)) + 5 * np.arange(d) - 1


@standardize.cases("typical data")
def typical(rng, size):
    return spread(rng, size + 1, size), spread(rng, size + 2, size) + 3


@standardize.cases("integers, and a single test sample", count=3)
def integers(rng, size):
    return spread(rng, size + 2, 2).astype(int) * [1, -1], rng.integers(-9, 10, (1, 2))


@standardize.cases("constant columns")
def constant_columns(rng, size):
    train, test = spread(rng, 3 if size < 4 else 1, size + 1), spread(rng, 2, size + 1)
    train[:, rng.integers(size + 1)] = [-4.0, 0.1, 0.7, 0.0][size - 1]  # the means of the middle two round
    return train, test


@standardize.cases("columns that are nearly constant", count=3)
def nearly_constant(rng, size):
    train, test = spread(rng, 4, 2), spread(rng, 2, 2)
    train[[1, 3]] = train[0]
    scale = [1, 1e-4, 1e-18][size - 1]  # no bound on the deviation tells the last from a constant
    return train * scale, test * scale


@standardize.mistake("You standardised the test set by its own statistics. Both sets use the training set's.")
def test_uses_own_statistics(train, test):
    return features.standardize(train, train)[0], features.standardize(test, test)[0]


@standardize.mistake("Your statistics include the test set, which leaks it into training.")
def pooled_statistics(train, test):
    both = np.vstack([train, test])
    return features.standardize(both, train)[1], features.standardize(both, test)[1]


def scaled(train, test, deviation):
    return (train - train.mean(axis=0)) / deviation, (test - train.mean(axis=0)) / deviation


@standardize.mistake("Your variance divides by n - 1. This exercise uses the population variance.")
def sample_deviation(train, test):
    deviation = train.std(axis=0, ddof=min(1, len(train) - 1))  # numpy warns of n - 1 for a single row
    return scaled(train, test, np.where(np.ptp(train, axis=0) == 0, 1, deviation))


@standardize.mistake("A constant column has no spread to divide by. It needs a rule of its own.")
def divides_by_zero(train, test):
    return scaled(train, test, train.std(axis=0))


@standardize.mistake(
    "Three copies of 0.1 have a computed deviation just above 0. Spot constants another way."
)
def deviation_compared_with_zero(train, test):
    return scaled(train, test, np.where(train.std(axis=0) == 0, 1, train.std(axis=0)))


@standardize.mistake("You used one mean and one deviation for the whole table. Each feature has its own.")
def no_axis(train, test):
    return (train - train.mean()) / train.std(), (test - train.mean()) / train.std()


@standardize.mistake(
    "You store the results in an array of the input's type, so integers lose their fractions."
)
def integers_truncated(train, test):
    return tuple(new.astype(old.dtype) for new, old in zip(features.standardize(train, test), (train, test)))


@standardize.mistake(
    "You set a constant column to 0 in the test set too. Test values may differ, and are still shifted."
)
def constant_columns_zeroed(train, test):
    return tuple(np.where(np.ptp(train, axis=0) == 0, 0, new) for new in features.standardize(train, test))


one_hot = Exercise(features.one_hot)


@one_hot.cases("every class appears")
def every_class(rng, size):
    return rng.permutation(np.append(np.arange(size + 1), rng.integers(size + 1, size=size))), size + 1


@one_hot.cases("the last class is absent", count=3)
def last_absent(rng, size):
    return rng.integers(size + 1, size=size), size + 2


@one_hot.cases("the first class is absent", count=3)
def first_absent(rng, size):
    return np.append(size + 1, rng.integers(1, size + 2, size + 1)), size + 2


@one_hot.mistake("Your width comes from the largest label that appears. It should be `k` regardless.")
def width_from_labels(labels, k):
    return features.one_hot(labels, labels.max() + 1)


@one_hot.mistake("You have a column per sample. In this course, samples are rows.")
def samples_as_columns(labels, k):
    return features.one_hot(labels, k).T


@one_hot.mistake("Every row gets every label's 1. Do you set whole columns, or are all rows the same list?")
def whole_columns_set(labels, k):
    return np.tile(features.one_hot(labels, k).max(axis=0), (len(labels), 1))


@one_hot.mistake(
    "You number only the classes that appear, so an absent one shifts the rest. A label is its own column."
)
def classes_renumbered(labels, k):
    return features.one_hot(np.unique(labels, return_inverse=True)[1], k)


separating = Exercise(features.separating_features, driver=helpers.count_separated)


# The driver runs beside the student's code, which could forge its count, so only the hidden tests score.
@separating.cases("the ring data", count=2, scored=False)
def ring_sample(rng, size):
    return 200 * size, int(rng.integers(1000))


@separating.mistake("You measure distance from the origin, but the rings have another centre.")
def distance_from_origin(X):
    return (X**2).sum(axis=1, keepdims=True)


@separating.mistake("Shifting or stretching the points leaves a ring a ring. The map has to be nonlinear.")
def linear_map(X):
    return X - [2, -1]
