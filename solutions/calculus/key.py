"""Hidden cases and known mistakes of the calculus assignment."""

import numpy as np

from assignments.calculus import calculus_helpers as helpers
from reference import calculus
from softmark import Exercise


def away_from_zero(rng, shape, low=0.5, high=2.0):
    return rng.uniform(low, high, shape) * rng.choice([-1, 1], shape)


numerical = Exercise(calculus.numerical_gradient, atol=1e-4)


@numerical.cases("a vector")
def numerical_vector(rng, size):
    return helpers.tangle, rng.uniform(0.5, 2, size + 1), float(rng.choice([0.1, 0.2, 0.25]))


@numerical.cases("matrices and higher shapes")
def numerical_shapes(rng, size):
    shape = [(1, 2), (2, 2), (3, 2), (2, 1, 3)][size - 1]
    # At size 1, f is negative. At size 2, it falls.
    x = -rng.uniform(*[(2, 3), (0.2, 0.4)][size - 1], shape) if size < 3 else away_from_zero(rng, shape)
    return helpers.tangle, x, float(rng.choice([0.05, 0.4]))


@numerical.cases("an array of integers", count=3)
def numerical_integers(rng, size):
    return helpers.tangle, rng.integers(1, 5, size), float(rng.choice([0.2, 0.4]))


def unit_arrays(x):
    return np.eye(x.size).reshape(x.size, *x.shape)


@numerical.mistake("You compare f(x + h) with f(x). A central difference looks the same distance both ways.")
def forward_difference(f, x, h):
    return np.reshape([(f(x + h * e) - f(x)) / h for e in unit_arrays(x)], x.shape)


@numerical.mistake("Your estimate is twice too large. How far apart are the two points that you compare?")
def divided_by_h(f, x, h):
    return 2 * calculus.numerical_gradient(f, x, h)


@numerical.mistake(
    "A copy of an integer array holds integers too, so it swallows your nudge. Work in floats."
)
def nudge_truncated(f, x, h):
    slopes = [f((x + h * e).astype(x.dtype)) - f((x - h * e).astype(x.dtype)) for e in unit_arrays(x)]
    return np.reshape(slopes, x.shape) / (2 * h)


@numerical.mistake("`np.zeros_like` of an integer array holds integers, and cuts off what you store in it.")
def result_truncated(f, x, h):
    return calculus.numerical_gradient(f, x, h).astype(x.dtype)


@numerical.mistake(
    "You nudge a whole row at a time. Each entry needs its own nudge, whatever the shape of `x`."
)
def whole_rows_nudged(f, x, h):
    rows = [np.indices(x.shape)[0] == row for row in range(len(x))]
    return sum(row * (f(x + h * row) - f(x - h * row)) for row in rows) / (2 * h)


@numerical.mistake(
    "Each entry stays nudged while you work on the later ones. Put it back before you move on."
)
def left_nudged(f, x, h):
    units = unit_arrays(x)
    points = x - h * (np.cumsum(units, axis=0) - units)
    return np.reshape([f(at + h * e) - f(at - h * e) for at, e in zip(points, units)], x.shape) / (2 * h)


bilinear = Exercise(calculus.bilinear_gradient)
exp_bilinear = Exercise(calculus.exp_bilinear_gradient, uses=[bilinear])


def bilinear_arguments(rng, m, n):
    return away_from_zero(rng, m), away_from_zero(rng, (m, n), 0.2, 0.9), away_from_zero(rng, n)


@bilinear.cases("a rectangular matrix")
@exp_bilinear.cases("a rectangular matrix")
def bilinear_rectangular(rng, size):
    return bilinear_arguments(rng, *[(2, 3), (3, 2), (2, 4), (5, 3)][size - 1])


@bilinear.cases("a square matrix", count=3)
@exp_bilinear.cases("a square matrix", count=3)
def bilinear_square(rng, size):
    return bilinear_arguments(rng, size + 1, size + 1)


