"""Markov decision processes.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def discounted_return(rewards, gamma):
    """What a sequence of rewards is worth at its start.

        rewards[0] + gamma * rewards[1] + gamma^2 * rewards[2] + ...

    rewards: (n,), in the order received. With no rewards the return is 0.
    gamma: the discount, from 0 to 1.
    Returns a number.

    >>> float(discounted_return(np.array([1.0, 2.0, 8.0]), 0.5))
    4.0
    """
    raise NotImplementedError


def policy_values_finite(T, R, policy, gamma, horizon):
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
    raise NotImplementedError


def policy_values(T, R, policy, gamma):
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
    raise NotImplementedError


def optimal_q(T, R, gamma, horizon):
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
    raise NotImplementedError


def greedy_policy(Q):
    """The action of highest value in each state, and the lowest index in a tie.

    Q: (S, A) action values.
    Returns (S,) integer action indices.

    >>> greedy_policy(np.array([[1.0, 3.0, 2.0], [-1.0, -4.0, -1.0]]))
    array([1, 0])
    """
    raise NotImplementedError


def value_iteration(T, R, gamma, eps):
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
    raise NotImplementedError
