"""The part of the key that covers the whole tree."""

import numpy as np

from assignments.trees import trees_helpers as helpers
from reference import trees
from softmark import Exercise

from .splits import (
    LAST_TIE,
    last_of_the_best,
    midpoints,
    odd_classes,
    scored_splits,
    squared_error,
    tied_splits,
)

DecisionTree = Exercise(
    trees.DecisionTree,
    uses=[trees.best_split, trees.best_regression_split],
    driver=helpers.fit_and_predict,
    atol=1e-6,
)


def samples_and_queries(rng, size):
    """Whole-number samples. The queries lie a quarter off, so that none is on a threshold."""
    n, d = [(4, 1), (6, 2), (7, 3)][size - 1]
    X = np.column_stack([rng.permutation(2 * n)[:n] for _ in range(d)]).astype(float)
    return X, rng.integers(2 * n, size=(n + size, d)) + 0.25


def undisputed(X, y, X_query):
    """What fully grown trees predict, or NaN where that depends on how they break ties between splits."""
    if len(set(y)) == 1 or not len(X_query):
        return np.full(len(X_query), float(y[0]))
    splits, outcomes = scored_splits(X, y, trees.split_entropy), []
    for _, j, t in (split for split in splits if split[0] - splits[0][0] < 1e-6):
        outcomes.append(np.zeros(len(X_query)))
        for side in (np.less, np.greater_equal):
            rows, asked = side(X[:, j], t), side(X_query[:, j], t)
            outcomes[-1][asked] = undisputed(X[rows], y[rows], X_query[asked])
    return np.where(np.ptp(outcomes, axis=0) == 0, outcomes[0], np.nan)


@DecisionTree.cases("classifying", count=3)
def classifying(rng, size):
    """This is the gate, so a wrong tie-break must not show here. Splitting by squared error must."""
    while True:
        X, X_query = samples_and_queries(rng, size)
        y = rng.permutation(np.resize(odd_classes(rng), len(X)))
        labels = undisputed(X, y, X_query)
        safe = ~np.isnan(labels)
        regressed = helpers.fit_and_predict(trees.DecisionTree, 1, "regress", X, y, X_query)
        if safe.sum() >= size + 2 and (size < 3 or np.any(regressed[safe] != labels[safe])):
            return 1, "classify", X, y, X_query[safe]


@DecisionTree.cases("regression, with several leaf sizes", count=3)
def regressing(rng, size):
    """At size 2, splitting by entropy gives other predictions."""
    while True:
        X, X_query = samples_and_queries(rng, size)
        arguments = size, "regress", X, rng.normal(5, 3, len(X)), X_query
        if size != 2:
            return arguments
        right, wrong = (
            helpers.fit_and_predict(tree, *arguments) for tree in (trees.DecisionTree, always_entropy)
        )
        if np.abs(right - wrong).max() > 0.1:
            return arguments


@DecisionTree.cases("full leaves, tied votes and identical samples", count=6)
def forced_leaves(rng, size):
    if size > 4:
        X = np.tile([1.0, 2.0], (3 if size == 5 else 1, 1))
        return 1, "regress", X, rng.normal(5, 3, len(X)), X
    y = np.repeat(odd_classes(rng), [[1, 1, 0], [1, 2, 1], [1, 2, 2], [2, 1, 3]][size - 1])
    if size == 1:  # the lowest of the tied labels comes last here, and first at size 3
        y = y[::-1].copy()
    X = np.arange(float(len(y)))[:, None] if size < 3 else np.ones((len(y), 2))
    return len(y) if size < 3 else 1, "classify", X, y, X


@DecisionTree.cases("queries on a threshold", count=2)
def on_thresholds(rng, size):
    X = np.cumsum(rng.integers(1, 4, (size + 1, 1)), axis=0).astype(float)
    return 1, "regress", X, rng.permutation(9)[: size + 1].astype(float), midpoints(X)


@DecisionTree.cases("tied splits")
def tied_features(rng, size):
    """The two columns are equal in training, so only the queries show which of them was chosen."""
    n = 2 + size // 3
    x, y = np.cumsum(rng.integers(1, 4, n)).astype(float), rng.permutation(9)[:n]
    task, y = ("classify", y) if size % 2 else ("regress", y / 2)
    return 1, task, np.column_stack([x, x]), y, np.column_stack([x, x[::-1]])


@DecisionTree.cases("XOR beside a constant feature", count=3)
def exclusive_or(rng, size):
    X, y = tied_splits(rng, 2, odd_classes(rng) if size < 3 else np.arange(2))
    X = np.insert(X, size % 3, 5.0, axis=1)
    return (1, "classify", X, y, X) if size % 2 else (1, "regress", X, y / 2, X)


def recalled(rng, n, d):
    """Distinct points with distinct labels, which a fully grown tree must recall exactly."""
    return rng.normal(size=(n, d)), rng.permutation(9)[:n]


