"""Hidden cases and known mistakes of the evaluation assignment."""

from functools import partial

import numpy as np

from assignments.evaluation import evaluation_helpers as helpers
from reference import evaluation
from softmark import Exercise

SPAN = 4  # of each feature: every larger radius reaches all the rows, so such candidates tie exactly

squared = Exercise(evaluation.mean_squared_error)


@squared.cases("typical data")
def squared_typical(rng, size):
    y = rng.normal(0, 3, size + 1)
    return y + rng.uniform(1.5, 4, size + 1) * (-1) ** np.arange(size + 1), y


@squared.cases("one sample", count=3)
def squared_single(rng, size):
    return rng.uniform(2, 5, 1), rng.uniform(-3, 0, 1)


@squared.cases("whole numbers and perfect guesses")
def squared_whole(rng, size):
    y = rng.integers(-9, 10, size + 1)
    return (y.copy() if size % 2 else rng.integers(-9, 10, size + 1)), y


@squared.mistake("You added the squared errors up. The loss is their mean.")
def summed(guess, y):
    return np.sum((guess - y) ** 2)


@squared.mistake("Your loss is half the right one. This course puts no 1/2 in front of it.")
def halved(guess, y):
    return evaluation.mean_squared_error(guess, y) / 2


@squared.mistake("You square after averaging, so errors of opposite sign cancel. Square each error first.")
def mean_then_square(guess, y):
    return np.mean(guess - y) ** 2


zero_one = Exercise(evaluation.zero_one_error)


def labels_with_errors(rng, n, wrong, classes, shift):
    y = rng.integers(classes, size=n)
    return (y + shift * (rng.permutation(n) < wrong)) % classes, y


@zero_one.cases("two classes")
def zero_one_binary(rng, size):
    return labels_with_errors(rng, 2 * size + 1, size + 1, classes=2, shift=1)


@zero_one.cases("several classes")
def zero_one_multiclass(rng, size):
    return labels_with_errors(rng, size + 2, rng.integers(1, size + 2), classes=5, shift=2)


@zero_one.cases("all right or all wrong")
def zero_one_extremes(rng, size):
    return labels_with_errors(rng, size, size * (size % 2), classes=3, shift=1)


@zero_one.mistake("That is the accuracy. The error is the fraction of guesses that are wrong.")
def accuracy(guess, y):
    return np.mean(guess == y)


@zero_one.mistake("That is the number of wrong guesses. The error is their share of all guesses.")
def counted(guess, y):
    return np.sum(guess != y)


@zero_one.mistake(
    "Subtracting labels works for 0 and 1 only. Every wrong guess costs the same, however far off."
)
def label_distance(guess, y):
    return np.mean(np.abs(guess - y))


split = Exercise(evaluation.split_data)


def shuffled(rng, n):
    """A permutation that does not start in ascending order."""
    order = rng.permutation(n)
    order[:2] = np.sort(order[:2])[::-1]
    return order


@split.cases("typical data")
def split_typical(rng, size):
    return shuffled(rng, 3 * size + 3), size + 1, size


@split.cases("no validation set or no test set")
def split_empty(rng, size):
    return shuffled(rng, size + 3), *[(2, 0), (0, 2), (0, 0), (3, 0)][size - 1]


@split.cases("one training sample", count=3)
def split_one(rng, size):
    return shuffled(rng, 2 * size + 2), size, size + 1


@split.mistake("A slice that counts back from the end breaks at zero: `-0` is the start, not the end.")
def negative_zero_slice(order, n_validation, n_test):
    held_out = n_validation + n_test
    return order[:-held_out], order[-held_out:-n_test], order[-n_test:]


@split.mistake(
    "You return positions 0, 1, 2, ... and ignore the shuffle. The indices are the entries of `order`."
)
def order_ignored(order, n_validation, n_test):
    return evaluation.split_data(np.arange(len(order)), n_validation, n_test)


