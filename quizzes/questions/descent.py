"""Questions that take steps of gradient descent and its variants by hand."""

import math

import numpy as np

from reference import descent
from softmark import question
from softmark.quiz import approx, linear, num, par, table, vec

from ._gradient_slips import ASCENT, DROPPED_TWO
from ._worked_sums import equals

STALE = "stale_gradient: Work out the gradient afresh at the new point."


@question(difficulty="easy")
def two_descent_steps(q):
    a, c = q.rng.integers(1, 4, size=2).tolist()
    b, eta = q.rng.choice([-1, 1]), q.rng.choice([0.1, 0.2])
    start, H = q.rng.integers(-4, 5, size=2, avoid=0), np.array([[2 * a, b], [b, 2 * c]])
    q.require((H @ start).all())
    q.say(
        rf"Run gradient descent on $f(x, y) = {linear([a, b, c], ['x^2', 'xy', 'y^2'])}$ from "
        rf"$(x, y) = {vec(start)}$, with step size $\eta = {eta}$."
    )

    def step(point):
        return descent.gradient_descent(lambda p: p @ H @ p / 2, lambda p: H @ p, point, eta, 0, 1)[0]

    def worked(point):
        slope = vec(H @ point, 4)
        return f"${slope}$, so the step goes to ${vec(point, 4)} - {eta} {slope} = {vec(step(point), 4)}$."

    first = q.ask(
        "Where is it after one step?",
        step(start),
        places=2,
        work=rf"$\nabla f = ({linear(H[0], 'xy')}, {linear(H[1], 'xy')})$. Here that is {worked(start)}",
        mistakes={
            ASCENT: start + eta * H @ start,
            "no_cross_term: The term in $xy$ depends on both variables.": start - eta * np.diag(H) * start,
        },
    )
    q.ask(
        "Where is it after two steps?",
        step(first),
        places=2,
        work=f"Now the gradient is {worked(first)}",
        mistakes={ASCENT: first + eta * H @ first, STALE: first - eta * H @ start},
    )


@question
def descent_stopping_rule(q):
    a, eta = q.rng.choice([(1, 0.25), (2, 0.125), (5, 0.05), (1, 0.75), (2, 0.375), (5, 0.15)])
    centre, distance = q.rng.integers(-5, 6, avoid=0), q.rng.choice([-12, -8, -4, 4, 8, 12])
    eps, start = q.rng.choice([0.5, 1, 2, 5, 10]), centre + distance

    def f(x):
        return a * (x - centre) ** 2

    def run(limit):
        return descent.gradient_descent(
            lambda x: f(x[0]), lambda x: 2 * a * (x - centre), np.array([start]), eta, eps, limit
        )

    steps, ratio = run(20)[1], 1 - 2 * a * eta
    q.require(2 <= steps <= 5)
    path = centre + distance * ratio ** np.arange(steps + 1)
    gap = linear([1, -centre], ["x", ""])
    q.say(
        rf"Gradient descent runs on $f(x) = {linear([a], [f'({gap})^2'])}$ from $x = {start}$, with step "
        rf"size "
        f"${eta}$. It stops after the first step that changes $f$ by less than ${eps}$ in absolute value. "
        "That last step is kept and counted."
    )
    taken = q.ask_count(
        "How many steps does it take?",
        steps,
        work=rf"Each step multiplies ${gap}$ by $1 - {eta} \cdot {2 * a} = {num(ratio)}$. So $f$ takes the "
        f"values ${', '.join(approx(value) for value in f(path))}$, and step {steps} is the first to change "
        f"it by less than ${eps}$.",
        mistakes={
            "last_step_uncounted: The step that meets the test counts too.": steps - 1,
            "stopped_on_x: The test is on the change in $f$, not in $x$.": next(
                t + 1 for t in range(20) if abs(distance * ratio**t * (1 - ratio)) < eps
            ),
        },
    )
    end = centre + distance * ratio**taken
    q.ask(
        "At which $x$ does it stop?",
        end,
        work=rf"${centre} + {par(distance)} \cdot {par(ratio)}^{{{taken}}} {equals(end)}$.",
        mistakes={
            "previous_point: The last step is kept.": centre + distance * ratio ** (taken - 1),
            "exact_minimum: It stops before it reaches the minimum.": centre,
        },
    )


