"""Questions on the discount, the reward and the horizon at which the optimal action flips."""

import numpy as np

from reference import mdp
from softmark import question
from softmark.quiz import Diagram, Grid, approx, num

from ._worked_sums import equals


@question(topic="mdp")
def discount_flip(q):
    near, gap = q.rng.integers(1, 4), q.rng.integers(2, 4)
    small, gamma = q.rng.integers(1, 10), q.rng.choice([0.5, 0.6, 0.7, 0.8, 0.9])
    large, far = small + q.rng.integers(2, 16), near + gap
    exits = q.rng.shuffled([(near, small), (far, large)])
    (to_left, left), (to_right, right) = exits
    corridor = Grid(
        f"A corridor. An exit that pays {left} is {to_left} to the left of the start S, "
        f"and one that pays {right} is {to_right} to the right, counting in cells.",
        [[f"+{left}", *[""] * (to_left - 1), "S", *[""] * (to_right - 1), f"+{right}"]],
    )
    corridor.shade(0, 0)
    corridor.shade(0, near + far)
    q.say(
        "A robot starts at S and moves one cell left or right at each step, without fail. The step that "
        "enters a shaded exit pays the reward shown and ends the task. Other steps pay nothing. "
        "The reward of the first step is not discounted.",
        corridor,
    )
    values = np.array([mdp.discounted_return(np.eye(steps)[-1] * pay, gamma) for steps, pay in exits])
    sums = [
        rf"${gamma}^{steps - 1} \cdot {pay} {equals(value)}$" for (steps, pay), value in zip(exits, values)
    ]
    q.ask(
        rf"With $\gamma = {gamma}$, what are the returns of always going left and of always going right?",
        values,
        work=rf"A reward on step $n$ is discounted by $\gamma^{{n-1}}$: {sums[0]} and {sums[1]}.",
        mistakes={"discounted_first_step: The first step's reward counts in full.": gamma * values},
    )
    ratio = small / large
    q.ask(
        r"At what $\gamma > 0$ are the two directions equally good?",
        ratio ** (1 / gap),
        work=rf"${small} \gamma^{near - 1} = {large} \gamma^{far - 1}$ gives "
        rf"$\gamma^{gap} = {small}/{large}$, so $\gamma {equals(ratio ** (1 / gap))}$. "
        "A more patient robot goes to the farther exit.",
        mistakes={
            r"no_root: The exits differ by more than one step, so $\gamma$ appears to a power.": ratio,
            "whole_distance: The steps that both routes need cancel out.": ratio ** (1 / far),
            "inverted: A discount is at most 1; check which reward comes later.": ratio ** (-1 / gap),
        },
    )


