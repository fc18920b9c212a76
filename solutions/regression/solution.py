"""Linear and ridge regression: worked solutions."""

import numpy as np


def linear_predict(X, theta, theta0):
    """Predict theta . x + theta0 for each row x of X."""
    # Samples are rows, so X @ theta holds one dot product per sample. It is flat, (n,), as y is.
    return X @ theta + theta0


def mse_gradient(X, y, theta):
    """The gradient in theta of the mean squared error, with no offset."""
    n, d = X.shape
    total = np.zeros(d)
    for i in range(n):
        # Guess minus label: the other order gives a gradient that points downhill.
        residual = theta @ X[i] - y[i]
        # The square brings down a 2, and there is no 1/2 in J to cancel it.
        total += 2 * residual * X[i]
    return total / n


def least_squares(X, y):
    """A theta that minimises the mean squared error, with no offset."""
    # inv and solve need X^T X to be invertible. The pseudo-inverse of X does not: it gives the solution of
    # the normal equation when there is just one, and the shortest when there are many.
    return np.linalg.pinv(X) @ y


def has_unique_solution(X):
    """Whether the columns of X are linearly independent."""
    # Do not test a determinant: rounding keeps it from being exactly 0, and it shrinks when X is scaled
    # down. matrix_rank judges what is negligible relative to the size of X.
    d = X.shape[1]
    return bool(np.linalg.matrix_rank(X) == d)


def ridge_objective(X, y, theta, theta0, lam):
    """The mean squared error plus lam times the squared length of theta."""
    residuals = linear_predict(X, theta, theta0) - y
    # Only the errors are averaged. The penalty is added once, and leaves theta0 out.
    return np.mean(residuals**2) + lam * (theta @ theta)


def ridge_gradient(X, y, theta, theta0, lam):
    """The gradient of the ridge objective, as (d_theta, d_theta0)."""
    n, d = X.shape
    residuals = linear_predict(X, theta, theta0) - y
    d_theta = np.zeros(d)
    d_theta0 = 0.0
    for i in range(n):
        d_theta += 2 * residuals[i] * X[i] / n
        # The offset is the weight of a feature that is always 1.
        d_theta0 += 2 * residuals[i] / n
    # The penalty is a square too, so it also has a 2. It is not divided by n, and spares the offset.
    d_theta += 2 * lam * theta
    return d_theta, d_theta0


def ridge_fit(X, y, lam):
    """The (theta, theta0) that minimise the ridge objective."""
    n, d = X.shape
    # Centring takes the offset out of the problem. Adding a column of ones instead would penalise it.
    x_mean = X.mean(axis=0)
    y_mean = y.mean()
    Xc = X - x_mean
    yc = y - y_mean
    # It is n * lam, not lam, because the errors in J are averaged.
    theta = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc)
    # The best model passes through the point of means.
    theta0 = y_mean - theta @ x_mean
    return theta, theta0
