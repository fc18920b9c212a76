"""Worked solutions: linear and logistic classification."""

import numpy as np


def linear_classify(X, theta, theta0):
    """Label each sample 1 if its score is positive, and otherwise 0."""
    # The comparison is strict, because a point on the separator is labelled 0.
    return (X @ theta + theta0 > 0).astype(int)


def signed_distance(X, theta, theta0):
    """Measure how far each sample lies from the separator, and on which side."""
    # The offset is part of the score but not of the norm: it moves the plane without turning it.
    return (X @ theta + theta0) / np.linalg.norm(theta)


def sigmoid(z):
    """Turn scores into probabilities, entry by entry."""
    # For a very negative z, exp(-z) overflows to infinity, and 1 / infinity is the 0 that we want.
    # The form exp(z) / (1 + exp(z)) is not so lucky: infinity / infinity is NaN.
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-z))


def softmax(z):
    """Turn scores into probabilities that sum to 1 along the last axis."""
    # Shifting a row does not change its softmax, and with its maximum at 0 nothing overflows.
    # Use each row's own maximum: the whole batch's would turn a very low row into 0 / 0.
    powers = np.exp(z - np.max(z, axis=-1, keepdims=True))
    return powers / np.sum(powers, axis=-1, keepdims=True)


def nll_loss(g, y):
    """Compute the mean negative log-likelihood of binary labels."""
    # Choose the true label's probability before taking the log. The formula as written would
    # compute 0 * log(0), which is NaN, for a perfect guess.
    likelihoods = np.where(y == 1, g, 1 - g)
    return -np.mean(np.log(likelihoods))


def cross_entropy(G, Y):
    """Compute the mean negative log-likelihood of one-hot labels."""
    # Only the true class counts, so pick it out and never take the log of a wrong class's 0.
    # That leaves one entry per sample: the mean is over n, not over n * K.
    likelihoods = G[Y == 1]
    return -np.mean(np.log(likelihoods))


def logistic_gradient(X, y, theta, theta0, lam):
    """Differentiate the objective of regularised logistic regression."""
    errors = sigmoid(X @ theta + theta0) - y
    # Only the loss is averaged, so the penalty is not divided by n. The offset has no penalty.
    d_theta = X.T @ errors / len(X) + 2 * lam * theta
    d_theta0 = np.mean(errors)
    return d_theta, d_theta0


def logistic_fit(X, y, lam, eta, steps):
    """Fit logistic regression by gradient descent from zero."""
    theta, theta0 = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        # Find both gradients before moving either parameter, so that they belong to the same point.
        d_theta, d_theta0 = logistic_gradient(X, y, theta, theta0, lam)
        theta = theta - eta * d_theta
        theta0 = theta0 - eta * d_theta0
    return theta, theta0


def softmax_gradient(X, Y, theta, theta0):
    """Differentiate the mean cross-entropy of softmax regression."""
    errors = softmax(X @ theta + theta0) - Y
    # This is the logistic gradient, once per class. Each class has its own offset, so average over
    # the samples only.
    return X.T @ errors / len(X), np.mean(errors, axis=0)


def multi_label_predict(X, theta, theta0):
    """Decide which of K labels apply to each sample."""
    # The labels do not compete, so there is no softmax and no argmax. A sigmoid is above 0.5
    # exactly where its score is above 0, which makes each column a linear classifier.
    return (X @ theta + theta0 > 0).astype(int)
