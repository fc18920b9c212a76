"""Questions on logistic and softmax regression."""

import math

import numpy as np

from reference import classification
from reference.classification import nll_loss, sigmoid, softmax
from softmark import question
from softmark.quiz import approx, linear, num, par, table, vec

from ._written_out import dot_terms, exp_terms

SIGMOID = r"$\sigma(z) = 1 / (1 + e^{-z})$"
NLL = r"$-y \ln g - (1 - y) \ln(1 - g)$"
FLIPPED = "flipped_sigmoid: Mind the minus sign in the sigmoid's exponent."
BASE_TEN = "log_base_ten: Use the natural logarithm: the ln key, not the log key."
SUMMED = "summed: The loss is the mean over the examples, not their sum."


def mean_nll_terms(guesses, labels):
    logs = " + ".join(rf"\ln {approx(g if y else 1 - g)}" for g, y in zip(guesses, labels))
    return rf"-\frac{{1}}{{{len(labels)}}} ({logs})"


@question(difficulty="easy")
def sigmoid_and_nll(q):
    X, y = q.rng.integers(-2, 4, size=(2, 2)), q.rng.permutation(2)
    theta, theta0 = q.rng.decimals(-1, 1, 0.5, size=2, avoid=0), q.rng.decimals(-1, 1, 0.5, avoid=0)
    z = X @ theta + theta0
    q.require(z.all() and abs(z).max() <= 2.5 and z[0] != z[1])
    q.say(
        r"A logistic classifier gives label 1 the probability $g = \sigma(\theta \cdot x + \theta_0)$, where "
        rf"{SIGMOID}, $\theta = {vec(theta)}$ and $\theta_0 = {num(theta0)}$. An example's loss is {NLL}.",
        table(["example", "$x_1$", "$x_2$", "label $y$"], [[i + 1, *X[i], y[i]] for i in range(2)]),
    )
    g = q.ask(
        "What is $g$ for each of the two examples, in order?",
        sigmoid(z),
        work=" ".join(
            rf"Example {i + 1} scores ${dot_terms(theta, X[i], theta0)} = {num(z[i])}$, and "
            rf"$\sigma({num(z[i])}) \approx {approx(sigmoid(z[i]))}$."
            for i in range(2)
        ),
        mistakes={FLIPPED: sigmoid(-z), "no_offset: Add the offset to the score.": sigmoid(z - theta0)},
    )
    loss = nll_loss(g, y)
    q.ask(
        "What is the mean loss over the two examples?",
        loss,
        work="The true label has probability $g$ where $y = 1$, and $1 - g$ where $y = 0$: "
        rf"${mean_nll_terms(g, y)} \approx {approx(loss)}$.",
        mistakes={
            SUMMED: 2 * loss,
            BASE_TEN: loss / math.log(10),
            "ignored_label: Which term of the loss is left when the label is 0?": nll_loss(g, np.ones(2)),
        },
    )


@question(difficulty="easy")
def probability_threshold(q):
    theta, theta0 = q.rng.decimals(-3, 3, 0.5, avoid=[-1, 0, 1]), q.rng.integers(-6, 7, avoid=0)
    p = q.rng.choice([0.1, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9])
    score = linear([theta, theta0], ["x", ""])
    q.say(
        rf"A fault detector turns a sensor reading $x$ into the probability $g = \sigma({score})$ of a "
        f"fault, where {SIGMOID}. It raises an alarm when $g > {p}$."
    )
    logit = math.log(p / (1 - p))
    z = q.ask(
        rf"At what score $z$ is $\sigma(z) = {p}$?",
        logit,
        work=rf"Solving for $z$ gives $z = \ln({p} / {num(1 - p)}) \approx {approx(logit)}$.",
        mistakes={
            FLIPPED: -logit,
            BASE_TEN: logit / math.log(10),
            "applied_sigmoid: You need the sigmoid's input, so invert it.": sigmoid(p),
        },
    )
    x = (z - theta0) / theta
    q.ask(
        "At what reading $x$ does the decision change?",
        x,
        places=2,
        work=rf"${score} = {approx(z)}$ gives $x \approx {approx(x)}$.",
        mistakes={
            "threshold_half: A score of 0 is the boundary only for a threshold of one half.": -theta0 / theta,
            "offset_sign: The offset changes sign as it crosses the equation.": (z + theta0) / theta,
        },
    )
    sides = ["Those below that reading", "Those above that reading"]
    q.ask_choice(
        "Which readings raise the alarm?",
        sides,
        sides[theta > 0],
        shuffle=False,
        work=f"The weight ${num(theta)}$ makes $g$ {'rise' if theta > 0 else 'fall'} as $x$ grows.",
        mistakes={"wrong_side: Look at the sign of the weight.": sides[theta < 0]},
        weight=0.5,
    )


