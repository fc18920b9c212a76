"""Hidden cases and known mistakes for ensembles."""

from itertools import pairwise

import numpy as np

from reference import ensembles
from reference.trees import DecisionTree, best_regression_split
from softmark import Exercise

from .samples import (
    bootstrap,
    disputed,
    equal_features,
    nearly_tied,
    on_thresholds,
    regression_data,
    subsets,
    two_levels,
)

VARIANCES = (
    "You score a split by adding its sides' variances. Sum the squared errors, so that every sample counts."
)
DATA_VALUE = "Your thresholds are data values. Each should lie halfway between two neighbouring ones."
GOES_LEFT = "A query exactly on a threshold goes left in your trees. It should go right."
LAST_TIE = (
    "Of several equally good splits you keep the last. Take the lowest feature, then the lowest threshold."
)
FULL_LEAF = "You split a node that holds exactly `max_leaf_size` rows. That one is already a leaf."
REPEATS = "You dropped the repeats. A bootstrap draws with replacement, and a row drawn twice counts twice."

majority_vote = Exercise(ensembles.majority_vote)


@majority_vote.cases("two classes and an odd number of votes")
def two_classes(rng, size):
    return (rng.integers(2, size=(2 * size + 1, size + 1)),)


def ballots(rng, size, classes, counts):
    """Each query deals out these vote counts among the classes afresh."""
    columns = [rng.permutation(np.repeat(rng.permutation(classes), counts)) for _ in range(size + 1)]
    return np.column_stack(columns)


@majority_vote.cases("a winner with fewer than half, and any labels")
def plurality(rng, size):
    classes, counts = [-2, 1, 4, 9], [size + 1, size, 1, 1]
    predictions = ballots(rng, size, classes, counts)
    predictions[:, 0] = rng.permutation(np.repeat(classes, counts))  # the negative label wins
    return (predictions,)


@majority_vote.cases("tied votes")
def tied_votes(rng, size):
    """The lowest tied label comes last in one column and first in the next. A set lists 8 before 1."""
    counts = [size, size, size - 1]
    predictions = ballots(rng, size, [0, 1, 8], counts)
    predictions[:, 0], predictions[:, 1] = np.repeat([8, 1, 0], counts), np.repeat([1, 8, 0], counts)
    return (predictions,)


@majority_vote.mistake("You voted along each classifier's row. The votes on one query are in a column.")
def wrong_axis(predictions):
    return ensembles.majority_vote(predictions.T)


@majority_vote.mistake(
    "You rounded the mean, which works only for the labels 0 and 1. Count each label's votes."
)
def rounded_mean(predictions):
    return predictions.mean(axis=0).round().astype(int)


@majority_vote.mistake("Your ties go to the label that you met first. They should go to the lowest label.")
def tie_to_first_seen(predictions):
    return np.array([max(votes, key=votes.count) for votes in predictions.T.tolist()])


@majority_vote.mistake(
    "Your ties follow the order of a `set`, which is not sorted. They go to the lowest label."
)
def tie_in_set_order(predictions):
    return np.array([max(set(votes), key=votes.count) for votes in predictions.T.tolist()])


@majority_vote.mistake("Labels can be negative, so they cannot serve as positions to count in.")
def bincount(predictions):
    return np.array([np.bincount(votes).argmax() for votes in predictions.T])


bagging_predict = Exercise(ensembles.bagging_predict, atol=1e-6)


@bagging_predict.cases("one feature", count=3)
def bagged_line(rng, size):
    """It takes three trees to tell a median from the mean."""
    n, trees = [(3, 2), (3, 3), (7, 1)][size - 1]
    X, y, X_query = regression_data(rng, n, 1)
    return X, y, bootstrap(rng, n, trees), X_query, size


@bagging_predict.cases("several features, and queries on thresholds", count=3)
def bagged_plane(rng, size):
    if size == 3:
        X, y, X_query = two_levels(rng)
        return X, y, np.arange(len(X))[None], X_query, 2
    n, d, trees = [(3, 2, 2), (5, 3, 1)][size - 1]
    X, y, X_query = on_thresholds(rng, n, d)
    return X, y, bootstrap(rng, n, trees), X_query, 1


@bagging_predict.cases("short samples that are mostly repeats")
def many_repeats(rng, size):
    X, y, X_query = regression_data(rng, size + 3, 2)
    samples = np.array([np.repeat(rng.permutation(len(X))[:2], [size + 1, 1]) for _ in range(size)])
    return (X, y, samples, X_query, size + 2) if size % 2 else (X, y, samples[:1], X_query, 1)


@bagging_predict.cases("equal samples with different targets", count=2)
def equal_samples(rng, size):
    X, y, X_query = regression_data(rng, 2 * size + 1, 2)
    X[:3] = [0, 1]
    return X, y, np.arange(len(X))[None], X_query, 1


