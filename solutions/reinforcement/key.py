"""Hidden cases and known mistakes for reinforcement learning."""

from functools import partial
from itertools import pairwise

import numpy as np

from assignments.reinforcement import reinforcement_helpers as helpers
from reference import reinforcement
from reference.regression import least_squares
from softmark import Exercise

SAME_ACTION = "You looked up the same action in the next state. Q-learning assumes the best action there."


def rates(rng):
    """(alpha, gamma). An alpha near 0.5 would hide a swap of alpha and 1 - alpha."""
    return float(rng.choice([0.1, 0.2, 0.3, 0.4])), float(rng.choice([0.6, 0.7, 0.8, 0.9]))


def with_entry(Q, s, a, value):
    Q = Q.copy()
    Q[s, a] = value
    return Q


q_update = Exercise(reinforcement.q_update, atol=1e-6)


@q_update.cases("a typical step", count=2)
def typical_step(rng, size):
    Q = rng.uniform(1, 4, (2, 2) if size == 1 else (4, 5))
    if size == 1:
        (s, s_next), (a, best) = rng.permutation(2).tolist(), rng.permutation(2).tolist()
    else:  # neither s nor a is 0, 1 or the last, and the largest value of all is in a third state
        s, a, s_next, best = 2, 3, int(rng.choice([1, 3])), int(rng.integers(3))
        Q[0, best] = 12
    Q[s_next, best] = rng.integers(6, 10)
    return Q, s, a, float(rng.integers(1, 6)), s_next, *rates(rng)


@q_update.cases("negative values, and staying in one state", count=3)
def negative_values(rng, size):
    Q = rng.uniform(-9, -2, (size + 1, 2))
    s, s_next = [(0, 0), (1, 2), (2, 2)][size - 1]  # neither the first state nor the last is terminal
    a, r = int(rng.integers(2)), -float(rng.integers(1, 6))
    if size == 3:  # the entry that changes is the one that the target reads, and the reward is not whole
        a, r = int(Q[s].argmax()), r - 0.5
    return Q, s, a, r, s_next, *rates(rng)


@q_update.cases("alpha or gamma at 0 or 1", count=3)
def extreme_rates(rng, size):
    *experience, alpha, gamma = typical_step(rng, size)
    return *experience, *[(1.0, 1.0), (alpha, 0.0), (0.0, gamma)][size - 1]


@q_update.mistake("The weights are swapped. `alpha` is the weight of the new target, not of the old value.")
def swapped_alpha(Q, s, a, r, s_next, alpha, gamma):
    return reinforcement.q_update(Q, s, a, r, s_next, 1 - alpha, gamma)


@q_update.mistake(SAME_ACTION)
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


@q_update.mistake("That is the right new entry, but you should return the whole table.")
def entry_only(Q, s, a, r, s_next, alpha, gamma):
    return reinforcement.q_update(Q, s, a, r, s_next, alpha, gamma)[s, a]


q_replay = Exercise(reinforcement.q_replay, uses=[q_update], atol=1e-6)


def step(rng, s, a, s_next):
    return int(s), int(a), float(rng.integers(1, 10)), int(s_next)


@q_replay.cases("a path that comes back on itself")
def round_trip(rng, size):
    states = np.resize(rng.permutation(size + 1), 2 * size + 2)
    steps = [step(rng, s, rng.integers(2), s_next) for s, s_next in pairwise(states)]
    return np.zeros((size + 1, 2)), steps, *rates(rng)


@q_replay.cases("unconnected steps, from a table that is not zero")
def unconnected(rng, size):
    shape = size + 1, size + 2
    steps = [step(rng, *rng.integers([*shape, shape[0]])) for _ in range(3 * size - 1)]
    steps = [(s, a, r - 5.5, s_next) for s, a, r, s_next in steps]
    return rng.uniform(-9, 9, shape), steps, *rates(rng)


@q_replay.cases("one step repeated, or no steps")
def repeated(rng, size):
    return rng.uniform(-9, -1, (2, 3)), [step(rng, *rng.integers([2, 3, 2]))] * (size - 1), *rates(rng)


@q_replay.mistake(
    "Only the last step left a trace. Each update must start from the table that the one before made."
)
def updates_discarded(Q, steps, alpha, gamma):
    return reinforcement.q_replay(Q, steps[-1:], alpha, gamma)


@q_replay.mistake(
    "Your targets all read the starting table. A step must see what earlier steps have learned."
)
def stale_targets(Q, steps, alpha, gamma):
    frozen = [(s, a, r + gamma * Q[s_next].max(), s_next) for s, a, r, s_next in steps]
    return reinforcement.q_replay(Q, frozen, alpha, 0.0)


@q_replay.mistake("You start from a table of zeros. Start from the table that you are given.")
def starts_from_zeros(Q, steps, alpha, gamma):
    return reinforcement.q_replay(np.zeros(Q.shape), steps, alpha, gamma)


