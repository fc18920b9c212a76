"""Clustering with k-means: worked solutions."""

import numpy as np


def squared_distance(a, b):
    """The squared Euclidean distance between two points."""
    return float(np.sum((a - b) ** 2))


def assign_clusters(X, centers):
    """The index of the center nearest to each point."""
    labels = []
    for x in X:
        # The root would not change which center is nearest, so leave it out.
        distances = [squared_distance(x, center) for center in centers]
        # argmin takes the lowest index in a tie.
        labels.append(np.argmin(distances))
    return np.array(labels)


def kmeans_objective(X, centers, labels):
    """The sum of the squared distances from the points to their own centers."""
    total = 0.0
    for i in range(len(X)):
        # Use the label that you are given, even when another center is nearer.
        total += squared_distance(X[i], centers[labels[i]])
    return total


def kmeans_step(X, centers):
    """The centers after one round: assign every point, then move every center."""
    # Assign all the points before any center moves.
    labels = assign_clusters(X, centers)
    # astype makes a copy, so the caller's centers stay as they are, and floats can hold any mean.
    new_centers = centers.astype(float)
    for j in range(len(centers)):
        members = X[labels == j]
        # The mean of no points is nan, so a center without points stays where it is.
        if len(members) > 0:
            # axis=0 averages over the points. Without it, the coordinates are mixed into one number.
            new_centers[j] = members.mean(axis=0)
    return new_centers


def kmeans(X, centers, max_steps):
    """Run k-means from the given centers, and return (centers, labels)."""
    previous = None
    for _ in range(max_steps):
        # These are the labels that the move is made from. Assigning after it could give different ones.
        labels = assign_clusters(X, centers)
        centers = kmeans_step(X, centers)
        # The same labels give the same means, so no later round could change anything.
        if np.array_equal(labels, previous):
            break
        previous = labels
    return centers, labels
