"""Questions on measuring error, cross-validation and choosing a model."""

import numpy as np

from reference import evaluation
from softmark import question
from softmark.quiz import Plot, approx, num, par, table, vec

from ._written_out import square_terms, sum_terms

SUMMED = "summed: The error is a mean over the examples, not a total."


@question(difficulty="easy")
def prediction_error(q):
    n = q.rng.choice([4, 5])
    y, misses = q.rng.integers(5, 16, size=n), q.rng.integers(-3, 4, size=n)
    guess, at, slip = y + misses, q.rng.integers(n), q.rng.integers(4, 10)
    q.say(
        rf"A regression model is tested on {n} examples. Its loss on each is $(g - y)^2$, with no factor "
        rf"1/2.",
        table(["example", *range(1, n + 1)], [["guess $g$", *guess], ["label $y$", *y]]),
    )
    error = evaluation.mean_squared_error(guess, y)
    before = q.ask(
        "What is its mean squared error?",
        error,
        places=2,
        work=rf"Square each $g - y$ and average: $({square_terms(misses)})/{n} = {approx(error)}$.",
        mistakes={
            SUMMED: error * n,
            "absolute: Square each difference; do not just drop its sign.": np.abs(misses).mean(),
            "rooted: The mean squared error has no square root.": error**0.5,
        },
    )
    old, new = misses[at], misses[at] - slip
    after = before + (new**2 - old**2) / n
    q.require(after != before)
    q.ask(
        f"The label of example {at + 1} was copied wrongly: it is really {y[at] + slip}. "
        "What is the mean squared error with that label put right?",
        after,
        places=2,
        work=rf"Only one term changes, from ${par(old)}^2$ to ${par(new)}^2$: "
        rf"${approx(before)} + ({new**2} - {old**2})/{n} = {approx(after)}$.",
        mistakes={"undivided: The changed loss is one of several in a mean.": before + new**2 - old**2},
    )


@question(difficulty="easy")
def threshold_error(q):
    n = q.rng.choice([8, 10])
    x = np.array(sorted(q.rng.sample(range(1, 21), n)))
    threshold, cost = x[q.rng.integers(3, n - 3)], q.rng.integers(3, 10)
    guess = (x > threshold).astype(int)
    y = guess.copy()
    y[q.rng.sample(range(n), q.rng.integers(1, 5))] ^= 1
    missed, alarms = int((y > guess).sum()), int((y < guess).sum())
    q.say(
        f"A screening test predicts 1 (ill) when the reading $x$ is strictly above {threshold}, and "
        f"0 (well) otherwise. It is tried on {n} patients.",
        table(["patient", *range(1, n + 1)], [["reading $x$", *x], ["true label", *y]]),
    )
    error = evaluation.zero_one_error(guess, y)
    q.ask(
        "What is its zero-one error, as a fraction from 0 to 1?",
        error,
        work=f"It predicts ${vec(guess)}$, which is wrong for {missed + alarms} of the {n}: ${num(error)}$.",
        mistakes={
            "accuracy: Count the wrong predictions, not the right ones.": 1 - error,
            "inclusive: Check the patient whose reading equals the threshold.": evaluation.zero_one_error(
                x >= threshold, y
            ),
        },
    )
    total = cost * missed + alarms
    q.ask(
        f"Now predicting 0 for an ill patient has loss {cost}, predicting 1 for a well patient has loss 1, "
        "and a right prediction has loss 0. What is the mean loss?",
        total / n,
        work=rf"It misses {missed} of the ill and wrongly flags {alarms} of the well. The mean loss is "
        rf"$({cost} \cdot {missed} + {alarms})/{n} = {num(total / n)}$.",
        mistakes={
            "costs_swapped: Check which kind of error is the costly one.": (cost * alarms + missed) / n,
            SUMMED: total,
        },
    )