@bagging_predict.cases("a split that other scores would not choose", count=3)
def bagged_dispute(rng, size):
    X, y = disputed(rng, size)
    return X, y, np.arange(len(X))[None], X, len(X) - 1


@bagging_predict.cases("tied features", count=2)
def bagged_tie(rng, size):
    X, y, X_query = equal_features(rng, size + 2, 2)
    return X, y, np.arange(len(X))[None], X_query, 1


@bagging_predict.cases("scores that differ by very little", count=2)
def bagged_near_tie(rng, size):
    X, y = nearly_tied(rng, size)
    return X, y, np.arange(3)[None], X, 2


@bagging_predict.mistake(
    "Each of your trees sees the whole data set, so they are all alike. Give each its own sample."
)
def samples_ignored(X, y, samples, X_query, max_leaf_size):
    return ensembles.bagging_predict(X, y, np.arange(len(X))[None], X_query, max_leaf_size)


@bagging_predict.mistake(REPEATS)
def repeats_dropped(X, y, samples, X_query, max_leaf_size):
    trees = [
        ensembles.bagging_predict(X, y, np.unique(rows)[None], X_query, max_leaf_size) for rows in samples
    ]
    return np.mean(trees, axis=0)


@bagging_predict.mistake(
    "Only your last tree has a say. Did each fit replace the one before it in a single object?"
)
def last_tree_only(X, y, samples, X_query, max_leaf_size):
    return ensembles.bagging_predict(X, y, samples[-1:], X_query, max_leaf_size)


@bagging_predict.mistake("You added up the trees' predictions. Bagging takes their mean.")
def summed(X, y, samples, X_query, max_leaf_size):
    return ensembles.bagging_predict(X, y, samples, X_query, max_leaf_size) * len(samples)


# Bagging is not offered through `uses`: with it, a student could skip writing the tree.
random_forest_predict = Exercise(ensembles.random_forest_predict, atol=1e-6)


@random_forest_predict.cases("one feature for each tree", count=3)
def single_features(rng, size):
    n, trees = [(3, 2), (3, 3), (7, 1)][size - 1]
    X, y, X_query = regression_data(rng, n, size + 1)
    return X, y, bootstrap(rng, n, trees), rng.permutation(size + 1)[:trees, None], X_query, size


@random_forest_predict.cases("several features for each tree", count=3)
def several_features(rng, size):
    if size == 3:  # the tree may not use the first feature, which would fit the targets best
        X, y, X_query = two_levels(rng)
        X, X_query = np.column_stack([y, X]), np.column_stack([np.zeros(len(X_query)), X_query])
        return X, y, np.arange(len(X))[None], np.array([[1, 2]]), X_query, 2
    n, trees = [(3, 2), (5, 1)][size - 1]
    X, y, X_query = on_thresholds(rng, n, size + 2)
    return X, y, bootstrap(rng, n, trees), subsets(rng, trees, size + 2), X_query, 1


@random_forest_predict.cases("subsets out of order, with tied splits", count=3)
def unsorted_features(rng, size):
    if size == 3:  # only columns that differ show a query whose order is not that of the training data
        X, y, X_query = regression_data(rng, 4, 2)
        return X, y, np.arange(len(X))[None], np.array([[1, 0]]), np.vstack([X_query, X]), 1
    X, y, X_query = equal_features(rng, size + 2, 3)
    return X, y, np.tile(np.arange(len(X)), (size, 1)), subsets(rng, size, 3)[:, ::-1].copy(), X_query, 1


@random_forest_predict.cases("equal samples, and a split that other scores would not choose")
def forest_edges(rng, size):
    return as_forest(*(equal_samples(rng, 1) if size == 1 else bagged_dispute(rng, size - 1)))


@random_forest_predict.cases("scores that differ by very little", count=2)
def forest_near_tie(rng, size):
    return as_forest(*bagged_near_tie(rng, size))


def as_forest(X, y, samples, X_query, max_leaf_size):
    """A case for bagging with one tree, as a forest that may use every feature."""
    return X, y, samples, np.arange(X.shape[1])[None], X_query, max_leaf_size


def forest(X, y, samples, features, queries, max_leaf_size):
    """Each tree takes its columns in the order given, and is asked about its own queries."""
    trees = zip(samples, features, queries)
    return np.mean(
        [ensembles.bagging_predict(X[:, f], y, s[None], q, max_leaf_size) for s, f, q in trees], axis=0
    )


@random_forest_predict.mistake(
    "Your trees may split on any feature, which is plain bagging. Keep each to its subset."
)
def features_ignored(X, y, samples, features, X_query, max_leaf_size):
    return ensembles.bagging_predict(X, y, samples, X_query, max_leaf_size)


