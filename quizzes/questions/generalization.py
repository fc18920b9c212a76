"""Questions on generalization bounds and on paying for complexity."""

import math

import numpy as np

from reference import generalization
from softmark import question
from softmark.quiz import approx, num, table

from ._worked_sums import equals

HOEFFDING = (
    "For one hypothesis, fixed in advance, and $n$ independent examples, the chance that the measured error "
    r"is more than $\epsilon$ from the true error, in either direction, is at most $2 e^{-2 \epsilon^2 n}$."
)
ONE_SIDED = "one_sided: Keep the factor for the two directions."
ONE_HYPOTHESIS = "one_hypothesis: The guarantee must hold for all the hypotheses at once."
LOG_TEN = "log_base_ten: Undo an exponential with the natural logarithm."


@question(difficulty="easy")
def chance_of_being_misled(q):
    eps, unit = q.rng.choice([(0.1, 10), (0.05, 40), (0.04, 50), (0.02, 250)])
    n, models = unit * q.rng.integers(22, 36), q.rng.choice([5, 8, 10, 12, 15])
    risk, power = q.rng.choice([0.2, 0.25, 0.5]), 2 * eps**2 * n
    bound, single = (generalization.hoeffding_bound(n, count, eps) for count in (models, 1))
    q.say(HOEFFDING, f"You compare {models} fixed classifiers on one validation set of {n} examples.")
    q.ask(
        f"What does the union bound give for the chance that at least one of their validation errors is off "
        f"by more than ${eps}$?",
        bound,
        work=rf"$2 \epsilon^2 n = 2 \cdot {eps}^2 \cdot {n} = {num(power)}$. Adding the {models} chances "
        rf"gives "
        rf"${models} \cdot 2 e^{{-{num(power)}}} {equals(bound)}$.",
        mistakes={ONE_SIDED: bound / 2, ONE_HYPOTHESIS: single},
    )
    room = risk / single
    q.require(0.05 < room % 1 < 0.95)
    q.ask_count(
        f"At most how many classifiers could you compare while keeping that bound at or below ${risk}$?",
        math.floor(room),
        work=rf"$2 M e^{{-{num(power)}}} \le {risk}$ means $M \le {num(risk / 2)} e^{{{num(power)}}} \approx "
        f"{approx(room, 2)}$. Round down, to {math.floor(room)}.",
        mistakes={
            "rounded_up: Check that your number still meets the bound.": math.ceil(room),
            ONE_SIDED: math.floor(2 * room),
        },
    )


@question
def guaranteed_error(q):
    bits, n = q.rng.integers(4, 17), q.rng.choice([400, 500, 800, 1000, 2000, 2500])
    delta, train = q.rng.choice([0.01, 0.02, 0.05, 0.1]), q.rng.decimals(0.04, 0.2, 0.01)
    factor = q.rng.choice([2, 3, 4, 5])
    q.say(
        HOEFFDING,
        f"A hypothesis is described by {bits} bits, and every setting of the bits is a different hypothesis. "
        f"A learner picks one after seeing {n} examples. Its training error is ${num(train)}$.",
    )
    gap = generalization.generalization_gap(n, 2**bits, delta)
    eps = q.ask(
        rf"What is the least $\epsilon$ for which the union bound promises, with probability at least "
        rf"${num(1 - delta)}$, that every hypothesis has a training error within $\epsilon$ of its true "
        rf"error?",
        gap,
        weight=2,
        work=rf"There are $M = 2^{{{bits}}} = {2**bits}$ hypotheses. Solving $2 M e^{{-2 \epsilon^2 n}} = "
        rf"{delta}$ "
        rf"gives $\epsilon = \sqrt{{\ln(2 \cdot {2**bits}/{delta})/{2 * n}}} {equals(gap)}$.",
        mistakes={
            "counted_bits: Count the hypotheses, not the bits.": generalization.generalization_gap(
                n, bits, delta
            ),
            "no_root: The exponent holds the square of $\\epsilon$.": gap**2,
            LOG_TEN: gap / math.sqrt(math.log(10)),
        },
    )
    q.ask(
        "With that probability, what upper bound follows for the chosen hypothesis's true error?",
        train + eps,
        work=rf"The training error plus the gap: ${num(train)} + {approx(eps)} {equals(train + eps)}$.",
        mistakes={"lower_end: The question asks for the worst case.": train - eps},
    )
    q.ask_count(
        rf"How many examples in all would divide $\epsilon$ by {factor}, at the same probability?",
        n * factor**2,
        work=rf"$\epsilon$ is proportional to $1/\sqrt{{n}}$, so ${factor}^2 \cdot {n} = {n * factor**2}$.",
        mistakes={"linear_rate: The gap does not shrink in proportion to $1/n$.": n * factor},
    )