@question
def cross_validation_score(q):
    # Even totals in each fold keep every training mean to a half.
    middles, spreads = q.rng.integers(3, 10, size=3), q.rng.integers(-2, 3, size=3)
    y = np.column_stack([middles - spreads, middles + spreads]).ravel()
    folds = evaluation.kfold_indices(6, 3)
    q.say(
        "A baseline ignores the features and always predicts the mean of its training labels. Score it by "
        "3-fold cross-validation, with the mean squared error (no factor 1/2), on these six labels.",
        table(["fold", "labels"], [[i + 1, f"{y[f[0]]} and {y[f[1]]}"] for i, f in enumerate(folds)]),
    )
    rests = [np.delete(y, fold) for fold in folds]
    guesses = q.ask(
        "What does it predict while fold 1, fold 2 and fold 3 are held out, in turn?",
        [rest.mean() for rest in rests],
        places=1,
        work="Average the other four labels: "
        + "; ".join(f"$({sum_terms(rest)})/4 = {num(rest.mean())}$" for rest in rests)
        + ".",
        mistakes={
            "trained_on_fold: The held-out fold is the one that the model does not see.": middles,
            "trained_on_all: Leave the held-out fold out of the mean.": np.full(3, y.mean()),
        },
    )
    misses = [guess - y[fold] for guess, fold in zip(guesses, folds)]
    scores = [evaluation.mean_squared_error(guess, y[fold]) for guess, fold in zip(guesses, folds)]
    q.ask(
        "What is the cross-validation score, the mean of the three held-out errors?",
        np.mean(scores),
        places=2,
        work="The held-out errors are "
        + "; ".join(f"$({square_terms(miss)})/2 = {approx(score)}$" for miss, score in zip(misses, scores))
        + rf". Their mean is ${approx(np.mean(scores))}$.",
        mistakes={
            "folds_added: Average the folds' errors; do not add them.": sum(scores),
            SUMMED: 2 * np.mean(scores),
        },
    )