@question
def sgd_by_hand(q):
    x, y = np.array(q.rng.sample([-2, -1, 1, 2, 3], 3)), q.rng.integers(-5, 8, size=3)
    start, rate = q.rng.integers(-2, 4), q.rng.choice([0.1, 0.2])
    i, j = q.rng.sample(range(3), 2)
    q.say(
        r"Stochastic gradient descent fits $y = wx$. Each step uses the loss $(wx - y)^2$ of one example "
        f"alone. Step $t = 1, 2, \\ldots$ has size ${rate}/t$. It starts at $w = {start}$, and draws example "
        f"{i + 1} and then example {j + 1}.",
        table(["example", 1, 2, 3], [["$x$", *x], ["$y$", *y]]),
    )

    def slope(w, k):
        return 2 * x[k] * (w * x[k] - y[k])

    def step(w, eta, k):
        return descent.sgd(slope, w, [eta], [k])

    def worked(w, eta, k):
        return (
            rf"The gradient is $2x(wx - y) = 2 \cdot {par(x[k])} \cdot ({par(w, 4)} \cdot {par(x[k])} - "
            rf"{par(y[k])}) = {approx(slope(w, k))}$, so $w$ becomes ${approx(w)} - {num(eta)} \cdot "
            f"{par(slope(w, k), 4)} = {approx(step(w, eta, k))}$."
        )

    first = q.ask(
        "What is $w$ after step 1?",
        step(start, rate, i),
        places=2,
        work=worked(start, rate, i),
        mistakes={
            ASCENT: step(start, -rate, i),
            DROPPED_TWO: step(start, rate / 2, i),
            "full_gradient: A step uses only the example that was drawn.": start
            - rate * slope(start, np.arange(3)).mean(),
        },
    )
    q.ask(
        "What is $w$ after step 2?",
        step(first, rate / 2, j),
        places=2,
        work=worked(first, rate / 2, j),
        mistakes={
            "constant_step: The step size changes with $t$.": step(first, rate, j),
            STALE: first - rate / 2 * slope(start, j),
        },
    )


@question
def momentum_by_hand(q):
    a, b = q.rng.integers(1, 4), q.rng.integers(-6, 7)
    start, eta, gamma = q.rng.integers(-5, 6), q.rng.choice([0.1, 0.2]), q.rng.choice([0.6, 0.8, 0.9])
    q.say(
        rf"Minimise $f(x) = {linear([a, b], ['x^2', 'x'])}$ with momentum, from $x = {start}$ and $v = "
        rf"0$, with "
        rf"$\eta = {eta}$ and $\gamma = {gamma}$. Each step takes the derivative $g$ at the current $x$ "
        rf"and sets",
        r"$$v \leftarrow \gamma v + \eta g, \qquad x \leftarrow x - v .$$",
    )

    def slope(x):
        return 2 * a * x + b

    def step(x, v, g):
        return descent.momentum_step(x, g, v, eta, gamma)

    g = slope(start)
    x1, v1 = step(start, 0, g)
    x, v = q.ask(
        "What are $x$ and $v$, in that order, after one step?",
        [x1, v1],
        places=2,
        work=rf"$g = {linear([2 * a, b], ['x', ''])} = {g}$, so $v = {eta} \cdot {par(g)} = {num(v1)}$ and "
        f"$x = {start} - {par(v1)} = {num(x1)}$.",
        mistakes={
            ASCENT: [start + v1, v1],
            "averaged_gradient: This rule does not scale the gradient by $1 - \\gamma$.": step(
                start, 0, (1 - gamma) * g
            ),
        },
    )
    x2, v2 = step(x, v, slope(x))
    q.ask(
        "What are they after two steps?",
        [x2, v2],
        places=2,
        work=rf"Now $g {equals(slope(x))}$, so $v = {gamma} \cdot {par(v, 4)} + {eta} \cdot "
        f"{par(slope(x), 4)} {equals(v2)}$ and $x = {approx(x)} - {par(v2, 4)} {equals(x2)}$.",
        mistakes={
            "no_momentum: Some of the old velocity carries over.": step(x, 0, slope(x)),
            "rate_twice: The old velocity is not multiplied by $\\eta$ again.": step(x, eta * v, slope(x)),
            STALE: step(x, v, g),
        },
    )


@question
def adagrad_by_hand(q):
    start, eta = q.rng.integers(-3, 4, size=2), q.rng.choice([0.2, 0.5, 2])
    sides = q.rng.sample([(3, 4), (4, 3), (6, 8), (8, 6), (5, 12), (12, 5), (0.3, 0.4), (0.8, 0.6)], 2)
    g1, g2 = np.array(sides).T * q.rng.choice([-1, 1], size=(2, 2))
    q.say(
        rf"Adagrad starts from $\theta = {vec(start)}$ and $s = (0, 0)$, with $\eta = {eta}$. Entry by "
        rf"entry, "
        r"and with no $\epsilon$, a step with gradient $g$ sets",
        r"$$s \leftarrow s + g^2, \qquad \theta \leftarrow \theta - \eta \frac{g}{\sqrt{s}} .$$",
        f"The gradient is ${vec(g1)}$ in the first step and ${vec(g2)}$ in the second.",
    )
    pooled = "pooled_entries: Each entry keeps its own total."
    theta1, total1 = descent.adagrad_step(start, g1, np.zeros(2), eta, 0)
    theta = q.ask(
        r"What is $\theta$ after the first step?",
        theta1,
        work=rf"$s = {vec(total1)}$, so $g / \sqrt{{s}} = {vec(np.sign(g1))}$ and $\theta = {vec(theta1)}$.",
        mistakes={
            ASCENT: 2 * start - theta1,
            "no_root: Divide by the square root of the total.": start - eta / g1,
            pooled: start - eta * g1 / np.linalg.norm(g1),
        },
    )
    theta2, total2 = descent.adagrad_step(theta, g2, total1, eta, 0)
    q.ask(
        r"What is $\theta$ after the second step?",
        theta2,
        work=rf"$s = {vec(total2)}$, with roots ${vec(np.sqrt(total2))}$. So $\theta = {vec(theta, 4)} - "
        f"{eta} {vec(g2 / np.sqrt(total2), 4)} = {vec(theta2, 4)}$.",
        mistakes={
            "overwritten_total: The total keeps the earlier squared gradients.": theta - eta * np.sign(g2),
            "old_total: Add the new squared gradient before dividing.": theta - eta * g2 / abs(g1),
            pooled: theta - eta * g2 / math.sqrt(total2.sum()),
        },
    )