@question
def softmax_and_cross_entropy(q):
    z, label = np.array(q.rng.sample(np.arange(-1, 2.6, 0.5), 3)), q.rng.integers(3)
    y, names = np.eye(3)[label], q.rng.choice([("cat", "dog", "fox"), ("bus", "car", "van")])
    q.require(softmax(z)[label] > 0.1)
    q.say(
        f"A softmax classifier gives an image of a **{names[label]}** these scores.",
        table(["class", *names], [["score $z$", *z]]),
    )
    g = q.ask(
        "What are the three probabilities, in the order of the table?",
        softmax(z),
        work=rf"Divide each $e^{{z_k}}$ by ${exp_terms(z)}$, to get ${vec(softmax(z), 4)}$.",
        mistakes={
            "separate_sigmoids: Softmax probabilities share one denominator, and sum to 1.": sigmoid(z),
            "no_exponential: Exponentiate the scores before you normalise.": z / z.sum() if z.sum() else None,
            "negated_scores: A higher score must get a higher probability.": softmax(-z),
        },
    )
    loss = classification.cross_entropy(g[None], y[None])
    q.ask(
        "What is the cross-entropy loss on this image, in natural logarithms?",
        loss,
        work=rf"Only the true class counts: $-\ln {approx(g[label])} \approx {approx(loss)}$.",
        mistakes={
            BASE_TEN: loss / math.log(10),
            "no_minus: The loss is the negative of a log-probability.": -loss,
            "predicted_class: Use the probability of the true class, not of the likeliest.": (
                -np.log(g.max()) if z.argmax() != label else None
            ),
        },
    )
    q.ask(
        "What is the gradient of that loss with respect to the three scores?",
        g - y,
        work=f"The probabilities less the one-hot label: ${vec(g, 4)} - {vec(y)} = {vec(g - y, 4)}$.",
        mistakes={
            "reversed: Raising the true class's score should lower the loss.": y - g,
            "true_class_only: Every score is in the softmax's denominator.": (g - y) * y,
        },
    )


