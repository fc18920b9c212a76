"""Hidden cases and known mistakes for Markov decision processes."""

import numpy as np

from reference import mdp
from softmark import Exercise

REWARD_DISCOUNTED = "You discounted the immediate reward too. Only what comes after it is discounted."
TRANSPOSED = (
    "You read the transitions backwards. The first index of `T` is where you are; the last, where you land."
)
MAXIMUM = "You took the best action in each state. To evaluate a policy, take its action, however poor."
EXTRA_STEP = "You count one step too many. At horizon 0 every value is 0; at 1, only one reward counts."
IN_PLACE = "Later states read values that this sweep has just changed. Read only from the previous table."


def discount(rng):
    return float(rng.choice([0.6, 0.7, 0.8, 0.9]))


def model(rng, size, low=-4, high=9):
    """(T, R), with probabilities in tenths."""
    n_states, n_actions = [(2, 2), (3, 2), (3, 4), (5, 3)][size - 1]
    T = rng.multinomial(10, np.full(n_states, 1 / n_states), (n_states, n_actions)) / 10
    return T, rng.uniform(low, high, (n_states, n_actions))


def absorbing_model(rng, size):
    """The last state pays nothing and is never left."""
    T, R = model(rng, size, 1, 9)
    T[-1], R[-1] = np.eye(len(R))[-1], 0
    return T, R


def with_policy(rng, T, R):
    """The policy takes the worst reward in state 0, so that it is far from greedy."""
    policy = rng.integers(R.shape[1], size=len(R))
    policy[0] = R[0].argmin()
    return T, R, policy


def chain(T, R, policy):
    """The model with only the policy's action left in each state."""
    states = np.arange(len(R))
    return T[states, policy][:, None], R[states, policy][:, None]


def sweep(T, R, gamma, Q):
    return R + gamma * T @ Q.max(axis=1)


def sweep_in_place(T, R, gamma, Q):
    Q = Q.copy()
    for s, a in np.ndindex(Q.shape):
        Q[s, a] = sweep(T[s, a], R[s, a], gamma, Q)
    return Q


def repeat(sweep, T, R, gamma, horizon):
    Q = np.zeros(R.shape)
    for _ in range(horizon):
        Q = sweep(T, R, gamma, Q)
    return Q


discounted_return = Exercise(mdp.discounted_return, atol=1e-5)


@discounted_return.cases("typical rewards")
def typical_rewards(rng, size):
    return rng.uniform(1, 9, size + 1), discount(rng)


@discounted_return.cases("gamma at 0 or 1")
def extreme_gamma(rng, size):
    return rng.uniform(-9, 9, size + 1), float(size % 2)


@discounted_return.cases("no rewards, one, or many")
def any_length(rng, size):
    highest = -1 if size == 2 else 9  # so that one return is negative
    return rng.uniform(-9, highest, [0, 1, 10, 40][size - 1]), discount(rng)


@discounted_return.mistake("You discounted the first reward. It arrives now, so its power of `gamma` is 0.")
def first_discounted(rewards, gamma):
    return gamma * mdp.discounted_return(rewards, gamma)


@discounted_return.mistake("You discount the earliest reward most. It is the latest that should count least.")
def backwards(rewards, gamma):
    return mdp.discounted_return(rewards[::-1], gamma)


@discounted_return.mistake(
    "You discount every later reward just once. The discount compounds with each step."
)
def not_compounded(rewards, gamma):
    return rewards[:1].sum() + gamma * rewards[1:].sum()


policy_values_finite = Exercise(mdp.policy_values_finite, atol=1e-5)


@policy_values_finite.cases("a few steps")
def policy_few_steps(rng, size):
    return *with_policy(rng, *model(rng, size)), discount(rng), size + 1


@policy_values_finite.cases("horizon 0 or 1")
def policy_short_horizon(rng, size):
    return *with_policy(rng, *model(rng, size)), discount(rng), size % 2


@policy_values_finite.cases("gamma at 0 or 1, and an absorbing state")
def policy_undiscounted(rng, size):
    T, R = absorbing_model(rng, size)
    return *with_policy(rng, T, 0 - R if size == 3 else R), float(size != 2), 3 * size


@policy_values_finite.mistake(EXTRA_STEP)
def one_step_too_many(T, R, policy, gamma, horizon):
    return mdp.policy_values_finite(T, R, policy, gamma, horizon + 1)


@policy_values_finite.mistake(MAXIMUM)
def policy_ignored(T, R, policy, gamma, horizon):
    return mdp.optimal_q(T, R, gamma, horizon).max(axis=1)


