"""Markov decision processes: worked solutions."""

import numpy as np


def discounted_return(rewards, gamma):
    """What a sequence of rewards is worth at its start."""
    total = 0.0
    for t in range(len(rewards)):
        # t starts at 0, so the first reward is not discounted.
        total += gamma**t * rewards[t]
    return float(total)


def policy_values_finite(T, R, policy, gamma, horizon):
    """The value of following a policy from each state, with horizon steps left."""
    n_states = len(policy)
    V = np.zeros(n_states)
    for _ in range(horizon):
        # Fill a fresh array. Writing into V would let later states look more than one step further ahead.
        V_new = np.zeros(n_states)
        for s in range(n_states):
            a = policy[s]
            # T[s, a] @ V is the expected value of the next state. Only that part is discounted.
            V_new[s] = R[s, a] + gamma * (T[s, a] @ V)
        V = V_new
    return V


def policy_values(T, R, policy, gamma):
    """The value of following a policy from each state forever."""
    # The policy fixes the action, which leaves one row of probabilities and one reward for each state.
    n_states = len(policy)
    P = np.zeros((n_states, n_states))
    r = np.zeros(n_states)
    for s in range(n_states):
        P[s] = T[s, policy[s]]
        r[s] = R[s, policy[s]]
    # V = r + gamma P V, so (I - gamma P) V = r. Write np.eye for I: 1 - gamma * P is another matrix.
    return np.linalg.solve(np.eye(n_states) - gamma * P, r)


def sweep(T, R, gamma, Q):
    """The action values with one more step left than Q has."""
    n_states, n_actions = R.shape
    # The agent chooses after it sees where it landed, so take the max first and average second.
    best = Q.max(axis=1)
    # Fill a fresh table: every entry must come from the old Q.
    Q_new = np.zeros((n_states, n_actions))
    for s in range(n_states):
        for a in range(n_actions):
            Q_new[s, a] = R[s, a] + gamma * (T[s, a] @ best)
    return Q_new


def optimal_q(T, R, gamma, horizon):
    """The value of each action in each state when acting optimally, with horizon steps left."""
    # With no steps left nothing can be earned. Starting from R would count one step too many.
    Q = np.zeros(R.shape)
    for _ in range(horizon):
        Q = sweep(T, R, gamma, Q)
    return Q


def greedy_policy(Q):
    """The action of highest value in each state, and the lowest index in a tie."""
    # Axis 1 runs over the actions. argmax gives the position of the first maximum, max only its value.
    return np.argmax(Q, axis=1)


def value_iteration(T, R, gamma, eps):
    """Sweep from Q = 0 until every entry changes by less than eps."""
    Q = np.zeros(R.shape)
    while True:
        Q_new = sweep(T, R, gamma, Q)
        # Take abs before max: with negative rewards the values fall, and a fall is a change too.
        if np.abs(Q_new - Q).max() < eps:
            return Q_new
        Q = Q_new
