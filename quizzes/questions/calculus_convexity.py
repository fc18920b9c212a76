"""Questions on convexity and smoothness."""

import math

import numpy as np

from reference import calculus
from softmark import question
from softmark.quiz import Plot, approx, linear, mat, num, par, table, vec

from ._worked_sums import equals
from ._written_out import dot_terms, square_terms

STRICT, FLAT = "Strictly convex", "Convex, but not strictly"
CONCAVE, SADDLE = "Concave", "Neither convex nor concave"


def curvature(eigenvalues):
    """The shape of a quadratic whose Hessian has these eigenvalues, and the reason."""
    if calculus.is_convex_quadratic(np.diag(eigenvalues)):
        if min(eigenvalues) > 1e-9:
            return STRICT, "Both eigenvalues are positive"
        return FLAT, "No eigenvalue is negative, but one is zero"
    if calculus.is_convex_quadratic(-np.diag(eigenvalues)):
        return CONCAVE, "No eigenvalue is positive"
    return SADDLE, "The eigenvalues have opposite signs"


def hessian_of_shape(q, shape):
    """A symmetric matrix with an even diagonal, whose signs alone do not tell convex from saddle."""
    sign = q.rng.choice([-1, 1])
    if shape == FLAT:
        a, c = q.rng.choice([(1, 1), (2, 2), (3, 3), (4, 4), (1, 4), (4, 1), (2, 8), (8, 2), (1, 9), (9, 1)])
        b = math.isqrt(4 * a * c)
    else:
        a, c = q.rng.integers(1, 7, size=2).tolist()
        largest = math.isqrt(4 * a * c - 1)  # that keeps the determinant positive
        b = largest + q.rng.integers(2, 5) if shape == SADDLE else q.rng.integers(1, largest + 1)
    return np.array([[2 * a, sign * b], [sign * b, 2 * c]]) * (-1 if shape == CONCAVE else 1)


@question(topic="calculus")
def hessian_convexity(q):
    shapes = [STRICT, FLAT, CONCAVE, SADDLE]
    H = hessian_of_shape(q, q.rng.choice(shapes))
    coefficients = [H[0, 0] / 2, H[0, 1], H[1, 1] / 2, *q.rng.integers(-5, 6, size=2)]
    q.say(f"Let $f(x, y) = {linear(coefficients, ['x^2', 'xy', 'y^2', 'x', 'y'])}$.")
    diagonal = np.diag(np.diag(H))
    given = q.ask_count(
        "What is its Hessian, with $x$ before $y$?",
        H,
        work=f"The partial derivatives are ${linear([*H[0], coefficients[3]], ['x', 'y', ''])}$ and "
        f"${linear([*H[1], coefficients[4]], ['x', 'y', ''])}$. Differentiating again gives ${mat(H)}$.",
        mistakes={
            "dropped_two: Differentiating a square twice leaves a factor.": H - diagonal / 2,
            "doubled_cross_term: Differentiate the $xy$ term once by $x$ and once by $y$.": 2 * H - diagonal,
        },
    )
    trace, determinant = given.trace(), given[0, 0] * given[1, 1] - given[0, 1] * given[1, 0]
    eigenvalues = np.linalg.eigvalsh(given)
    found = q.ask(
        "What are the Hessian's eigenvalues, the smaller first?",
        eigenvalues,
        places=2,
        work=f"Its trace is ${trace}$ and its determinant ${determinant}$, so they solve "
        rf"${linear([1, -trace, determinant], ['t^2', 't', ''])} = 0$: ${vec(eigenvalues, 4)}$.",
        mistakes={
            "read_diagonal: The entries off the diagonal change the eigenvalues.": np.sort(np.diag(given))
        },
    )
    shape, reason = curvature(found)
    q.ask_choice(
        "Which describes $f$?",
        shapes,
        shape,
        shuffle=False,
        work=f"{reason}, so $f$ is {shape.lower()}.",
        mistakes={"judged_by_diagonal: The diagonal alone does not decide it.": curvature(np.diag(given))[0]},
    )


IS_CONVEX, NOT_CONVEX, NOTHING = "$f$ is convex.", "$f$ is not convex.", "None of these."
IS_CONCAVE, NOT_CONCAVE = "$f$ is concave.", "$f$ is not concave."
# By the sign of a chord's gap: what it proves, why, and what it only seems to prove.
CHORD_VERDICTS = {
    -1: (NOT_CONVEX, "The chord passes below the graph, as no chord of a convex function does.", IS_CONCAVE),
    0: (NOTHING, "A gap of 0 is allowed to convex and concave functions alike.", IS_CONVEX),
    1: (NOT_CONCAVE, "The chord passes above the graph, as no chord of a concave function does.", IS_CONVEX),
}


