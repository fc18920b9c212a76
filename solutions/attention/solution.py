"""Worked solutions: attention."""

import numpy as np


def softmax(scores):
    """Turn each row of scores into weights that sum to 1."""
    # Shift each row by its own maximum, so that nothing overflows and no row becomes 0 / 0.
    powers = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    return powers / np.sum(powers, axis=1, keepdims=True)


def causal_mask(n):
    """Say which tokens each token may attend to: itself, and those before it."""
    # Row i is the token that asks. Keep the diagonal, or token 0 would have nothing to attend to.
    return np.array([[j <= i for j in range(n)] for i in range(n)])


def attention_weights(Q, K, causal):
    """Find how much each query attends to each key."""
    n, d_k = Q.shape
    scores = Q @ K.T / np.sqrt(d_k)
    if causal:
        # exp(-inf) is exactly 0, whereas a score of 0 would still earn weight. Mask before the
        # softmax, so that the weights that remain sum to 1.
        scores = np.where(causal_mask(n), scores, -np.inf)
    return softmax(scores)


def self_attention(X, Wq, Wk, Wv, causal):
    """Let every token gather information from the others, with one head."""
    Q, K, V = X @ Wq, X @ Wk, X @ Wv
    # Row i of the product is the sum over j of weights[i, j] * V[j]: it averages values, not tokens.
    return attention_weights(Q, K, causal) @ V


def multi_head_attention(X, Wq, Wk, Wv, Wo, causal):
    """Run H heads of self-attention and mix their outputs."""
    heads = [self_attention(X, Wq[h], Wk[h], Wv[h], causal) for h in range(len(Wq))]
    # Side by side, each token keeps its own row. Reshaping an (H, n, d_k) array straight to
    # (n, H * d_k) would give the right shape but mix up the tokens.
    return np.hstack(heads) @ Wo.T