@policy_values_finite.mistake(REWARD_DISCOUNTED)
def reward_discounted(T, R, policy, gamma, horizon):
    return mdp.policy_values_finite(T, gamma * R, policy, gamma, horizon)


@policy_values_finite.mistake(IN_PLACE)
def values_in_place(T, R, policy, gamma, horizon):
    return repeat(sweep_in_place, *chain(T, R, policy), gamma, horizon)[:, 0]


policy_values = Exercise(mdp.policy_values, atol=1e-5)


@policy_values.cases("a typical policy")
def typical_policy(rng, size):
    return *with_policy(rng, *model(rng, size, 1, 9)), discount(rng)


@policy_values.cases("gamma at 0 or near 1")
def patient_policy(rng, size):
    return *with_policy(rng, *model(rng, size, -9, -1)), 0.99 if size % 2 else 0.0


@policy_values.cases("an absorbing state")
def absorbed_policy(rng, size):
    return *with_policy(rng, *absorbing_model(rng, size)), discount(rng)


@policy_values.mistake(TRANSPOSED)
def chain_transposed(T, R, policy, gamma):
    T, R = chain(T, R, policy)
    return mdp.policy_values(T.T, R, np.zeros_like(policy), gamma)


@policy_values.mistake("Check the sign. Moving the future values to the left of the equation subtracts them.")
def wrong_sign(T, R, policy, gamma):
    return mdp.policy_values(T, R, policy, -gamma)


@policy_values.mistake(
    "You subtract the matrix from the number 1, which broadcasts. You need the identity matrix."
)
def one_for_identity(T, R, policy, gamma):
    T, R = chain(T, R, policy)
    return np.linalg.solve(1 - gamma * T[:, 0], R[:, 0])


@policy_values.mistake(REWARD_DISCOUNTED)
def everything_discounted(T, R, policy, gamma):
    return gamma * mdp.policy_values(T, R, policy, gamma)


optimal_q = Exercise(mdp.optimal_q, atol=1e-5)


@optimal_q.cases("a few steps")
def few_steps(rng, size):
    """At size 3, the best next action depends on where the agent lands."""
    while True:
        arguments = *model(rng, size), discount(rng), size + 1
        if size != 3 or (mdp.optimal_q(*arguments) - max_after_expectation(*arguments)).max() > 0.2:
            return arguments


@optimal_q.cases("horizon 0 or 1")
def short_horizon(rng, size):
    return *model(rng, size), discount(rng), size % 2


@optimal_q.cases("negative rewards, and gamma at 0 or 1")
def undiscounted_costs(rng, size):
    return *model(rng, size, -9, -1), float(size != 2), 2 * size


@optimal_q.mistake(EXTRA_STEP)
def horizon_off_by_one(T, R, gamma, horizon):
    return mdp.optimal_q(T, R, gamma, horizon + 1)


@optimal_q.mistake(TRANSPOSED)
def transposed(T, R, gamma, horizon):
    return mdp.optimal_q(T.T, R, gamma, horizon)


@optimal_q.mistake(
    "You keep the same action in the next state. After the first step the agent takes the best one."
)
def same_action(T, R, gamma, horizon):
    return repeat(lambda T, R, gamma, Q: R + gamma * np.einsum("sat,ta->sa", T, Q), T, R, gamma, horizon)


@optimal_q.mistake(IN_PLACE)
def q_in_place(T, R, gamma, horizon):
    return repeat(sweep_in_place, T, R, gamma, horizon)


@optimal_q.mistake(
    "You choose one next action for all the next states. The agent sees where it lands, and chooses then."
)
def max_after_expectation(T, R, gamma, horizon):
    return repeat(lambda T, R, gamma, Q: R + gamma * (T @ Q).max(axis=2), T, R, gamma, horizon)


greedy_policy = Exercise(mdp.greedy_policy)


@greedy_policy.cases("one best action")
def distinct_values(rng, size):
    return (rng.permutation((size + 1) * (size + 2)).reshape(size + 1, size + 2) + 0.5,)


@greedy_policy.cases("negative values")
def negative_values(rng, size):
    Q = -distinct_values(rng, size)[0].T
    Q[0].sort()
    return (Q / 100 if size == 4 else Q,)  # values that cannot be told apart as whole numbers


@greedy_policy.cases("tied actions")
def tied_actions(rng, size):
    (Q,) = distinct_values(rng, size)
    Q[np.arange(len(Q)), Q.argmin(axis=1)] = Q.max(axis=1)
    return (Q,)


