"""Worked solutions: ensembles."""

from itertools import pairwise

import numpy as np


def squared_error(y):
    """Sum the squared distances of some targets from their mean."""
    return np.sum((y - np.mean(y)) ** 2)


def best_regression_split(X, y):
    """Find the (feature, threshold) that leaves the least squared error."""
    scores = {}
    for feature in range(X.shape[1]):
        values = X[:, feature]
        # np.unique sorts and drops repeats, so every midpoint has samples on both sides.
        for low, high in pairwise(np.unique(values)):
            threshold = (low + high) / 2
            right = values >= threshold
            scores[feature, threshold] = squared_error(y[~right]) + squared_error(y[right])
    # Find the best score first and its ties afterwards, or rounding would choose among equal splits.
    best = min(scores.values())
    tied = [split for split in scores if scores[split] - best <= 1e-9]
    return min(tied)  # Tuples compare by feature first, and then by threshold.


def tree_predict(X, y, X_query, max_leaf_size):
    """Grow a regression tree and send the queries down it as it grows, so that it need not be stored."""
    # Equal samples can have different targets, so they need a test of their own.
    if len(y) <= max_leaf_size or len(set(y)) == 1 or len(np.unique(X, axis=0)) == 1:
        return np.full(len(X_query), np.mean(y))
    feature, threshold = best_regression_split(X, y)
    right = X[:, feature] >= threshold
    query_right = X_query[:, feature] >= threshold
    predictions = np.zeros(len(X_query))
    predictions[~query_right] = tree_predict(X[~right], y[~right], X_query[~query_right], max_leaf_size)
    predictions[query_right] = tree_predict(X[right], y[right], X_query[query_right], max_leaf_size)
    return predictions


def majority_vote(predictions):
    """Find, for each query, the label that most classifiers predict."""
    winners = []
    for votes in predictions.T:  # A query's votes are a column, not a row.
        # np.unique sorts the labels and argmax takes the first of the highest counts, so a tie goes
        # to the lowest label. np.bincount would refuse negative labels.
        labels, counts = np.unique(votes, return_counts=True)
        winners.append(labels[np.argmax(counts)])
    return np.array(winners)


def bagging_predict(X, y, samples, X_query, max_leaf_size):
    """Grow one regression tree on each bootstrap sample, and average their predictions."""
    # X[rows] repeats a row that is listed twice. A set or a boolean mask would lose the repeats.
    predictions = [tree_predict(X[rows], y[rows], X_query, max_leaf_size) for rows in samples]
    return np.mean(predictions, axis=0)


def random_forest_predict(X, y, samples, features, X_query, max_leaf_size):
    """Bag trees that each may split only on their own subset of the features."""
    predictions = []
    for rows, subset in zip(samples, features):
        # Sorted, the tree's lowest column is also the lowest in X, so ties break the right way.
        # np.sort makes a copy, whereas subset.sort() would change the caller's array.
        columns = np.sort(subset)
        # The tree numbers its columns afresh, so the queries must be cut down in the same way.
        predictions.append(tree_predict(X[rows][:, columns], y[rows], X_query[:, columns], max_leaf_size))
    return np.mean(predictions, axis=0)


def boosting_predict(X, y, stages, rate, X_query):
    """Add up stumps, each fitted to what the ones before it missed."""
    # Follow the model F in two places: on X for the residuals, and on X_query for the answer.
    fitted = np.full(len(X), np.mean(y))
    predictions = np.full(len(X_query), np.mean(y))
    for _ in range(stages):
        residuals = y - fitted
        feature, threshold = best_regression_split(X, residuals)
        right = X[:, feature] >= threshold
        left_mean, right_mean = np.mean(residuals[~right]), np.mean(residuals[right])
        # The rate applies to both, so that the next stump sees what this one left undone.
        fitted += rate * np.where(right, right_mean, left_mean)
        predictions += rate * np.where(X_query[:, feature] >= threshold, right_mean, left_mean)
    return predictions
