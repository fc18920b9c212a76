"""Questions on backpropagation."""

import math
from itertools import pairwise

import numpy as np

from reference.networks import activate, activation_slope, dense_backward, dense_forward, mlp_gradients
from softmark import question
from softmark.quiz import Diagram, approx, mat, num, par, table, vec

from ._network_diagrams import network_diagram
from ._written_out import dot_terms

DROPPED_TWO = "dropped_two: Differentiating a square brings down a 2."
IGNORED_GATE = "ignored_gate: No gradient passes through a ReLU whose input is negative."
REVERSED = "reversed_error: The loss rises with the output when the output is above the target."


@question(topic="networks")
def relu_unit_gradient(q):
    x, y = np.array(q.rng.sample([-3, -2, -1, 1, 2, 3, 4], 2)), q.rng.integers(1, 7, size=2)
    w, b = q.rng.integers(-3, 4, avoid=0), q.rng.integers(-3, 4, avoid=0)
    z = w * x + b
    g, on = activate(z, "relu"), z.argmax()
    q.require(z[0] * z[1] < 0 and g[on] != y[on])
    q.say(
        rf"A single unit computes $g = \max(0, wx + b)$, with $w = {w}$ and $b = {b}$. The loss $L$ is the "
        "**sum** of $(g - y)^2$ over these two examples.",
        table(["example", "$x$", "target $y$"], [[i + 1, x[i], y[i]] for i in range(2)]),
    )
    g = q.ask_count(
        "What is $g$ for each example, in order?",
        g,
        work=f"$wx + b$ is ${z[0]}$ and ${z[1]}$, and the negative one becomes 0.",
        mistakes={"no_activation: Pass each sum through the ReLU.": z},
    )

    def gradient(d_z):
        _, d_w, d_b = dense_backward(x[:, None], np.array([[w]]), d_z[:, None])
        return np.append(d_w, d_b)

    d_g = 2 * (g - y)
    slope = gradient(d_g * activation_slope(z, "relu"))
    q.ask_count(
        r"What are $\partial L / \partial w$ and $\partial L / \partial b$, in that order?",
        slope,
        work=f"The ReLU is off for example {2 - on}, which adds nothing although its output is wrong. For "
        f"example {on + 1}, $2(g - y) = 2({g[on]} - {y[on]}) = {d_g[on]}$. That is "
        rf"$\partial L / \partial b$, and $\partial L / \partial w = {dot_terms([d_g[on]], [x[on]])} = "
        f"{num(slope[0])}$.",
        mistakes={IGNORED_GATE: gradient(d_g), DROPPED_TWO: slope / 2, REVERSED: -slope},
        weight=2,
    )


@question(topic="networks", difficulty="hard")
def two_layer_backpropagation(q):
    x, y = np.array(q.rng.sample([-2, -1, 1, 2, 3], 2)), q.rng.integers(-5, 6)
    W, v = q.rng.integers(-2, 4, size=(2, 3), avoid=0), np.array(q.rng.sample([-3, -2, -1, 1, 2, 3], 3))
    z = dense_forward(x, W, 0)
    h = activate(z, "relu")
    q.require((z > 0).sum() == 2 and z.all() and 0 < abs(h @ v - y) <= 5)
    q.say(
        r"This network has no biases. The hidden units apply $\mathrm{ReLU}(z) = \max(0, z)$ to their "
        f"weighted sums, and the output is a plain weighted sum. The input is $x = {vec(x)}$, the target is "
        f"$y = {y}$ and the loss is $L = (g - y)^2$.",
        network_diagram(W, v),
    )
    g = q.ask_count(
        "What is the output $g$?",
        h @ v,
        work=f"The hidden sums are $z = {vec(z)}$, so $h = {vec(h)}$ and "
        f"$g = {dot_terms(v, h)} = {num(h @ v)}$.",
        mistakes={"no_activation: Pass each hidden sum through the ReLU.": z @ v},
    )
    d_g = 2 * (g - y)
    d_h, d_v, _ = dense_backward(h[None], v[:, None], np.array([[d_g]]))
    d_h, d_v = d_h[0], d_v[:, 0]
    q.ask_count(
        "What is the gradient of $L$ with respect to the weights from $h_1$, $h_2$ and $h_3$ to the output?",
        d_v,
        work=rf"$\partial L / \partial g = 2({g} - {par(y)}) = {d_g}$. Times $h$, that is ${vec(d_v)}$.",
        mistakes={
            DROPPED_TWO: d_v / 2,
            REVERSED: -d_v,
            "weight_for_input: A weight's gradient uses the value that it multiplies.": d_h,
        },
    )
    d_z = d_h * activation_slope(z, "relu")
    d_W = dense_backward(x[None], W, d_z[None])[1]
    q.ask_count(
        "What is the gradient of $L$ with respect to the first layer's weights? Give a row for each input, "
        "and a column for each hidden unit.",
        d_W,
        work=rf"Back through the output weights, $\partial L / \partial h = {d_g} \cdot {vec(v)} = "
        rf"{vec(d_h)}$. Unit {z.argmin() + 1} is off, so $\partial L / \partial z = {vec(d_z)}$. Row $i$ is "
        f"$x_i$ times that: ${mat(d_W)}$.",
        mistakes={
            IGNORED_GATE: np.outer(x, d_h),
            DROPPED_TWO: d_W / 2,
            REVERSED: -d_W,
            "skipped_layer: The gradient passes back through the output weights.": np.outer(x, d_g * (z > 0)),
        },
        weight=2,
    )


