"""Linear and ridge regression.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def linear_predict(X, theta, theta0):
    """Predict theta . x + theta0 for each row x of X.

    X is (n, d), one sample per row; theta is (d,); theta0 is a number. Returns shape (n,),
    also when n or d is 1.

    >>> linear_predict(np.array([[1.0, 2.0], [3.0, 0.0]]), np.array([2.0, -1.0]), 0.5)
    array([0.5, 6.5])
    """
    raise NotImplementedError


def mse_gradient(X, y, theta):
    """The gradient in theta of the mean squared error of a linear model with no offset.

        J(theta) = (1/n) * sum over i of (theta . X[i] - y[i])^2

    There is no factor 1/2. X is (n, d), y is (n,), theta is (d,). Returns shape (d,).

    >>> X = np.array([[1.0, 2.0], [3.0, 0.0]])
    >>> mse_gradient(X, np.array([1.0, 2.0]), np.array([1.0, 1.0]))
    array([5., 4.])
    """
    raise NotImplementedError


def least_squares(X, y):
    """A theta that minimises the mean squared error of a linear model with no offset.

    Such a theta solves the normal equation, X^T X theta = X^T y. X is (n, d) and y is (n,).
    Returns shape (d,).

    X^T X may be singular: there may be fewer samples than features, or a feature that is zero
    or a combination of others. Then there are many minimisers, and any one of them is right.

    >>> least_squares(np.array([[1.0], [2.0]]), np.array([1.0, 3.0])).round(3)
    array([1.4])
    """
    raise NotImplementedError


def has_unique_solution(X):
    """Whether least squares on X, with no offset, has exactly one minimiser.

    It does when the d columns of X are linearly independent. It does not when there are fewer
    samples than features, or when a feature is zero or a combination of others.

    X is (n, d). Returns True or False. Columns are either dependent up to rounding or clearly
    independent, and the answer must not change when all of X is scaled, say by 0.00001.

    >>> bool(has_unique_solution(np.array([[1.0, 2.0], [2.0, 4.0], [3.0, 6.0]])))
    False
    >>> bool(has_unique_solution(np.array([[1.0, 2.0], [2.0, 4.0], [3.0, 7.0]])))
    True
    """
    raise NotImplementedError


def ridge_objective(X, y, theta, theta0, lam):
    """The mean squared error of a linear model, plus a penalty on its weights.

        J = (1/n) * sum over i of (theta . X[i] + theta0 - y[i])^2 + lam * ||theta||^2

    There is no factor 1/2, and the offset theta0 is not penalised. X is (n, d), y is (n,),
    theta is (d,); theta0 and lam >= 0 are numbers. Returns a number.

    >>> X, y = np.array([[1.0], [2.0]]), np.array([1.0, 3.0])
    >>> round(float(ridge_objective(X, y, np.array([2.0]), 1.0, 0.1)), 3)
    4.4
    """
    raise NotImplementedError


def ridge_gradient(X, y, theta, theta0, lam):
    """The gradient of the ridge objective, in theta and in theta0.

        J = (1/n) * sum over i of (theta . X[i] + theta0 - y[i])^2 + lam * ||theta||^2

    There is no factor 1/2, and the offset theta0 is not penalised. X is (n, d), y is (n,),
    theta is (d,); theta0 and lam >= 0 are numbers. Returns (d_theta, d_theta0): an array of
    shape (d,) and a number.

    >>> X, y = np.array([[1.0], [2.0]]), np.array([1.0, 3.0])
    >>> d_theta, d_theta0 = ridge_gradient(X, y, np.array([2.0]), 1.0, 0.1)
    >>> d_theta.round(3), round(float(d_theta0), 3)
    (array([6.4]), 4.0)
    """
    raise NotImplementedError


def ridge_fit(X, y, lam):
    """The weights and the offset that minimise the ridge objective.

        J = (1/n) * sum over i of (theta . X[i] + theta0 - y[i])^2 + lam * ||theta||^2

    The offset theta0 is not penalised. Let Xc be X with each column's mean taken off, and yc be
    y with its mean taken off. Then

        theta = (Xc^T Xc + n * lam * I)^-1 Xc^T yc

    and theta0 makes the model predict the mean of y at the mean of the rows of X.

    X is (n, d), where n may be less than d; y is (n,); lam >= 0, and is 0 only when Xc^T Xc is
    invertible. Returns (theta, theta0): an array of shape (d,) and a number.

    >>> theta, theta0 = ridge_fit(np.array([[1.0], [3.0]]), np.array([2.0, 8.0]), 0.5)
    >>> theta.round(3), round(float(theta0), 3)
    (array([2.]), 1.0)
    """
    raise NotImplementedError
