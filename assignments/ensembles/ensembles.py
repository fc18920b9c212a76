"""Ensembles.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def majority_vote(predictions):
    """Combine classifiers: for each query, the label that most of them predict.

    The label with the most votes wins even if it has fewer than half. A tie goes to the lowest.

    predictions: (B, m), one row for each of B classifiers and one column for each of m queries.
        Labels are integers, which may be negative or skip values.
    Returns (m,) labels.

    >>> majority_vote(np.array([[1, 4], [0, 2], [1, 3]]))
    array([1, 2])
    """
    raise NotImplementedError


def bagging_predict(X, y, samples, X_query, max_leaf_size):
    """Grow one regression tree on each bootstrap sample, and average their predictions.

    Tree b is trained on the rows samples[b] of X and y. A row listed twice counts twice, in errors,
    means and leaf sizes alike. Trees follow the handout's rules; write or paste your own. In short:
    split on the least summed squared error, at a midpoint between distinct values; x >= threshold
    goes right; scores within 1e-9 tie, and the lowest feature, then threshold, wins. A node is a
    leaf, predicting its mean, at max_leaf_size rows or fewer, with equal targets, or with no split.

    X: (n, d). y: (n,).
    samples: (B, s) row indices, one bootstrap sample for each of B trees.
    X_query: (m, d). max_leaf_size: at least 1.
    Returns (m,) predictions.

    >>> X, y = np.array([[0.0], [2.0], [6.0]]), np.array([1.0, 3.0, 8.0])
    >>> bagging_predict(X, y, np.array([[0, 0, 1], [0, 2, 2]]), np.array([[2.0], [5.0]]), 1)
    array([2. , 5.5])
    """
    raise NotImplementedError


def random_forest_predict(X, y, samples, features, X_query, max_leaf_size):
    """Bagging in which each tree may split only on its own subset of the features.

    Tree b is trained on the rows samples[b], repeats included, and uses only the columns
    features[b], at every one of its nodes. Trees are grown as for bagging_predict. A subset comes
    in any order; a tie between splits goes to the feature with the lowest index in X itself.

    X: (n, d). y: (n,).
    samples: (B, s) row indices. features: (B, f) column indices, distinct within each row.
    X_query: (m, d), with all d columns. max_leaf_size: at least 1.
    Returns (m,): the mean of the B trees' predictions.

    >>> X, y = np.array([[0.0, 0.0], [2.0, 2.0]]), np.array([1.0, 4.0])
    >>> samples, features = np.array([[0, 1], [0, 1]]), np.array([[0], [1]])
    >>> random_forest_predict(X, y, samples, features, np.array([[0.0, 2.0]]), 1)
    array([2.5])
    """
    raise NotImplementedError


def boosting_predict(X, y, stages, rate, X_query):
    """Gradient boosting for the squared loss: each stump corrects what the ones before it missed.

    Start from the constant model F(x) = mean(y). In each stage, fit a stump h to the residuals
    y - F(X), and then let F(x) become F(x) + rate * h(x).

    A stump makes one split and predicts the mean residual of each side. It takes the split of least
    summed squared error, at a midpoint between distinct values; x >= threshold goes right; scores
    within 1e-9 tie, and the lowest feature, then the lowest threshold, wins.

    X: (n, d), with at least one feature that is not constant. y: (n,).
    stages: the number of stumps, 0 or more. rate: the learning rate, above 0 and at most 1.
    X_query: (m, d).
    Returns F(X_query), (m,).

    >>> X, y = np.array([[0.0], [2.0]]), np.array([2.0, 10.0])
    >>> boosting_predict(X, y, 2, 0.5, X)
    array([3., 9.])
    """
    raise NotImplementedError
