"""Hidden cases and known mistakes for autoencoders and embeddings."""

import numpy as np

from reference import networks, representation
from softmark import Exercise


def nonzero(rng, low, high, shape):
    return rng.uniform(low, high, shape) * rng.choice([-1, 1], shape)


def autoencoder(rng, n, d, k):
    encoder = nonzero(rng, 0.2, 0.7, (d, k)), nonzero(rng, 0.2, 0.7, k)
    return nonzero(rng, 0.3, 1.5, (n, d)), *encoder, nonzero(rng, 0.5, 2, (k, d)), nonzero(rng, 0.5, 2, d)


autoencode = Exercise(representation.autoencode, atol=1e-6)


@autoencode.cases("a narrow code")
def narrow(rng, size):
    return autoencoder(rng, 2 * size - 1, size + 1, size)


@autoencode.cases("a code as wide as the input", count=3)
def square(rng, size):
    return autoencoder(rng, size + 1, size + 1, size + 1)


@autoencode.cases("a wider code", count=3)
def wide(rng, size):
    return autoencoder(rng, size + 2, size, size + 1)


@autoencode.mistake("Your code is linear. The encoder has an activation.")
def linear_code(X, W_enc, b_enc, W_dec, b_dec):
    return X @ W_enc + b_enc, (X @ W_enc + b_enc) @ W_dec + b_dec


@autoencode.mistake("Your reconstruction cannot leave the range -1 to 1. The decoder has no activation.")
def squashed_output(X, W_enc, b_enc, W_dec, b_dec):
    code, reconstruction = representation.autoencode(X, W_enc, b_enc, W_dec, b_dec)
    return code, np.tanh(reconstruction)


@autoencode.mistake("The encoder's bias is part of the pre-activation, so it goes inside the tanh.")
def bias_outside_tanh(X, W_enc, b_enc, W_dec, b_dec):
    code = np.tanh(X @ W_enc) + b_enc
    return code, code @ W_dec + b_dec


loss = Exercise(representation.reconstruction_loss)


def imperfect(rng, n, d):
    X = rng.normal(0, 2, (n, d))
    return X, X + nonzero(rng, 1.2, 3, (n, d))


@loss.cases("typical data")
def typical(rng, size):
    return imperfect(rng, size + 1, size + 2)


@loss.cases("one sample, or one feature")
def thin(rng, size):
    return imperfect(rng, 1, size + 1) if size % 2 else imperfect(rng, size, 1)


@loss.cases("some perfect reconstructions", count=3)
def partly_perfect(rng, size):
    X, reconstruction = imperfect(rng, 2 * size, 2)
    reconstruction[:size] = X[:size]
    return X, reconstruction


@loss.mistake("You averaged over the features too. Sum within a sample, then average the samples.")
def mean_over_features(X, reconstruction):
    return np.mean((X - reconstruction) ** 2)


@loss.mistake("You summed over the samples, but the loss is their mean.")
def summed(X, reconstruction):
    return np.sum((X - reconstruction) ** 2)


@loss.mistake("You averaged the distances. The loss averages their squares.")
def not_squared(X, reconstruction):
    return np.linalg.norm(X - reconstruction, axis=1).mean()


@loss.mistake("You square the mean distance. Square each sample's distance first, and then average.")
def squared_after_averaging(X, reconstruction):
    return not_squared(X, reconstruction) ** 2


gradients = Exercise(representation.autoencoder_gradients, uses=[autoencode], atol=1e-6)
gradients.cases("a narrow code")(narrow)
gradients.cases("a code as wide as the input", count=3)(square)
gradients.cases("a wider code", count=3)(wide)


def with_code_slope(slope_of, X, W_enc, b_enc, W_dec, b_dec):
    code, reconstruction = representation.autoencode(X, W_enc, b_enc, W_dec, b_dec)
    d_code, *decoder = networks.dense_backward(code, W_dec, 2 * (reconstruction - X) / len(X))
    _, *encoder = networks.dense_backward(X, W_enc, d_code * slope_of(code))
    return *encoder, *decoder


@gradients.mistake("Your decoder is right. On its way to the encoder, the gradient also passes through tanh.")
def tanh_slope_missing(X, W_enc, b_enc, W_dec, b_dec):
    return with_code_slope(lambda code: 1, X, W_enc, b_enc, W_dec, b_dec)


@gradients.mistake("The code has already been through tanh, and your slope applies tanh to it again.")
def tanh_applied_twice(X, W_enc, b_enc, W_dec, b_dec):
    return with_code_slope(lambda code: 1 - np.tanh(code) ** 2, X, W_enc, b_enc, W_dec, b_dec)


@gradients.mistake("The loss has no factor of one half, so its derivative keeps the 2.")
def half_loss(X, W_enc, b_enc, W_dec, b_dec):
    return tuple(part / 2 for part in representation.autoencoder_gradients(X, W_enc, b_enc, W_dec, b_dec))


