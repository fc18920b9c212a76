"""Hidden cases and known mistakes of the generalization assignment."""

import math
from itertools import combinations, product

import numpy as np

from reference import generalization
from softmark import Exercise


def hundredths(rng, low, high):
    return int(rng.integers(low, high + 1)) / 100


def class_size(rng, size):
    """A number of hypotheses, from a range of its own for each size."""
    return int(rng.integers(2 * 10 ** (size - 1), 10**size))


hoeffding = Exercise(generalization.hoeffding_bound)


@hoeffding.cases("typical numbers")
def hoeffding_typical(rng, size):
    return int(rng.integers(300, 400)) * size, class_size(rng, size), hundredths(rng, 8, 11)


@hoeffding.cases("a bound above 1", count=3)
def hoeffding_vacuous(rng, size):
    return size * int(rng.integers(1, 10)), class_size(rng, size), hundredths(rng, 5, 12)


@hoeffding.cases("one hypothesis", count=3)
def hoeffding_single(rng, size):
    return size * int(rng.integers(5, 20)), 1, hundredths(rng, 20, 40)


@hoeffding.mistake("Your bound is half the right one. The training error can be too low or too high.")
def one_sided(n, n_hypotheses, eps):
    return generalization.hoeffding_bound(n, n_hypotheses, eps) / 2


@hoeffding.mistake("Check the exponent: it has the square of `eps`.")
def eps_not_squared(n, n_hypotheses, eps):
    return 2 * n_hypotheses * math.exp(-2 * eps * n)


@hoeffding.mistake("You cap the bound at 1. Return it as it is: how far above 1 it lies is informative.")
def clipped(n, n_hypotheses, eps):
    return min(1.0, generalization.hoeffding_bound(n, n_hypotheses, eps))


@hoeffding.mistake(
    "You treat the hypotheses as independent, which they need not be. The union bound adds their chances."
)
def taken_as_independent(n, n_hypotheses, eps):
    return 1 - (1 - generalization.hoeffding_bound(n, 1, eps)) ** n_hypotheses


gap = Exercise(generalization.generalization_gap)


@gap.cases("typical numbers")
def gap_typical(rng, size):
    return int(rng.integers(50, 100)) * 4**size, class_size(rng, size), hundredths(rng, 1, 20)


@gap.cases("very few samples", count=3)
def gap_vacuous(rng, size):
    return size, class_size(rng, size), hundredths(rng, 1, 10)


@gap.cases("one hypothesis, or billions")
def gap_extremes(rng, size):
    return int(rng.integers(100, 2000)), 1 if size % 2 else 2 ** (30 + size), 1 / 10**size


@gap.mistake("Your logarithm is to base 2. It undoes an exp, so it is the natural one.")
def log_base_two(n, n_hypotheses, delta):
    return math.sqrt(math.log2(2 * n_hypotheses / delta) / (2 * n))


@gap.mistake("That is the square of the gap. The exponent had eps squared, so one step remains.")
def no_root(n, n_hypotheses, delta):
    return generalization.generalization_gap(n, n_hypotheses, delta) ** 2


@gap.mistake("Your gap grows with n. `a / 2 * n` multiplies by n: check your brackets.")
def multiplied_by_n(n, n_hypotheses, delta):
    return math.sqrt(math.log(2 * n_hypotheses / delta) / 2 * n)


samples = Exercise(generalization.sample_size, uses=[hoeffding, gap])


def unrounded_size(n_hypotheses, eps, delta):
    return math.log(2 * n_hypotheses / delta) / (2 * eps**2)


def with_fraction(rng, n_hypotheses, eps_range, low, high, delta_range=(1, 20)):
    """Arguments whose unrounded answer has a fractional part between low and high."""
    while True:
        arguments = n_hypotheses, hundredths(rng, *eps_range), hundredths(rng, *delta_range)
        if low < unrounded_size(*arguments) % 1 < high:
            return arguments


