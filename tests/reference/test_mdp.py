import numpy as np
import pytest
from scipy.optimize import linprog

from reference import mdp


def grid(side):
    """Moves up, down, left and right; a move into a wall goes nowhere."""
    T = np.zeros((side * side, 4, side * side))
    for row, column in np.ndindex(side, side):
        for a, move in enumerate([(-1, 0), (1, 0), (0, -1), (0, 1)]):
            to_row, to_column = np.clip(np.add((row, column), move), 0, side - 1)
            T[row * side + column, a, to_row * side + to_column] = 1
    return T


def acting_at_random(T, R):
    """The uniform policy, as the only action of an averaged model."""
    return T.mean(axis=1, keepdims=True), R.mean(axis=1, keepdims=True), np.zeros(len(R), dtype=int)


@pytest.fixture
def model():
    rng = np.random.default_rng(0)
    return rng.dirichlet(np.full(5, 0.3), (5, 3)), rng.normal(size=(5, 3))


def test_discounted_return_is_a_polynomial_in_gamma():
    rewards = np.random.default_rng(0).normal(size=9)
    assert mdp.discounted_return(rewards, 0.8) == pytest.approx(np.polyval(rewards[::-1], 0.8))


def test_sutton_and_barto_figure_3_2():
    T = grid(5)
    R = -np.einsum("sas->sa", T)
    for state, target, reward in [(1, 21, 10), (3, 13, 5)]:
        T[state], R[state] = np.eye(25)[target], reward
    published = [
        [3.3, 8.8, 4.4, 5.3, 1.5],
        [1.5, 3.0, 2.3, 1.9, 0.5],
        [0.1, 0.7, 0.7, 0.4, -0.4],
        [-1.0, -0.4, -0.4, -0.6, -1.2],
        [-1.9, -1.3, -1.2, -1.4, -2.0],
    ]
    np.testing.assert_allclose(
        mdp.policy_values(*acting_at_random(T, R), 0.9), np.ravel(published), atol=0.05
    )


def test_sutton_and_barto_figure_4_1():
    T, R = grid(4), np.full((16, 4), -1.0)
    for corner in (0, 15):
        T[corner], R[corner] = np.eye(16)[corner], 0
    published = [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0]
    np.testing.assert_allclose(
        mdp.policy_values_finite(*acting_at_random(T, R), 1, 1000), published, atol=1e-8
    )


def test_the_backup_in_the_6_390_final_review():
    T = np.array([[[0, 0.2, 0.8]], [[0, 1, 0]], [[0, 0, 1]]])
    assert mdp.optimal_q(T, np.array([[-10], [0], [1]]), 0.9, 2)[0, 0] == pytest.approx(-9.28)


def test_optimal_values_match_the_linear_program(model):
    T, R = model
    # The optimal V is the least one with V[s] >= R[s, a] + gamma * T[s, a] . V for every action.
    program = linprog(
        np.ones(5), (0.9 * T - np.eye(5)[:, None]).reshape(-1, 5), -R.ravel(), bounds=(None, None)
    )
    Q = mdp.value_iteration(T, R, 0.9, 1e-10)
    np.testing.assert_allclose(Q.max(axis=1), program.x)
    np.testing.assert_allclose(mdp.optimal_q(T, R, 0.9, 300), Q)
    np.testing.assert_allclose(mdp.policy_values(T, R, mdp.greedy_policy(Q), 0.9), program.x)
    np.testing.assert_allclose(mdp.policy_values_finite(T, R, mdp.greedy_policy(Q), 0.9, 300), program.x)


def test_a_change_equal_to_eps_does_not_stop_value_iteration():
    assert mdp.value_iteration(np.ones((1, 1, 1)), np.array([[8.0]]), 0.5, 4.0).tolist() == [[14.0]]
