"""Reinforcement learning.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def q_update(Q, s, a, r, s_next, alpha, gamma):
    """Learn from one experience: action a in state s paid reward r and led to state s_next.

        new Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * max over b of Q[s_next, b])

    The right side reads the old table, also when s_next equals s. No state is treated as terminal.

    Q: (S, A) action values, as floats. Leave this array as it is.
    s, a, s_next: integer indices. r: a number.
    alpha: the learning rate, and gamma: the discount, both from 0 to 1.
    Returns a new (S, A) table that differs from Q only at (s, a).

    >>> q_update(np.array([[1.0, 2.0], [4.0, 3.0]]), 0, 1, 5.0, 1, 0.1, 0.5)
    array([[1. , 2.5],
           [4. , 3. ]])
    """
    raise NotImplementedError


def q_replay(Q, steps, alpha, gamma):
    """Apply q_update to each recorded step, first to last. Each update sees those before it.

    Q: (S, A) starting values, as floats. Leave this array as it is.
    steps: a list, perhaps empty, of (s, a, r, s_next). They need not form one connected path.
    alpha: the learning rate. gamma: the discount.
    Returns the (S, A) table after the last step. With no steps, Q itself or a copy of it will do.

    >>> q_replay(np.zeros((2, 1)), [(1, 0, 10.0, 1), (0, 0, 0.0, 1)], 0.2, 0.5)
    array([[0.2],
           [2. ]])
    """
    raise NotImplementedError


def epsilon_greedy(q_row, eps):
    """The probability of each action under the epsilon-greedy rule.

    With probability eps the agent picks uniformly among all A actions, the greedy one included.
    Otherwise it takes the greedy action: the one of highest value, and the lowest index in a tie.

    q_row: (A,) the action values of one state.
    eps: from 0 to 1.
    Returns (A,) probabilities that sum to 1.

    >>> epsilon_greedy(np.array([1.0, 5.0, 2.0]), 0.3).round(3)
    array([0.1, 0.8, 0.1])
    """
    raise NotImplementedError


def q_learning(execute, n_states, n_actions, start, alpha, gamma, eps, coins, random_actions):
    """Act and learn for len(coins) steps, from state start and a table of zeros.

    At step t = 0, 1, ..., in state s:
      1. If coins[t] < eps, explore: a = random_actions[t]. Otherwise a is the action of highest
         Q[s, a] in the current table, and the lowest index in a tie.
      2. Act: r, s_next = execute(s, a, t).
      3. Learn from (s, a, r, s_next) as q_update does, and move to s_next.

    There are no episodes and no terminal states. Draw no random numbers of your own.

    execute: the world, a function of three integers that returns (reward, next state).
    alpha: the learning rate. gamma: the discount. eps: the chance of exploring, from 0 to 1.
    coins: (steps,) numbers in [0, 1). random_actions: (steps,) action indices.
    Returns the final (n_states, n_actions) table.

    >>> def execute(s, a, t):
    ...     return 10.0 * a, a
    >>> q_learning(execute, 2, 2, 0, 0.2, 0.5, 0.3, np.array([0.1, 0.9]), np.array([1, 1]))
    array([[0. , 2. ],
           [0.2, 0. ]])
    """
    raise NotImplementedError


def fitted_q_iteration(features, rewards, next_features, gamma, rounds):
    """Fit a linear Q(s, a) = phi(s, a) . w to a fixed batch of n experiences.

    Start from w = 0. Each round computes a target for every experience from the current w,

        target[i] = rewards[i] + gamma * max over b of next_features[i, b] . w

    and then replaces w by the least-squares fit of features @ w to the targets, with no offset and
    no penalty. np.linalg.lstsq or np.linalg.solve may do the fitting.

    features: (n, d), phi(s, a) of each experience. Its columns are linearly independent.
    rewards: (n,).
    next_features: (n, A, d), phi(s_next, b) for each of the A actions b.
    gamma: the discount. rounds: how many fits to make, 0 or more.
    Returns w, (d,).

    >>> next_features = np.array([[[1.0], [-3.0]]])
    >>> fitted_q_iteration(np.array([[2.0]]), np.array([4.0]), next_features, 0.5, 2).round(3)
    array([2.5])
    """
    raise NotImplementedError