@gradients.mistake("The loss is a mean over the samples, but your gradients are those of their sum.")
def summed_gradients(X, W_enc, b_enc, W_dec, b_dec):
    return tuple(
        part * len(X) for part in representation.autoencoder_gradients(X, W_enc, b_enc, W_dec, b_dec)
    )


cosine = Exercise(representation.cosine_similarity, atol=1e-6)


@cosine.cases("typical embeddings")
def two_tables(rng, size):
    return nonzero(rng, 0.8, 3, (size, size + 1)), nonzero(rng, 0.8, 3, (size + 1, size + 1))


@cosine.cases("tables of the same size", count=3)
def equal_tables(rng, size):
    return nonzero(rng, 0.8, 3, (size + 1, 2)), nonzero(rng, 0.8, 3, (size + 1, 2))


@cosine.cases("short and long vectors", count=3)
def short_and_long(rng, size):
    A, B = two_tables(rng, size)
    return B / 100, A * 100 if size < 3 else A / 100  # two short rows show a guard on their product


@cosine.mistake("Those are dot products, which grow with length. A cosine depends on direction alone.")
def dot_products(A, B):
    return A @ B.T


@cosine.mistake("You divided by the norm of each whole matrix. Every row has a length of its own.")
def whole_matrix_norms(A, B):
    return A @ B.T / (np.linalg.norm(A) * np.linalg.norm(B))


@cosine.mistake("You multiplied the two lists of norms entry by entry. Every pair of rows needs its product.")
def norms_paired_off(A, B):
    return A @ B.T / (np.linalg.norm(A, axis=1) * np.linalg.norm(B, axis=1))


@cosine.mistake("You divided by the squared lengths. A norm is the root of the sum of squares.")
def squared_norms(A, B):
    return A @ B.T / np.outer((A**2).sum(axis=1), (B**2).sum(axis=1))


@cosine.mistake("Your guard against dividing by 0 distorts the cosine of two short rows. No row is all zero.")
def guarded_product(A, B):
    return A @ B.T / (np.outer(np.linalg.norm(A, axis=1), np.linalg.norm(B, axis=1)) + 1e-5)


nearest = Exercise(representation.nearest_embeddings, uses=[cosine])
nearest.allows(lambda E, query: E.any(axis=1).all() and query.any())


def similarities(E, target):
    return representation.cosine_similarity(E, target[None])[:, 0]


def around(rng, direction, cosines, lengths):
    """Draw rows of about these lengths, and about these cosines to `direction`, to one decimal."""
    unit = direction / np.linalg.norm(direction)
    across = rng.standard_normal((len(cosines), len(unit)))
    across -= np.outer(across @ unit, unit)
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    rows = np.outer(cosines, unit) + np.sqrt(1 - np.square(cosines))[:, None] * across
    return (rows * np.reshape(lengths, (-1, 1))).round(1)


def shuffled_table(rng, query, lengths):
    """Draw rows whose similarities to the query are well apart. `lengths` starts with the nearest."""
    return rng.permutation(around(rng, query, np.linspace(0.95, -0.9, len(lengths)), lengths))


@nearest.cases("typical embeddings")
def similar_lengths(rng, size):
    query = nonzero(rng, 1, 3, size + 1)
    return shuffled_table(rng, query, rng.uniform(4, 5, size + 2)), query, size


@nearest.cases("embeddings of very different lengths", count=3)
def different_lengths(rng, size):
    query = nonzero(rng, 1, 3, size + 1)
    lengths = [20, 80, 3, 30, 5] if size % 2 else [3, 60, 9, 4, 20]
    E = shuffled_table(rng, query, lengths)
    if size == 3:  # every row is ranked, in the reverse of this order, so negative similarities count too
        E = E[np.argsort(similarities(E, query))]
    return E, query, 2 * size - 1


@nearest.cases("ties, and a query that is in the table", count=6)
def tied(rng, size):
    # Mirror images in the query's axis tie exactly, however the cosine is worked out.
    x, y = rng.integers(1, 6, 2)
    rows = np.array([[x, y], [x, -y], [2, 0], [-y, x], [-y, -x]], dtype=float)
    if size > 3:  # an order that is not drawn, so that an unstable sort errs under every secret or under none
        n = [8, 20, 300][size - 4]
        return np.resize(rows[[3, 4, 0, 1, 0]], (n, 2)), rows[2], n // 2
    return rng.permutation(rows[: size + 2]), rows[2], size + 1


@nearest.mistake("You return the least similar rows. Sorting puts the smallest first.")
def least_similar(E, query, k):
    return representation.nearest_embeddings(E, -query, k)


@nearest.mistake("You rank by dot product, which favours long rows. Rank by the cosine.")
def by_dot_product(E, query, k):
    return np.argsort(-E @ query, kind="stable")[:k]


@nearest.mistake("You rank by Euclidean distance, which depends on length. Rank by the cosine.")
def by_distance(E, query, k):
    return np.argsort(np.linalg.norm(E - query, axis=1), kind="stable")[:k]


