"""Hidden cases and known mistakes for linear, logistic and softmax classifiers."""

import numpy as np

from reference import classification
from softmark import Exercise

from .softmax_regression import entropy, multiclass, softmax  # noqa: F401 (they belong to this key)


def nonzero(rng, low, high, shape=None):
    """Draw numbers of either sign whose size is between low and high."""
    return rng.uniform(low, high, shape) * rng.choice([-1, 1], shape)


def mixed_labels(rng, n):
    """Draw both labels in unequal numbers, so that no gradient of the offset starts at zero."""
    return rng.permutation(np.arange(n) < (n - 1) // 2).astype(int)


def with_scores(rng, scores, d):
    """Draw (X, theta, theta0) whose samples have the given scores."""
    X, theta, theta0 = rng.normal(0, 1, (len(scores), d)), nonzero(rng, 1.5, 3, d), float(nonzero(rng, 1, 3))
    theta[0] = 2 * np.sign(theta[0])
    X[:, 0] = (scores - theta0 - X[:, 1:] @ theta[1:]) / theta[0]
    return X, theta, theta0


classify = Exercise(classification.linear_classify)


@classify.cases("typical data")
def both_sides(rng, size):
    sides = rng.permutation(np.resize([1, -1], 2 * size))
    return with_scores(rng, sides * rng.uniform(0.6, 4, 2 * size), size)


@classify.cases("points close to the separator")
def close(rng, size):
    return with_scores(rng, np.resize([1, -1], size + 1) * rng.uniform(0.1, 0.4, size + 1), size + 2)


@classify.cases("points on the separator")
def on_separator(rng, size):
    X = rng.integers(-4, 5, (size + 1, size)).astype(float)
    theta = rng.choice([-3.0, -2.0, 2.0, 3.0], size)
    return X, theta, float(0 - X[rng.integers(size + 1)] @ theta)


@classify.mistake("A point exactly on the separator belongs to class 0. Look at your comparison.")
def boundary_is_positive(X, theta, theta0):
    return (X @ theta + theta0 >= 0).astype(int)


@classify.mistake("The labels here are 0 and 1, but the sign of a score can be -1, 0 or 1.")
def sign_as_label(X, theta, theta0):
    return np.sign(X @ theta + theta0).astype(int)


@classify.mistake("0.5 is the threshold for a probability. Which score has that probability?")
def score_above_half(X, theta, theta0):
    return classification.linear_classify(X, theta, theta0 - 0.5)


@classify.mistake("Your separator always passes through the origin: the score needs `theta0`.")
def no_offset(X, theta, theta0):
    return classification.linear_classify(X, theta, 0)


distance = Exercise(classification.signed_distance)
distance.cases("typical data")(both_sides)
distance.cases("more features than samples")(close)


@distance.cases("a short normal vector")
def short_normal(rng, size):
    return rng.normal(0, 2, (size + 2, 2)), nonzero(rng, 0.1, 0.4, 2), float(nonzero(rng, 0.5, 2))


@distance.mistake("That is the score, which doubles when the parameters do. A distance must not.")
def not_normalised(X, theta, theta0):
    return X @ theta + theta0


@distance.mistake("You divided by the squared length of `theta`, not by its length.")
def squared_norm(X, theta, theta0):
    return (X @ theta + theta0) / (theta @ theta)


@distance.mistake("Keep the sign: it tells which side of the separator a point is on.")
def unsigned(X, theta, theta0):
    return np.abs(classification.signed_distance(X, theta, theta0))


@distance.mistake("The whole score is divided by the length of `theta`, offset included.")
def offset_not_scaled(X, theta, theta0):
    return classification.signed_distance(X, theta, 0) + theta0


sigmoid = Exercise(classification.sigmoid)


@sigmoid.cases("a vector of scores")
def score_vector(rng, size):
    return (nonzero(rng, 0.2, 4, size + 1),)


@sigmoid.cases("matrices and higher shapes, with a zero", count=3)
def score_matrix_with_zero(rng, size):
    z = nonzero(rng, 0.1, 6, [(1, 2), (2, 3), (2, 3, 2)][size - 1])
    z.flat[0] = 0
    if size == 3:
        z.flat[1:3] = 0.05, -0.05  # for an answer that changes its formula near 0, not at it
    return (z,)


@sigmoid.cases("extreme scores", count=3)
def extreme_scores(rng, size):
    return (np.concatenate([[1000, -1000], rng.normal(0, 3, size)]),)


@sigmoid.mistake("Your curve falls as the score rises. Check the sign in the exponent.")
def mirrored(z):
    return classification.sigmoid(-z)


@sigmoid.mistake("For a large score you divide infinity by infinity. Find an equal form that does not.")
def overflowing_ratio(z):
    return np.exp(z) / (1 + np.exp(z))


@sigmoid.mistake("The whole of `1 + exp(-z)` is the denominator. Check your parentheses.")
def missing_parentheses(z):
    return 1 / 1 + np.exp(-z)


nll = Exercise(classification.nll_loss, atol=1e-6)
nll.allows(lambda g: (g >= 0) & (g <= 1))


@nll.cases("typical guesses")
def typical_guesses(rng, size):
    return rng.uniform(0.1, 0.9, size + 2), mixed_labels(rng, size + 2)


@nll.cases("confident and wrong", count=3)
def confident(rng, size):
    """The least probability that the docstring allows is always among them."""
    y = mixed_labels(rng, size + 2)
    return np.abs(1 - y - rng.permutation([0.001, 0.002, 0.005, 0.01, 0.02][: size + 2])), y


@nll.cases("guesses of exactly 0 and 1")
def certain(rng, size):
    """At size 4 every guess is perfect, so that no other loss can hide how far they were clipped."""
    g, y = typical_guesses(rng, size)
    if size == 4:
        return y.astype(float), y
    return np.roll(np.append(g, [0, 1]), size - 1), np.roll(np.append(y, [0, 1]), size - 1)


@nll.mistake("You summed over the samples, but the loss is their mean.")
def summed(g, y):
    return classification.nll_loss(g, y) * len(y)


@nll.mistake("That is the log-likelihood. The loss is its negative, so it is never below 0.")
def not_negated(g, y):
    return -classification.nll_loss(g, y)


@nll.mistake("Losses use the natural logarithm, not base 2.")
def log_base_two(g, y):
    return classification.nll_loss(g, y) / np.log(2)


@nll.mistake("Losses use the natural logarithm, not base 10.")
def log_base_ten(g, y):
    return classification.nll_loss(g, y) / np.log(10)


@nll.mistake(
    "A guess of exactly 0 or 1 gives 0 times log 0, which is NaN. Only one term applies to a sample."
)
def zero_times_log_zero(g, y):
    return -np.mean(y * np.log(g) + (1 - y) * np.log(1 - g))


@nll.mistake("Samples labelled 0 have a loss too: they need the probability of label 0.")
def positives_only(g, y):
    return -np.log(g[y == 1]).sum() / len(y)


@nll.mistake("One term is a dot product, already summed over the samples, and the other is not.")
def one_term_summed(g, y):
    return -np.mean(y @ np.log(g) + (1 - y) * np.log(1 - g))


@nll.mistake("`np.vectorize` takes its type from the first result, so an integer 0 there truncates the rest.")
def vectorize_truncates(g, y):
    def loss(guess, label):
        return 0 if guess == label else -np.log(guess if label else 1 - guess)

    return np.vectorize(loss)(g, y).mean()


gradient = Exercise(classification.logistic_gradient, uses=[sigmoid], atol=1e-6)


def logistic_problem(rng, n, d):
    return (
        rng.normal(0.5, 1, (n, d)),
        mixed_labels(rng, n),
        nonzero(rng, 0.3, 1, d),
        float(nonzero(rng, 0.3, 1)),
    )


@gradient.cases("no penalty")
def unpenalised(rng, size):
    return *logistic_problem(rng, size + 2, size), 0.0


@gradient.cases("with a penalty")
def penalised(rng, size):
    return *logistic_problem(rng, size + 2, 2 * size - 1), rng.uniform(0.2, 0.8)


@gradient.cases("extreme scores", count=2)
def saturated(rng, size):
    X, theta, theta0 = with_scores(rng, np.array([900, -900, 1]), size)
    y = np.array([0, 1, 1]) * (size % 2)  # the offset's gradient is negative, and then positive
    return X, y, theta, theta0, rng.uniform(0.2, 0.8)


@gradient.mistake("The data term is a mean over the samples, so its gradient is a mean too.")
def summed_gradient(X, y, theta, theta0, lam):
    d_theta, d_theta0 = classification.logistic_gradient(X, y, theta, theta0, 0)
    return d_theta * len(y) + 2 * lam * theta, d_theta0 * len(y)


@gradient.mistake("Differentiate the penalty again: a square leaves a factor behind.")
def penalty_lacks_two(X, y, theta, theta0, lam):
    return classification.logistic_gradient(X, y, theta, theta0, lam / 2)


@gradient.mistake("The offset is not in the penalty, so `lam` has no part in its gradient.")
def offset_penalised(X, y, theta, theta0, lam):
    d_theta, d_theta0 = classification.logistic_gradient(X, y, theta, theta0, lam)
    return d_theta, d_theta0 + 2 * lam * theta0


@gradient.mistake("Your data term points downhill. Check the order of guess and label.")
def error_reversed(X, y, theta, theta0, lam):
    d_theta, d_theta0 = classification.logistic_gradient(X, y, theta, theta0, -lam)
    return -d_theta, -d_theta0


@gradient.mistake("The sigmoid's slope has already cancelled in `g - y`. Do not multiply by it again.")
def extra_sigmoid_slope(X, y, theta, theta0, lam):
    g = classification.sigmoid(X @ theta + theta0)
    errors = (g - y) * g * (1 - g)
    return X.T @ errors / len(y) + 2 * lam * theta, errors.mean()


fit = Exercise(classification.logistic_fit, uses=[sigmoid, gradient], atol=1e-6)


def descent_problem(rng, size):
    """The first step lowers the offset at odd sizes, and raises it at even ones."""
    X, y = rng.normal(1, 0.8, (size + 2, size)), mixed_labels(rng, size + 2)
    return X, y if size % 2 else 1 - y


@fit.cases("a few steps")
def few_steps(rng, size):
    return *descent_problem(rng, size), 0.0, rng.uniform(0.3, 0.6), size


@fit.cases("with a penalty")
def penalised_steps(rng, size):
    return *descent_problem(rng, size), rng.uniform(0.2, 0.5), rng.uniform(0.2, 0.4), 2 * size


@fit.cases("no steps, and many", count=3)
def none_and_many(rng, size):
    return *descent_problem(rng, size), 0.05, 0.3, 25 * (size - 1)


@fit.mistake("You are one update short. Return the parameters from after the last step.")
def one_step_short(X, y, lam, eta, steps):
    return classification.logistic_fit(X, y, lam, eta, steps - 1)


@fit.mistake("You are climbing the objective. Descent moves against the gradient.")
def ascends(X, y, lam, eta, steps):
    return classification.logistic_fit(X, y, lam, -eta, steps)


@fit.mistake("Your offset's gradient is taken after `theta` has moved. Find both gradients, then update.")
def updates_in_turn(X, y, lam, eta, steps):
    theta, theta0 = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        theta = theta - eta * classification.logistic_gradient(X, y, theta, theta0, lam)[0]
        theta0 = theta0 - eta * classification.logistic_gradient(X, y, theta, theta0, lam)[1]
    return theta, theta0


@fit.mistake("`lam` has no effect on your fit. The penalty belongs in every step's gradient.")
def penalty_ignored(X, y, lam, eta, steps):
    return classification.logistic_fit(X, y, 0, eta, steps)


multi_label = Exercise(classification.multi_label_predict, uses=[sigmoid])


def whole_scores(rng, size):
    """Draw (X, theta) whose products are exact whole numbers."""
    return rng.integers(-3, 4, (size + 1, size)).astype(float), rng.choice([-2.0, -1, 1, 2], (size, size + 2))


@multi_label.cases("typical data")
def several_labels(rng, size):
    X, theta = whole_scores(rng, size)
    return X, theta, rng.permutation(np.resize([1.75, 2.75, -1.25], size + 2)) - X[0] @ theta


@multi_label.cases("probabilities near one half", count=3)
def near_half(rng, size):
    X, theta = whole_scores(rng, size)
    return X, theta, rng.permutation(np.resize([0.25, -0.25], size + 2)) - X[0] @ theta


@multi_label.cases("probabilities of exactly one half", count=3)
def exactly_half(rng, size):
    X, theta = whole_scores(rng, size)
    return X, theta, 0 - X[0] @ theta


@multi_label.mistake(
    "You picked the one best label. Here each label is decided alone, so several or none apply."
)
def best_label_only(X, theta, theta0):
    return np.eye(len(theta0), dtype=int)[(X @ theta + theta0).argmax(axis=1)]


@multi_label.mistake("It is the probability, not the score, that must be above 0.5.")
def scores_above_half(X, theta, theta0):
    return classification.multi_label_predict(X, theta, theta0 - 0.5)


@multi_label.mistake("At a probability of exactly 0.5 the label does not apply. Look at your comparison.")
def half_applies(X, theta, theta0):
    return (X @ theta + theta0 >= 0).astype(int)


@multi_label.mistake("Softmax makes the labels compete. Each needs a sigmoid of its own.")
def softmax_above_half(X, theta, theta0):
    return (classification.softmax(X @ theta + theta0) > 0.5).astype(int)