@bilinear.cases("one row or one column", count=3)
@exp_bilinear.cases("one row or one column", count=3)
def bilinear_thin(rng, size):
    return bilinear_arguments(rng, *[(1, 2), (3, 1), (1, 1)][size - 1])


@bilinear.mistake("Your gradient is transposed. It has the shape of `X`: which vector goes with the rows?")
def transposed(a, X, b):
    return np.outer(b, a)


@bilinear.mistake(
    "`.T` does nothing to a flat array, so `@` gives you one number. You need every pair a[i], b[j]."
)
def inner_product(a, X, b):
    return a @ b.T


@exp_bilinear.mistake(
    "Your gradient is transposed. It has the shape of `X`: which vector goes with the rows?"
)
def exp_transposed(a, X, b):
    return calculus.exp_bilinear_gradient(a, X, b).T


@exp_bilinear.mistake("Your gradient does not depend on `a`, but `a` weighs each exponential in the sum.")
def weights_left_out(a, X, b):
    return np.outer(np.exp(X @ b), b)


@exp_bilinear.mistake("You add the weighted exponentials up. Row i of `X` affects only term i of the sum.")
def terms_added_up(a, X, b):
    return a @ np.exp(X @ b) * np.outer(np.ones(len(a)), b)


residual = Exercise(calculus.squared_residual_gradient, atol=1e-4)


def residual_arguments(rng, n, d):
    return rng.normal(0, 2, (n, d)), away_from_zero(rng, d), rng.normal(3 * (-1) ** d, 2, n)


@residual.cases("more rows than columns")
def residual_tall(rng, size):
    return residual_arguments(rng, size + 2, size)


@residual.cases("a square matrix", count=3)
def residual_square(rng, size):
    return residual_arguments(rng, size + 1, size + 1)


@residual.cases("more columns than rows", count=3)
def residual_wide(rng, size):
    return residual_arguments(rng, size, size + 2)


@residual.mistake("Your gradient is half the right one. What does differentiating a square bring down?")
def no_factor_two(X, w, y):
    return X.T @ (X @ w - y)


@residual.mistake("You divided by the number of rows. This function is a sum of squares, not a mean.")
def averaged(X, w, y):
    return calculus.squared_residual_gradient(X, w, y) / len(y)


@residual.mistake(
    "That is the gradient in the residual. The chain rule has one more step, from X w back to w."
)
def chain_rule_unfinished(X, w, y):
    return 2 * (X @ w - y)


product = Exercise(calculus.product_gradient, atol=1e-5)


def product_arguments(rng, m, p, q, n):
    return away_from_zero(rng, (m, p)), away_from_zero(rng, (q, n)), away_from_zero(rng, (m, n))


@product.cases("rectangular matrices")
def product_rectangular(rng, size):
    return product_arguments(rng, *[(1, 2, 3, 2), (2, 3, 4, 5), (5, 4, 2, 3), (3, 5, 2, 4)][size - 1])


@product.cases("square matrices", count=3)
def product_square(rng, size):
    return product_arguments(rng, *[size + 1] * 4)


@product.cases("single rows and columns", count=3)
def product_thin(rng, size):
    return product_arguments(rng, *[(2, 1, 1, 2), (1, 3, 2, 1), (3, 1, 4, 2)][size - 1])


@product.mistake("You multiply by `A` and `B` as the forward product does. Write out the shapes going back.")
def no_transposes(A, B, G):
    return A @ G @ B


@product.mistake("Your gradient is transposed. It must have the shape of X, which is (p, q).")
def product_transposed(A, B, G):
    return B @ G.T @ A


chord = Exercise(calculus.chord_gap, atol=1e-4)


def chord_ends(rng, d):
    return rng.uniform(-1, -0.2, d), rng.uniform(1.5, 2.5, d)


