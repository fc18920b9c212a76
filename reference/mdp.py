"""Markov decision processes: evaluate a policy, and find the best one, when the model is known."""

import numpy as np

from .arrays import Floats, Ints


def discounted_return(rewards: Floats, gamma: float) -> float:
    """What a sequence of rewards is worth at its start.

        rewards[0] + gamma * rewards[1] + gamma^2 * rewards[2] + ...

    rewards: (n,), in the order received. With no rewards the return is 0.
    gamma: the discount, from 0 to 1.
    Returns a number.

    >>> float(discounted_return(np.array([1.0, 2.0, 8.0]), 0.5))
    4.0
    """
    return float(rewards @ gamma ** np.arange(len(rewards)))


def policy_values_finite(T: Floats, R: Floats, policy: Ints, gamma: float, horizon: int) -> Floats:
    """The value of following a policy from each state, with horizon steps left.

        V_0[s] = 0
        V_h[s] = R[s, a] + gamma * sum over s' of T[s, a, s'] * V_(h-1)[s'],  where a = policy[s]

    Every entry of V_h is computed from V_(h-1), never from entries of V_h.

    T: (S, A, S); T[s, a, s'] is the probability that action a in state s leads to state s'.
    R: (S, A) rewards. policy: (S,) action indices.
    gamma: the discount, from 0 to 1. horizon: 0 or more.
    Returns V_horizon, (S,).

    >>> T, R = np.array([[[0.5, 0.5]], [[0.0, 1.0]]]), np.array([[4.0], [2.0]])
    >>> policy_values_finite(T, R, np.array([0, 0]), 0.5, 2)
    array([5.5, 3. ])
    """
    states = np.arange(len(R))
    V: Floats = np.zeros(len(R))
    for _ in range(horizon):
        V = R[states, policy] + gamma * T[states, policy] @ V
    return V


def policy_values(T: Floats, R: Floats, policy: Ints, gamma: float) -> Floats:
    """The value of following a policy from each state forever: the V that solves

        V[s] = R[s, a] + gamma * sum over s' of T[s, a, s'] * V[s'],  where a = policy[s]

    These are S linear equations in S unknowns, and np.linalg.solve may solve them.

    T: (S, A, S); T[s, a, s'] is the probability that action a in state s leads to state s'.
    R: (S, A) rewards. policy: (S,) action indices.
    gamma: the discount, at least 0 and below 1. It may be as high as 0.99.
    Returns V, (S,).

    >>> T, R = np.array([[[0.5, 0.5]], [[0.0, 1.0]]]), np.array([[4.0], [2.0]])
    >>> policy_values(T, R, np.array([0, 0]), 0.5).round(3)
    array([6.667, 4.   ])
    """
    states = np.arange(len(R))
    return np.linalg.solve(np.eye(len(R)) - gamma * T[states, policy], R[states, policy]).astype(float)


def optimal_q(T: Floats, R: Floats, gamma: float, horizon: int) -> Floats:
    """The value of taking action a in state s and then acting optimally, with horizon steps left.

        Q_0[s, a] = 0
        Q_h[s, a] = R[s, a] + gamma * sum over s' of T[s, a, s'] * max over b of Q_(h-1)[s', b]

    Every entry of Q_h is computed from Q_(h-1), never from entries of Q_h.

    T: (S, A, S); T[s, a, s'] is the probability that action a in state s leads to state s'.
    R: (S, A) rewards.
    gamma: the discount, from 0 to 1. horizon: 0 or more.
    Returns Q_horizon, (S, A).

    >>> T = np.array([[[1.0, 0.0], [0.0, 1.0]], [[1.0, 0.0], [0.0, 1.0]]])
    >>> optimal_q(T, np.array([[1.0, 0.0], [0.0, 6.0]]), 0.5, 2)
    array([[1.5, 3. ],
           [0.5, 9. ]])
    """
    Q: Floats = np.zeros(R.shape)
    for _ in range(horizon):
        Q = _backup(T, R, gamma, Q)
    return Q


def greedy_policy(Q: Floats) -> Ints:
    """The action of highest value in each state, and the lowest index in a tie.

    Q: (S, A) action values.
    Returns (S,) integer action indices.

    >>> greedy_policy(np.array([[1.0, 3.0, 2.0], [-1.0, -4.0, -1.0]]))
    array([1, 0])
    """
    return Q.argmax(axis=1)


def value_iteration(T: Floats, R: Floats, gamma: float, eps: float) -> Floats:
    """Approach the optimal infinite-horizon Q by repeating a sweep, starting from Q = 0.

        Q_new[s, a] = R[s, a] + gamma * sum over s' of T[s, a, s'] * max over b of Q[s', b]

    A sweep computes all of Q_new from the old Q. Stop at the first sweep in which the largest
    |Q_new[s, a] - Q[s, a]| is strictly below eps.

    T: (S, A, S); T[s, a, s'] is the probability that action a in state s leads to state s'.
    R: (S, A) rewards.
    gamma: the discount, at least 0 and below 1. eps: above 0.
    Returns that sweep's Q_new, (S, A).

    >>> value_iteration(np.array([[[1.0]]]), np.array([[8.0]]), 0.5, 3.0)  # 8, 12, 14
    array([[14.]])
    """
    Q: Floats = np.zeros(R.shape)
    while True:
        Q_new = _backup(T, R, gamma, Q)
        if np.abs(Q_new - Q).max() < eps:
            return Q_new
        Q = Q_new


def _backup(T: Floats, R: Floats, gamma: float, Q: Floats) -> Floats:
    return R + gamma * T @ Q.max(axis=1)