@q_replay.mistake("Only the first step is applied. Is your `return` inside the loop?")
def first_step_only(Q, steps, alpha, gamma):
    return reinforcement.q_replay(Q, steps[:1], alpha, gamma)


@q_replay.mistake("Your rewards lose their fractions. Did you put the steps in an array of integers?")
def rewards_truncated(Q, steps, alpha, gamma):
    return reinforcement.q_replay(Q, np.array(steps, dtype=int), alpha, gamma)


epsilon_greedy = Exercise(reinforcement.epsilon_greedy)


@epsilon_greedy.cases("one best action")
def one_best(rng, size):
    return rng.permutation(size + 1) - float(rng.integers(0, 9)), float(rng.choice([0.1, 0.2, 0.3, 0.4]))


@epsilon_greedy.cases("tied actions, and negative values")
def tied_actions(rng, size):
    q_row, eps = one_best(rng, size)
    if size > 2:  # all between -1 and 0, and the first is not among the best
        q_row = (q_row - q_row.max() - 1) / 10
        q_row = np.insert(q_row, 0, np.median(q_row))
    q_row[q_row.argmin()] = q_row.max()
    return q_row, eps


@epsilon_greedy.cases("eps at 0 or 1, or a single action")
def extreme_eps(rng, size):
    return one_best(rng, size - 1)[0], [0.3, 0.0, 1.0, 0.0][size - 1]


@epsilon_greedy.mistake("Your random choice leaves out the greedy action. Exploring may pick that one too.")
def explores_others_only(q_row, eps):
    others = eps / max(len(q_row) - 1, 1)
    return np.where(np.arange(len(q_row)) == q_row.argmax(), 1 - eps, others)


@epsilon_greedy.mistake(
    "Your probabilities add up to less than 1. The greedy action also gets its share of `eps`."
)
def greedy_share_missing(q_row, eps):
    return np.where(np.arange(len(q_row)) == q_row.argmax(), 1 - eps, eps / len(q_row))


@epsilon_greedy.mistake("The roles are reversed. `eps` is the chance of exploring, not of being greedy.")
def reversed_eps(q_row, eps):
    return reinforcement.epsilon_greedy(q_row, 1 - eps)


@epsilon_greedy.mistake("You treat every tied action as greedy. Only the one of lowest index is.")
def every_tie_is_greedy(q_row, eps):
    return eps / len(q_row) + (1 - eps) * (q_row == q_row.max())


@epsilon_greedy.mistake(
    "You share the greedy choice among tied actions. It all goes to the one of lowest index."
)
def ties_share(q_row, eps):
    best = q_row == q_row.max()
    return eps / len(q_row) + (1 - eps) * best / best.sum()


q_learning = Exercise(reinforcement.q_learning, uses=[q_update], atol=1e-6)
q_learning.allows(lambda coins: (coins >= 0) & (coins < 1))


def agent(rng, size, eps, low=-4, high=9):
    """Arguments for q_learning, with no coin equal to eps."""
    n_states, n_actions, steps = [(2, 2, 3), (3, 2, 15), (2, 4, 25), (4, 3, 40)][size - 1]
    rewards = rng.uniform(low, high, (n_states, n_actions))
    execute = partial(helpers.table_world, rewards, rng.integers(n_states, size=rewards.shape))
    coins, actions = (2 * rng.integers(10, size=steps) + 1) / 20, rng.integers(n_actions, size=steps)
    return execute, n_states, n_actions, size % n_states, *rates(rng), eps, coins, actions


@q_learning.cases("exploring and exploiting")
def mixed(rng, size):
    return agent(rng, size, float(rng.choice([0.3, 0.4])))


@q_learning.cases("always greedy, or always exploring")
def one_sided(rng, size):
    return agent(rng, size, 0.0, -9, -1) if size % 2 else agent(rng, size, 1.0)


@q_learning.cases("a coin equal to eps")
def coin_on_the_line(rng, size):
    *settings, coins, actions = agent(rng, size, 0.25, 1, 9)
    coins[0], actions[0] = 0.25, 1
    return *settings, coins, actions


@q_learning.mistake("You explore when you should exploit. A coin below `eps` means a random action.")
def reversed_coin(*arguments):
    *settings, eps, coins, actions = arguments
    return reinforcement.q_learning(*settings, 0.5, np.where(coins < eps, 0.9, 0.1), actions)


@q_learning.mistake(
    "Your agent always acts at random. Unless the coin says to explore, it should use its table."
)
def always_random(*arguments):
    *settings, _, coins, actions = arguments
    return reinforcement.q_learning(*settings, 1.0, coins, actions)


@q_learning.mistake("A coin exactly equal to `eps` does not explore: the comparison is strict.")
def explores_at_eps(*arguments):
    *settings, eps, coins, actions = arguments
    return reinforcement.q_learning(*settings, eps + 1e-9, coins, actions)


