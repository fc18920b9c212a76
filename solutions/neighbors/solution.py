"""Nearest neighbours: worked solutions."""

import numpy as np


def pairwise_distances(A, B):
    """The Euclidean distance from every row of A to every row of B."""
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            # Convert before subtracting: in uint8, 3 - 5 is 254, and converting afterwards is too late.
            difference = A[i].astype(float) - B[j].astype(float)
            D[i, j] = np.sqrt(np.sum(difference**2))
    return D


def nearest(distances, k):
    """The indices of the k smallest distances."""
    # A stable sort keeps equal distances in index order. numpy's default sort does not promise that.
    return np.argsort(distances, kind="stable")[:k]


def knn_classify(X, y, X_query, k):
    """Give each query the commonest label among its k nearest training samples."""
    predictions = []
    # The queries go first, so that each row holds one query's distances to all the training samples.
    for distances in pairwise_distances(X_query, X):
        votes = y[nearest(distances, k)]
        # np.unique copes with negative labels, which np.bincount does not. It also sorts the labels, and
        # argmax takes the first of the highest counts, so a tied vote goes to the lowest label.
        labels, counts = np.unique(votes, return_counts=True)
        predictions.append(labels[np.argmax(counts)])
    return np.array(predictions)


def knn_regress(X, y, X_query, k):
    """Give each query the mean of the targets of its k nearest training samples."""
    predictions = []
    for distances in pairwise_distances(X_query, X):
        # Distance only chooses the neighbours. Once chosen, they all count the same.
        predictions.append(np.mean(y[nearest(distances, k)]))
    return np.array(predictions)
