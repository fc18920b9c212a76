"""Hidden cases and known mistakes of the descent assignment."""

from functools import partial

import numpy as np

from assignments.descent import descent_helpers as helpers
from reference import descent
from softmark import Exercise

SHAPES = [(2,), (3,), (2, 2), (3, 2)]


def away_from_zero(rng, shape, low=1.5, high=4.0):
    return rng.uniform(low, high, shape) * rng.choice([-1, 1], shape)


descend = Exercise(descent.gradient_descent, atol=1e-5)


def on_bowl(curvature, centre, theta):
    return partial(helpers.bowl, curvature, centre), partial(helpers.bowl_gradient, curvature, centre), theta


def random_bowl(rng, d):
    centre = rng.normal(0, 1, d)
    return on_bowl(rng.uniform(2, 3, d), centre, centre + away_from_zero(rng, d))


def path(grad, theta, eta, steps):
    points = [theta]
    for _ in range(steps):
        points.append(points[-1] - eta * grad(points[-1]))
    return points


def eps_to_stop_at(step, f, grad, theta, eta):
    """A short decimal about midway between the changes in f at this step and the one before."""
    changes = np.abs(np.diff([f(point) for point in path(grad, theta, eta, step)]))
    return float(f"{changes[-2:].mean():.2g}")


@descend.cases("f settles")
def descend_settles(rng, size):
    problem, eta = random_bowl(rng, size), float(rng.choice([0.1, 0.12, 0.15]))
    return *problem, eta, eps_to_stop_at(2 * size + int(rng.integers(2)), *problem, eta), 50


@descend.cases("the steps run out")
def descend_runs_out(rng, size):
    return *random_bowl(rng, size), 0.05, 0.001 * (size % 2), 2 * size - 1


@descend.cases("steps that overshoot")
def descend_overshoots(rng, size):
    problem = random_bowl(rng, size)
    if size % 2:
        return *problem, 1.2, 0.01, size + 2
    return *problem, 0.6, eps_to_stop_at(size + 1, *problem, 0.6), 50


@descend.cases("stopping at exactly the right step")
def descend_boundaries(rng, size):
    # Each step halves theta, and every number is exact in binary: f falls by 12, 3, 0.75, ... times scale^2.
    # At size 2 a short first step settles f far from its minimum, which needs the right f at the start.
    scale = float(rng.integers(1, 6))
    start, eps, max_steps = [(4, 3, 20), (4, 1, 20), (0, 0.01, 20), (4, 1, 3)][size - 1]
    direction = np.array([scale, 0.0][: min(size, 2)])
    problem = on_bowl(np.full(len(direction), 2.0), -8 * direction + 0.0, (start - 8) * direction + 0.0)
    return *problem, 1 / 64 if size == 2 else 0.25, eps * scale**2, max_steps


def descend_until(should_stop, grad, theta, eta, max_steps):
    """Gradient descent with another stopping rule, should_stop(old, new)."""
    for step in range(1, max_steps + 1):
        old, theta = theta, theta - eta * grad(theta)
        if should_stop(old, theta):
            return theta, step
    return theta, max_steps


@descend.mistake(
    "You stop as soon as a step raises f. The rule is about the size of the change, not its sign."
)
def no_absolute_value(f, grad, theta, eta, eps, max_steps):
    return descend_until(lambda old, new: f(old) - f(new) < eps, grad, theta, eta, max_steps)


@descend.mistake("You stop when `theta` moves little. The rule is about the change in f.")
def stops_on_step_size(f, grad, theta, eta, eps, max_steps):
    return descend_until(lambda old, new: np.linalg.norm(new - old) < eps, grad, theta, eta, max_steps)


@descend.mistake("You stop when the gradient is small. The rule is about the change in f.")
def stops_on_gradient_size(f, grad, theta, eta, eps, max_steps):
    return descend_until(lambda old, new: np.linalg.norm(grad(old)) < eps, grad, theta, eta, max_steps)