@question(difficulty="hard")
def logistic_step(q):
    x, y = q.rng.integers(-3, 4, size=2, avoid=0), q.rng.integers(2)
    theta, theta0 = q.rng.decimals(-1, 1, 0.5, size=2, avoid=0), q.rng.decimals(-1, 1, 0.5, avoid=0)
    lam, eta = q.rng.choice([0.1, 0.2, 0.25]), q.rng.choice([0.1, 0.2, 0.4])
    z = x @ theta + theta0
    # Equal entries ask for one sum twice, and (1, 1) would pass a gradient that leaves x out.
    q.require(0 < abs(z) <= 2 and x[0] != x[1])
    q.say(
        rf"Logistic regression guesses $g = \sigma(\theta \cdot x + \theta_0)$, where {SIGMOID}. On the "
        f"single example $x = {vec(x)}$, $y = {y}$, it minimises",
        rf"$$J = -y \ln g - (1 - y) \ln(1 - g) + {lam} \|\theta\|^2.$$",
        rf"At present $\theta = {vec(theta)}$ and $\theta_0 = {num(theta0)}$.",
    )
    g = q.ask(
        "What is the guess $g$?",
        sigmoid(z),
        work=rf"$z = {dot_terms(theta, x, theta0)} = {num(z)}$, so $g \approx {approx(sigmoid(z))}$.",
        mistakes={FLIPPED: sigmoid(-z), "no_offset: Add the offset to the score.": sigmoid(z - theta0)},
    )
    error, penalty = g - y, 2 * lam * theta
    slope = np.append(error * x + penalty, error)
    gradient = q.ask(
        r"What is the gradient of $J$ with respect to $(\theta_1, \theta_2, \theta_0)$?",
        slope,
        work=rf"For the offset it is $g - y = {approx(error)}$. For $\theta$ it is "
        rf"$(g - y) x + 2 \cdot {lam} \theta = {vec(error * x, 4)} + {vec(penalty)} = {vec(slope[:2], 4)}$.",
        mistakes={
            "no_penalty: The penalty has a gradient too.": np.append(error * x, error),
            "dropped_two: Differentiating a square brings down a 2.": slope - np.append(penalty / 2, 0),
            "penalised_offset: The penalty leaves the offset out.": np.append(
                slope[:2], error + 2 * lam * theta0
            ),
            "reversed_error: Check the sign of the loss's slope.": np.append(penalty - error * x, -error),
        },
        weight=2,
    )
    now = np.append(theta, theta0)
    q.ask(
        r"What is $(\theta_1, \theta_2, \theta_0)$ after one step of gradient descent with step size "
        f"${eta}$?",
        now - eta * gradient,
        work=rf"${vec(now)} - {eta} \cdot {vec(gradient, 4)} \approx {vec(now - eta * gradient, 4)}$.",
        mistakes={
            "ascent: Step against the gradient.": now + eta * gradient,
            "no_step_size: Scale the gradient by the step size.": now - gradient,
        },
    )


# What is classified, the three labels, and whether exactly one of them applies.
LABELLING_TASKS = [
    ("A coin sorter records the value of each coin", ("5 cents", "10 cents", "20 cents"), True),
    ("A chess program predicts how a game will end for White", ("win", "draw", "loss"), True),
    ("A camera reports the species of a single flower", ("iris", "rose", "tulip"), True),
    ("A photo library records what can be seen in each photo", ("person", "tree", "car"), False),
    ("A recipe site lists the allergens in each dish", ("milk", "nuts", "egg"), False),
    ("A music service lists the instruments heard in each song", ("piano", "drums", "guitar"), False),
]


@question
def softmax_or_sigmoids(q):
    task, names, exclusive = q.rng.choice(LABELLING_TASKS)
    z, asked = np.array(q.rng.sample([-1.5, -1, -0.5, 0.25, 0.5, 1, 1.5, 2], 3)), q.rng.integers(3)
    q.require((z > 0).sum() >= 2)
    q.say(
        f"{task}. For one input, its linear model gives these scores.",
        table(["label", *names], [["score", *z]]),
    )
    outputs = ["A sigmoid on each of the scores", "A softmax over all of the scores"]
    chosen = q.ask_choice(
        "What should turn the scores into probabilities?",
        outputs,
        outputs[exclusive],
        work="Exactly one label is true, so the probabilities must sum to 1: a softmax."
        if exclusive
        else "Any number of the labels can be true together, so each needs its own sigmoid.",
        mistakes={"wrong_output: Ask whether two labels can be true of one input.": outputs[not exclusive]},
    )
    exclusive = chosen == outputs[1]
    by_output = [sigmoid(z[asked]), softmax(z)[asked]]
    other_output = "wrong_output: Use the output that suits the task: can two labels be true of one input?"
    q.ask(
        f"With that choice, what is the probability of **{names[asked]}**?",
        by_output[exclusive],
        work=(
            rf"Divide $e^{{{num(z[asked])}}}$ by ${exp_terms(z)}$, to get ${approx(by_output[1])}$."
            if exclusive
            else rf"$1 / (1 + e^{{{num(-z[asked])}}}) \approx {approx(by_output[0])}$."
        ),
        mistakes={other_output: by_output[not exclusive]},
    )
    applies = classification.multi_label_predict(z[None], np.eye(3), np.zeros(3))[0]
    reported = [[name for name, on in zip(names, applies) if on], [names[z.argmax()]]]
    q.ask_choices(
        "The model reports the likeliest combination of labels that the task allows. Which does it report?",
        names,
        reported[exclusive],
        shuffle=False,
        work=f"The one label with the highest score, ${num(z.max())}$."
        if exclusive
        else "Every label whose probability is above one half, which means a positive score.",
        mistakes={other_output: reported[not exclusive]},
    )


