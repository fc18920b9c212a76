"""Gradients, convexity and smoothness.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def numerical_gradient(f, x, h):
    """Estimate the gradient of f at x by central differences.

    Each entry is (f(x + h * e) - f(x - h * e)) / (2 * h), where e has the shape of x, with 1 at
    that entry and 0 elsewhere. Use the h > 0 that you are given, even when it is not small.

    x is an array with one or more axes, and may hold integers. f takes an array of that shape
    and returns a number. Returns a float array with the shape of x; x itself must not change.

    >>> numerical_gradient(lambda x: x[0] ** 3 + 5 * x[1], np.array([2, 7]), 0.1).round(3)
    array([12.01,  5.  ])
    """
    raise NotImplementedError


def bilinear_gradient(a, X, b):
    """The gradient in X of f(X) = a^T X b.

    a is (m,), X is (m, n) and b is (n,). Returns shape (m, n), also when m or n is 1: entry
    [i, j] is the partial derivative of f with respect to X[i, j].

    >>> bilinear_gradient(np.array([1.0, 2.0]), np.ones((2, 3)), np.array([3.0, 0.0, 4.0]))
    array([[3., 0., 4.],
           [6., 0., 8.]])
    """
    raise NotImplementedError


def exp_bilinear_gradient(a, X, b):
    """The gradient in X of f(X) = a^T exp(X b), where exp acts on each entry of the vector X b.

    a is (m,), X is (m, n) and b is (n,). Returns shape (m, n), also when m or n is 1: entry
    [i, j] is the partial derivative of f with respect to X[i, j].

    >>> X = np.array([[0.0, 0.0], [1.0, 0.0]])
    >>> exp_bilinear_gradient(np.array([3.0, 1.0]), X, np.array([1.0, 2.0])).round(3)
    array([[3.   , 6.   ],
           [2.718, 5.437]])
    """
    raise NotImplementedError


def squared_residual_gradient(X, w, y):
    """The gradient in w of f(w) = ||X w - y||^2.

    f is a sum of squares: it is not a mean, and has no factor 1/2. X is (n, d), w is (d,) and
    y is (n,). Returns shape (d,).

    >>> X = np.array([[1.0, 2.0], [3.0, 0.0]])
    >>> squared_residual_gradient(X, np.array([1.0, 1.0]), np.array([1.0, 1.0]))
    array([16.,  8.])
    """
    raise NotImplementedError


def product_gradient(A, B, G):
    """Carry a gradient back through the matrix product Y = A X B.

    A number f depends on X only through Y, and G is the gradient of f in Y: G[i, j] is the
    partial derivative of f with respect to Y[i, j]. Return the gradient of f in X.

    A is (m, p), X is (p, q), B is (q, n) and G is (m, n). Returns shape (p, q).

    >>> product_gradient(np.array([[1.0, 2.0]]), np.array([[3.0, 1.0]]), np.array([[1.0, -1.0]]))
    array([[2.],
           [4.]])
    """
    raise NotImplementedError


def chord_gap(f, x1, x2, t):
    """How far the chord between two points of the graph of f lies above the graph.

        gap = t * f(x1) + (1 - t) * f(x2) - f(t * x1 + (1 - t) * x2)

    x1 and x2 are (d,), f maps such an array to a number, and 0 <= t <= 1. Returns a number,
    which is negative where the chord lies below the graph: f need not be convex.

    >>> float(chord_gap(lambda x: x @ x, np.array([0.0]), np.array([4.0]), 0.25))
    3.0
    """
    raise NotImplementedError


def is_convex_quadratic(H):
    """Whether the quadratic function with Hessian H is convex.

    H is (d, d) and symmetric. Returns True when its least eigenvalue is >= -1e-9, and False
    otherwise. The margin is there because rounding can push an eigenvalue of 0 just below 0.

    >>> bool(is_convex_quadratic(np.array([[1.0, 1.0], [1.0, 1.0]])))
    True
    >>> bool(is_convex_quadratic(np.array([[1.0, 2.0], [2.0, 1.0]])))
    False
    """
    raise NotImplementedError


def lipschitz_constant(A):
    """The least L with ||A u - A v|| <= L * ||u - v|| for all vectors u and v.

    The norms are Euclidean, so L is the largest singular value of A. A is (m, n), of any shape
    and rank. Returns a number.

    >>> round(float(lipschitz_constant(np.array([[0.0, -3.0], [2.0, 0.0]]))), 3)
    3.0
    """
    raise NotImplementedError


def smoothness_constant(X):
    """The least L for which f(w) = ||X w - y||^2 is L-smooth, whatever y is.

    L-smooth means ||grad f(u) - grad f(v)|| <= L * ||u - v|| for all u and v, in the Euclidean
    norm. f is a sum of squares: it is not a mean, and has no factor 1/2. X is (n, d), of any
    shape and rank. Returns a number.

    >>> round(float(smoothness_constant(np.array([[0.0, -3.0], [2.0, 0.0]]))), 3)
    18.0
    """
    raise NotImplementedError


def quadratic_upper_bound(fx, grad, x, y, L):
    """The most that an L-smooth function can be at y, given its value and gradient at x.

        bound = fx + grad . (y - x) + (L / 2) * ||y - x||^2

    fx and L >= 0 are numbers; grad, x and y are (d,). Returns a number.

    >>> x, y = np.array([1.0, 0.0]), np.array([2.0, 2.0])
    >>> float(quadratic_upper_bound(1.0, np.array([2.0, 0.0]), x, y, 4.0))
    13.0
    """
    raise NotImplementedError