@question(topic="networks", difficulty="hard")
def sigmoid_output_gradients(q):
    x, y = q.rng.integers(-4, 5, avoid=[0, 1]), q.rng.integers(2)
    w, b = q.rng.decimals(-1.5, 1.5, 0.1, avoid=0), q.rng.decimals(-2, 2, 0.5, avoid=0)
    z = w * x + b
    q.require(1 <= (-z if y else z) <= 3)  # confidently wrong, where the two losses differ most
    q.say(
        r"An output unit computes $g = \sigma(wx + b)$, where $\sigma(z) = 1 / (1 + e^{-z})$, "
        f"$w = {num(w)}$ and $b = {num(b)}$. Its input is $x = {x}$, and the target is $y = {y}$."
    )
    unit = np.array([[x]]), np.array([[y]]), [np.array([[w]])], [np.array([b])], ["sigmoid"]
    squared, nll = (mlp_gradients(*unit, loss)[0][0].item() for loss in ("squared", "nll"))
    g = activate(np.array(z), "sigmoid").item()
    no_input = "no_input: The chain ends with the slope of the weighted sum in $w$."
    q.ask(
        r"What is $\partial L / \partial w$ for the squared loss $L = (g - y)^2$?",
        squared,
        places=2,
        work=rf"$g = \sigma({num(z)}) \approx {approx(g)}$. By the chain rule, "
        rf"$2(g - y) \cdot g(1 - g) \cdot x = {par(2 * (g - y), 4)} \cdot {approx(g * (1 - g))} \cdot "
        rf"{par(x)} \approx {approx(squared)}$.",
        mistakes={
            "no_sigmoid_slope: The gradient passes through the sigmoid.": 2 * nll,
            DROPPED_TWO: squared / 2,
            no_input: squared / x,
        },
    )
    q.ask(
        r"What is it for the loss $L = -y \ln g - (1 - y) \ln(1 - g)$?",
        nll,
        places=2,
        work="The logarithm cancels the sigmoid's slope, which leaves "
        rf"$(g - y) x = {dot_terms([g - y], [x])} \approx {approx(nll)}$. So this loss still learns quickly "
        "from a confident error.",
        mistakes={
            "extra_sigmoid_slope: The sigmoid's slope enters once, and then cancels.": nll * g * (1 - g),
            REVERSED: -nll,
            no_input: nll / x,
        },
    )


@question(topic="networks")
def gradient_through_a_chain(q):
    kind, formula = q.rng.choice([("sigmoid", r"1 / (1 + e^{-z})"), ("tanh", r"\tanh z")])
    factor, depth = q.rng.choice([0.4, 0.5, 0.6, 0.75, 0.8, 1.2, 1.25, 1.5, 2.5]), q.rng.integers(4, 9)
    power = q.rng.integers(2, 7)
    rest, slope = activate(np.zeros(1), kind).item(), activation_slope(np.zeros(1), kind).item()
    w = q.rng.choice([1, 1, -1]) * factor / slope
    bound = 10.0 ** (power if factor > 1 else -power)
    layers = math.log(bound) / math.log(factor)
    q.require(factor**depth > 0.01 and 0.05 < layers % 1 < 0.95)
    diagram = Diagram(
        f"A chain of single units from a0 to a{depth}, each feeding the next.", spacing=(68, 60)
    )
    for i in range(depth + 1):
        diagram.node(i, i, 0, "a" + "₀₁₂₃₄₅₆₇₈"[i], shaded=i > 0)
    for start, end in pairwise(range(depth + 1)):
        diagram.edge(start, end)
    q.say(
        f"Each of the {depth} layers of a chain computes $a_i = f(w a_{{i-1}} + b)$, where "
        f"$f(z) = {formula}$, $w = {num(w)}$ and $b = {num(-w * rest)}$. The input is $a_0 = {num(rest)}$.",
        diagram,
    )
    each = q.ask(
        r"What is $\partial a_1 / \partial a_0$?",
        w * slope,
        work=rf"$z = {dot_terms([w], [rest], -w * rest)} = 0$, where $f$ has slope ${num(slope)}$. "
        rf"Times $w$, that is ${num(w * slope)}$.",
        mistakes={
            "no_weight: The chain rule also brings in the weight.": slope,
            "value_for_slope: Use the activation's slope, not its value.": w * rest,
            "no_activation_slope: The gradient passes through the activation.": w if slope != 1 else None,
        },
    )
    q.ask(
        rf"What is $\partial a_{depth} / \partial a_0$?",
        each**depth,
        work=f"$a_1 = f(0) = a_0$, so every layer has the same slope, and the slopes multiply: "
        rf"${par(each, 4)}^{depth} \approx {approx(each**depth)}$.",
        mistakes={
            "added_slopes: Along a chain, slopes multiply.": each * depth,
            "one_layer_short: Count the layers between the two ends.": each ** (depth - 1),
        },
    )
    # Both thresholds are named, so that the prompt does not tell whether the slope is above 1.
    needed = math.ceil(abs(power / math.log10(abs(each))))
    q.ask_count(
        "If the chain were made as long as needed, after how many layers $n$ would the size of "
        r"$\partial a_n / \partial a_0$ "
        f"first leave the range from $10^{{-{power}}}$ to $10^{power}$?",
        needed,
        work=f"The gradient {'explodes' if factor > 1 else 'vanishes'}. Its size ${num(factor)}^n$ reaches "
        rf"$10^{{{round(math.log10(bound))}}}$ at $n = {round(math.log10(bound))} / \log_{{10}} "
        rf"{num(factor)} \approx {approx(layers, 2)}$, so it takes {needed} layers.",
        mistakes={"rounded_down: With that many layers, the gradient is still in the range.": needed - 1},
    )