@question(topic="mdp")
def reward_flip(q):
    p, gamma, r = q.rng.decimals(0.4, 0.9), q.rng.choice([0.5, 0.8, 0.9]), q.rng.integers(3, 13)
    T = np.array([[[p, 1 - p]], [[0, 1]]])
    playing = mdp.policy_values(T, np.array([[r], [0]]), np.zeros(2, int), gamma)[0]
    prize = round(playing) + q.rng.integers(-3, 4, avoid=0)
    q.require(prize > r)
    game = Diagram(
        f"From the state in, play pays {r} and leads back with probability {p}, and to out with "
        f"probability {num(1 - p)}. Quit pays {prize} and leads to out.",
        spacing=(230, 80),
    )
    game.node("in", 0, 0)
    game.node("out", 1, 0, shaded=True)
    game.edge("in", "in", f"play: {p}")
    game.edge("in", "out", f"play: {num(1 - p)}", bend=22)
    game.edge("in", "out", "quit: 1", bend=-22)
    q.say(
        f"In a game, *play* pays ${r}$ at once and *quit* pays ${prize}$ at once. The arrows give the "
        "probabilities of the next state. Once out, the player stays out and earns nothing. "
        rf"The horizon is infinite, and $\gamma = {gamma}$.",
        game,
    )
    value = q.ask(
        "What is the value of the state *in* under the policy that always plays?",
        playing,
        places=2,
        work=rf"$V = {r} + {gamma} \cdot {p} V$, so $V = {r} / {num(1 - gamma * p)} {equals(playing)}$.",
        mistakes={
            "never_ends: After each play the game may be over.": r / (1 - gamma),
            r"no_discount: Multiply the value of what comes next by $\gamma$.": r / (1 - p),
            "two_steps_only: The player may go on for any number of rounds.": r + gamma * p * r,
        },
    )
    q.ask_choice(
        "Which action is optimal?",
        ["play", "quit"],
        "play" if value > prize else "quit",
        shuffle=False,
        weight=0.5,
        work=f"Always playing is worth ${approx(value)}$ and quitting ${prize}$. With an infinite horizon "
        "the best action in a state never changes, so no mixture does better.",
        mistakes={"greedy: Compare whole returns, not the next reward alone.": "quit"},
    )
    even = prize * (1 - gamma * p)
    q.ask(
        "What would *play* have to pay for both actions to be optimal?",
        even,
        places=2,
        work=rf"Then $V = {prize}$ either way, so $r + {gamma} \cdot {p} \cdot {prize} = {prize}$ "
        f"and $r {equals(even)}$.",
        mistakes={
            "never_ends: After each play the game may be over.": prize * (1 - gamma),
            "greedy: Compare whole returns, not the next reward alone.": prize,
        },
    )


@question(topic="mdp", difficulty="hard")
def horizon_flip(q):
    low, fee, h = q.rng.integers(1, 8), q.rng.integers(1, 13), q.rng.integers(2, 4)
    high = low + q.rng.integers(2, 6)
    q.require((high + fee) % (high - low) and h < (high + fee) / (high - low) < 9)
    T, R = np.array([[[1, 0], [0, 1]], [[0, 1], [0, 1]]]), np.array([[low, -fee], [high, high]])
    flip = next(n for n in range(h, 10) if mdp.greedy_policy(mdp.optimal_q(T, R, 1, n))[0] == 1)
    career = Diagram(
        f"A novice may work, which pays {low} and leaves a novice, or train, which pays {-fee} and makes "
        f"an expert. An expert works for {high} and stays an expert.",
        spacing=(210, 80),
    )
    career.node("novice", 0, 0)
    career.node("expert", 1, 0)
    career.edge("novice", "novice", f"work: +{low}")
    career.edge("novice", "expert", f"train: −{fee}")
    career.edge("expert", "expert", f"work: +{high}")
    q.say(
        "Each arrow is an action that takes one step and always succeeds, with its reward. There is no "
        r"discount ($\gamma = 1$). $Q_h$ is the optimal action value with $h$ steps left, and $Q_0 = 0$.",
        career,
    )
    q.ask_count(
        rf"What are $Q_{h}(\text{{novice}}, \text{{work}})$ and $Q_{h}(\text{{novice}}, \text{{train}})$?",
        mdp.optimal_q(T, R, 1, h)[0],
        work=rf"After working, too few steps remain for training to pay, so ${h} \cdot {low} = {h * low}$. "
        rf"Training uses one of the steps: $-{fee} + {h - 1} \cdot {high} = {(h - 1) * high - fee}$.",
        mistakes={
            "horizon_too_long: The first action uses up one of the steps.": mdp.optimal_q(T, R, 1, h + 1)[0],
            "immediate_only: Add the best that can be earned in the remaining steps.": R[0],
        },
    )
    q.ask_count(
        "What is the smallest $h$ at which *train* is the better action for a novice?",
        flip,
        work=f"Whoever trains at all should train first. That beats working throughout when "
        f"$-{fee} + {high}(h - 1) > {low if low > 1 else ''}h$, that is, when "
        f"$h > {high + fee}/{high - low} {equals((high + fee) / (high - low))}$. So $h = {flip}$.",
        mistakes={
            "rounded_down: Check that training really is ahead at your horizon.": flip - 1,
            "free_step: The step spent in training earns no wage.": fee // (high - low) + 1,
        },
    )