@random_forest_predict.mistake(
    "A tree fitted on some columns numbers them from 0. Cut the queries to the same columns."
)
def queries_not_cut(X, y, samples, features, X_query, max_leaf_size):
    return forest(X, y, samples, np.sort(features), [X_query] * len(samples), max_leaf_size)


@random_forest_predict.mistake(
    "Your ties go to the feature listed first in the subset. They go to the lowest index in `X`."
)
def subset_order_breaks_ties(X, y, samples, features, X_query, max_leaf_size):
    return forest(X, y, samples, features, [X_query[:, columns] for columns in features], max_leaf_size)


@random_forest_predict.mistake(
    "A tree's queries have their columns in another order than its training rows. Cut both alike."
)
def queries_in_another_order(X, y, samples, features, X_query, max_leaf_size):
    return forest(X, y, samples, np.sort(features), [X_query[:, f] for f in features], max_leaf_size)


@random_forest_predict.mistake(
    "Only your last tree has a say. Does each tree replace the one before it, or share its variables?"
)
def last_of_the_forest(X, y, samples, features, X_query, max_leaf_size):
    return ensembles.random_forest_predict(X, y, samples[-1:], features[-1:], X_query, max_leaf_size)


@random_forest_predict.mistake(REPEATS)
def forest_without_repeats(X, y, samples, features, X_query, max_leaf_size):
    distinct = [np.unique(rows) for rows in samples]
    return ensembles.random_forest_predict(X, y, distinct, features, X_query, max_leaf_size)


# Students write one tree for both bagging and the forest, so its slips are known mistakes of both.


def split_by_variances(X, y):
    splits = [(j, t, x >= t) for j, x in enumerate(X.T) for t in midpoints(sorted(set(x)))]
    return min((round(y[~right].var() + y[right].var(), 9), j, t) for j, t, right in splits)[1:]


def midpoints(values):
    return [(below + above) / 2 for below, above in pairwise(values)]


def split_on_a_value(X, y):
    feature, threshold = best_regression_split(X, y)
    return feature, X[X[:, feature] >= threshold, feature].min()


def last_best_split(X, y):
    """Mirrored data has the same splits, in the reverse order."""
    feature, threshold = best_regression_split(-X[:, ::-1], y)
    return X.shape[1] - 1 - feature, -threshold


def grown_with(split, X, y, samples, *rest):
    """The mean of trees that choose their splits by `split`. The arguments are bagging's or the forest's."""
    *features, X_query, max_leaf_size = rest
    tree, predictions = DecisionTree(max_leaf_size, "regress"), []
    tree._split = split
    for b, rows in enumerate(samples):
        columns = np.sort(features[0][b]) if features else slice(None)
        tree.fit(X[rows][:, columns], y[rows])
        predictions.append(tree.predict(X_query[:, columns]))
    return np.mean(predictions, axis=0)


@bagging_predict.mistake(VARIANCES)
@random_forest_predict.mistake(VARIANCES)
def variances_added(*arguments):
    return grown_with(split_by_variances, *arguments)


@bagging_predict.mistake(DATA_VALUE)
@random_forest_predict.mistake(DATA_VALUE)
def threshold_on_data(*arguments):
    return grown_with(split_on_a_value, *arguments)


@bagging_predict.mistake(LAST_TIE)
@random_forest_predict.mistake(LAST_TIE)
def last_tie(*arguments):
    return grown_with(last_best_split, *arguments)


@bagging_predict.mistake(GOES_LEFT)
@random_forest_predict.mistake(GOES_LEFT)
def threshold_goes_left(*arguments):
    *training, X_query, max_leaf_size = arguments
    return grown_with(best_regression_split, *training, X_query - 1e-9, max_leaf_size)


@bagging_predict.mistake(FULL_LEAF)
@random_forest_predict.mistake(FULL_LEAF)
def splits_a_full_leaf(*arguments):
    *data, max_leaf_size = arguments
    return grown_with(best_regression_split, *data, max_leaf_size - 1)


boosting_predict = Exercise(ensembles.boosting_predict, atol=1e-6)


@boosting_predict.cases("a few stages", count=3)
def few_stages(rng, size):
    n, stages = [(3, 2), (4, 4), (6, 2)][size - 1]
    X, y, X_query = regression_data(rng, n, 1)
    return X, y, stages, float(rng.choice([0.3, 0.4, 0.6])), X_query


@boosting_predict.cases("several features, and queries on thresholds", count=3)
def boosted_plane(rng, size):
    if size == 3:  # the second stump splits on another feature than the first
        X, y, X_query = two_levels(rng)
        return X, y, 2, 0.9, X_query
    X, y, X_query = on_thresholds(rng, size + 2, size + 1)
    return X, y, 2, float(rng.choice([0.3, 0.4, 0.6])), X_query


