"""Autoencoders, and the geometry of embeddings."""

import numpy as np

from .arrays import Floats, Ints
from .networks import dense_forward, mlp_gradients


def autoencode(
    X: Floats, W_enc: Floats, b_enc: Floats, W_dec: Floats, b_dec: Floats
) -> tuple[Floats, Floats]:
    """Compress each sample to a code, and rebuild the sample from it.

    A sample x has the code tanh(x W_enc + b_enc). Its reconstruction is code W_dec + b_dec,
    with no activation, so that it can take any value.

    X is (n, d), W_enc is (d, k), b_enc is (k,), W_dec is (k, d) and b_dec is (d,).
    Returns (code, reconstruction), of shapes (n, k) and (n, d).

    >>> W_enc, W_dec = np.array([[1.0], [-1]]), np.array([[2.0, 0]])
    >>> code, rebuilt = autoencode(np.array([[3.0, 2]]), W_enc, np.zeros(1), W_dec, np.ones(2))
    >>> code.round(3), rebuilt.round(3)
    (array([[0.762]]), array([[2.523, 1.   ]]))
    """
    code = np.tanh(dense_forward(X, W_enc, b_enc))
    return code, dense_forward(code, W_dec, b_dec)


def reconstruction_loss(X: Floats, reconstruction: Floats) -> float:
    """Average, over the samples, the squared distance from each to its reconstruction.

    Squared differences are summed over the d features, with no factor of one half.

    X and reconstruction are both (n, d). Returns a number.

    >>> float(reconstruction_loss(np.array([[1.0, 2], [0, 0]]), np.array([[1.0, 3], [2, 0]])))
    2.5
    """
    return float(((X - reconstruction) ** 2).sum(axis=1).mean())


def autoencoder_gradients(
    X: Floats, W_enc: Floats, b_enc: Floats, W_dec: Floats, b_dec: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Differentiate the reconstruction loss of `autoencode` in its four parameters.

    The loss is the mean over samples of ||x - reconstruction||^2, with no factor of one half.
    Where the code is tanh(z), its derivative in z is 1 - code^2.

    X is (n, d), W_enc is (d, k), b_enc is (k,), W_dec is (k, d) and b_dec is (d,).
    Returns (dW_enc, db_enc, dW_dec, db_dec), each in the shape of its parameter.

    >>> X, zero = np.array([[2.0]]), np.zeros(1)
    >>> autoencoder_gradients(X, np.zeros((1, 1)), zero, np.array([[3.0]]), zero)
    (array([[-24.]]), array([-12.]), array([[0.]]), array([-4.]))
    """
    # An autoencoder is a two-layer network whose target is its own input.
    dW, db = mlp_gradients(X, X, [W_enc, W_dec], [b_enc, b_dec], ["tanh", "identity"], "squared")
    return dW[0], db[0], dW[1], db[1]


def cosine_similarity(A: Floats, B: Floats) -> Floats:
    """Find the cosine of the angle between every row of A and every row of B.

    Entry (i, j) is A[i] . B[j] / (||A[i]|| * ||B[j]||), with Euclidean norms. A row's length may be
    anything from 0.01 to 1000, so none is all zero.

    A is (n, d) and B is (m, d). Returns (n, m).

    >>> cosine_similarity(np.array([[3.0, 4]]), np.array([[6.0, 8], [-1, 0]])).round(3)
    array([[ 1. , -0.6]])
    """
    return A @ B.T / np.outer(np.linalg.norm(A, axis=1), np.linalg.norm(B, axis=1))


def nearest_embeddings(E: Floats, query: Floats, k: int) -> Ints:
    """Find the k rows of E with the highest cosine similarity to a query.

    The most similar comes first, and among equally similar rows the lowest index does. The
    query need not be a row of E; if it is, that row counts like any other. Similarities are
    either clearly apart or come out exactly equal however they are computed, so use no tolerance.

    E is (n, d), an embedding per row, and query is (d,). None of them is all zero, and
    1 <= k <= n. Returns the (k,) integer row indices.

    >>> nearest_embeddings(np.array([[0.0, 1], [9, 9], [5, 1]]), np.array([1.0, 0]), 2)
    array([2, 1])
    """
    similarities = cosine_similarity(E, query[None])[:, 0]
    return np.argsort(-similarities, kind="stable")[:k]


def analogy(E: Floats, a: int, b: int, c: int) -> int:
    """Complete "a is to b as c is to ...?" in a table of embeddings.

    The answer is the row with the highest cosine similarity to E[b] - E[a] + E[c], other than
    rows a, b and c themselves. Rows enter that sum as they are, without being normalised. In a
    tie the lowest index wins. Every candidate's similarity may be negative. The best is either
    clearly ahead or tied exactly, however the similarities are computed, so use no tolerance.

    E is (n, d) with n >= 4, and a, b and c are different row indices. Neither a row nor the sum
    is all zero. Returns the answer's row index in E, an integer.

    >>> int(analogy(np.array([[1.0, 0], [1, 2], [3, 0], [0, 1], [3, 1]]), 0, 1, 2))
    4
    """
    ranked = nearest_embeddings(E, E[b] - E[a] + E[c], 4)
    return next(int(row) for row in ranked if row not in (a, b, c))