@question(difficulty="easy")
def fold_sizes(q):
    k, n_test = q.rng.choice([4, 5, 6, 8, 10]), q.rng.choice([20, 25, 30, 40, 50])
    short, extra = q.rng.integers(11, 40), q.rng.integers(1, k)
    n = k * short + extra
    sizes = [len(fold) for fold in evaluation.kfold_indices(n, k)]
    q.say(
        f"Of {n + n_test} examples, {n_test} are set aside as a test set. All the others are cut into {k} "
        "folds for cross-validation. The folds' sizes differ by at most one, and the longer folds come first."
    )
    first = q.ask_count(
        "How many examples are in the first fold?",
        sizes[0],
        work=rf"That leaves ${n} = {k} \cdot {short} + {extra}$, so each fold gets {short} and the "
        rf"{extra} left "
        f"over must be dealt out from the front. The first has {sizes[0]}.",
        mistakes={
            "dropped_leftover: Every example that is left over must go into some fold.": short,
            "test_included: The test set takes no part in cross-validation.": -(-(n + n_test) // k),
        },
    )
    q.ask_count(
        "How many examples is the model trained on while the last fold is held out?",
        n - (first - 1),
        work=f"The last fold is a short one, of {first - 1}, so ${n} - {first - 1} = {n - first + 1}$.",
        mistakes={
            "long_fold: The last fold is not as long as the first.": n - first,
            "test_included: The test set takes no part in cross-validation.": n + n_test - first + 1,
        },
    )


@question(difficulty="easy")
def search_cost(q):
    penalties, degrees = q.rng.integers(3, 9), q.rng.integers(3, 7)
    k, n = q.rng.choice([3, 4, 5, 10]), q.rng.choice([60, 120, 180, 240, 300])
    pairs = penalties * degrees
    q.say(
        rf"You have {n} examples, {penalties} candidate values of the penalty $\lambda$ and {degrees} "
        f"candidate polynomial degrees. You score every combination by {k}-fold cross-validation, then "
        "train the best combination once more on all the examples."
    )
    refit = "no_final_fit: Count the last fit, on all the examples, too."
    q.ask_count(
        "How many times is a model trained, in all?",
        pairs * k + 1,
        work=rf"One fit for each combination and fold, and the last: "
        rf"${penalties} \cdot {degrees} \cdot {k} + 1 = {pairs * k + 1}$.",
        mistakes={
            refit: pairs * k,
            "candidates_added: Each penalty is tried with each degree.": (penalties + degrees) * k + 1,
            "one_fit_each: Cross-validation trains a new model for each fold.": pairs + 1,
        },
    )
    q.ask_count(
        "How many times would it be with leave-one-out cross-validation instead?",
        pairs * n + 1,
        work=rf"Each example is a fold of its own: ${pairs} \cdot {n} + 1 = {pairs * n + 1}$.",
        mistakes={
            refit: pairs * n,
            "one_fold_short: Every example is held out once.": pairs * (n - 1) + 1,
        },
    )


# A hyperparameter, its axis label, and its values from the stiffest model to the most flexible.
KNOBS = [
    ("the depth of a decision tree", "depth", range(1, 9)),
    ("the degree of a classifier's polynomial features", "degree", range(1, 9)),
    ("the leaf size of a decision tree", "leaf size", range(40, 0, -5)),
    ("the weight λ of a classifier's penalty", "λ", range(8, 0, -1)),
]


@question(difficulty="easy")
def fit_from_curves(q):
    knob, axis, values = q.rng.choice(KNOBS)
    best, floor = q.rng.integers(2, 6), q.rng.integers(12, 19)
    fall, rise = q.rng.integers(3, 5, size=2).tolist()
    overfits = q.rng.coin()
    at = q.rng.integers(best + 2, 8) if overfits else q.rng.integers(best - 1)
    held_out = [floor + round((fall if i < best else rise) * abs(i - best) ** 1.2) for i in range(8)]
    train = [held_out[i] - 2 - i // 2 for i in range(best + 1)]
    train += [round(train[best] * 0.7**i) for i in range(1, 8 - best)]
    rows, step = sorted(zip(values, train, held_out)), abs(values.step)
    plot = Plot(
        "Training and validation error, in percent. "
        + "; ".join(f"at {axis} {value}, {a} and {b}" for value, a, b in rows).capitalize()
        + ".",
        x=(0, 9 * step), y=(0, 50), xlabel=axis, ylabel="error (%)", step=(step, 5), size=(300, 200),
    )  # fmt: skip
    for errors, style, marker, label in (
        (held_out, "solid", "dot", "validation"),
        (train, "dashed", "ring", "training"),
    ):
        plot.path(zip(values, errors), style)
        plot.points(zip(values, errors), marker, label)
    q.say(f"The plot shows how the training and validation errors change with {knob}.", plot)
    under, over = "It underfits.", "It overfits."
    q.ask_choice(
        f"What is wrong with the model at {axis} = {values[at]}?",
        [under, over],
        over if overfits else under,
        work=f"Its training error is {train[at]}% and its validation error {held_out[at]}%. "
        + (
            "It fits the training data far better than new data, and a stiffer model validates better."
            if overfits
            else "Both are high, and a more flexible model lowers both."
        ),
        mistakes={
            "fit_reversed: Look at the training error there, and at the gap between the curves.": (
                under if overfits else over
            )
        },
    )
    q.ask_count(
        f"Which of the plotted values of {axis} should you use?",
        values[best],
        work=f"The validation error is lowest, {floor}%, at {values[best]}.",
        mistakes={
            "chose_by_training: The training error always favours the most flexible model.": values[-1]
        },
    )


@question
def hyperparameter_table(q):
    lams = q.rng.choice([["0.001", "0.01", "0.1", "1"], ["0.01", "0.1", "1", "10"], ["0", "0.5", "2", "8"]])
    best = q.rng.integers(4)
    means = q.rng.integers(14, 25) + np.abs(np.arange(4) - best) * q.rng.integers(1, 3)
    noise = q.rng.integers(-3, 4, size=(4, 2))
    folds = means[:, None] + np.column_stack([noise, -noise.sum(axis=1)])
    train = np.cumsum(q.rng.integers(1, 4, size=4))
    test = means + q.rng.integers(-3, 4, size=4, avoid=0)
    q.require((test == test.min()).sum() == 1)
    # Rates, not percentages, so that 0.21 and 21% are both read as the same right answer.
    means, folds, train, test = means / 100, folds / 100, train / 100, test / 100
    q.say(
        r"A classifier's penalty $\lambda$ is to be chosen by 3-fold cross-validation. The table gives "
        "error rates: on each held-out fold and, after training on all three folds, on the training "
        "data and on a separate test set.",
        table(
            [r"$\lambda$", "fold 1", "fold 2", "fold 3", "training", "test"],
            [[lam, *(f"{e:.2f}" for e in (*row, a, b))] for lam, row, a, b in zip(lams, folds, train, test)],
        ),
    )
    scores = q.ask(
        "What are the four cross-validation scores (mean error rates), from the top row down?",
        folds.mean(axis=1),
        work="; ".join(f"$({sum_terms(row)})/3 = {mean}$" for row, mean in zip(folds, means)) + ".",
        mistakes={"folds_added: Average the folds' errors; do not add them.": folds.sum(axis=1)},
    )
    chosen = q.ask_choice(
        r"Which $\lambda$ should be chosen?",
        lams,
        lams[scores.argmin()],
        shuffle=False,
        work=f"The lowest cross-validation score, {approx(scores.min())}, belongs to "
        f"{lams[scores.argmin()]}.",
        mistakes={
            "chose_by_training: The training error always favours the most flexible model.": lams[0],
            "chose_by_test: The test set must play no part in the choice.": lams[test.argmin()],
        },
    )
    row = lams.index(chosen)
    q.ask(
        "What error rate should be reported as an unbiased estimate for the chosen model on new data?",
        test[row],
        work=f"Its test error, {test[row]}: only the test set was used neither to train nor to choose.",
        mistakes={
            "reported_validation: A score that won a comparison tends to flatter the model.": means[row],
            "reported_training: The model has already seen its training data.": train[row],
        },
    )


# Each kind of learning, what marks it out, and tasks of that kind.
KINDS_OF_LEARNING = {
    "Supervised learning: regression": (
        "Each training example comes with the right answer, which is a quantity.",
        "From past sales and their prices, estimate what a flat will sell for.",
        "From a log of finished deliveries, predict how many minutes a new one will take.",
        "From satellite images of fields with weighed harvests, forecast the harvest of another field.",
        "From X-rays of people whose birthdays are known, estimate a new patient's age.",
    ),
    "Supervised learning: classification": (
        "Each training example comes with the right answer, which is one of a few categories.",
        "From messages that users have marked as junk or not, decide where a new message goes.",
        "From envelopes whose postcodes have been typed in, read each digit on a new envelope.",
        "From recordings named by a birdwatcher, tell which bird sings in a new one.",
        "From the records of loans that have ended, predict whether an applicant will repay.",
    ),
    "Unsupervised learning": (
        "The data hold no right answers and no rewards; the aim is to find structure in them.",
        "From shoppers' baskets alone, find groups of customers with similar habits.",
        "From readings of 500 sensors, find three numbers that summarise each reading well.",
        "From an archive of untagged articles, discover the themes that recur.",
        "From a year of card payments, with no fraud reports, model what a usual payment looks like.",
    ),
    "Reinforcement learning": (
        "The learner acts, changes what it meets next, and is told how well it did but not what was right.",
        "From its own wins and losses, a program improves its moves in a board game.",
        "From how far it gets before each fall, a robot improves the way it walks.",
        "From the queues that follow its own timings, a traffic light learns when to switch.",
        "From the bills and complaints that its settings cause, a thermostat learns when to heat.",
    ),
}


@question(difficulty="easy", conceptual=True)
def kind_of_learning(q):
    kinds = list(KINDS_OF_LEARNING)
    tasks = [(kind, task) for kind in kinds for task in KINDS_OF_LEARNING[kind][1:]]
    other_output = {kinds[0]: kinds[1], kinds[1]: kinds[0]}
    q.say("Which kind of learning fits each task best?")
    for kind, task in q.rng.sample(tasks, 3):
        q.ask_choice(
            task,
            kinds,
            kind,
            shuffle=False,
            work=KINDS_OF_LEARNING[kind][0],
            mistakes={
                "output_type: Look again at what sort of thing is predicted.": other_output.get(kind),
                "assumed_labels: Does anyone supply the right answer for each example?": (
                    None if kind in other_output else kinds[1]
                ),
            },
        )