@boosting_predict.cases("no stages, or one at the full rate", count=2)
def first_stage(rng, size):
    X, y, X_query = regression_data(rng, 2 * size + 1, 1)
    return np.insert(X, 0, 5.0, axis=1), y, size % 2, 1.0, np.insert(X_query, 0, 5.0, axis=1)


@boosting_predict.cases("scores that differ by very little", count=2)
def boosted_near_tie(rng, size):
    X, y = nearly_tied(rng, size)
    return X, y, 1, 1 / size, X


@boosting_predict.cases("tied features, with repeated values", count=2)
def boosted_tie(rng, size):
    X, y, X_query = equal_features(rng, size + 2, 2)
    return X, y, 1, 0.5, X_query


@boosting_predict.cases("a split that other scores would not choose", count=3)
def boosted_dispute(rng, size):
    X, y = disputed(rng, size)
    return X, y, 1, 0.5, X


def stump(X, targets, X_query, split=best_regression_split):
    feature, threshold = split(X, targets)
    right = X[:, feature] >= threshold
    return np.where(X_query[:, feature] >= threshold, targets[right].mean(), targets[~right].mean())


def boosted(X, y, stages, rate, X_query, split=best_regression_split, update=None):
    """Boosting with another `split`, or with `update(residuals, h)` for the residuals after a stump h."""
    points, residuals, total = np.vstack([X, X_query]), y - y.mean(), np.zeros(len(X_query))
    for _ in range(stages):
        h, on_queries = np.split(stump(X, residuals, points, split), [len(X)])
        residuals = update(residuals, h) if update else residuals - rate * h
        total += on_queries
    return y.mean() + rate * total


@boosting_predict.mistake("You train from the mean of `y`, but leave it out of the predictions.")
def mean_left_out(X, y, stages, rate, X_query):
    return ensembles.boosting_predict(X, y, stages, rate, X_query) - y.mean()


@boosting_predict.mistake("Your stumps are fitted to `y`. Each should fit what the model still gets wrong.")
def fits_targets(X, y, stages, rate, X_query):
    return y.mean() + stages * rate * stump(X, y, X_query)


@boosting_predict.mistake(
    "Your residuals never change, so every stump is the same. Update them after each stage."
)
def residuals_fixed(X, y, stages, rate, X_query):
    return y.mean() + stages * rate * stump(X, y - y.mean(), X_query)


@boosting_predict.mistake("You add each stump in full. Scale it by `rate`, in training and in prediction.")
def rate_ignored(X, y, stages, rate, X_query):
    return ensembles.boosting_predict(X, y, stages, 1.0, X_query)


@boosting_predict.mistake(
    "You scale each stump by `rate` when you predict, but take it in full from the residuals."
)
def trained_without_rate(X, y, stages, rate, X_query):
    return boosted(X, y, stages, rate, X_query, update=lambda residuals, h: residuals - h)


@boosting_predict.mistake("You scale each stump by `rate` in training, but add it in full when you predict.")
def predicts_without_rate(X, y, stages, rate, X_query):
    return y.mean() + mean_left_out(X, y, stages, rate, X_query) / rate


@boosting_predict.mistake(
    "Your residuals allow for the latest stump only. They are what all the stumps so far leave over."
)
def earlier_stumps_forgotten(X, y, stages, rate, X_query):
    return boosted(X, y, stages, rate, X_query, update=lambda _, h: y - y.mean() - rate * h)


@boosting_predict.mistake(
    "Every stump splits where the first one did. Choose each split afresh, on that stage's residuals."
)
def split_never_moves(X, y, stages, rate, X_query):
    first = best_regression_split(X, y)
    return boosted(X, y, stages, rate, X_query, split=lambda *_: first)


@boosting_predict.mistake("Your model starts from 0. Before any stump, it should predict the mean of `y`.")
def starts_from_zero(X, y, stages, rate, X_query):
    # Each stump then takes up a share `rate` of what is left of the mean.
    return ensembles.boosting_predict(X, y, stages, rate, X_query) - y.mean() * (1 - rate) ** stages


@boosting_predict.mistake(VARIANCES)
def stump_by_variances(*arguments):
    return boosted(*arguments, split=split_by_variances)


@boosting_predict.mistake(DATA_VALUE)
def stump_on_data(*arguments):
    return boosted(*arguments, split=split_on_a_value)


@boosting_predict.mistake(GOES_LEFT)
def stump_sends_left(X, y, stages, rate, X_query):
    return ensembles.boosting_predict(X, y, stages, rate, X_query - 1e-9)