@split.mistake("You cut the validation set from the front. The training set comes first in `order`.")
def training_set_last(order, n_validation, n_test):
    held_out = n_validation + n_test
    return order[held_out:], order[:n_validation], order[n_validation:held_out]


folds = Exercise(evaluation.kfold_indices, forbid=["np.array_split"])


@folds.cases("folds of equal size")
def folds_equal(rng, size):
    return (size + 1) * int(rng.integers(2, size + 2)), size + 1


@folds.cases("leftover samples", count=5)
def folds_uneven(rng, size):
    k = size + 1
    return k * int(rng.integers(1, size + 1)) + (size + 1) // 2, k


@folds.cases("one sample per fold", count=3)
def folds_leave_one_out(rng, size):
    return size + 1, size + 1


@folds.mistake("When k does not divide n, your last indices are in no fold. Every sample belongs to one.")
def leftovers_dropped(n, k):
    return list(np.arange(n - n % k).reshape(k, -1))


@folds.mistake("Your last fold takes all the leftovers. They go to the first folds, one each.")
def leftovers_in_last_fold(n, k):
    return np.split(np.arange(n), n // k * np.arange(1, k))


@folds.mistake("You deal the indices out like cards. Each fold is one run of consecutive indices.")
def interleaved(n, k):
    return [np.arange(first, n, k) for first in range(k)]


@folds.mistake("Folds may differ in length, so they do not fit in one array. Return a list of arrays.")
def stacked(n, k):
    return np.array(evaluation.kfold_indices(n, k))


@folds.mistake("Your first fold takes all the leftovers. They go to the first folds, one each.")
def leftovers_in_first_fold(n, k):
    return np.split(np.arange(n), n % k + n // k * np.arange(1, k))


@folds.mistake("Your longer folds come last. The leftovers go to the first folds, one each.")
def longer_folds_last(n, k):
    return [n - 1 - fold[::-1] for fold in evaluation.kfold_indices(n, k)[::-1]]


@folds.mistake(
    "You round every fold's length up, which leaves too few for the end. Lengths differ by one at most."
)
def lengths_rounded_up(n, k):
    return np.split(np.arange(n), -(-n // k) * np.arange(1, k))


@folds.mistake(
    "You place each fold as if all before it had its own length. It starts where the last one ended."
)
def start_from_own_length(n, k):
    return [i * len(fold) + np.arange(len(fold)) for i, fold in enumerate(evaluation.kfold_indices(n, k))]


@folds.mistake("Your folds have the right lengths, but overlap. A longer fold moves all later ones along.")
def start_ignores_leftovers(n, k):
    return [n // k * i + np.arange(len(fold)) for i, fold in enumerate(evaluation.kfold_indices(n, k))]


validate = Exercise(evaluation.cross_validate, uses=[folds])


def noisy_line(rng, n, d):
    X = rng.uniform(-SPAN / 2, SPAN / 2, (n, d))
    return X, 2 * X[:, 0] + rng.normal(0, 2, n)


def fold_scores(fit_predict, loss, X, y, held_out_folds):
    return [loss(fit_predict(np.delete(X, f, 0), np.delete(y, f), X[f]), y[f]) for f in held_out_folds]


@validate.cases("typical data")
def validate_typical(rng, size):
    return (
        helpers.local_median,
        helpers.absolute_error,
        *noisy_line(rng, 2 * size + 2, 1 + size // 3),
        size + 1,
    )


@validate.cases("folds of unequal size")
def validate_uneven(rng, size):
    learner = partial(helpers.local_median, radius=1.5)
    X, y = noisy_line(rng, 3 * size + 2, 1 + size // 3)
    if size > 2:  # a sample that is held out has a twin, which stays in the training set
        X[-1], y[-1] = X[0], y[0]
    return learner, helpers.absolute_error, X, y, size + 1


@validate.cases("a loss that is not symmetric")
def validate_lopsided(rng, size):
    n, k = [(3, 2), (7, 3), (5, 5), (11, 3)][size - 1]
    return helpers.local_median, helpers.lopsided_error, *noisy_line(rng, n, 1), k


@validate.mistake("The held-out fold is among your training rows, so the model has seen the answers.")
def trained_on_everything(fit_predict, loss, X, y, k):
    return np.mean([loss(fit_predict(X, y, X[f]), y[f]) for f in evaluation.kfold_indices(len(y), k)])


@validate.mistake("You score the rows that the model was trained on. Score the fold that it has not seen.")
def scored_on_training_rows(fit_predict, loss, X, y, k):
    rests = [np.delete(np.arange(len(y)), fold) for fold in evaluation.kfold_indices(len(y), k)]
    return np.mean([loss(fit_predict(X[rest], y[rest], X[rest]), y[rest]) for rest in rests])


@validate.mistake("You added the scores of the folds. The result is their mean.")
def scores_summed(fit_predict, loss, X, y, k):
    return k * evaluation.cross_validate(fit_predict, loss, X, y, k)


@validate.mistake("You average over samples, so longer folds count for more. Each fold's score counts once.")
def weighted_by_fold_size(fit_predict, loss, X, y, k):
    held_out = evaluation.kfold_indices(len(y), k)
    return np.average(fold_scores(fit_predict, loss, X, y, held_out), weights=[len(f) for f in held_out])


@validate.mistake("When k does not divide n, you never hold out the last rows. The first folds are longer.")
def last_rows_never_held_out(fit_predict, loss, X, y, k):
    return np.mean(fold_scores(fit_predict, loss, X, y, leftovers_dropped(len(y), k)))


@validate.mistake(
    "You pass the labels to `loss` first. It takes the guess first, and not every loss is symmetric."
)
def loss_arguments_swapped(fit_predict, loss, X, y, k):
    return evaluation.cross_validate(fit_predict, lambda guess, truth: loss(truth, guess), X, y, k)


@validate.mistake("You divide by the number of samples. There is one score for each fold.")
def divided_by_samples(fit_predict, loss, X, y, k):
    return scores_summed(fit_predict, loss, X, y, k) / len(y)


@validate.mistake("You train on one fold and score the rest. It is the fold that is held out.")
def trained_on_the_fold(fit_predict, loss, X, y, k):
    rests = [np.delete(np.arange(len(y)), fold) for fold in evaluation.kfold_indices(len(y), k)]
    return np.mean(fold_scores(fit_predict, loss, X, y, rests))


@validate.mistake("Your last fold takes all the leftover rows. They go to the first folds, one each.")
def last_fold_longer(fit_predict, loss, X, y, k):
    return np.mean(fold_scores(fit_predict, loss, X, y, leftovers_in_last_fold(len(y), k)))


@validate.mistake("You return the first fold's score alone. Is your `return` inside the loop?")
def first_fold_only(fit_predict, loss, X, y, k):
    return fold_scores(fit_predict, loss, X, y, evaluation.kfold_indices(len(y), k)[:1])[0]


select = Exercise(evaluation.select_hyperparameter, uses=[validate, folds])
select.allows(lambda candidates: min(candidates) > 0)  # here they are radii


def candidate_scores(fit_predict, loss, X, y, k, candidates):
    return [evaluation.cross_validate(partial(fit_predict, radius=c), loss, X, y, k) for c in candidates]


def search(rng, loss, n, k, candidates, winner):
    """Draw data until the candidate at `winner` is best by far more than rounding could change."""
    while True:
        arguments = helpers.local_median, loss, *noisy_line(rng, n, 1), k, candidates
        scores = candidate_scores(*arguments)
        rivals = [score for score, c in zip(scores, candidates) if c != candidates[winner] and c < SPAN]
        if min(rivals, default=np.inf) > scores[winner] + 0.01:
            return arguments


def radii(rng, count):
    """Different radii in a random order. None is a whole number, so none looks like a position.

    A whole number lies between any two, or no data with round numbers could tell them apart.
    """
    return rng.choice([0.55, 1.15, 2.05, 3.15], count, replace=False).tolist()


@select.cases("typical data")
def select_typical(rng, size):
    # The winner's last digit is the size, so no two cases have the same answer.
    candidates = [round(radius + size / 1000, 3) for radius in radii(rng, 2 + size // 2)]
    return search(rng, helpers.absolute_error, 2 * size + 2, size + 1, candidates, size % len(candidates))


@select.cases("a candidate that memorises the data", count=5)
def select_memoriser(rng, size):
    # A tiny radius has no training error. That is no reason to pick it, yet it can be the best.
    if size == 5:  # a rival wins if the first or last row is never trained on, or if scores carry over
        X, y = np.array([[1.5], [0], [0.5], [1], [-1.5]]), np.array([-5.0, 7, -3, 1, 7]) * rng.integers(1, 6)
        return helpers.local_median, helpers.lopsided_error, X, y, 3, [2.05, 0.001, 1.15]
    if size == 4:
        return search(rng, helpers.lopsided_error, 8, 3, [0.001, 0.65], 0)
    if size == 3:  # a close contest, which another k, or other labels or guesses, would give to a rival
        X, y = np.array([17, -10, 9, -18, -5, 17, -20, -13]) / 10, np.array([9.0, -5, -3, 2, 3, 6, -3, 1])
        return (
            helpers.local_median,
            helpers.lopsided_error,
            X[:, None],
            y * rng.integers(1, 6),
            3,
            [0.001, 1.75, 0.55],
        )
    return search(rng, helpers.lopsided_error, 3 * size + 2, size + 1, [0.001, *radii(rng, 2)], 1 + size % 2)


@select.cases("tied candidates, or only one")
def select_tied(rng, size):
    candidates, winner = [([8.5, 6.5], 0), ([1.5], 0), ([0.65, 7.5, 9.5, 5.5], 1), ([5.5, 0.95, 6.5], 0)][
        size - 1
    ]
    return search(rng, helpers.absolute_error, 2 * size + 2, 2, candidates, winner)


@select.mistake("You return the position of the best candidate. Return the candidate itself.")
def position_returned(fit_predict, loss, X, y, k, candidates):
    return int(np.argmin(candidate_scores(fit_predict, loss, X, y, k, candidates)))


@select.mistake("You pick the highest score. The score is a loss, so lower is better.")
def highest_score(fit_predict, loss, X, y, k, candidates):
    return candidates[np.argmax(candidate_scores(fit_predict, loss, X, y, k, candidates))]


@select.mistake("You compare training errors, which reward memorising. Compare scores on held-out folds.")
def by_training_error(fit_predict, loss, X, y, k, candidates):
    return min(candidates, key=lambda candidate: loss(fit_predict(X, y, X, candidate), y))


@select.mistake(
    "On a tie you keep the later candidate. Replace the best so far only by a strictly better one."
)
def last_of_a_tie(fit_predict, loss, X, y, k, candidates):
    return evaluation.select_hyperparameter(fit_predict, loss, X, y, k, candidates[::-1])


@select.mistake("You return the best score. Return the candidate that earned it.")
def score_returned(fit_predict, loss, X, y, k, candidates):
    return min(candidate_scores(fit_predict, loss, X, y, k, candidates))


@select.mistake(
    "You always return the first candidate. Does each one reach `fit_predict`, and get a score of its own?"
)
def always_the_first(fit_predict, loss, X, y, k, candidates):
    return candidates[0]


@select.mistake("You always return the last candidate. Keep track of the best so far, and of its score.")
def always_the_last(fit_predict, loss, X, y, k, candidates):
    return candidates[-1]


@select.mistake(
    "Each candidate's score includes the losses of those before it. Start every candidate afresh."
)
def losses_carried_over(fit_predict, loss, X, y, k, candidates):
    totals = np.cumsum(candidate_scores(fit_predict, loss, X, y, k, candidates))
    return candidates[np.argmin(totals / np.arange(1, len(totals) + 1))]
