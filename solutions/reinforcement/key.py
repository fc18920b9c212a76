"""Hidden cases and known mistakes for reinforcement learning."""

from functools import partial

import numpy as np

from assignments.reinforcement import reinforcement_helpers as helpers
from reference import reinforcement
from softmark import Exercise


def rates(rng):
    """(alpha, gamma). An alpha near 0.5 would hide a swap of alpha and 1 - alpha."""
    return float(rng.choice([0.1, 0.2, 0.3, 0.4])), float(rng.choice([0.6, 0.7, 0.8, 0.9]))


def with_entry(Q, s, a, value):
    Q = Q.copy()
    Q[s, a] = value
    return Q


q_update = Exercise(reinforcement.q_update, atol=1e-6)


@q_update.cases("a typical step")
def typical_step(rng, size):
    n_states, n_actions = size + 1, 2 if size == 1 else size + 2
    Q = rng.uniform(1, 4, (n_states, n_actions))
    s, s_next = rng.permutation(n_states)[:2].tolist()
    a, best = rng.permutation(n_actions)[:2].tolist()
    Q[s_next, best] = rng.integers(6, 10)
    return Q, s, a, float(rng.integers(1, 6)), s_next, *rates(rng)


@q_update.cases("negative values, and staying in one state")
def negative_values(rng, size):
    Q = rng.uniform(-9, -2, (size + 1, 2))
    s = int(rng.integers(size + 1))
    s_next = s if size % 2 else (s + 1) % (size + 1)
    return Q, s, int(rng.integers(2)), -float(rng.integers(1, 6)), s_next, *rates(rng)


@q_update.cases("alpha or gamma at 0 or 1")
def extreme_rates(rng, size):
    *experience, alpha, gamma = typical_step(rng, size)
    return *experience, *[(1.0, gamma), (alpha, 0.0), (0.0, gamma), (alpha, 1.0)][size - 1]


@q_update.mistake("The weights are swapped. `alpha` is the weight of the new target, not of the old value.")
def swapped_alpha(Q, s, a, r, s_next, alpha, gamma):
    return reinforcement.q_update(Q, s, a, r, s_next, 1 - alpha, gamma)


@q_update.mistake(
    "You looked up the same action in the next state. Q-learning assumes the best action there."
)
def same_action(Q, s, a, r, s_next, alpha, gamma):
    return with_entry(Q, s, a, (1 - alpha) * Q[s, a] + alpha * (r + gamma * Q[s_next, a]))


@q_update.mistake(
    "You added a share of the target to the whole old value. The old value must give up that share."
)
def old_value_kept_in_full(Q, s, a, r, s_next, alpha, gamma):
    return with_entry(Q, s, a, Q[s, a] + alpha * (r + gamma * Q[s_next].max()))


@q_update.mistake("The old value has vanished. The update is a blend of the old value and the target.")
def old_value_forgotten(Q, s, a, r, s_next, alpha, gamma):
    return with_entry(Q, s, a, alpha * (r + gamma * Q[s_next].max()))


@q_update.mistake("The next state's value lies one step in the future, so it must be discounted.")
def no_discount(Q, s, a, r, s_next, alpha, gamma):
    return reinforcement.q_update(Q, s, a, r, s_next, alpha, 1.0)


@q_update.mistake("You took the best value of the state that the agent left. Look at where it arrived.")
def current_state(Q, s, a, r, s_next, alpha, gamma):
    return reinforcement.q_update(Q, s, a, r, s, alpha, gamma)


@q_update.mistake("You used the index of the best next action. The target needs that action's value.")
def argmax_for_max(Q, s, a, r, s_next, alpha, gamma):
    return with_entry(Q, s, a, (1 - alpha) * Q[s, a] + alpha * (r + gamma * Q[s_next].argmax()))


@q_update.mistake("That is the right new entry, but the function returns the whole table.")
def entry_only(Q, s, a, r, s_next, alpha, gamma):
    return reinforcement.q_update(Q, s, a, r, s_next, alpha, gamma)[s, a]
