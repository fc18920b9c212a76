"""Helpers for the trees assignment. You need not change them."""

import numpy as np


def fit_and_predict(DecisionTree, max_leaf_size, task, X, y, X_query):
    """Use a tree class the way the checks do: make a tree, fit it, and predict."""
    tree = DecisionTree(max_leaf_size, task)
    tree.fit(X, y)
    return tree.predict(X_query)


def noisy_disc(n, noise, seed):
    """Points in a square, labelled 1 inside a disc; each label is flipped with probability noise."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n, 2))
    inside = (X**2).sum(axis=1) < 0.6
    return X, (inside ^ (rng.random(n) < noise)).astype(int)