@nearest.mistake("In a tie you put the highest index first. Reversing a sorted list reverses its ties too.")
def ties_reversed(E, query, k):
    return len(E) - 1 - representation.nearest_embeddings(E[::-1], query, k)


@nearest.mistake("numpy's default sort may reorder rows that are equally similar. Ask it for a stable one.")
def unstable_sort(E, query, k):
    return np.argsort(-similarities(E, query))[:k]


@nearest.mistake("In a tie you return the first row again and again. A similarity does not identify a row.")
def same_row_again(E, query, k):
    scores = similarities(E, query).tolist()
    return np.array([scores.index(score) for score in sorted(scores, reverse=True)[:k]])


analogy = Exercise(representation.analogy, uses=[cosine, nearest])
analogy.allows(lambda E, a, b, c: E.any(axis=1).all() and (E[b] - E[a] + E[c]).any())


def puzzle(rng, size, cosines, lengths, gap=4):
    """Draw (E, a, b, c) whose other rows have these cosines to the target. The first is put at `size`."""
    target = nonzero(rng, 4, 6, size + 1).round(1)
    # c nearly repeats the target when the gap between a and b is small.
    a, step = around(rng, target, [-0.8, 0], [3, gap * np.linalg.norm(target)])
    E = np.vstack([a, a + step, target - step, around(rng, target, cosines, lengths)]).round(1)
    order = np.insert(rng.permutation(np.delete(np.arange(len(E)), 3)), size, 3)
    return E[order], *(int(row) for row in np.argsort(order)[:3])


@analogy.cases("typical embeddings")
def clear_answer(rng, size):
    E, a, b, c = puzzle(rng, size, [0.95, *np.linspace(-0.9, 0.3, size)], rng.uniform(6, 8, size + 1))
    decoy = (E[a] - E[b] + E[c]).round(1)  # where the opposite step lands
    return np.vstack([E, decoy]), a, b, c


@analogy.cases("a given word is nearest", count=3)
def given_word_nearest(rng, size):
    if size == 3:  # all three given rows outrank the answer, and b is 0, as a and c are in other cases
        return np.array([[6.0, 0], [-1, 2], [3, 3], [5, 1], [4, 1]]) * rng.integers(1, 5), 3, 0, 4
    return puzzle(rng, size, [0.7, 0.4, -0.5], [4, 40, 6], gap=0.1)


@analogy.cases("negative similarities, and ties")
def negative_or_tied(rng, size):
    if size > 2:
        return puzzle(rng, size, [-0.3, -0.6, -0.9], [9, 3, 5])
    x, y = rng.integers(1, 6, 2)
    E = np.array([[1, 2], [x, y], [3, -1], [1, 3], [x, -y]], dtype=float)  # the target is (3, 0)
    return E * [1, (-1) ** size], 0, 2, 3


@analogy.cases("given rows of very different lengths", count=2)
def uneven_lengths(rng, size):
    """Decoys lie along the sum of the normalised rows, and along sums that weigh row a wrongly."""
    length = rng.integers(8, 13)
    others = np.roll([[-2, length / 2], [-4, 2], [0, 3], [-3, length], [-6, length]], size, axis=0)
    given = np.array([[2, 0], [0, length], [-2, 0]])
    if size == 1:
        return np.vstack([given, others]), 0, 1, 2
    return 0 - np.vstack([given[::-1], others]), 2, 1, 0  # so each given row has a negative entry once


def best_other(scores, a, b, c, excluded=-np.inf):
    scores[[a, b, c]] = excluded
    return int(scores.argmax())


@analogy.mistake("Your answer is sometimes one of the three given rows. Leave them out.")
def given_rows_allowed(E, a, b, c):
    return int(similarities(E, E[b] - E[a] + E[c]).argmax())


@analogy.mistake("Your step runs from b to a. The analogy applies the step from a to b.")
def step_reversed(E, a, b, c):
    return representation.analogy(E, b, a, c)


@analogy.mistake("A similarity of 0 does not rule a row out: every real candidate may be below it.")
def excluded_with_zero(E, a, b, c):
    return best_other(similarities(E, E[b] - E[a] + E[c]), a, b, c, excluded=0)


@analogy.mistake("You rank by dot product, which favours long rows. Rank by the cosine.")
def analogy_by_dot_product(E, a, b, c):
    return best_other(E @ (E[b] - E[a] + E[c]), a, b, c)


@analogy.mistake("Deleting rows renumbers the rest. The answer is an index into the whole of `E`.")
def index_after_deleting(E, a, b, c):
    return int(similarities(np.delete(E, [a, b, c], axis=0), E[b] - E[a] + E[c]).argmax())


@analogy.mistake("You normalise the rows before you add them, which turns the sum. Add them as they are.")
def normalised_first(E, a, b, c):
    return representation.analogy(E / np.linalg.norm(E, axis=1, keepdims=True), a, b, c)
