"""Ensembles: many regression trees, averaged (bagging, forests) or added in stages (boosting)."""

import numpy as np

from .arrays import Floats, Ints
from .trees import DecisionTree, best_regression_split


def majority_vote(predictions: Ints) -> Ints:
    """Combine classifiers: for each query, the label that most of them predict.

    The label with the most votes wins even if it has fewer than half. A tie goes to the lowest.

    predictions: (B, m), one row for each of B classifiers and one column for each of m queries.
        Labels are integers, which may be negative or skip values.
    Returns (m,) labels.

    >>> majority_vote(np.array([[1, 4], [0, 2], [1, 3]]))
    array([1, 2])
    """
    labels = np.unique(predictions)
    votes = (predictions[:, :, None] == labels).sum(axis=0)
    return labels[votes.argmax(axis=1)]


def bagging_predict(X: Floats, y: Floats, samples: Ints, X_query: Floats, max_leaf_size: int) -> Floats:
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
    every_feature = np.tile(np.arange(X.shape[1]), (len(samples), 1))
    return random_forest_predict(X, y, samples, every_feature, X_query, max_leaf_size)


def random_forest_predict(
    X: Floats, y: Floats, samples: Ints, features: Ints, X_query: Floats, max_leaf_size: int
) -> Floats:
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
    predictions = []
    for rows, columns in zip(samples, np.sort(features, axis=1)):
        tree = DecisionTree(max_leaf_size, "regress")
        tree.fit(X[np.ix_(rows, columns)], y[rows])
        predictions.append(tree.predict(X_query[:, columns]))
    return np.mean(predictions, axis=0)


def boosting_predict(X: Floats, y: Floats, stages: int, rate: float, X_query: Floats) -> Floats:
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
    residuals = y - y.mean()
    prediction = np.full(len(X_query), y.mean())
    for _ in range(stages):
        feature, threshold = best_regression_split(X, residuals)
        right = X[:, feature] >= threshold
        left_step, right_step = rate * residuals[~right].mean(), rate * residuals[right].mean()
        residuals = residuals - np.where(right, right_step, left_step)
        prediction += np.where(X_query[:, feature] >= threshold, right_step, left_step)
    return prediction
