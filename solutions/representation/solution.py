"""Worked solutions: autoencoders and embeddings."""

import numpy as np


def autoencode(X, W_enc, b_enc, W_dec, b_dec):
    """Compress each sample to a code, and rebuild the sample from it."""
    code = np.tanh(X @ W_enc + b_enc)
    # No tanh here, or the reconstruction could never leave the range from -1 to 1.
    reconstruction = code @ W_dec + b_dec
    return code, reconstruction


def reconstruction_loss(X, reconstruction):
    """Average, over the samples, the squared distance from each to its reconstruction."""
    # Divide by n only. np.mean of the whole array would divide by n * d.
    return np.sum((X - reconstruction) ** 2) / len(X)


def autoencoder_gradients(X, W_enc, b_enc, W_dec, b_dec):
    """Differentiate the reconstruction loss in the autoencoder's four parameters."""
    code, reconstruction = autoencode(X, W_enc, b_enc, W_dec, b_dec)
    # The 1 / n enters once, here. From now on, only sum over the samples.
    d_reconstruction = 2 * (reconstruction - X) / len(X)

    # Back through the decoder, whose input is the code.
    dW_dec = code.T @ d_reconstruction
    db_dec = np.sum(d_reconstruction, axis=0)
    d_code = d_reconstruction @ W_dec.T

    # Back through the encoder. The code is already tanh(Z), so do not apply tanh to it again.
    dZ = d_code * (1 - code**2)
    dW_enc = X.T @ dZ
    db_enc = np.sum(dZ, axis=0)
    return dW_enc, db_enc, dW_dec, db_dec


def cosine_similarity(A, B):
    """Find the cosine of the angle between every row of A and every row of B."""
    cosines = np.zeros((len(A), len(B)))
    for i, u in enumerate(A):
        for j, v in enumerate(B):
            # Add no small constant to the denominator: it would swamp the norms of very short rows.
            cosines[i, j] = u @ v / (np.linalg.norm(u) * np.linalg.norm(v))
    return cosines


def nearest_embeddings(E, query, k):
    """Find the k rows of E with the highest cosine similarity to a query."""
    similarities = cosine_similarity(np.array([query]), E)[0]
    # A stable sort keeps tied rows in index order. Negate to put the most similar first: reversing
    # an ascending sort would reverse the ties too.
    return np.argsort(-similarities, kind="stable")[:k]


def analogy(E, a, b, c):
    """Complete "a is to b as c is to ...?" in a table of embeddings."""
    ranking = nearest_embeddings(E, E[b] - E[a] + E[c], len(E))
    # Drop the three given rows from the ranking. Setting their similarities to 0 would let them win
    # when every other row's is negative, and deleting them from E would shift the indices.
    candidates = [row for row in ranking if row not in (a, b, c)]
    return candidates[0]