@question
def samples_needed(q):
    count, eps = q.rng.choice([10, 20, 50, 100, 200, 500, 1000]), q.rng.choice([0.04, 0.05, 0.08, 0.1, 0.2])
    delta, growth = q.rng.choice([0.01, 0.02, 0.05, 0.1]), q.rng.choice([10, 100, 1000])
    q.say(
        HOEFFDING,
        f"With probability at least ${num(1 - delta)}$, every hypothesis in a class is to have a training "
        f"error within ${eps}$ of its true error.",
    )

    def ask_size(prompt, size, mistakes):
        exact, n = math.log(2 * size / delta) / (2 * eps**2), generalization.sample_size(size, eps, delta)
        q.require(0.05 < exact % 1 < 0.95)  # so that a rounded logarithm gives the same whole number
        return q.ask_count(
            prompt,
            n,
            work=rf"$2 \cdot {size} \cdot e^{{-2 \epsilon^2 n}} \le {delta}$ means $n \ge "
            rf"\ln({num(2 * size / delta)})/(2 \cdot {eps}^2) \approx {approx(exact, 2)}$. Round up, to {n}.",
            mistakes={
                "rounded_down: Check that your number really meets the bound.": n - 1,
                ONE_SIDED: generalization.sample_size(size, eps, 2 * delta),
                LOG_TEN: math.ceil(exact / math.log(10)),
                **mistakes,
            },
        )

    first = ask_size(
        f"What is the least $n$ for which the union bound promises this, if the class has {count} "
        f"hypotheses?",
        count,
        {ONE_HYPOTHESIS: generalization.sample_size(1, eps, delta)},
    )
    ask_size(
        f"What is it for a class {growth} times as large?",
        count * growth,
        {"proportional: The sample need not grow in proportion to the class.": first * growth},
    )


@question(difficulty="easy")
def penalised_choice(q):
    n, scale = q.rng.choice([50, 100, 200, 400]), q.rng.choice([1, 2, 5])
    lam, best = n / (100 * scale), q.rng.integers(4)
    # Built in hundredths, backwards from the winner, so that each richer model still fits better.
    charges = np.cumsum(q.rng.integers(3, 7, size=4))
    totals = q.rng.integers(26, 36) + np.abs(np.arange(4) - best) * q.rng.integers(1, 3)
    train, omega = (totals - charges) / 100, charges * scale
    names = [f"model {i}" for i in range(1, 5)]
    q.say(
        rf"Four models are trained on $n = {n}$ examples. Each is scored by its training error plus "
        rf"$\frac{{\lambda}}{{n}} \Omega$, where $\Omega$ is its complexity and $\lambda = {num(lam)}$.",
        table(["model", 1, 2, 3, 4], [["training error", *train], [r"$\Omega$", *omega]]),
    )
    scored = [generalization.regularized_error(error, size, lam, n) for error, size in zip(train, omega)]
    scores = q.ask(
        "What are the four scores, in order?",
        scored,
        places=2,
        work=rf"$\lambda / n = {num(lam / n)}$, so they are "
        + "; ".join(f"${num(e)} + {num(s - e)} = {num(s)}$" for e, s in zip(train, scored))
        + ".",
        mistakes={"undivided: Divide the penalty by the number of examples.": train + lam * omega},
    )
    q.ask_choice(
        "Which model does this rule choose?",
        names,
        names[scores.argmin()],
        shuffle=False,
        work=f"The one with the lowest score, {approx(scores.min())}: {names[scores.argmin()]}.",
        mistakes={
            "chose_by_training: The training error always favours the most complex model.": names[-1],
        },
    )
    tie = n * (train[0] - train[3]) / (omega[3] - omega[0])
    q.ask(
        r"At which $\lambda$ would models 1 and 4 have the same score?",
        tie,
        work=rf"The extra penalty must equal the saving in error: $\frac{{\lambda}}{{{n}}} ({omega[3]} - "
        rf"{omega[0]}) = {num(train[0])} - {num(train[3])}$, so $\lambda {equals(tie)}$.",
        mistakes={"undivided: Divide the penalty by the number of examples.": tie / n},
    )
