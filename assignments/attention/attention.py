"""Attention.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def causal_mask(n):
    """Say which tokens each token may attend to: itself, and those before it.

    n >= 1 is the number of tokens. Returns an (n, n) boolean array whose entry (i, j) is True
    where token i may attend to token j.

    >>> causal_mask(2)
    array([[ True, False],
           [ True,  True]])
    """
    raise NotImplementedError


def attention_weights(Q, K, causal):
    """Find how much each query attends to each key.

    Query i gives key j the score Q[i] . K[j] / sqrt(d_k), and row i of the result is the softmax
    of that query's scores: exp(score) divided by the row's sum of them. If causal is True, keys
    with j > i are removed before the softmax, so their weights are 0 and each row still sums
    to 1. The result must be finite and right for scores as extreme as -1000 and 1000.

    Q is (n, d_k) and K is (m, d_k), with m = n when causal is True. Returns (n, m).

    >>> Q = np.array([[1.0, 0, 0, 0], [0, 2, 0, 0]])
    >>> attention_weights(Q, Q, True).round(3)
    array([[1.   , 0.   ],
           [0.119, 0.881]])
    """
    raise NotImplementedError


def self_attention(X, Wq, Wk, Wv, causal):
    """Let every token of a sequence gather information from the others, with one head.

    The queries, keys and values are X Wq, X Wk and X Wv. Token i's output is the average of the
    values, weighted by row i of attention_weights(queries, keys, causal).

    X is (n, d), a row per token. Wq, Wk and Wv are each (d, d_k). Returns (n, d_k).

    >>> zero = np.zeros((1, 1))
    >>> self_attention(np.array([[1.0], [3]]), zero, zero, np.array([[2.0]]), True).tolist()
    [[2.0], [4.0]]
    """
    raise NotImplementedError


def multi_head_attention(X, Wq, Wk, Wv, Wo, causal):
    """Run H heads of self-attention and mix their outputs.

    Head h is self_attention(X, Wq[h], Wk[h], Wv[h], causal). The heads' outputs are put side by
    side, head 0 on the left, to make an (n, H * d_k) matrix. That is multiplied by the
    transpose of Wo. There is no residual connection and no normalisation.

    X is (n, d). Wq, Wk and Wv are each (H, d, d_k), and Wo is (d, H * d_k). H * d_k need not
    equal d. Returns (n, d).

    >>> X, zero, Wv = np.array([[1.0], [3]]), np.zeros((2, 1, 1)), np.array([[[1.0]], [[2.0]]])
    >>> multi_head_attention(X, zero, zero, Wv, np.array([[1.0, 10]]), True).tolist()
    [[21.0], [42.0]]
    """
    raise NotImplementedError
