import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression

from reference import reinforcement


def test_the_trace_in_the_6_390_final_review():
    start = np.zeros((9, 4))
    start[2], start[5] = 1, -10
    steps = [(5, 0, -10, 2), (5, 0, -10, 1), (5, 0, -10, 1)]
    assert reinforcement.q_update(start, *steps[0], 0.5, 0.9)[5, 0] == pytest.approx(-9.55)
    trace = [reinforcement.q_replay(start, steps[:n], 0.5, 0.9)[5, 0] for n in (1, 2, 3)]
    assert trace == pytest.approx([-9.55, -9.775, -9.8875])


def test_alpha_weighs_the_target():
    assert reinforcement.q_update(np.zeros((1, 1)), 0, 0, 10, 0, 0.1, 0.9).tolist() == [[1.0]]


def test_epsilon_greedy_matches_a_simulation():
    rng = np.random.default_rng(0)
    actions = np.where(rng.random(200_000) < 0.3, rng.integers(4, size=200_000), 1)
    got = reinforcement.epsilon_greedy(np.array([0.0, 2, 2, -1]), 0.3)
    np.testing.assert_allclose(got, np.bincount(actions) / len(actions), atol=0.005)


def test_both_learners_reach_the_linear_programs_optimum():
    rng = np.random.default_rng(0)
    R, moves = rng.normal(size=(3, 2)), np.array([[1, 0], [2, 0], [0, 1]])
    constraints = (0.7 * np.eye(3)[moves] - np.eye(3)[:, None]).reshape(6, 3)
    optimal = R + 0.7 * linprog(np.ones(3), constraints, -R.ravel(), bounds=(None, None)).x[moves]

    coins, actions = rng.random(5000), rng.integers(2, size=5000)
    Q = reinforcement.q_learning(
        lambda s, a, t: (R[s, a], moves[s, a]), 3, 2, 0, 0.6, 0.7, 0.8, coins, actions
    )
    np.testing.assert_allclose(Q, optimal)

    one_hot = np.eye(6).reshape(3, 2, 6)
    w = reinforcement.fitted_q_iteration(np.eye(6), R.ravel(), one_hot[moves.ravel()], 0.7, 100)
    np.testing.assert_allclose(w, optimal.ravel())


def test_a_fitted_round_matches_scikit_learn():
    rng = np.random.default_rng(0)
    features, rewards, next_features = rng.normal(size=(9, 3)), rng.normal(size=9), rng.normal(size=(9, 2, 3))
    first = LinearRegression(fit_intercept=False).fit(features, rewards)
    targets = [r + 0.9 * first.predict(options).max() for r, options in zip(rewards, next_features)]
    second = LinearRegression(fit_intercept=False).fit(features, targets)
    np.testing.assert_allclose(
        reinforcement.fitted_q_iteration(features, rewards, next_features, 0.9, 2), second.coef_
    )