@descend.mistake("You stop when the change in f equals `eps`. It must be strictly smaller.")
def stops_at_equality(f, grad, theta, eta, eps, max_steps):
    return descend_until(lambda old, new: abs(f(new) - f(old)) <= eps, grad, theta, eta, max_steps)


@descend.mistake("When f settles you return the point from before the last step. That step is kept.")
def last_step_dropped(f, grad, theta, eta, eps, max_steps):
    last, steps = descent.gradient_descent(f, grad, theta, eta, eps, max_steps)
    before = path(grad, theta, eta, steps - 1)[-1]
    return (before if abs(f(last) - f(before)) < eps else last), steps


@descend.mistake("When f settles your count is one short. The step that ends the loop counts too.")
def last_step_not_counted(f, grad, theta, eta, eps, max_steps):
    last, steps = descent.gradient_descent(f, grad, theta, eta, eps, max_steps + 1)
    return (last, steps - 1) if steps <= max_steps else (path(grad, theta, eta, max_steps)[-1], max_steps)


@descend.mistake("Your point is right, but your count is always one short. `range` counts from 0.")
def counted_from_zero(f, grad, theta, eta, eps, max_steps):
    last, steps = descent.gradient_descent(f, grad, theta, eta, eps, max_steps)
    return last, steps - 1


@descend.mistake("When the steps run out you return nothing. The loop's end needs a `return` too.")
def nothing_at_the_limit(f, grad, theta, eta, eps, max_steps):
    last, steps = descent.gradient_descent(f, grad, theta, eta, eps, max_steps + 1)
    return (last, steps) if steps <= max_steps else None


@descend.mistake(
    "Your point is right, but your count is always one too many. The starting point is not a step."
)
def start_counted(f, grad, theta, eta, eps, max_steps):
    last, steps = descent.gradient_descent(f, grad, theta, eta, eps, max_steps)
    return last, steps + 1


@descend.mistake("You take one step more than `max_steps` allows.")
def extra_step(f, grad, theta, eta, eps, max_steps):
    return descent.gradient_descent(f, grad, theta, eta, eps, max_steps + 1)


@descend.mistake(
    "You measure the change in f from the starting point. Compare each step with the one before it."
)
def compared_with_the_start(f, grad, theta, eta, eps, max_steps):
    start = f(theta)
    return descend_until(lambda old, new: abs(f(new) - start) < eps, grad, theta, eta, max_steps)


sgd = Exercise(descent.sgd, atol=1e-5)
sgd.allows(lambda etas: etas > 0)


def sgd_problem(rng, n, d):
    return partial(helpers.pull_towards, rng.normal(0, 3, (n, d))), away_from_zero(rng, d)


@sgd.cases("a decaying step size")
def sgd_decaying(rng, size):
    order = np.roll(np.arange(size + 1), rng.integers(1, size + 1))
    return *sgd_problem(rng, size + 1, size), np.round(0.4 / np.arange(1, size + 2), 2), order


@sgd.cases("samples that repeat")
def sgd_repeats(rng, size):
    steps = 3 * size
    return *sgd_problem(rng, size + 1, 2), rng.uniform(0.1, 0.3, steps), rng.integers(size + 1, size=steps)


@sgd.cases("fewer steps than samples", count=3)
def sgd_short(rng, size):
    return *sgd_problem(rng, size + 2, size), rng.uniform(0.1, 0.4, size), rng.permutation(size + 2)[:size]


@sgd.mistake("Your step sizes are one place off. Step t = 0 uses `etas[0]`, and `etas[-1]` is the last one.")
def schedule_shifted(grad_i, theta, etas, order):
    return descent.sgd(grad_i, theta, np.roll(etas, 1), order)


@sgd.mistake(
    "You look up the step size by sample. It belongs to the step: `etas` and `order` run side by side."
)
def eta_by_sample(grad_i, theta, etas, order):
    return descent.sgd(grad_i, theta, etas[order], order)


