from itertools import pairwise

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import elementwise_grad, grad
from numpy.testing import assert_allclose
from sklearn.datasets import make_circles
from sklearn.neural_network import MLPClassifier

from reference import networks

ACTIVATIONS = {
    "identity": lambda z: z,
    "relu": lambda z: anp.where(z > 0, z, 0),
    "sigmoid": lambda z: 1 / (1 + anp.exp(-z)),
    "tanh": anp.tanh,
    "softmax": lambda z: anp.exp(z) / anp.sum(anp.exp(z), axis=1, keepdims=True),
}
LOSSES = {
    "squared": lambda G, Y: (G - Y) ** 2,
    "nll": lambda G, Y: -Y * anp.log(G) - (1 - Y) * anp.log(1 - G),
    "cross_entropy": lambda G, Y: -Y * anp.log(G),
}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("kind", ["identity", "relu", "sigmoid", "tanh"])
def test_activations_and_their_slopes_match_autograd(kind):
    z = np.array([[-3, -0.4, 0], [0.2, 1, 5]])
    assert_allclose(networks.activate(z, kind), ACTIVATIONS[kind](z))
    assert_allclose(networks.activation_slope(z, kind), elementwise_grad(ACTIVATIONS[kind])(z))


def test_a_dense_layer_matches_autograd(rng):
    A, W, b, dZ = (rng.normal(size=shape) for shape in [(4, 2), (2, 3), 3, (4, 3)])
    assert_allclose(networks.dense_forward(A, W, b), np.einsum("ij,jk->ik", A, W) + b)
    expected = grad(lambda A, W, b: anp.sum(dZ * (anp.dot(A, W) + b)), (0, 1, 2))(A, W, b)
    for got, want in zip(networks.dense_backward(A, W, dZ), expected, strict=True):
        assert_allclose(got, want)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("kind", "name"), [("relu", "relu"), ("tanh", "tanh"), ("sigmoid", "logistic")])
def test_mlp_forward_matches_scikit_learn(rng, kind, name):
    X = rng.normal(size=(12, 2))
    model = MLPClassifier((5, 4), name, max_iter=2, random_state=0).fit(X, np.arange(12) % 3)
    G = networks.mlp_forward(X, model.coefs_, model.intercepts_, [kind, kind, "softmax"])
    assert_allclose(G, model.predict_proba(X))


@pytest.mark.parametrize(
    ("output", "loss"),
    [*((kind, "squared") for kind in ACTIVATIONS), ("sigmoid", "nll"), ("softmax", "cross_entropy")],
)
def test_mlp_gradients_and_their_norms_match_autograd(rng, output, loss):
    widths, kinds = [2, 4, 3, 5, 2, 3], ["relu", "tanh", "identity", "sigmoid", output]
    X, Y = rng.normal(size=(6, 2)), np.eye(3)[rng.integers(3, size=6)]
    weights = [rng.normal(size=shape) for shape in pairwise(widths)]
    biases = [rng.normal(size=width) for width in widths[1:]]

    def objective(weights, biases):
        A = X
        for W, b, kind in zip(weights, biases, kinds):
            A = ACTIVATIONS[kind](anp.dot(A, W) + b)
        return anp.sum(LOSSES[loss](A, Y)) / len(X)

    want_weights, want_biases = grad(objective, (0, 1))(weights, biases)
    d_weights, d_biases = networks.mlp_gradients(X, Y, weights, biases, kinds, loss)
    for got, want in zip(d_weights + d_biases, want_weights + want_biases, strict=True):
        assert_allclose(got, want, atol=1e-12)
    norms = networks.layer_gradient_norms(X, Y, weights, biases, kinds, loss)
    assert_allclose(norms, [np.sqrt(np.sum(dW**2)) for dW in want_weights])


def test_matt_mazurs_step_by_step_backpropagation_example():
    X, Y = np.array([[0.05, 0.1]]), np.array([[0.01, 0.99]])
    weights = [np.array([[0.15, 0.25], [0.2, 0.3]]), np.array([[0.4, 0.5], [0.45, 0.55]])]
    network = weights, [np.full(2, 0.35), np.full(2, 0.6)], ["sigmoid", "sigmoid"]
    assert_allclose(networks.mlp_forward(X, *network), [[0.75136507, 0.772928465]], atol=1e-8)
    d_weights, _ = networks.mlp_gradients(X, Y, *network, "squared")
    # His loss has a factor of one half, and his step size is 0.5.
    first, second = (W - 0.5 * dW / 2 for W, dW in zip(weights, d_weights))
    assert_allclose(first, [[0.149780716, 0.24975114], [0.19956143, 0.29950229]], atol=1e-8)
    assert_allclose(second, [[0.35891648, 0.51130127], [0.408666186, 0.561370121]], atol=1e-8)


def test_a_log_loss_is_refused_on_the_wrong_output():
    one = np.ones((1, 1))
    with pytest.raises(ValueError, match="does not go with"):
        networks.mlp_gradients(one, one, [one], [np.ones(1)], ["tanh"], "nll")


def test_xor_network_computes_exclusive_or():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert_allclose(networks.mlp_forward(X, *networks.xor_network())[:, 0], np.logical_xor(*X.T))


def test_train_classifier_learns_scikit_learns_circles():
    X, y = make_circles(600, noise=0.08, factor=0.4, random_state=0)
    G = networks.mlp_forward(X[200:], *networks.train_classifier(X[:200], y[:200]))
    assert np.mean((G[:, 0] > 0.5) == y[200:]) > 0.97