@samples.cases("typical numbers")
def samples_typical(rng, size):
    eps_range = [(30, 40), (18, 22), (10, 12), (5, 7)][size - 1]
    return with_fraction(rng, class_size(rng, size), eps_range, 0.55, 0.95)


@samples.cases("just above a whole number")
def samples_barely(rng, size):
    return with_fraction(rng, class_size(rng, size), (8, 30), 0.02, 0.3)


@samples.cases("one hypothesis, or billions")
def samples_extremes(rng, size):
    if size == 3:  # 2 / delta is small and far from whole, so rounding it on the way changes the answer
        return with_fraction(rng, 1, (8, 15), 0.05, 0.95, delta_range=(55, 60))
    return with_fraction(rng, 1 if size % 2 else 2 ** (30 + size), (10, 60), 0.05, 0.95)


@samples.mistake("You round down, which leaves the bound just above `delta`. One more sample is needed.")
def rounded_down(n_hypotheses, eps, delta):
    return int(unrounded_size(n_hypotheses, eps, delta))


@samples.mistake(
    "You round to the nearest whole number. Any n below the exact solution misses the guarantee."
)
def rounded_to_nearest(n_hypotheses, eps, delta):
    return round(unrounded_size(n_hypotheses, eps, delta))


@samples.mistake(
    "You lost the 2 in front of the bound when you solved for n. It belongs inside the logarithm."
)
def two_left_out(n_hypotheses, eps, delta):
    return generalization.sample_size(n_hypotheses, eps, 2 * delta)


count = Exercise(generalization.count_dichotomies)


def all_labelings(n_points):
    return np.array(list(product([0, 1], repeat=n_points)))


def some_labelings(rng, n_points, distinct, repeats=0):
    rows = rng.permutation(all_labelings(n_points))[:distinct]
    return rng.permutation(np.vstack([rows, rows[rng.integers(distinct, size=repeats)]]))


@count.cases("typical tables")
def count_typical(rng, size):
    return (some_labelings(rng, size + 1, 2 * size + 1, repeats=size),)


@count.cases("all alike, or all different")
def count_extremes(rng, size):
    return (
        some_labelings(rng, size, 1, repeats=size - 1) if size % 2 else some_labelings(rng, size, 2**size),
    )


@count.cases("many points", count=2)
def count_wide(rng, size):
    # The rows differ at the two ends only, which a row packed into one machine number cannot both hold.
    rows = np.tile(rng.integers(2, size=8 if size == 1 else 100), (size + 4, 1))
    rows[:, [0, -1]] = some_labelings(rng, 2, size + 2, repeats=2)
    return (rows,)


@count.mistake("You count the hypotheses. Two that agree on every point make one dichotomy.")
def repeats_counted(labelings):
    return len(labelings)


@count.mistake("You count different entries, so never more than two. Compare whole rows.")
def distinct_entries(labelings):
    return len(np.unique(labelings))


@count.mistake("You count different columns. A labeling is what one hypothesis does, which is a row.")
def distinct_columns(labelings):
    return generalization.count_dichotomies(labelings.T)


shatter = Exercise(generalization.shatters, uses=[count])


@shatter.cases("typical tables", count=6)
def shatter_typical(rng, size):
    n_points = (size + 1) // 2 + 1
    return (some_labelings(rng, n_points, 2**n_points - (size + 1) % 2),)


@shatter.cases("repeated rows", count=6)
def shatter_repeats(rng, size):
    n_points = (size + 1) // 2 + 1
    return (some_labelings(rng, n_points, 2**n_points - size % 2, repeats=size),)


@shatter.cases("one point")
def shatter_one_point(rng, size):
    return (some_labelings(rng, 1, 2 - size % 2, repeats=size - 1),)


@shatter.mistake("Having enough hypotheses is not enough: some of them may label the points alike.")
def enough_rows(labelings):
    return len(labelings) >= 2 ** labelings.shape[1]