@q_learning.mistake(
    "Your agent never leaves its first state. After learning from a step, move on to `s_next`."
)
def never_moves(execute, n_states, n_actions, start, alpha, gamma, eps, coins, random_actions):
    Q = np.zeros((n_states, n_actions))
    for t, coin in enumerate(coins):
        a = random_actions[t] if coin < eps else Q[start].argmax()
        Q = reinforcement.q_update(Q, start, a, *execute(start, a, t), alpha, gamma)
    return Q


@q_learning.mistake(
    "You act at random whenever the greedy action is 0. Python treats 0 as false, but it is an action."
)
def action_zero_is_false(execute, n_states, n_actions, start, alpha, gamma, eps, coins, random_actions):
    Q, s = np.zeros((n_states, n_actions)), start
    for t, coin in enumerate(coins):
        a = (coin >= eps and Q[s].argmax()) or random_actions[t]
        r, s_next = execute(s, a, t)
        Q, s = reinforcement.q_update(Q, s, a, r, s_next, alpha, gamma), s_next
    return Q


@q_learning.mistake(
    "When you explore, you take the next unused random action. Each step has its own, used or not."
)
def random_actions_queued(*arguments):
    *settings, eps, coins, actions = arguments
    return reinforcement.q_learning(*settings, eps, coins, actions[np.cumsum(coins < eps) - 1])


@q_learning.mistake("Your agent always begins in state 0. It should begin in `start`.")
def starts_in_state_zero(execute, n_states, n_actions, start, *rest):
    return reinforcement.q_learning(execute, n_states, n_actions, 0, *rest)


@q_learning.mistake("Your agent never explores. A coin below `eps` means a random action.")
def never_explores(*arguments):
    *settings, _, coins, actions = arguments
    return reinforcement.q_learning(*settings, 0.0, coins, actions)


@q_learning.mistake(SAME_ACTION)
def learns_from_same_action(execute, n_states, n_actions, start, alpha, gamma, eps, coins, random_actions):
    Q, s = np.zeros((n_states, n_actions)), start
    for t, coin in enumerate(coins):
        a = random_actions[t] if coin < eps else Q[s].argmax()
        r, s_next = execute(s, a, t)
        Q, s = same_action(Q, s, a, r, s_next, alpha, gamma), s_next
    return Q


fitted_q_iteration = Exercise(reinforcement.fitted_q_iteration, atol=1e-5)
fitted_q_iteration.allows(lambda features: np.linalg.matrix_rank(features) == features.shape[1])


def batch(rng, size, rounds):
    """Small next features keep the rounds from blowing up, and with them any rounding error."""
    n, d, n_actions = 2 * size, size, 2 if size != 2 else 3
    while np.linalg.svd(features := rng.normal(0, 2, (n, d)), compute_uv=False).min() < 1.5:
        pass
    return features, rng.uniform(1, 9, n), rng.normal(0, 1, (n, n_actions, d)), rates(rng)[1], rounds


@fitted_q_iteration.cases("a few rounds")
def few_rounds(rng, size):
    return batch(rng, size, 2 + size // 3)


@fitted_q_iteration.cases("no rounds, or one")
def first_round(rng, size):
    return batch(rng, size, size % 2)


@fitted_q_iteration.cases("every next value negative")
def costs_only(rng, size):
    features, rewards, next_features, gamma, rounds = batch(rng, size, size + 1)
    w = reinforcement.fitted_q_iteration(features, -rewards, next_features, gamma, 1)
    return features, -rewards, -np.sign(w) * np.abs(next_features), gamma, rounds


def fitted(features, rounds, targets):
    w = np.zeros(features.shape[1])
    for _ in range(rounds):
        w = least_squares(features, targets(w))
    return w


@fitted_q_iteration.mistake("You averaged over the next actions. The target assumes the best one.")
def mean_over_actions(features, rewards, next_features, gamma, rounds):
    return fitted(features, rounds, lambda w: rewards + gamma * (next_features @ w).mean(axis=1))


@fitted_q_iteration.mistake(
    "You took one maximum over the whole batch. Each experience has its own best next action."
)
def max_over_batch(features, rewards, next_features, gamma, rounds):
    return fitted(features, rounds, lambda w: rewards + gamma * (next_features @ w).max())


@fitted_q_iteration.mistake(
    "You took the maximum of the features. Turn them into values first, then take the best."
)
def max_of_features(features, rewards, next_features, gamma, rounds):
    return fitted(features, rounds, lambda w: rewards + gamma * next_features.max(axis=1) @ w)


@fitted_q_iteration.mistake(
    "Your targets never change. Compute them afresh from the current weights in each round."
)
def targets_fixed(features, rewards, next_features, gamma, rounds):
    return fitted(features, rounds, lambda w: rewards)


@fitted_q_iteration.mistake(
    "Each round adds to the last round's targets. A target starts from the reward every time."
)
def targets_pile_up(features, rewards, next_features, gamma, rounds):
    targets = rewards.copy()
    return fitted(
        features, rounds, lambda w: np.add(targets, gamma * (next_features @ w).max(axis=1), out=targets)
    )