@question(topic="calculus", difficulty="easy")
def chord_test(q):
    heights, t = q.rng.integers(0, 9, size=9), q.rng.choice([0.25, 0.75])
    width, touching = q.rng.choice([4, 8]), q.rng.integers(5) == 0
    x1 = q.rng.integers(9 - width)
    x2, between = x1 + width, x1 + round((1 - t) * width)
    if touching:
        heights[[x1, x2]] = q.rng.sample([0, 4, 8], 2)
        heights[between] = t * heights[x1] + (1 - t) * heights[x2]

    def f(x):
        return np.interp(x[0], range(9), heights)

    def gap_at(weight):
        return calculus.chord_gap(f, np.array([x1]), np.array([x2]), weight)

    gap = gap_at(t)
    plot = Plot(
        f"The graph of f joins these points with straight lines: {', '.join(map(vec, enumerate(heights)))}.",
        x=(-0.5, 8.5), y=(-0.5, 8.5), xlabel="x", ylabel="f(x)", size=(240, 200),
    )  # fmt: skip
    plot.path(enumerate(heights))
    plot.points(enumerate(heights))
    q.say("The marked points of this graph have whole coordinates.", plot)
    chord = t * heights[x1] + (1 - t) * heights[x2]
    found = q.ask(
        f"What is $t f(a) + (1 - t) f(b) - f(ta + (1 - t) b)$ for $a = {x1}$, $b = {x2}$ and $t = {t}$?",
        gap,
        places=2,
        work=f"$ta + (1 - t) b = {between}$. There the chord has height "
        f"${dot_terms([t, 1 - t], heights[[x1, x2]])} = {num(chord)}$ and the graph has height "
        f"${heights[between]}$. The difference is ${num(gap)}$.",
        mistakes={
            "weights_swapped: The weight $t$ goes with $a$.": gap_at(1 - t),
            "reversed: Subtract the graph's height from the chord's.": -gap if gap else None,
        },
    )
    proved, reason, overclaimed = CHORD_VERDICTS[np.sign(found)]
    q.ask_choice(
        "What does that one number prove, without the rest of the graph?",
        [IS_CONVEX, NOT_CONVEX, IS_CONCAVE, NOT_CONCAVE, NOTHING],
        proved,
        shuffle=False,
        work=reason,
        mistakes={"one_chord_proves: One chord cannot prove a claim about every chord.": overclaimed},
    )


@question(topic="calculus")
def tangent_lower_bound(q):
    a, left, right = q.rng.integers(-3, 3), q.rng.integers(1, 4), q.rng.integers(1, 4)
    down, up, fa = q.rng.integers(-5, 0), q.rng.integers(1, 6), q.rng.integers(8, 20)
    # The two tangents are built to cross at a whole number.
    crossing, floor = a + left, fa + down * left
    b, fb = crossing + right, floor + up * right
    x = q.rng.integers(a - 1, b + 2, avoid=[a, b, crossing])
    q.say(
        "All that is known of a convex, differentiable function $f$ of one variable is in this table.",
        table(["$x$", "$f(x)$", "slope of $f$"], [[a, fa, down], [b, fb, up]]),
    )
    tangents = [fa + down * (x - a), fb + up * (x - b)]
    bounds = q.ask_count(
        f"What heights do the tangents at ${a}$ and at ${b}$ have at $x = {x}$?",
        tangents,
        work=rf"${fa} + {par(down)} \cdot ({x} - {par(a)}) = {tangents[0]}$ and "
        rf"${fb} + {up} \cdot ({x} - {par(b)}) = {tangents[1]}$.",
        mistakes={
            "from_origin: Multiply the slope by the distance from the point of tangency.": [
                fa + down * x,
                fb + up * x,
            ],
            "reversed: Check the sign of each move.": [fa - down * (x - a), fb - up * (x - b)],
        },
    )
    q.ask_count(
        f"What is the best lower bound on $f({x})$ that the table gives?",
        bounds.max(),
        work=f"A convex function lies on or above every tangent, so take the higher one: ${bounds.max()}$.",
        mistakes={"weaker_bound: Both tangents give true bounds. Which says more?": bounds.min()},
    )
    lines = linear([down, fa - down * a], ["x", ""]), linear([up, fb - up * b], ["x", ""])
    q.ask(
        "What is the best lower bound on the minimum of $f$ that the table gives?",
        floor,
        places=2,
        work=f"$f$ is nowhere below the higher tangent, which is lowest where the two cross: "
        f"${lines[0]} = {lines[1]}$ at $x = {crossing}$, at height ${floor}$.",
        mistakes={"lowest_known: $f$ can dip below both of the values in the table.": min(fa, fb)},
    )