@shatter.mistake("Each point getting both labels is not enough. Every combination of labels must appear.")
def each_point_alone(labelings):
    return bool(np.all(labelings.min(axis=0) < labelings.max(axis=0)))


@shatter.mistake("You expect n squared labelings of n points. Each further point doubles their number.")
def n_squared(labelings):
    return generalization.count_dichotomies(labelings) == labelings.shape[1] ** 2


vc = Exercise(generalization.vc_dimension, uses=[shatter, count])


def at_most(rng, n_points, ones):
    """All labelings with at most this many 1s, which is their VC dimension, with some points flipped."""
    rows = all_labelings(n_points)
    return rng.permutation(rows[rows.sum(axis=1) <= ones]) ^ rng.integers(2, size=n_points)


@vc.cases("typical tables")
def vc_typical(rng, size):
    return (at_most(rng, size + 2, size),)


@vc.cases("only some sets are shattered")
def vc_hidden(rng, size):
    # Between the free points sit others that are fixed, so no run of adjacent columns is shattered.
    n_points, free = [(3, [0, 2]), (4, [1, 3]), (6, [1, 2, 5]), (7, [0, 3, 4, 6])][size - 1]
    rows = np.tile(rng.integers(2, size=n_points), (2 ** len(free), 1))
    rows[:, free] = rng.permutation(all_labelings(len(free)))
    if 0 not in free:  # the first point gets both labels, but is in no larger shattered set
        rows[:, 0] = rows[:, free].all(axis=1)
    return (rows,)


@vc.cases("no point shattered, or all of them", count=5)
def vc_extremes(rng, size):
    n_points = size // 2 + 1
    return (some_labelings(rng, n_points, 2**n_points if size % 2 else 1, repeats=size // 3),)


def largest_size(labelings, holds):
    """The largest size for which holds(whether each set of that size is shattered, in order)."""
    points = range(labelings.shape[1])
    sizes = [
        size + 1
        for size in points
        if holds([generalization.shatters(labelings[:, s]) for s in combinations(points, size + 1)])
    ]
    return max(sizes, default=0)


@vc.mistake(
    "That is the break point, the first size at which no set is shattered. You want the last that works."
)
def break_point(labelings):
    return generalization.vc_dimension(labelings) + 1


@vc.mistake("You ask that every set of a size be shattered. One such set is enough.")
def every_set(labelings):
    return largest_size(labelings, all)


@vc.mistake("You try only the first points of the table. Any choice of columns may be the shattered set.")
def leading_points_only(labelings):
    return largest_size(labelings, lambda shattered: shattered[0])


@vc.mistake("The log of the number of labelings is only an upper bound. Look for a set that is shattered.")
def log_of_count(labelings):
    return int(math.log2(generalization.count_dichotomies(labelings)))


@vc.mistake("You grow one set a point at a time. A point that you take early may be in no largest set.")
def grown_greedily(labelings):
    chosen = []
    for point in range(labelings.shape[1]):
        if generalization.shatters(labelings[:, [*chosen, point]]):
            chosen.append(point)
    return len(chosen)


regularized = Exercise(generalization.regularized_error)


@regularized.cases("typical numbers")
def regularized_typical(rng, size):
    return hundredths(rng, 5, 40), float(rng.uniform(2, 9)), float(rng.uniform(1.5, 4)), 5 * size


@regularized.cases("no penalty", count=3)
def regularized_free(rng, size):
    return hundredths(rng, 5, 40), *((4.0, 0.0) if size % 2 else (0.0, 2.5)), 10 * size


@regularized.cases("no training error", count=3)
def regularized_perfect(rng, size):
    return 0.0, float(rng.uniform(2, 9)), hundredths(rng, 10, 90), size**3


@regularized.mistake("Your penalty does not shrink with more data. It is divided by `n`.")
def penalty_not_divided(train_error, omega, lam, n):
    return train_error + lam * omega


@regularized.mistake("You divide the training error by `n` too. It is already a mean.")
def everything_divided(train_error, omega, lam, n):
    return (train_error + lam * omega) / n