@question(difficulty="hard")
def adam_by_hand(q):
    beta1, beta2 = q.rng.choice([(0.6, 0.9), (0.8, 0.9), (0.7, 0.8), (0.6, 0.8)])
    t, eta, eps = q.rng.integers(2, 5), q.rng.choice([0.5, 0.8]), 0.5
    theta, g = q.rng.integers(-3, 4), q.rng.integers(-5, 6, avoid=[-1, 0, 1])
    m0, v0 = q.rng.decimals(-1, 1, 0.5, avoid=0), q.rng.integers(2, 6)
    q.say(
        r"Step $t$ of Adam, with gradient $g$, sets",
        r"$$m \leftarrow \beta_1 m + (1 - \beta_1) g, \qquad v \leftarrow \beta_2 v + (1 - \beta_2) g^2,$$",
        r"$$\hat{m} = \frac{m}{1 - \beta_1^t}, \qquad \hat{v} = \frac{v}{1 - \beta_2^t}, \qquad "
        r"\theta \leftarrow \theta - \eta \frac{\hat{m}}{\sqrt{\hat{v}} + \epsilon} .$$",
        rf"Use $\beta_1 = {beta1}$, $\beta_2 = {beta2}$, $\eta = {eta}$ and $\epsilon = {eps}$. Step {t} "
        rf"starts from $\theta = {theta}$, $m = {num(m0)}$ and $v = {v0}$, and has $g = {g}$.",
    )

    def averages(first, second):
        return descent.adam_step(theta, g, m0, v0, t, eta, first, second, eps)[1:]

    m1, v1 = averages(beta1, beta2)
    m, v = q.ask(
        "What are the new $m$ and $v$, in that order?",
        [m1, v1],
        places=2,
        work=rf"$m = {beta1} \cdot {par(m0)} + {num(1 - beta1)} \cdot {par(g)} = {num(m1)}$ and "
        rf"$v = {beta2} \cdot {v0} + {num(1 - beta2)} \cdot {g**2} = {num(v1)}$.",
        mistakes={
            "weights_swapped: Each $\\beta$ weights the old average.": averages(1 - beta1, 1 - beta2),
            "not_squared: $v$ averages the squared gradient.": [m1, beta2 * v0 + (1 - beta2) * g],
        },
    )

    def corrected(power):
        return m / (1 - beta1**power), v / (1 - beta2**power)

    m_hat, v_hat = q.ask(
        r"What are $\hat{m}$ and $\hat{v}$?",
        corrected(t),
        work=rf"$\hat{{m}} = {approx(m)}/(1 - {beta1}^{t}) {equals(corrected(t)[0])}$ and "
        rf"$\hat{{v}} = {approx(v)}/(1 - {beta2}^{t}) {equals(corrected(t)[1])}$.",
        mistakes={
            "no_power: Raise each $\\beta$ to the number of the step.": corrected(1),
            "always_squared: The power is $t$; the 2 in $\\beta_2$ is only a label.": (
                None if t == 2 else [corrected(t)[0], corrected(2)[1]]
            ),
        },
    )
    new = theta - eta * m_hat / (math.sqrt(v_hat) + eps)
    q.ask(
        r"What is the new $\theta$?",
        new,
        work=rf"${theta} - {eta} \cdot {par(m_hat, 4)}/(\sqrt{{{approx(v_hat)}}} + {eps}) "
        rf"{equals(new)}$.",
        mistakes={
            "uncorrected: The step uses the corrected averages.": theta - eta * m / (math.sqrt(v) + eps),
            "eps_inside_root: Some texts put $\\epsilon$ under the root, but this rule does not.": theta
            - eta * m_hat / math.sqrt(v_hat + eps),
            ASCENT: 2 * theta - new,
        },
    )
