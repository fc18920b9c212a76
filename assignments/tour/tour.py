"""A tour of machine learning.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def softmax(z):
    """Turn scores into probabilities that sum to 1 along the last axis.

    For a vector z, entry k is exp(z[k]) / (the sum over j of exp(z[j])).

    z is one vector (K,) or a batch (n, K) in which each row is treated on its own. The result
    has the shape of z. It must be finite and right for scores as extreme as -1000 and 1000,
    even when one row is very high and another very low, or a single row holds both extremes.

    >>> softmax(np.array([[0.0, 1, 2], [1000, 1000, -1000]])).round(3)
    array([[0.09 , 0.245, 0.665],
           [0.5  , 0.5  , 0.   ]])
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


def information_gain(left, right):
    """How many bits of entropy a split removes.

        gain = H(parent) - (n_left * H(left) + n_right * H(right)) / (n_left + n_right)

    The parent holds the labels of both sides together. H is the entropy in bits: -sum of
    p_c * log2(p_c) over the classes c that occur, where p_c is the fraction of labels equal to c.

    left: (n_left,) and right: (n_right,) integer labels. There may be any number of classes, and
        labels may be negative or skip values. One side, but never both, may be empty, and then has
        entropy 0.
    Returns a number.

    >>> round(float(information_gain(np.array([0, 0, 1]), np.array([1]))), 3)
    0.311
    """
    raise NotImplementedError


def q_update(Q, s, a, r, s_next, alpha, gamma):
    """Learn from one experience: action a in state s paid reward r and led to state s_next.

        new Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * max over b of Q[s_next, b])

    The right side reads the old table, also when s_next equals s. No state is treated as terminal.

    Q: (S, A) action values, as floats. Leave this array as it is.
    s, a, s_next: integer indices. r: a number.
    alpha: the learning rate, and gamma: the discount, both from 0 to 1.
    Returns a new (S, A) table that differs from Q only at (s, a).

    >>> q_update(np.array([[1.0, 2.0], [4.0, 3.0]]), 0, 1, 5.0, 1, 0.1, 0.5)
    array([[1. , 2.5],
           [4. , 3. ]])
    """
    raise NotImplementedError


def conv2d(x, w, b, stride, pad):
    """Slide a bank of filters over a batch of images, without flipping them (cross-correlation).

    With xp the images after `pad` rows and columns of zeros are added on all four sides,
        out[n, f, i, j] = b[f] + (the sum over c, u, v of
                                  w[f, c, u, v] * xp[n, c, i * stride + u, j * stride + v]).
    A window that does not fit entirely is dropped. Images and filters need not be square.

    x is (N, C, H, W): N images of C channels. w is (F, C, kh, kw): F filters. b is (F,).
    Returns (N, F, H_out, W_out), where H_out = (H + 2 * pad - kh) // stride + 1 and
    W_out = (W + 2 * pad - kw) // stride + 1.

    >>> x = np.array([[[[1.0, 2, 3], [4, 5, 6]]]])
    >>> conv2d(x, np.array([[[[1.0, 0], [0, 2]]]]), np.array([0.5]), 1, 0)
    array([[[[11.5, 14.5]]]])
    """
    raise NotImplementedError


def kmeans_step(X, centers):
    """One round of k-means: assign every point, then move every center.

    Each point joins its nearest center by Euclidean distance, and the lowest index in a tie. Each
    center then moves to the mean of its points. A center that got no points stays where it is.

    X: (n, d) points, as floats.
    centers: (k, d) floats. Leave this array as it is.
    Returns the new centers, (k, d), in the same order.

    >>> X = np.array([[0.0, 0.0], [2.0, 1.0], [8.0, 6.0]])
    >>> kmeans_step(X, np.array([[1.0, 1.0], [6.0, 6.0], [0.0, 9.0]]))
    array([[1. , 0.5],
           [8. , 6. ],
           [0. , 9. ]])
    """
    raise NotImplementedError