@chord.cases("a convex function")
def chord_convex(rng, size):
    return helpers.bowl, *chord_ends(rng, size), float(rng.choice([0.1, 0.2, 0.3, 0.7, 0.8]))


@chord.cases("functions that are not convex")
def chord_not_convex(rng, size):
    f = helpers.dome if size % 2 else helpers.tangle
    x1, x2 = chord_ends(rng, size)
    if size > 2:  # f is negative at both ends and between them
        x1, x2 = x1 - 2, -x2 - 2
    return f, x1, x2, float(rng.choice([0.25, 0.4, 0.75]))


@chord.cases("the ends and the middle of the chord", count=3)
def chord_special(rng, size):
    return helpers.bowl, *chord_ends(rng, size), (size - 1) / 2


@chord.mistake("Your sign is reversed. The gap is the chord minus the graph, positive for a convex function.")
def graph_minus_chord(f, x1, x2, t):
    return -calculus.chord_gap(f, x1, x2, t)


@chord.mistake("You give the weight `t` to `x2`. Here t = 1 is the point `x1`.")
def weights_swapped(f, x1, x2, t):
    return calculus.chord_gap(f, x2, x1, t)


@chord.mistake("You drop the sign. A negative gap is the evidence that a function is not convex.")
def absolute_gap(f, x1, x2, t):
    return abs(calculus.chord_gap(f, x1, x2, t))


convex = Exercise(calculus.is_convex_quadratic)
convex.allows(lambda H: H == H.T)


def gram(rng, d, rank):
    """A positive semidefinite matrix of whole numbers, of at most this rank, with a negative entry."""
    factor = rng.integers(1, 4, (d, rank)) * (-1.0) ** np.arange(d)[:, None]
    return factor @ factor.T


@convex.cases("typical matrices", count=6)
def convex_typical(rng, size):
    d = 2 + size // 3
    return (gram(rng, d, d) + np.eye(d) if size % 2 else gram(rng, d, d - 1) - 2 * np.eye(d),)


@convex.cases("misleading diagonals and determinants")
def convex_misleading(rng, size):
    d = 2 + size // 3
    if size % 2:
        return (np.abs(gram(rng, d, 1)) - 0.5 * np.eye(d),)
    return (-gram(rng, d, 1) - np.eye(d),)


@convex.cases("an eigenvalue at or near zero", count=7)
def convex_flat(rng, size):
    if size == 1:
        return (np.diag([float(rng.integers(1, 9)), 0]),)
    if size == 7:
        return (np.array([[-1e-9]]),)
    d = 2 + size // 3
    return (gram(rng, d, d - 1) - [1e-6, 7e-10, 0, 1.5e-9, 1e-11][size - 2] * np.eye(d),)


@convex.mistake(
    "You compare with exactly 0. Rounding can push a zero eigenvalue just below it: allow the margin."
)
def no_margin(H):
    return bool(np.linalg.eigvalsh(H).min() >= 0)


@convex.mistake("You ask for positive eigenvalues. A function that is flat in some direction is convex too.")
def strictly_positive(H):
    return bool(np.linalg.eigvalsh(H).min() > 0)


@convex.mistake("The diagonal gives the curvature along the axes only. A saddle can hide between them.")
def diagonal_only(H):
    return bool(np.diag(H).min() >= 0)


@convex.mistake("You test the entries of `H`. Their signs do not settle it: look at the eigenvalues.")
def entries_tested(H):
    return bool(H.min() >= 0)


@convex.mistake("The determinant is the product of the eigenvalues, so two negative ones hide each other.")
def determinant_only(H):
    return bool(np.linalg.det(H) >= 0)


lipschitz = Exercise(calculus.lipschitz_constant)
smoothness = Exercise(calculus.smoothness_constant, uses=[lipschitz])