@sgd.mistake("You pass the step number to `grad_i`. It wants the sample that `order` picks for that step.")
def order_ignored(grad_i, theta, etas, order):
    return descent.sgd(grad_i, theta, etas, np.arange(len(order)))


@sgd.mistake("You take every gradient at the starting point. Each step starts where the last one ended.")
def gradients_at_start(grad_i, theta, etas, order):
    return theta - sum(eta * grad_i(theta, i) for eta, i in zip(etas, order))


momentum = Exercise(descent.momentum_step, atol=1e-6)


def point_and_gradient(rng, size):
    return rng.normal(0, 1, SHAPES[size - 1]), away_from_zero(rng, SHAPES[size - 1])


def rate(rng):
    return float(rng.choice([0.2, 0.3, 0.4]))


@momentum.cases("already moving")
def momentum_moving(rng, size):
    velocity = away_from_zero(rng, SHAPES[size - 1])
    return *point_and_gradient(rng, size), velocity, rate(rng), float(rng.choice([0.6, 0.8, 0.9]))


@momentum.cases("from rest", count=3)
def momentum_from_rest(rng, size):
    return *point_and_gradient(rng, size), np.zeros(SHAPES[size - 1]), rate(rng), 0.9


@momentum.cases("no momentum", count=3)
def momentum_off(rng, size):
    return *point_and_gradient(rng, size), away_from_zero(rng, SHAPES[size - 1]), rate(rng), 0.0


@momentum.mistake("You scale the gradient by 1 - gamma, as in a running average. This form does not.")
def running_average(theta, grad, velocity, eta, gamma):
    return descent.momentum_step(theta, (1 - gamma) * grad, velocity, eta, gamma)


@momentum.mistake("You multiply the velocity by `eta` again when you step. It already holds the step size.")
def rate_applied_twice(theta, grad, velocity, eta, gamma):
    velocity = gamma * velocity + eta * grad
    return theta - eta * velocity, velocity


@momentum.mistake(
    "You apply `eta` to the whole velocity, as PyTorch does. Here it scales the new gradient only."
)
def rate_outside_velocity(theta, grad, velocity, eta, gamma):
    velocity = gamma * velocity + grad
    return theta - eta * velocity, velocity


@momentum.mistake("You move `theta` by the old velocity. Update the velocity first.")
def old_velocity(theta, grad, velocity, eta, gamma):
    return theta - velocity, gamma * velocity + eta * grad


adagrad = Exercise(descent.adagrad_step, atol=1e-6)
adagrad.allows(lambda total: total >= 0)


def with_idle_entry(rng, size):
    """A first step in which one entry has no gradient, so that only eps prevents 0 / 0."""
    theta, grad = point_and_gradient(rng, size)
    grad.flat[rng.integers(grad.size)] = 0
    return theta, grad


@adagrad.cases("after some steps")
def adagrad_later(rng, size):
    return *point_and_gradient(rng, size), rng.uniform(2, 9, SHAPES[size - 1]), rate(rng), 1e-8


@adagrad.cases("the first step, with a zero gradient entry", count=3)
def adagrad_first(rng, size):
    return *with_idle_entry(rng, size), np.zeros(SHAPES[size - 1]), rate(rng), 1e-8


@adagrad.cases("an eps large enough to matter", count=3)
def adagrad_large_eps(rng, size):
    return *point_and_gradient(rng, size), rng.uniform(1, 3, SHAPES[size - 1]), rate(rng), 0.5 + size / 4


@adagrad.mistake("You replace `total` by the latest squared gradient. It adds up all of them so far.")
def total_overwritten(theta, grad, total, eta, eps):
    return descent.adagrad_step(theta, grad, 0 * total, eta, eps)


@adagrad.mistake("You add the squares of all entries together. Each entry keeps a total of its own.")
def summed_across_entries(theta, grad, total, eta, eps):
    total = total + np.sum(grad**2)
    return theta - eta * grad / (np.sqrt(total) + eps), total


