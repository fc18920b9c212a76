"""Evaluating a predictor.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def mean_squared_error(guess, y):
    """The mean of (guess[i] - y[i])^2, with no factor 1/2 and no square root.

    guess and y are both (n,), with n >= 1. Returns a number.

    >>> float(mean_squared_error(np.array([1.0, 5.0]), np.array([2.0, 2.0])))
    5.0
    """
    raise NotImplementedError


def zero_one_error(guess, y):
    """The fraction of the guessed labels that are wrong, from 0 to 1.

    guess and y are both (n,), with n >= 1. Labels are integers, and there may be more than two
    classes. Returns a number.

    >>> float(zero_one_error(np.array([0, 1, 2, 1]), np.array([0, 1, 0, 1])))
    0.25
    """
    raise NotImplementedError


def split_data(order, n_validation, n_test):
    """Cut a shuffled list of sample indices into training, validation and test indices.

    order is (n,), a permutation of 0 .. n-1. Its last n_test entries are the test set, the
    n_validation entries before those are the validation set, and all earlier ones, at least
    one, are the training set. n_validation and n_test may each be 0.

    Returns (train, validation, test): three integer arrays, each in the sequence of order.

    >>> split_data(np.array([4, 0, 5, 2, 1, 3]), 2, 1)
    (array([4, 0, 5]), array([2, 1]), array([3]))
    """
    raise NotImplementedError


def kfold_indices(n, k):
    """Cut the indices 0 .. n-1 into k folds of consecutive indices, without shuffling.

    Each fold has n // k indices, except that the first n % k folds have one more.
    2 <= k <= n. Returns a list of k integer arrays.

    >>> kfold_indices(8, 3)
    [array([0, 1, 2]), array([3, 4, 5]), array([6, 7])]

    Write this one without np.array_split.
    """
    raise NotImplementedError


def cross_validate(fit_predict, loss, X, y, k):
    """The k-fold cross-validation score of a learning algorithm.

    Cut the rows into the folds of kfold_indices(n, k). Hold out each fold in turn, train on all
    the other rows, and score the guesses for the fold:

        guess = fit_predict(X_train, y_train, X_held_out)
        score = loss(guess, y_held_out)

    Return the plain mean of the k scores: a longer fold counts no more than a shorter one.
    X is (n, d), y is (n,) and 2 <= k <= n. The order of the arguments of loss matters.

    >>> def guess_largest(X_train, y_train, X_held_out):
    ...     return np.full(len(X_held_out), y_train.max())
    >>> y = np.array([1.0, 2.0, 4.0])
    >>> float(cross_validate(guess_largest, mean_squared_error, np.zeros((3, 1)), y, 2))
    5.25
    """
    raise NotImplementedError


def select_hyperparameter(fit_predict, loss, X, y, k, candidates):
    """The candidate with the lowest k-fold cross-validation score.

    Score each candidate as cross_validate does. Here the learning algorithm takes the candidate
    as a fourth argument:

        guess = fit_predict(X_train, y_train, X_held_out, candidate)

    X is (n, d), y is (n,) and 2 <= k <= n. candidates is a list of one or more numbers, in any
    order. Returns the best candidate itself, not its position. Of candidates with exactly the
    same score, the one that comes first in the list wins.

    >>> def guess_constant(X_train, y_train, X_held_out, candidate):
    ...     return np.full(len(X_held_out), candidate)
    >>> X, y = np.zeros((4, 1)), np.array([4.0, 6.0, 5.0, 7.0])
    >>> float(select_hyperparameter(guess_constant, mean_squared_error, X, y, 2, [9.0, 5.0, 1.0]))
    5.0
    """
    raise NotImplementedError
