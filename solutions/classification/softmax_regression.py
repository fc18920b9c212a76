"""The part of the key that covers softmax, its loss and its gradient."""

import numpy as np

from reference import classification
from softmark import Exercise


def one_hot_rows(rng, n, k):
    return np.eye(k)[rng.integers(k, size=n)]


softmax = Exercise(classification.softmax)
softmax.allows(lambda z: abs(z) <= 1000)


@softmax.cases("one vector", count=2)
def one_vector(rng, size):
    return (rng.permutation(size + 1) + rng.uniform(-0.3, 0.3, size + 1),)


@softmax.cases("a batch of rows", count=3)
def batch(rng, size):
    shape = [(2, 2), (2, 3), (1, 4)][size - 1]
    return (rng.normal(0, 1.5, shape),)


@softmax.cases("extreme scores", count=2)
def extreme_rows(rng, size):
    # With both extremes in one row, no shift will do that is far from its maximum.
    levels = [997, 997] if size == 1 else [[997] * 3, [-997] * 3, [-997, 997, 0], [0, -997, 997]]
    return (levels + rng.uniform(-3, 3, np.shape(levels)),)


@softmax.mistake("`exp` overflows on large scores. Adding a constant to a row leaves its softmax unchanged.")
def no_shift(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


@softmax.mistake(
    "You shifted every row by the same amount, so a low row underflows to 0/0. Shift each alone."
)
def one_shift_for_all_rows(z):
    return no_shift(z - z.max())


@softmax.mistake(
    "You clip the scores, which erases the differences between extreme ones. Shifting a row keeps them."
)
def clipped(z):
    return no_shift(np.clip(z, -500, 500))


@softmax.mistake("Your whole matrix sums to 1. Each row is a distribution of its own.")
def whole_matrix_sum(z):
    exps = np.exp(z - z.max())
    return exps / exps.sum()


@softmax.mistake("Your columns sum to 1. The classes run along the last axis, so each row should.")
def down_columns(z):
    return classification.softmax(z.T).T


@softmax.mistake("The row sums lost their axis, so they line up with the columns. Check their shape.")
def row_sums_lose_axis(z):
    exps = np.exp(z - z.max(axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1)


@softmax.mistake("The row maxima and sums lost their axis, so they line up with the columns. See `keepdims`.")
def no_keepdims(z):
    exps = np.exp(z - z.max(axis=-1))
    return exps / exps.sum(axis=-1)


@softmax.mistake("You divided the scores by their sum. Exponentiate first, so that all are positive.")
def no_exponential(z):
    return z / z.sum(axis=-1, keepdims=True)


entropy = Exercise(classification.cross_entropy, atol=1e-6)


def guesses(rng, n, k):
    """Draw rows of positive probabilities in whole hundredths, and one-hot labels."""
    return (rng.multinomial(100 - 2 * k, rng.dirichlet(np.full(k, 3)), n) + 2) / 100, one_hot_rows(rng, n, k)


@entropy.cases("typical guesses")
def typical_rows(rng, size):
    return guesses(rng, size + 1, size + 2)


@entropy.cases("more samples than classes", count=3)
def many_rows(rng, size):
    return guesses(rng, 2 * size + 1, size + 1)


@entropy.cases("zero probabilities", count=5)
def impossible_class(rng, size):
    """A loss of 0 shows any clip at the top, and the least probability that is allowed, any at the bottom."""
    if size > 3:
        Y = one_hot_rows(rng, 2, size)
        return (Y if size == 4 else 0.001 * Y + 0.999 * np.roll(Y, 1, axis=1)), Y
    order = rng.permutation(size + 2)
    return tuple(np.pad(rows, ((0, 0), (0, 1)))[:, order] for rows in guesses(rng, size, size + 1))


@entropy.mistake("You summed over the samples, but the loss is their mean.")
def summed_rows(G, Y):
    return classification.cross_entropy(G, Y) * len(G)


@entropy.mistake("You averaged over the classes too. Sum within a row, then average the rows.")
def mean_over_classes(G, Y):
    return classification.cross_entropy(G, Y) / G.shape[1]


@entropy.mistake(
    "A wrong class with probability 0 gives 0 times log 0, which is NaN. Only the true class counts."
)
def log_of_every_class(G, Y):
    return -(Y * np.log(G)).sum() / len(G)


@entropy.mistake(
    "That is the binary loss on every class. With one-hot labels, only the true class has a term."
)
def binary_loss_per_class(G, Y):
    return classification.nll_loss(G, Y) * G.shape[1]


multiclass = Exercise(classification.softmax_gradient, uses=[softmax], atol=1e-6)


def multiclass_problem(rng, n, d, k):
    return rng.normal(0, 1, (n, d)), one_hot_rows(rng, n, k), rng.normal(0, 0.7, (d, k)), rng.normal(0, 1, k)


@multiclass.cases("typical data")
def typical_classes(rng, size):
    return multiclass_problem(rng, 2 * size, size, size + 1)


@multiclass.cases("a single sample", count=3)
def single_sample(rng, size):
    return multiclass_problem(rng, 1, size + 1, 3)


@multiclass.cases("extreme scores", count=3)
def extreme_classes(rng, size):
    X, Y, theta, theta0 = multiclass_problem(rng, size + 1, size, 3)
    if size == 2:  # one row of scores is very high and another very low, so no one shift suits both
        X[:2, 0], theta[0] = [30, -30], 30 + rng.uniform(-0.05, 0.05, 3)
        return X, Y, theta, theta0
    return X, Y, theta, theta0 + np.roll([900, -900, 0], size)


@multiclass.mistake("The objective is a mean over the samples, so both gradients are means too.")
def summed_over_samples(X, Y, theta, theta0):
    return tuple(part * len(X) for part in classification.softmax_gradient(X, Y, theta, theta0))


@multiclass.mistake("Each class has an offset of its own. Average over the samples, not over everything.")
def one_offset_gradient(X, Y, theta, theta0):
    d_theta, d_theta0 = classification.softmax_gradient(X, Y, theta, theta0)
    return d_theta, d_theta0.mean()


@multiclass.mistake("A gradient has its parameter's shape: a row per feature and a column per class.")
def transposed(X, Y, theta, theta0):
    d_theta, d_theta0 = classification.softmax_gradient(X, Y, theta, theta0)
    return d_theta.T, d_theta0