@greedy_policy.mistake("You returned the best values. A policy holds the actions that reach them.")
def values_for_actions(Q):
    return Q.max(axis=1)


@greedy_policy.mistake("You chose a state for each action. Choose an action for each state, which is a row.")
def wrong_axis(Q):
    return Q.argmax(axis=0)


@greedy_policy.mistake("Your best value so far starts at 0, which no negative value can beat.")
def best_starts_at_zero(Q):
    return np.maximum(Q, 0).argmax(axis=1)


value_iteration = Exercise(mdp.value_iteration, atol=1e-5)


def with_tolerance(rng, T, R):
    """Add gamma, and an eps so loose that a sweep more or less shows in the answer.

    It is no round number, which a change could equal but for rounding.
    """
    return T, R, discount(rng), float(rng.choice([0.213, 0.317, 0.419]))


@value_iteration.cases("typical models")
def typical_model(rng, size):
    return with_tolerance(rng, *model(rng, size, 1, 9))


@value_iteration.cases("negative rewards")
def costs(rng, size):
    return with_tolerance(rng, *model(rng, size, -9, -1))


@value_iteration.cases("an absorbing state")
def absorbing(rng, size):
    return with_tolerance(rng, *absorbing_model(rng, size))


@value_iteration.cases("a change exactly equal to eps")
def on_the_line(rng, size):
    # Nobody moves and gamma is a half, so each sweep's change is exactly half the last.
    R = 8.0 * rng.integers(1, 5, (size, 1))
    return np.eye(size)[:, None], R, 0.5, float(R.max()) / 2 ** (size - 1)


@value_iteration.cases("states and actions that settle at different speeds")
def uneven_changes(rng, size):
    """Nobody moves, so the change in one state says nothing of the change in another."""
    cost = -rng.uniform(6, 9)
    R = [
        [[0.0], [cost]],  # the largest signed change is always 0
        [[0.0], [-cost]],  # and here the least
        [[0.2, cost]],  # the best value changes by less than eps at once, but the table does not
        [[0.2], [-0.1]],  # the first sweep is the last
    ][size - 1]
    n_states, n_actions = np.shape(R)
    return with_tolerance(rng, np.eye(n_states)[:, None].repeat(n_actions, axis=1), np.array(R))


@value_iteration.cases("rewards of both signs", count=1)
def alternating(rng, size):
    """Each state leads to the next. The second sweep moves no value away from 0, and is not the last."""
    R = np.array([[9.0], [-6.0], [3.0], [0.0]]) * rng.integers(1, 4)
    return with_tolerance(rng, np.eye(4)[[1, 2, 3, 3], None], R)


@value_iteration.cases("gamma at 0 or near 1", count=2)
def extreme_discount(rng, size):
    T, R, _, eps = typical_model(rng, 1)
    return T, R + 10, [0.0, 0.97][size - 1], eps  # the second takes over 100 sweeps


def iterate(T, R, gamma, settled, sweep=sweep):
    """(old, new) at the first sweep whose change counts as settled."""
    Q = np.zeros(R.shape)
    while not settled((Q_new := sweep(T, R, gamma, Q)) - Q):
        Q = Q_new
    return Q, Q_new


@value_iteration.mistake("You return the table from before the last sweep. Return the one that it produced.")
def returns_old_table(T, R, gamma, eps):
    return iterate(T, R, gamma, lambda change: np.abs(change).max() < eps)[0]


@value_iteration.mistake(
    "Falling values pass your stopping test at once. It is the size of a change that matters."
)
def no_absolute_value(T, R, gamma, eps):
    return iterate(T, R, gamma, lambda change: change.max() < eps)[1]


@value_iteration.mistake(
    "Your stopping test sees only the last entry's change. It needs the largest in the table."
)
def last_entry_only(T, R, gamma, eps):
    return iterate(T, R, gamma, lambda change: abs(change[-1, -1]) < eps)[1]


@value_iteration.mistake(
    "You stop after one sweep. If the old and new tables are one array, they never differ."
)
def tables_aliased(T, R, gamma, eps):
    return repeat(sweep_in_place, T, R, gamma, 1)


@value_iteration.mistake("You stop when the change equals `eps`. It must be strictly below.")
def stops_at_eps(T, R, gamma, eps):
    return iterate(T, R, gamma, lambda change: np.abs(change).max() <= eps)[1]


@value_iteration.mistake(
    "You take the absolute value of the largest change, which hides a large fall. Take absolute values first."
)
def absolute_value_last(T, R, gamma, eps):
    return iterate(T, R, gamma, lambda change: abs(change.max()) < eps)[1]
