"""Questions on the geometry of linear separators."""

import math
from itertools import combinations, product

import numpy as np

from reference.classification import linear_classify, signed_distance
from softmark import question
from softmark.quiz import Plot, approx, linear, vec

from ._labelled_points import labelled_plot
from ._written_out import dot_terms, square_terms

# Far enough apart, and from the frame, that their names stay readable.
SPREAD_OUT = [point for point in product(range(-4, 5), repeat=2) if sum(point) % 2 == 0 and all(point)]
SMALL_GRID = list(product(range(1, 6), repeat=2))


@question(topic="classification")
def side_of_a_separator(q):
    a, b = q.rng.integers(-4, 5, size=2, avoid=0).tolist()  # where the line crosses the axes
    theta0 = math.lcm(a, b) * q.rng.choice([-2, -1, 1, 2])
    X, names = np.array(q.rng.sample(SPREAD_OUT, 4)), "ABCD"
    normal = np.array([-theta0 // a, -theta0 // b])
    scores, labels = X @ normal + theta0, linear_classify(X, normal, theta0)
    q.require(abs(a) != abs(b) and 0 < labels.sum() < 4 and scores[0] and abs(theta0) <= 12)
    places = ", ".join(f"{name} at {vec(x)}" for name, x in zip(names, X))
    alt = f"A line through ({a}, 0) and (0, {b}), and the points {places}."
    plot = Plot(alt, x=(-5, 5), y=(-5, 5), xlabel="x₁", ylabel="x₂")
    plot.line(normal, theta0, label="separator")
    plot.points([(a, 0), (0, b)], "ring", label="where it meets an axis")
    plot.points(X, names=names)
    q.say(
        r"A linear classifier predicts 1 where $\theta \cdot x + \theta_0 > 0$, and otherwise 0. Its offset "
        rf"is $\theta_0 = {theta0}$. The plot shows its separator; all marked points have whole coordinates.",
        plot,
    )
    zero_at = [linear([at, theta0], [rf"\theta_{i}", ""]) for i, at in enumerate((a, b), 1)]
    options = [f"Point {name}" for name in names]
    theta = q.ask_count(
        r"What is the normal $\theta = (\theta_1, \theta_2)$?",
        normal,
        work=f"The score is 0 at $({a}, 0)$ and at $(0, {b})$. So ${zero_at[0]} = 0$ and ${zero_at[1]} = 0$, "
        rf"which give $\theta = {vec(normal)}$.",
        mistakes={
            "flipped_normal: With the given offset, points on the line must score 0.": -normal,
            "swapped_axes: The first weight goes with the horizontal axis.": normal[::-1],
            "intercepts: The intercepts are not the weights; put each into the line's equation.": (a, b),
        },
    )
    q.ask_choices(
        "Which points are classified 1?",
        options,
        [name for name, label in zip(options, labels) if label],
        shuffle=False,
        work=f"A, B, C and D score ${vec(scores)}$, and only a positive score gives 1.",
        mistakes={
            "wrong_side: The origin scores just the offset; that tells you which side is which.": [
                name for name, score in zip(options, scores) if score < 0
            ],
            "boundary_positive: A point on the separator does not score more than 0.": (
                None if scores.all() else [name for name, score in zip(options, scores) if score >= 0]
            ),
        },
    )
    score, distance = X[0] @ theta + theta0, signed_distance(X, theta, theta0)[0]
    q.ask(
        "What is the signed distance from the separator to A, taken as positive on the side classified 1?",
        distance,
        work=rf"The score ${dot_terms(theta, X[0], theta0)} = {score}$, divided by "
        rf"$\|\theta\| = \sqrt{{{square_terms(theta)}}}$, is about ${approx(distance)}$.",
        mistakes={
            "unnormalised: A score is a distance only when the normal has length 1.": score,
            "squared_norm: Divide by the normal's length, not by its square.": score / (theta @ theta),
            "no_offset: The offset is part of the score.": signed_distance(X, theta, 0)[0],
        },
    )


def split_by_a_line(q):
    """Six points that a line separates, and the reason."""
    while True:
        X = np.array(q.rng.sample(SMALL_GRID, 6))
        normal = q.rng.integers(-2, 3, size=2, avoid=0)
        below, above = np.sort(X @ normal)[2:4]
        if below < above:
            rule = f"{linear(normal, ['x_1', 'x_2'])} > {approx((below + above) / 2)}"
            return X, X @ normal > below, f"is separable: just its positive points have ${rule}$."


def split_by_no_line(q):
    """Six points, four of which are labelled so that the classes' convex hulls meet, and the reason."""
    while True:
        points = q.rng.sample(SMALL_GRID, 6)
        areas = [
            (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
            for (ax, ay), (bx, by), (cx, cy) in combinations(points[:4], 3)
        ]
        if min(map(abs, areas)) >= 2:  # no three are close to one line
            break
    # Radon's partition: each point's class is the sign of the alternating area of the other three.
    y = [area * (-1) ** i > 0 for i, area in enumerate(reversed(areas))]
    few, many = sorted(([vec(p) for p, label in zip(points, y) if label == side] for side in (0, 1)), key=len)
    if len(few) == 1:
        why = f"${few[0]}$ lies inside the other class's triangle ${', '.join(many)}$"
    else:
        why = f"one class's segment ${', '.join(few)}$ crosses the other's, ${', '.join(many)}$"
    y += [sum(y) < 3, sum(y) < 2]  # three of each, as in a separable set
    return np.array(points), np.array(y), f"is not: {why}."


@question(topic="classification", difficulty="easy")
def which_sets_are_separable(q):
    names = ["Set 1", "Set 2", "Set 3"]
    separable = q.rng.sample(names, q.rng.choice([1, 2]))
    sets = {name: (split_by_a_line if name in separable else split_by_no_line)(q) for name in names}
    q.say(
        "Each plot shows positive points (+) and negative points (○), all at whole coordinates.",
        *(labelled_plot(X, y, (0, 6), size=140, title=name) for name, (X, y, _) in sets.items()),
    )
    q.ask_choices(
        "In which sets can a straight line put all the positive points strictly on one side, and all the "
        "negative points strictly on the other?",
        names,
        separable,
        shuffle=False,
        work=" ".join(f"{name} {why}" for name, (_, _, why) in sets.items()),
        mistakes={
            "reversed: Choose the sets in which the classes' convex hulls do not meet.": [
                name for name in names if name not in separable
            ]
        },
    )
