"""Questions on reinforcement learning."""

from reference import reinforcement
from softmark import question
from softmark.quiz import approx, num, par, table

ACTIONS = ["left", "right"]


@question(difficulty="easy")
def q_update(q):
    Q = q.rng.integers(-9, 10, size=(3, 2)).astype(float)
    (s, s_next), a = q.rng.sample(range(3), 2), q.rng.integers(2)
    r = q.rng.integers(-10, 11, avoid=0)
    alpha = q.rng.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8])  # 0.5 would hide swapped weights
    gamma = q.rng.choice([0.5, 0.6, 0.8, 0.9])
    rows = Q.tolist()
    old, best, worst = rows[s][a], max(rows[s_next]), min(rows[s_next])
    q.require(old and best and best != worst and abs(r + gamma * best - old) > 0.01)

    def learned(r, alpha, gamma):
        return float(reinforcement.q_update(Q, s, a, r, s_next, alpha, gamma)[s, a])

    q.say(
        "A Q-learning agent has these estimates of $Q(s, a)$.",
        table(["state", *ACTIONS], [[f"$s_{i + 1}$", *row] for i, row in enumerate(rows)]),
        rf"In state $s_{s + 1}$ it takes the action *{ACTIONS[a]}*, receives the reward ${r}$ and arrives "
        rf"in $s_{s_next + 1}$. It uses the learning rate $\alpha = {alpha}$ "
        rf"and the discount $\gamma = {gamma}$.",
    )
    target = q.ask(
        "What is the target: the value towards which this experience moves the estimate?",
        learned(r, alpha=1, gamma=gamma),
        places=2,
        work=rf"The best value in $s_{s_next + 1}$ is ${num(best)}$, so the target is "
        rf"$r + \gamma \max_b Q(s', b) = {r} + {gamma} \cdot {par(best)} = {num(r + gamma * best)}$.",
        mistakes={
            r"no_discount: Multiply the next state's value by $\gamma$.": r + best,
            "worst_action: Take the largest value in the next state, minding the signs.": r + gamma * worst,
            "discounted_reward: Discount the next state's value, not the reward.": gamma * (r + best),
        },
    )
    new = learned(target, alpha, gamma=0)  # with no discount, the reward is the whole target
    q.ask(
        rf"What is $Q(s_{s + 1}, \text{{{ACTIONS[a]}}})$ after the update?",
        new,
        places=2,
        work=rf"$(1 - \alpha) Q + \alpha \cdot \text{{target}} = {num(1 - alpha)} \cdot {par(old)} + "
        rf"{alpha} \cdot {par(target, 4)} = {approx(new)}$.",
        mistakes={
            r"swapped_weights: $\alpha$ weights the target, and $1 - \alpha$ the old value.": (
                alpha * old + (1 - alpha) * target
            ),
            r"kept_old_value: Scale the old value by $1 - \alpha$ before adding.": old + alpha * target,
        },
    )
