"""Gradients, convexity and smoothness: worked solutions."""

import numpy as np


def numerical_gradient(f, x, h):
    """Estimate the gradient of f at x by central differences."""
    # np.zeros makes floats. np.zeros_like(x) would truncate every entry when x holds integers.
    gradient = np.zeros(x.shape)
    # np.ndindex visits every entry, however many axes x has.
    for index in np.ndindex(x.shape):
        e = np.zeros(x.shape)
        e[index] = 1
        # x + h * e is a new array, so x is never changed. The two points are 2h apart, not h.
        gradient[index] = (f(x + h * e) - f(x - h * e)) / (2 * h)
    return gradient


def bilinear_gradient(a, X, b):
    """The gradient in X of a^T X b."""
    # f is the sum of a[i] * X[i, j] * b[j], so X[i, j] appears in just one term.
    m, n = X.shape
    gradient = np.zeros((m, n))
    for i in range(m):
        for j in range(n):
            gradient[i, j] = a[i] * b[j]
    return gradient


def exp_bilinear_gradient(a, X, b):
    """The gradient in X of a^T exp(X b)."""
    # With z = X b, f is the sum of a[i] * exp(z[i]). X[i, j] appears only in z[i], times b[j].
    z = X @ b
    m, n = X.shape
    gradient = np.zeros((m, n))
    for i in range(m):
        for j in range(n):
            # The chain rule: df/dz[i] times dz[i]/dX[i, j].
            gradient[i, j] = a[i] * np.exp(z[i]) * b[j]
    return gradient


def squared_residual_gradient(X, w, y):
    """The gradient in w of ||X w - y||^2."""
    gradient = np.zeros(len(w))
    for i in range(len(y)):
        residual = X[i] @ w - y[i]
        # The square brings down a 2. f is a sum, so nothing is divided by n.
        gradient += 2 * residual * X[i]
    return gradient


def product_gradient(A, B, G):
    """The gradient in X, given the gradient G in Y = A X B."""
    # dY[k, l]/dX[i, j] = A[k, i] * B[j, l], so the chain rule makes entry [i, j] the sum over k and l of
    # A[k, i] * G[k, l] * B[j, l]. That is a matrix product with A and B transposed, each on its own side.
    # Test with matrices that are not square: with square ones a missing transpose raises no error.
    return A.T @ G @ B.T


def chord_gap(f, x1, x2, t):
    """How far the chord lies above the graph of f."""
    # t weights x1 in both lines. Keep the sign: a negative gap is the proof that f is not convex.
    chord = t * f(x1) + (1 - t) * f(x2)
    graph = f(t * x1 + (1 - t) * x2)
    return chord - graph


def is_convex_quadratic(H):
    """Whether the symmetric Hessian H has no negative eigenvalue, up to rounding."""
    # Positive entries or a positive determinant are not enough: only the eigenvalues tell.
    least = np.linalg.eigvalsh(H).min()
    return bool(least >= -1e-9)


def lipschitz_constant(A):
    """The largest singular value of A."""
    # Not the largest eigenvalue, and not np.linalg.norm(A), which is the root of the sum of all squares.
    singular_values = np.linalg.svd(A, compute_uv=False)
    return singular_values.max()


def smoothness_constant(X):
    """The least L for which ||X w - y||^2 is L-smooth."""
    # grad f(u) - grad f(v) = 2 X^T X (u - v): y cancels, and the 2 stays.
    return lipschitz_constant(2 * X.T @ X)


def quadratic_upper_bound(fx, grad, x, y, L):
    """The height at y of the parabola that bounds an L-smooth function from above."""
    # The step runs from x to y. step @ step is its squared length, so take no root.
    step = y - x
    return fx + grad @ step + (L / 2) * (step @ step)