@adagrad.mistake("You put `eps` under the square root. Here it is added after the root.")
def adagrad_eps_inside_root(theta, grad, total, eta, eps):
    total = total + grad**2
    return theta - eta * grad / np.sqrt(total + eps), total


@adagrad.mistake("You divide by the old `total`. Add this step's squared gradient first.")
def old_total(theta, grad, total, eta, eps):
    return theta - eta * grad / (np.sqrt(total) + eps), total + grad**2


adam = Exercise(descent.adam_step, atol=1e-6)
adam.allows(lambda v: v >= 0)


def adam_state(rng, size):
    shape = SHAPES[size - 1]
    return *point_and_gradient(rng, size), away_from_zero(rng, shape, 0.5, 2), rng.uniform(0.5, 2, shape)


@adam.cases("after some steps")
def adam_later(rng, size):
    betas = float(rng.choice([0.7, 0.8])), float(rng.choice([0.9, 0.95]))
    return *adam_state(rng, size), [3, 2, 5, 30][size - 1], rate(rng), *betas, 1e-8


@adam.cases("the first step, with a zero gradient entry", count=3)
def adam_first(rng, size):
    m, v = np.zeros(SHAPES[size - 1]), np.zeros(SHAPES[size - 1])
    return *with_idle_entry(rng, size), m, v, 1, rate(rng), 0.9, 0.999, 1e-8


@adam.cases("an eps large enough to matter", count=3)
def adam_large_eps(rng, size):
    return *adam_state(rng, size), size + 1, rate(rng), 0.6, 0.8, 0.5 + size / 4


def adam_corrected_by(first, second, theta, grad, m, v, t, eta, beta1, beta2, eps):
    """Adam with other divisors in its two bias corrections."""
    _, m, v = descent.adam_step(theta, grad, m, v, t, eta, beta1, beta2, eps)
    return theta - eta * (m / first) / (np.sqrt(v / second) + eps), m, v


@adam.mistake("You step with `m` and `v` as they are. They start at zero, so correct their bias first.")
def no_bias_correction(theta, grad, m, v, t, eta, beta1, beta2, eps):
    return adam_corrected_by(1, 1, theta, grad, m, v, t, eta, beta1, beta2, eps)


@adam.mistake("Your bias correction is the same at every step. It should fade as `t` grows.")
def correction_without_power(theta, grad, m, v, t, eta, beta1, beta2, eps):
    return descent.adam_step(theta, grad, m, v, 1, eta, beta1, beta2, eps)


@adam.mistake("You square `beta2` in the correction. The 2 is only part of its name; the power is `t`.")
def beta_squared(theta, grad, m, v, t, eta, beta1, beta2, eps):
    return adam_corrected_by(1 - beta1**t, 1 - beta2**2, theta, grad, m, v, t, eta, beta1, beta2, eps)


@adam.mistake("You add 1 to `t`, as if it counted from 0. It is already 1 at the first step.")
def t_from_zero(theta, grad, m, v, t, eta, beta1, beta2, eps):
    return descent.adam_step(theta, grad, m, v, t + 1, eta, beta1, beta2, eps)


@adam.mistake(
    "You put `eps` under the root, as MIT 6.390's notes do. Here it is outside, as in the Adam paper."
)
def adam_eps_inside_root(theta, grad, m, v, t, eta, beta1, beta2, eps):
    _, m, v = descent.adam_step(theta, grad, m, v, t, eta, beta1, beta2, eps)
    return theta - eta * m / (1 - beta1**t) / np.sqrt(v / (1 - beta2**t) + eps), m, v


@adam.mistake("You return the corrected averages. The next step needs `m` and `v` uncorrected.")
def corrected_averages_returned(theta, grad, m, v, t, eta, beta1, beta2, eps):
    theta, m, v = descent.adam_step(theta, grad, m, v, t, eta, beta1, beta2, eps)
    return theta, m / (1 - beta1**t), v / (1 - beta2**t)