@question(topic="calculus", difficulty="hard")
def lipschitz_and_smoothness(q):
    X = q.rng.integers(-2, 4, size=(q.rng.integers(2, 4), 2))
    gram = X.T @ X
    q.require(gram[0, 1] and gram[0, 0] * gram[1, 1] != gram[0, 1] ** 2)
    q.say(
        r"A map $g$ is $L$-Lipschitz if $\lVert g(u) - g(v) \rVert \le L \lVert u - v \rVert$ for all $u$ "
        r"and "
        "$v$, in the Euclidean norm. A function is $L$-smooth if its gradient is $L$-Lipschitz. Let",
        f"$$X = {mat(X)}.$$",
    )
    stretch, trace = calculus.lipschitz_constant(X), gram.trace()
    determinant = gram[0, 0] * gram[1, 1] - gram[0, 1] ** 2
    constant = q.ask(
        "What is the least $L$ for which $g(w) = Xw$ is $L$-Lipschitz?",
        stretch,
        work=rf"$X^\top X = {mat(gram)}$ has trace {trace} and determinant {determinant}, so its larger "
        rf"eigenvalue is $({trace} + \sqrt{{{trace}^2 - 4 \cdot {determinant}}})/2 "
        rf"{equals(stretch**2)}$. $L$ is the square root of that, ${approx(stretch)}$.",
        mistakes={
            "no_root: An eigenvalue of $X^\\top X$ measures a squared length.": stretch**2,
            "frobenius: The root of the sum of all squared entries is a bound, but not the least.": trace
            ** 0.5,
        },
    )
    # Only the greatest stretch matters, so a 1 by 1 matrix can stand in for X.
    smoothness = calculus.smoothness_constant(np.array([[constant]]))
    q.ask(
        r"What is the least $L$ for which $f(w) = \lVert Xw - y \rVert^2$ is $L$-smooth, for a fixed $y$?",
        smoothness,
        places=1,
        work=r"$\nabla f = 2 X^\top X w - 2 X^\top y$, so $L$ is twice the larger eigenvalue of $X^\top X$: "
        rf"$2 \cdot {approx(constant)}^2 \approx {approx(smoothness)}$.",
        mistakes={
            "dropped_two: This $f$ has no factor 1/2.": smoothness / 2,
            "not_squared: The gradient of $f$ involves $X$ twice.": 2 * constant,
        },
    )


@question(topic="calculus")
def smooth_upper_bound(q):
    L, fx = q.rng.choice([4, 5, 8, 10]), q.rng.integers(10, 30)
    x, move = q.rng.integers(-3, 4, size=2), q.rng.integers(-2, 3, size=2, avoid=0)
    gradient = q.rng.integers(-6, 7, size=2, avoid=0)
    q.say(
        rf"The gradient of $f$ is Lipschitz with constant $L = {L}$, in the Euclidean norm. At $x = "
        rf"{vec(x)}$, "
        rf"$f(x) = {fx}$ and $\nabla f(x) = {vec(gradient)}$. Nothing else is known about $f$."
    )
    bound, tangent = calculus.quadratic_upper_bound(fx, gradient, x, x + move, L), fx + gradient @ move
    q.ask(
        f"What is the most that $f$ can be at $y = {vec(x + move)}$?",
        bound,
        places=2,
        work=rf"$f(y) \le f(x) + \nabla f(x) \cdot (y - x) + \frac{{L}}{{2}} \lVert y - x \rVert^2$. With "
        rf"$y - x = {vec(move)}$ that is ${fx} + {par(gradient @ move)} + {num(L / 2)} \cdot {move @ move} "
        f"= {num(bound)}$.",
        mistakes={
            "tangent_only: The function may curve up, away from its tangent.": tangent,
            "no_half: Check the factor in front of the squared distance.": 2 * bound - tangent,
            "not_squared: The bound grows with the square of the distance.": tangent
            + L / 2 * np.linalg.norm(move),
        },
    )
    drop = fx - calculus.quadratic_upper_bound(fx, gradient, x, x - gradient / L, L)
    q.ask(
        r"By how much is $f$ sure to fall on moving from $x$ to $x - \nabla f(x) / L$?",
        drop,
        work=rf"For this move the bound is $f(x) - \lVert \nabla f(x) \rVert^2 / (2L)$, a fall of "
        f"$({square_terms(gradient)})/{2 * L} {equals(drop)}$.",
        mistakes={"tangent_only: The function may curve up, away from its tangent.": 2 * drop},
    )