@DecisionTree.cases("fitting again replaces the old tree", count=3)
def refitted(rng, size):
    """The old data has as many features as the new, and then more. None of its labels is among the new."""
    if size == 3:  # the new tree is a single leaf, under which no old branch may be left
        X, y = recalled(rng, 2, 1)
        return 2, "classify", X, y, X, (np.vstack([X, X + 9]), np.arange(10, 14))
    (X, y), (X_old, y_old) = recalled(rng, size + 1, size), recalled(rng, 2, 2 * size - 1)
    return 1, "classify", X, y, np.vstack([X, X_old]) if size == 1 else X, (X_old, y_old + 10)


@DecisionTree.cases("two trees share nothing", count=2)
def beside_another(rng, size):
    """The other tree has other settings and other targets. At size 2, the two trees change places."""
    X, y = recalled(rng, size + 1, size)
    deep, flat = (1, "classify", X, y), (len(y), "regress", X, y + 10.5)
    first, other = (deep, flat) if size == 1 else (flat, deep)
    return *first, X, None, other


@DecisionTree.mistake("A second `fit` leaves your first tree in use. Each `fit` must start afresh.")
class keeps_the_first_fit(trees.DecisionTree):
    def fit(self, X, y):
        if not hasattr(self, "root"):
            super().fit(X, y)


@DecisionTree.mistake("When a second `fit` makes the root a leaf, the old branches below it stay in use.")
class keeps_old_branches(trees.DecisionTree):
    def fit(self, X, y):
        if len(y) > self.max_leaf_size or not hasattr(self, "root"):
            super().fit(X, y)


@DecisionTree.mistake("Fitting one tree changes another. Keep the nodes on `self`, not on the class.")
class shares_its_nodes(trees.DecisionTree):
    def fit(self, X, y):
        type(self).root = self._grow(X, y)


@DecisionTree.mistake(
    "You split a node that holds exactly `max_leaf_size` samples. That one is already a leaf."
)
class splits_a_full_leaf(trees.DecisionTree):
    def __init__(self, max_leaf_size, task):
        super().__init__(max_leaf_size - 1, task)


@DecisionTree.mistake("A query exactly on a threshold goes left in your tree. It should go right.")
class threshold_goes_left(trees.DecisionTree):
    def predict(self, X):
        return super().predict(X - 1e-9)


@DecisionTree.mistake("Your classification leaves average their labels. They should take a vote.")
class averages_labels(trees.DecisionTree):
    def _leaf(self, y):
        return y.mean()


@DecisionTree.mistake("A tied vote in your leaves goes to the label met first. It should go to the lowest.")
class tie_to_first_label(trees.DecisionTree):
    def _leaf(self, y):
        return max(y, key=y.tolist().count) if self.classifies else y.mean()


@DecisionTree.mistake(
    "You stop where the best split gains nothing. Split anyway: with XOR the gain comes a level later."
)
class stops_without_gain(trees.DecisionTree):
    def _grow(self, X, y):
        if np.ptp(X, axis=0).any():
            feature, threshold = self._split(X, y)
            right = X[:, feature] >= threshold
            gain = (
                trees.information_gain(y[~right], y[right]) if self.classifies else y[right].mean() - y.mean()
            )
            if abs(gain) < trees.TIE:
                return self._leaf(y)
        return super()._grow(X, y)


@DecisionTree.mistake(LAST_TIE)
class keeps_last_tie(trees.DecisionTree):
    def _split(self, X, y):
        cost = trees.split_entropy if self.classifies else squared_error
        return last_of_the_best(scored_splits(X, y, cost))


@DecisionTree.mistake(
    "Your `predict` answers for the training samples. It must use the `X` that it is given."
)
class predicts_training_samples(trees.DecisionTree):
    def fit(self, X, y):
        super().fit(X, y)
        self.X = X

    def predict(self, X):
        return super().predict(self.X)


@DecisionTree.mistake("Your tree stops after its first split. Each side must be grown in the same way.")
class splits_once(trees.DecisionTree):
    def fit(self, X, y):
        self.n = len(y)
        super().fit(X, y)

    def _grow(self, X, y):
        return super()._grow(X, y) if len(y) == self.n else self._leaf(y)


@DecisionTree.mistake(
    "You split by squared error even to classify. Labels are names, so their sizes mean nothing."
)
class always_squared_error(trees.DecisionTree):
    def _split(self, X, y):
        return trees.best_regression_split(X, y)


@DecisionTree.mistake("You split by entropy even in regression, as if each target were a class of its own.")
class always_entropy(trees.DecisionTree):
    def _split(self, X, y):
        return trees.best_split(X, y)


@DecisionTree.mistake("Your regression predictions lose their fractions. Do you store them as integers?")
class predictions_truncated(trees.DecisionTree):
    def predict(self, X):
        return super().predict(X).astype(int)
