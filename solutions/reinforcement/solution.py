"""Reinforcement learning: worked solutions."""

import numpy as np


def q_update(Q, s, a, r, s_next, alpha, gamma):
    """A new table that has learned from one experience."""
    # The target uses the best action in the next state, whichever action the agent goes on to take.
    target = r + gamma * Q[s_next].max()
    # astype makes a copy. Q_new = Q would only be a second name for the caller's table.
    Q_new = Q.astype(float)
    Q_new[s, a] = (1 - alpha) * Q[s, a] + alpha * target
    return Q_new


def q_replay(Q, steps, alpha, gamma):
    """Apply q_update to each recorded step, first to last."""
    for s, a, r, s_next in steps:
        # q_update returns a new table. Keep it, so that the next update builds on this one.
        Q = q_update(Q, s, a, r, s_next, alpha, gamma)
    return Q


def epsilon_greedy(q_row, eps):
    """The probability of each action under the epsilon-greedy rule."""
    n_actions = len(q_row)
    # Exploring shares eps among all the actions, the greedy one included.
    probabilities = np.full(n_actions, eps / n_actions)
    # So add to the greedy action's share, do not overwrite it. argmax takes the lowest index in a tie.
    probabilities[np.argmax(q_row)] += 1 - eps
    return probabilities


def q_learning(execute, n_states, n_actions, start, alpha, gamma, eps, coins, random_actions):
    """Act and learn for len(coins) steps, and return the final table."""
    Q = np.zeros((n_states, n_actions))
    s = start
    for t in range(len(coins)):
        # Both arrays are indexed by the step, so a greedy step leaves its random action unused.
        a = random_actions[t] if coins[t] < eps else np.argmax(Q[s])
        r, s_next = execute(s, a, t)
        # Learn before moving on: the entry to update belongs to the state just left.
        Q = q_update(Q, s, a, r, s_next, alpha, gamma)
        s = s_next
    return Q


def fitted_q_iteration(features, rewards, next_features, gamma, rounds):
    """The weights of a linear Q, refitted rounds times to a fixed batch of experiences."""
    n, d = features.shape
    w = np.zeros(d)
    for _ in range(rounds):
        # The targets depend on w, so every round must compute them afresh.
        targets = np.zeros(n)
        for i in range(n):
            # Work out each action's value and then take the max. The max of the features means nothing.
            next_values = next_features[i] @ w
            targets[i] = rewards[i] + gamma * next_values.max()
        # The normal equation. It has one solution because the columns of features are independent.
        w = np.linalg.solve(features.T @ features, features.T @ targets)
    return w