@question(difficulty="hard")
def weights_without_a_penalty(q):
    x = np.array(sorted(q.rng.sample([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], 3)))
    sign, separable, lam = q.rng.choice([-1, 1]), q.rng.integers(3) > 0, q.rng.choice([0.01, 0.02, 0.05, 0.1])
    near, far = sign, sign * q.rng.choice([2, 3, 4])
    y, nearest = (sign * x > 0).astype(int), abs(x).argmin()
    if not separable:
        y[nearest] = 1 - y[nearest]
    q.require(y.min() < y.max())
    q.say(
        rf"Logistic regression with no offset guesses $g = \sigma(\theta x)$, where {SIGMOID}. "
        rf"Let $L(\theta)$ be the mean of {NLL} over these examples.",
        table(["example", 1, 2, 3], [["$x$", *x], ["label $y$", *y]]),
    )

    def ask_loss(theta):
        g = sigmoid(theta * x)
        loss = nll_loss(g, y)
        return q.ask(
            f"What is $L({theta})$?",
            loss,
            work=f"The guesses are ${vec(g, 4)}$. With the probability of each true label, "
            rf"${mean_nll_terms(g, y)} \approx {approx(loss)}$.",
            mistakes={SUMMED: 3 * loss, BASE_TEN: loss / math.log(10), FLIPPED: nll_loss(1 - g, y)},
        )

    ask_loss(near)
    loss = ask_loss(far)
    limits = {1: "It rises without bound", -1: "It falls without bound"}
    rests = {1: "It settles at a positive value", -1: "It settles at a negative value"}
    side = "positive" if sign > 0 else "negative"
    q.ask_choice(
        r"Gradient descent on $L$ runs for ever, with a small step size. What happens to $\theta$?",
        [*limits.values(), *rests.values()],
        (limits if separable else rests)[sign],
        shuffle=False,
        work=rf"Any {side} $\theta$ classifies all three examples correctly, so scaling it up lowers every "
        "loss. Their mean approaches 0 and never reaches it: there is no minimum."
        if separable
        else rf"The slope at 0 is the mean of $(0.5 - y) x$, about ${approx(((0.5 - y) * x).mean())}$, so "
        rf"$\theta$ turns {side}. That misclassifies $x = {num(x[nearest])}$, whose loss grows without bound "
        r"with the size of $\theta$. So $L$ has a minimum.",
        mistakes={
            "ignored_separability: Can every example's loss be made smaller at once, however large the "
            "weight already is?": (rests if separable else limits)[sign]
        },
    )
    q.ask(
        rf"What is the penalised objective $L(\theta) + {lam} \theta^2$ at $\theta = {far}$?",
        loss + lam * far**2,
        work=rf"${approx(loss)} + {lam} \cdot {par(far)}^2 \approx {approx(loss + lam * far**2)}$. The "
        "penalty grows without bound, so this objective has a minimum whether or not the data is separable.",
        mistakes={"unsquared_penalty: The penalty is on the weight's square.": loss + lam * abs(far)},
    )
