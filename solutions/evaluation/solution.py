"""Evaluating a predictor: worked solutions."""

import numpy as np


def mean_squared_error(guess, y):
    """The mean of the squared differences between guesses and labels."""
    total = 0.0
    for i in range(len(y)):
        # Square before adding, or errors of opposite sign would cancel.
        total += (guess[i] - y[i]) ** 2
    return total / len(y)


def zero_one_error(guess, y):
    """The fraction of the guessed labels that are wrong."""
    wrong = 0
    for i in range(len(y)):
        # Compare, do not subtract: labels are names, and every wrong guess costs the same.
        if guess[i] != y[i]:
            wrong += 1
    return wrong / len(y)


def split_data(order, n_validation, n_test):
    """Cut shuffled indices into (train, validation, test)."""
    # Count from the front. order[-n_test:] looks right, but for n_test = 0 it is the whole array.
    test_start = len(order) - n_test
    validation_start = test_start - n_validation
    return order[:validation_start], order[validation_start:test_start], order[test_start:]


def kfold_indices(n, k):
    """Cut 0 .. n-1 into k consecutive folds, the longer ones first."""
    folds = []
    start = 0
    for fold in range(k):
        size = n // k
        # n % k indices are left over. Hand them out one each, not all to one fold.
        if fold < n % k:
            size += 1
        folds.append(np.arange(start, start + size))
        start += size
    return folds


def cross_validate(fit_predict, loss, X, y, k):
    """The mean of the k scores got by holding out each fold in turn."""
    n = len(y)
    total = 0.0
    for held_out in kfold_indices(n, k):
        # Train on the rows both before and after the fold, and never on the fold itself.
        train = [i for i in range(n) if i not in held_out]
        guess = fit_predict(X[train], y[train], X[held_out])
        # The guess comes first: a loss need not be symmetric.
        total += loss(guess, y[held_out])
    return total / k


def select_hyperparameter(fit_predict, loss, X, y, k, candidates):
    """The first candidate with the lowest cross-validation score."""

    def score(candidate):
        # cross_validate passes three arguments, so fix the fourth here.
        def fit_predict_candidate(X_train, y_train, X_held_out):
            return fit_predict(X_train, y_train, X_held_out, candidate)

        return cross_validate(fit_predict_candidate, loss, X, y, k)

    scores = [score(candidate) for candidate in candidates]
    # argmin gives the position of the first lowest score. Return the candidate, not that position.
    return candidates[np.argmin(scores)]
