"""Hidden cases and known mistakes for feed-forward networks."""

from itertools import pairwise

import numpy as np

from assignments.networks import networks_helpers as helpers
from reference import networks
from softmark import Exercise

ELEMENTWISE = ["relu", "sigmoid", "tanh", "identity"]


def both_signs(rng, n, m):
    """Draw pre-activations of both signs, none close to 0."""
    return rng.uniform(0.3, 2.5, (n, m)) * rng.permutation(np.resize([1, -1], n * m)).reshape(n, m)


activate = Exercise(networks.activate)


@activate.cases("entry by entry", count=8)
def elementwise(rng, size):
    return both_signs(rng, 1 + size // 5, 2 + size // 5), ELEMENTWISE[(size - 1) % 4]


@activate.cases("softmax", count=3)
def softmax_rows(rng, size):
    return both_signs(rng, size, 2 + size // 3 * 2), "softmax"


@activate.cases("extreme scores")
def extreme(rng, size):
    z = np.array([[-997, 997, 997, -997], [-997, -997, -997, -997]]) + rng.uniform(-3, 3, (2, 4))
    return z, ["sigmoid", "tanh", "softmax", "relu"][size - 1]


@activate.mistake("Python's `max` compares two numbers. ReLU must treat each entry of an array alone.")
def scalar_relu(z, kind):
    return max(0, z) if kind == "relu" else networks.activate(z, kind)


@activate.mistake("Your softmax sums to 1 over the whole batch. Each sample is a distribution of its own.")
def softmax_over_batch(z, kind):
    return networks.activate(z.reshape(1, -1), kind).reshape(z.shape)


@activate.mistake("Your softmax overflows. Adding a constant to a row leaves its softmax unchanged.")
def softmax_overflows(z, kind):
    return (
        np.exp(z) / np.exp(z).sum(axis=1, keepdims=True) if kind == "softmax" else networks.activate(z, kind)
    )


@activate.mistake(
    "Your tanh divides one overflowed `exp` by another, which is NaN. Find a form that stays finite."
)
def tanh_overflows(z, kind):
    return np.sinh(z) / np.cosh(z) if kind == "tanh" else networks.activate(z, kind)


slope = Exercise(networks.activation_slope, atol=1e-6)
slope.cases("typical values", count=8)(elementwise)


@slope.cases("values at and near zero")
def zeros(rng, size):
    return np.insert(both_signs(rng, 1, 2) / 10, rng.integers(3), 0, axis=1), ELEMENTWISE[size - 1]


@slope.cases("extreme scores", count=3)
def extreme_slopes(rng, size):
    return np.hstack([[[1000, -1000]], both_signs(rng, 1, 1)]), ELEMENTWISE[size - 1]


@slope.mistake("In this course ReLU's slope at exactly 0 is 0. Look at your comparison.")
def relu_open_at_zero(z, kind):
    return (z >= 0) * 1.0 if kind == "relu" else networks.activation_slope(z, kind)


@slope.mistake("`z` is the activation's input, but your formulas for sigmoid and tanh need its output.")
def input_taken_for_output(z, kind):
    return {"sigmoid": z * (1 - z), "tanh": 1 - z**2}.get(kind, networks.activation_slope(z, kind))


@slope.mistake("For the identity you return the function's value. How fast does that value change with `z`?")
def identity_slope_is_z(z, kind):
    return z if kind == "identity" else networks.activation_slope(z, kind)


dense = Exercise(networks.dense_forward, atol=1e-6)


def layer(rng, n, inputs, outputs):
    return both_signs(rng, n, inputs), rng.normal(0, 1, (inputs, outputs)), both_signs(rng, 1, outputs)[0]


@dense.cases("typical layers")
def typical_layer(rng, size):
    return layer(rng, size + 1, size, size + 2)


@dense.cases("square layers", count=3)
def square_layer(rng, size):
    return layer(rng, size + 1, size + 1, size + 1)


@dense.cases("one sample, or one output")
def thin_layer(rng, size):
    return layer(rng, 1, size + 1, 2) if size % 2 else layer(rng, size, 3, 1)


@dense.mistake("Here `W` is (inputs, outputs), so it needs no transpose. PyTorch stores it the other way.")
def weights_transposed(A, W, b):
    return A @ W.T + b


@dense.mistake("`*` multiplies entry by entry. Each output is a sum over the inputs: a matrix product.")
def elementwise_product(A, W, b):
    return A * W + b


@dense.mistake("You added the bias once per input. It is added once to each output.")
def bias_per_input(A, W, b):
    return A @ W + len(W) * b


dense_back = Exercise(networks.dense_backward, atol=1e-6)


def with_gradient(rng, A, W, b):
    return A, W, rng.normal(0.5, 1, (len(A), len(b)))


@dense_back.cases("typical layers")
def typical_layer_back(rng, size):
    return with_gradient(rng, *typical_layer(rng, size))


@dense_back.cases("square layers", count=3)
def square_layer_back(rng, size):
    return with_gradient(rng, *square_layer(rng, size))


@dense_back.cases("one sample, or one output")
def thin_layer_back(rng, size):
    return with_gradient(rng, *thin_layer(rng, size))


@dense_back.mistake("Your `db` has a row per sample. All samples share one bias, so their parts add up.")
def bias_not_summed(A, W, dZ):
    return *networks.dense_backward(A, W, dZ)[:2], dZ


@dense_back.mistake("You divided by the batch size. Any mean is already in `dZ`.")
def averaged(A, W, dZ):
    dA, dW, db = networks.dense_backward(A, W, dZ)
    return dA, dW / len(A), db / len(A)


@dense_back.mistake("Your `dW` is transposed. A gradient has the shape of its parameter.")
def gradient_transposed(A, W, dZ):
    dA, dW, db = networks.dense_backward(A, W, dZ)
    return dA, dW.T, db


forward = Exercise(networks.mlp_forward, uses=[activate, dense], atol=1e-6)


def network(rng, n, widths, kinds):
    """Draw (X, weights, biases, kinds) in which each ReLU layer is part on, part off and never near 0."""
    while True:
        X = A = both_signs(rng, n, widths[0])
        weights = [both_signs(rng, *shape) / 2 for shape in pairwise(widths)]
        biases = [both_signs(rng, 1, width)[0] / 2 for width in widths[1:]]
        for W, b, kind in zip(weights, biases, kinds):
            Z = networks.dense_forward(A, W, b)
            if kind == "relu" and not (Z.min() < 0 < Z.max() and np.abs(Z).min() > 0.01):
                break
            A = networks.activate(Z, kind)
        else:
            return X, weights, biases, kinds


@forward.cases("two layers")
def two_layers(rng, size):
    kinds = [ELEMENTWISE[size - 1], ["identity", "tanh", "sigmoid", "relu"][size - 1]]
    return network(rng, size, [size, size + 1, 1 + size // 2], kinds)


@forward.cases("a single layer", count=3)
def one_layer(rng, size):
    return network(rng, 2, [size, size + 1], [["sigmoid", "relu", "softmax"][size - 1]])


@forward.cases("deep networks", count=3)
def deep(rng, size):
    return network(rng, size + 1, [2, 3, 4, 3, 2, 3][: size + 3], [*ELEMENTWISE[: size + 1], "softmax"])


@forward.mistake("You return the last layer's pre-activation. That layer has an activation too.")
def last_activation_skipped(X, weights, biases, kinds):
    return networks.mlp_forward(X, weights, biases, [*kinds[:-1], "identity"])


@forward.mistake("You return the first layer's output. Is your `return` inside the loop?")
def first_layer_only(X, weights, biases, kinds):
    return networks.mlp_forward(X, weights[:1], biases[:1], kinds[:1])


gradients = Exercise(networks.mlp_gradients, uses=[activate, slope, dense, dense_back, forward], atol=1e-6)


def problem(rng, n, widths, kinds, loss):
    X, *layers = network(rng, n, widths, kinds)
    Y = {
        "squared": rng.normal(0, 2, (n, widths[-1])),
        "nll": rng.integers(2, size=(n, widths[-1])) * 1.0,
        "cross_entropy": np.eye(widths[-1])[rng.integers(widths[-1], size=n)],
    }[loss]
    return X, Y, *layers, loss


@gradients.cases("squared loss, linear output")
def regression(rng, size):
    widths = [[1, 1], [1, 2, 1], [2, 4, 2], [3, 2, 3, 2]][size - 1]
    hidden = [[], ["tanh"], ["relu"], ["sigmoid", "identity"]][size - 1]
    return problem(rng, 1 + size // 2, widths, [*hidden, "identity"], "squared")


@gradients.cases("classification losses")
def classification(rng, size):
    output, loss = ("sigmoid", "nll") if size % 2 else ("softmax", "cross_entropy")
    hidden = ["tanh", "relu"][: 1 + size // 3]
    return problem(rng, size + 1, [2, *[3] * len(hidden), size], [*hidden, output], loss)


@gradients.cases("squared loss, other outputs")
def squashed_output(rng, size):
    return problem(
        rng, 3, [1, 2, 1 + size // 2], ["tanh", [*ELEMENTWISE[:3], "softmax"][size - 1]], "squared"
    )


@gradients.cases("a ReLU at 0, and saturated outputs", count=3)
def edges(rng, size):
    output, loss = [("identity", "squared"), ("sigmoid", "nll"), ("softmax", "cross_entropy")][size - 1]
    X = rng.integers(1, 4, (1, 1)) * 1.0
    weights = [np.array([[2.0, 1.0]]), both_signs(rng, 2, 2)]
    biases = [np.array([-2 * X[0, 0], 1.0]), np.array([450.0, -450.0]) * (size - 1)]
    return X, np.array([[0.0, 1.0]]), weights, biases, ["relu", output], loss


def backpropagate(dZ, X, weights, biases, kinds, slope_of):
    """Run the backward pass from the last layer's dZ, with `slope_of(Z, kind)` for hidden layers."""
    inputs = [networks.mlp_forward(X, weights[:i], biases[:i], kinds[:i]) for i in range(len(weights))]
    d_weights, d_biases = [], []
    for i in reversed(range(len(weights))):
        dA, dW, db = networks.dense_backward(inputs[i], weights[i], dZ)
        d_weights, d_biases = [dW, *d_weights], [db, *d_biases]
        if i:
            dZ = dA * slope_of(inputs[i - 1] @ weights[i - 1] + biases[i - 1], kinds[i - 1])
    return d_weights, d_biases


def with_hidden_slope(slope_of, X, Y, weights, biases, kinds, loss):
    # The gradient in the last bias, taken a sample at a time, is that sample's row of dZ.
    rows = [
        networks.mlp_gradients(x[None], y[None], weights, biases, kinds, loss)[1][-1] for x, y in zip(X, Y)
    ]
    return backpropagate(np.array(rows) / len(X), X, weights, biases, kinds, slope_of)


def with_output_slope(slope_of, X, Y, weights, biases, kinds):
    """Backpropagate the squared loss, with `slope_of(G)` for the last layer."""
    G = networks.mlp_forward(X, weights, biases, kinds)
    dZ = 2 * (G - Y) / len(X) * slope_of(G)
    return backpropagate(dZ, X, weights, biases, kinds, networks.activation_slope)


def rescaled(factors, *arguments):
    """Multiply the right gradients by a factor, or by one for each layer."""
    return tuple(
        [factor * part for factor, part in zip(np.broadcast_to(factors, len(parts)), parts)]
        for parts in networks.mlp_gradients(*arguments)
    )


@gradients.mistake("The loss is a mean over the samples, but your gradients are those of their sum.")
def summed(X, Y, weights, biases, kinds, loss):
    return rescaled(len(X), X, Y, weights, biases, kinds, loss)


@gradients.mistake("You divide by the batch size at every layer. The mean enters once, at the loss.")
def averaged_at_every_layer(X, Y, weights, biases, kinds, loss):
    return rescaled(1 / len(X) ** np.arange(len(weights))[::-1], X, Y, weights, biases, kinds, loss)


@gradients.mistake("The squared loss here has no factor of one half, so its derivative keeps the 2.")
def half_squared_loss(X, Y, weights, biases, kinds, loss):
    return rescaled(0.5 if loss == "squared" else 1, X, Y, weights, biases, kinds, loss)


@gradients.mistake("Every gradient has the wrong sign. Check the order of guess and target.")
def error_reversed(X, Y, weights, biases, kinds, loss):
    return rescaled(-1, X, Y, weights, biases, kinds, loss)


@gradients.mistake("Your lists run from the last layer to the first. Return them in the order of `weights`.")
def layers_reversed(X, Y, weights, biases, kinds, loss):
    return tuple(parts[::-1] for parts in networks.mlp_gradients(X, Y, weights, biases, kinds, loss))


@gradients.mistake("Between two layers the gradient also passes through the hidden activation's slope.")
def hidden_slope_missing(X, Y, weights, biases, kinds, loss):
    return with_hidden_slope(lambda Z, kind: 1, X, Y, weights, biases, kinds, loss)


@gradients.mistake("You take a hidden slope at the activation's output. It belongs at the input, `Z`.")
def slope_at_activation(X, Y, weights, biases, kinds, loss):
    def slope_of(Z, kind):
        return networks.activation_slope(networks.activate(Z, kind), kind)

    return with_hidden_slope(slope_of, X, Y, weights, biases, kinds, loss)


@gradients.mistake("Gradient flows through your hidden ReLUs even where they are off.")
def relu_gate_ignored(X, Y, weights, biases, kinds, loss):
    def slope_of(Z, kind):
        return 1 if kind == "relu" else networks.activation_slope(Z, kind)

    return with_hidden_slope(slope_of, X, Y, weights, biases, kinds, loss)


@gradients.mistake(
    "The output activation's slope cancels only in the two log losses, not in the squared one."
)
def output_slope_missing(X, Y, weights, biases, kinds, loss):
    if loss == "squared":
        return with_output_slope(lambda G: 1, X, Y, weights, biases, kinds)
    return networks.mlp_gradients(X, Y, weights, biases, kinds, loss)


@gradients.mistake("You treat softmax like a sigmoid, but each of its outputs depends on the whole row.")
def softmax_diagonal_only(X, Y, weights, biases, kinds, loss):
    if (loss, kinds[-1]) == ("squared", "softmax"):
        return with_output_slope(lambda G: G * (1 - G), X, Y, weights, biases, kinds)
    return networks.mlp_gradients(X, Y, weights, biases, kinds, loss)


@gradients.mistake(
    "You take a hidden slope with the activation of the layer above. Each layer has its own kind."
)
def kind_of_the_next_layer(X, Y, weights, biases, kinds, loss):
    above = reversed(kinds)  # in the order in which the backward pass asks

    def slope_of(Z, kind):
        return networks.activation_slope(Z, next(above))

    return with_hidden_slope(slope_of, X, Y, weights, biases, kinds, loss)


@gradients.mistake(
    "You average over the outputs too. The loss sums over them, and averages only the samples."
)
def averaged_over_outputs(X, Y, weights, biases, kinds, loss):
    return rescaled(1 / Y.shape[1], X, Y, weights, biases, kinds, loss)


@gradients.mistake(
    "Your bias gradients are divided by the batch size twice. The mean enters once, at the loss."
)
def biases_averaged_again(X, Y, weights, biases, kinds, loss):
    d_weights, d_biases = networks.mlp_gradients(X, Y, weights, biases, kinds, loss)
    return d_weights, [db / len(X) for db in d_biases]


norms = Exercise(networks.layer_gradient_norms, uses=[gradients], atol=1e-7)
norms.cases("squared loss")(regression)
norms.cases("classification losses")(classification)


@norms.cases("deep networks", count=2)
def deep_problem(rng, size):
    return problem(rng, 4, [3] * (size + 4), [["sigmoid", "tanh"][size - 1]] * (size + 3), "squared")


@norms.mistake("Those are the squared norms. One step is missing.")
def squared_norms(X, Y, weights, biases, kinds, loss):
    return networks.layer_gradient_norms(X, Y, weights, biases, kinds, loss) ** 2


@norms.mistake("For a matrix, `ord=2` means the largest singular value, which is not the Frobenius norm.")
def spectral_norms(X, Y, weights, biases, kinds, loss):
    d_weights, _ = networks.mlp_gradients(X, Y, weights, biases, kinds, loss)
    return np.array([np.linalg.norm(dW, 2) for dW in d_weights])


# These drivers run beside the student's code, which could forge them, so only the hidden tests score.
xor = Exercise(networks.xor_network, driver=helpers.try_xor, rtol=0, atol=0.1)


@xor.cases("the four corners", count=1, scored=False)
def corners(rng, size):
    return np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


train = Exercise(
    networks.train_classifier,
    uses=[activate, slope, dense, dense_back, forward, gradients],
    driver=helpers.accuracy_on_quadrants,
)


@train.cases("the quadrants", count=1, scored=False)
def quadrants_seed(rng, size):
    return 0