def stretching(rng, m, n):
    """A matrix whose two largest singular values are well apart, so that power iteration works too."""
    while True:
        A = away_from_zero(rng, (m, n), 1, 4)
        first, second = np.linalg.svd(A, compute_uv=False)[:2]
        if 0.2 < second / first < 0.8:
            return A


@lipschitz.cases("a square matrix")
@smoothness.cases("a square matrix")
def stretch_square(rng, size):
    """At size 2 the signs in A^T A matter. With two columns, or at rank one, they never do."""
    while True:
        A = stretching(rng, size + 1, size + 1)
        if size != 2 or np.linalg.norm(abs(A.T @ A), 2) > 1.01 * np.linalg.norm(A.T @ A, 2):
            return (A,)


@lipschitz.cases("a rectangular matrix")
@smoothness.cases("a rectangular matrix")
def stretch_rectangular(rng, size):
    return (stretching(rng, *[(3, 2), (2, 3), (6, 3), (2, 5)][size - 1]),)


@lipschitz.cases("a matrix of rank one")
@smoothness.cases("a matrix of rank one")
def stretch_rank_one(rng, size):
    if size == 1:
        return (np.array([[0, rng.uniform(2, 5)], [0, 0]]),)
    m, n = [(1, 3), (3, 1), (3, 4)][size - 2]
    return (np.outer(away_from_zero(rng, m), away_from_zero(rng, n)),)


@lipschitz.mistake("That is the Frobenius norm, numpy's default for a matrix. You need the largest stretch.")
def frobenius_norm(A):
    return np.linalg.norm(A)


@lipschitz.mistake(
    "Eigenvalues give the stretch of a symmetric matrix only. In general it is a singular value."
)
def largest_eigenvalue(A):
    return np.abs(np.linalg.eigvals(A)).max()


@lipschitz.mistake("The eigenvalues of A^T A are the squares of the stretches. One step is missing.")
def root_left_out(A):
    return calculus.lipschitz_constant(A) ** 2


@smoothness.mistake("Your constant is half the right one. Write down the Hessian: f has no 1/2 in front.")
def hessian_without_two(X):
    return calculus.smoothness_constant(X) / 2


@smoothness.mistake("You use the stretch of `X`, but the gradient applies `X` and then its transpose.")
def stretch_not_squared(X):
    return 2 * calculus.lipschitz_constant(X)


@smoothness.mistake(
    "You took the Frobenius norm of the Hessian, numpy's default. You need its largest stretch."
)
def frobenius_of_hessian(X):
    return np.linalg.norm(2 * X.T @ X)


upper = Exercise(calculus.quadratic_upper_bound, atol=1e-4)


def bound_arguments(rng, d):
    x = rng.normal(0, 2, d)
    return float(rng.uniform(1, 5)), away_from_zero(rng, d), x, x + away_from_zero(rng, d, 1.5, 3)


@upper.cases("typical data")
def upper_typical(rng, size):
    return *bound_arguments(rng, size), float(rng.uniform(2.5, 6))


@upper.cases("no curvature", count=3)
def upper_linear(rng, size):
    return *bound_arguments(rng, size), 0.0


@upper.cases("after a gradient step", count=3)
def upper_after_step(rng, size):
    fx, grad, x, _ = bound_arguments(rng, size)
    return -fx, grad, x, x - grad / 4, 4.0


@upper.mistake("Your quadratic term is twice too large. Check the factor in front of it.")
def no_half(fx, grad, x, y, L):
    return calculus.quadratic_upper_bound(fx, grad, x, y, 2 * L)


@upper.mistake("Your last term grows with the distance. It should grow with the squared distance.")
def distance_not_squared(fx, grad, x, y, L):
    return fx + grad @ (y - x) + L / 2 * np.linalg.norm(y - x)


@upper.mistake(
    "Your linear term has the wrong sign. The step goes from `x`, where the gradient is known, to `y`."
)
def step_reversed(fx, grad, x, y, L):
    return calculus.quadratic_upper_bound(fx, grad, y, x, L)
