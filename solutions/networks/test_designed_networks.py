"""Networks that students design or train are judged by what they compute."""

import numpy as np
import pytest

from assignments.networks import networks_helpers as helpers
from reference.networks import mlp_forward


def outputs(X, network):
    weights, biases, kinds = network
    weights, biases = ([np.asarray(part, dtype=float) for part in parts] for parts in (weights, biases))
    G = mlp_forward(X, weights, biases, kinds)
    assert G.shape == (len(X), 1)
    return G[:, 0]


def accuracy(train, rng, draw, swap=1):
    """Train on some points, with the classes' names swapped if `swap` is 1, and test on new ones."""
    (X, y), (X_new, y_new) = draw(rng, 200), draw(rng, 1000)
    return np.mean((outputs(X_new, train(X, y ^ swap)) > 0.5) == y_new ^ swap)


@pytest.mark.exercise("xor_network")
@pytest.mark.points(3)
def test_computes_xor(student):
    """The network computes exclusive or"""
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    np.testing.assert_allclose(outputs(corners, student.xor_network()), [0, 1, 1, 0], atol=0.1)


@pytest.mark.exercise("xor_network")
def test_xor_network_is_small(student):
    """It has at most two hidden units"""
    weights, _, _ = student.xor_network()
    assert sum(np.shape(W)[1] for W in weights[:-1]) <= 2


@pytest.mark.exercise("train_classifier")
def test_learns_quadrants(student, rng):
    """90% accuracy on the quadrants"""
    # This is the gate. No fixed network passes it both ways round, so the labels have to be learned.
    for swap in (0, 1):
        assert accuracy(student.train_classifier, rng, helpers.quadrants, swap) >= 0.9


@pytest.mark.exercise("train_classifier")
def test_learns_rings(student, rng):
    """90% accuracy on the rings"""
    assert accuracy(student.train_classifier, rng, helpers.rings) >= 0.9


@pytest.mark.exercise("train_classifier")
def test_learns_moons(student, rng):
    """90% accuracy on the moons"""
    assert accuracy(student.train_classifier, rng, helpers.moons) >= 0.9
