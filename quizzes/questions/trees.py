"""Questions on decision trees."""

import math

import numpy as np

from reference import trees
from softmark import question
from softmark.quiz import approx, frac, table


def entropy_sum(counts):
    """The entropy of a node with these class counts, written out."""
    shares = [frac(count / sum(counts)) for count in counts if count]
    return "".join(rf"-{p} \log_2 {p}" for p in shares)


@question
def entropy_split(q):
    counts = q.rng.integers(0, 10, size=(2, 2))  # a row for each side, a column for each class
    (n_left, n_right), classes = counts.sum(axis=1).tolist(), counts.sum(axis=0).tolist()
    q.require(min(n_left, n_right, *classes) >= 2 and n_left != n_right and classes[0] != classes[1])
    left, right = (np.repeat([1, 0], side) for side in counts)
    n, h_left, h_right = n_left + n_right, trees.entropy(left), trees.entropy(right)
    h, remaining = trees.entropy(np.concatenate([left, right])), trees.split_entropy(left, right)
    q.require(remaining > 0 and h - remaining > 0.02)
    q.say(
        f"A node of a decision tree holds {n} training examples. A split sends them to two children.",
        table(["child", "positive", "negative"], [["left", *counts[0]], ["right", *counts[1]]]),
    )
    nats = "natural_log: Entropy in bits uses $\\log_2$, not the natural logarithm."
    before = q.ask(
        "What is the entropy of the node before the split, in bits?",
        h,
        work=f"It holds {classes[0]} positive and {classes[1]} negative examples, so "
        rf"$H = {entropy_sum(classes)} \approx {approx(h)}$.",
        mistakes={nats: h * math.log(2), "no_minus: Entropy is never negative: keep the minus sign.": -h},
    )
    after = q.ask(
        "What is the weighted average entropy of the two children, in bits?",
        remaining,
        work=rf"The left child has ${entropy_sum(counts[0])} \approx {approx(h_left)}$ and the right has "
        rf"${entropy_sum(counts[1])} \approx {approx(h_right)}$. Weighted by size, "
        rf"${frac(n_left / n)} \cdot {approx(h_left)} + {frac(n_right / n)} \cdot {approx(h_right)} "
        rf"\approx {approx(remaining)}$.",
        mistakes={
            "unweighted: Weight each child by its share of the examples.": (h_left + h_right) / 2,
            "summed: Average the children's entropies by size; do not just add them.": h_left + h_right,
            nats: remaining * math.log(2),
        },
    )
    q.ask(
        "What is the information gain of the split, in bits?",
        before - after,
        work=rf"The entropy removed: ${approx(before)} - {approx(after)} \approx {approx(before - after)}$.",
        mistakes={"reversed: The gain is the entropy before, less the entropy after.": after - before},
    )
