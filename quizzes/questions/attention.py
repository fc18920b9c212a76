"""Questions on attention. Tokens are rows."""

import numpy as np

from reference.attention import attention_weights, causal_mask
from reference.classification import softmax
from softmark import question
from softmark.quiz import Grid, approx, mat, num, table, vec

from ._written_out import dot_terms, exp_terms

UNSCALED = "unscaled: Divide the dot products by $\\sqrt{d_k}$ before the softmax."
HIDDEN_SELF = "hidden_self: A token may attend to itself."


def draw_sizes(q):
    """Tokens, model width, head width and heads, with no two sizes alike that a student could confuse."""
    n, d_k, heads = q.rng.sample(range(2, 10), 3)
    d = q.rng.choice([4, 6, 8, 10, 12, 16])
    q.require(len({n, d, d_k, heads, heads * d_k}) == 5 and d_k < d)
    return n, d, d_k, heads


@question
def attention_shapes(q):
    n, d, d_k, heads = draw_sizes(q)
    q.say(
        f"A self-attention layer has {heads} heads. Its input $X$ holds {n} tokens, each a row of {d} "
        f"numbers. Each head forms $Q = X W_q$, $K = X W_k$ and $V = X W_v$, whose rows have {d_k} entries. "
        r"The heads' outputs are put side by side in a matrix $C$, and the output $C W_o^\top$ is then added "
        "to $X$. In each shape, give the number of rows first."
    )
    transposed = "transposed: Check which size counts the rows."
    q.ask_shape(
        "What is the shape of one head's $W_q$?",
        (d, d_k),
        work=f"It turns a row of {d} numbers into a row of {d_k}.",
        mistakes={
            transposed: (d_k, d),
            "depends_on_tokens: Weights do not depend on the number of tokens.": (n, d_k),
        },
    )
    q.ask_shape(
        "What is the shape of one head's $K$?",
        (n, d_k),
        work=f"A key of {d_k} entries for each of the {n} tokens.",
        mistakes={
            transposed: (d_k, n),
            "model_width: A key is as wide as its head, not as the input.": (n, d),
        },
    )
    q.ask_shape(
        "What is the shape of one head's attention weights, the result of its softmax?",
        (n, n),
        work=f"Each of the {n} queries weighs each of the {n} keys.",
        mistakes={"feature_by_feature: Attention compares tokens with tokens.": (d_k, d_k)},
    )
    _, width = q.ask_shape(
        "What is the shape of $C$?",
        (n, heads * d_k),
        work=f"Each head gives {n} rows of {d_k}, and side by side they are "
        rf"${heads} \cdot {d_k} = {heads * d_k}$ wide.",
        mistakes={
            "averaged_heads: The heads are joined, not added.": (n, d_k),
            "stacked_heads: Side by side, there is still one row for each token.": (n * heads, d_k),
        },
    )
    _, d = q.ask_shape(
        "What is the shape of the output?",
        (n, d),
        work=rf"To be added to $X$ it must have the same shape, ${n} \times {d}$.",
        mistakes={"unmixed_heads: The output comes after the last matrix product.": (n, width)},
    )
    q.ask_shape(
        "What is the shape of $W_o$?",
        (d, width),
        work=rf"$W_o^\top$ turns rows of {width} into rows of {d}, so it is ${width} \times {d}$, and $W_o$ "
        "is its transpose.",
        mistakes={"transposed: The layer multiplies by the transpose of this matrix.": (width, d)},
    )


@question
def attention_parameter_count(q):
    n, d, d_k, heads = draw_sizes(q)
    longer = n * q.rng.integers(2, 6)
    q.say(
        f"A self-attention layer takes {n} tokens of {d} numbers each. Each of its {heads} heads has its own "
        f"three matrices, which turn a token into a query, a key and a value of {d_k} numbers each. One more "
        f"matrix maps the heads' joined outputs back to {d} numbers a token. There are no biases."
    )
    head = q.ask_count(
        "How many parameters does one head have?",
        3 * d * d_k,
        work=rf"Three matrices of ${d} \times {d_k}$: ${3 * d * d_k}$.",
        mistakes={
            "one_matrix: Queries, keys and values each have a matrix.": d * d_k,
            "depends_on_tokens: All the tokens share the same weights.": 3 * n * d * d_k,
        },
    )
    mixing = heads * d_k * d
    total = q.ask_count(
        "How many parameters does the whole layer have?",
        heads * head + mixing,
        work=rf"The heads, and an output matrix from ${heads} \cdot {d_k}$ numbers to {d}: "
        rf"${heads} \cdot {head} + {heads * d_k} \cdot {d} = {heads * head + mixing}$.",
        mistakes={
            "no_output_matrix: Count the matrix that mixes the heads.": heads * head,
            "square_output_matrix: The joined heads need not be as wide as a token.": heads * head + d * d,
        },
    )
    scores = heads * longer**2
    q.ask_count(
        f"The same layer is now given {longer} tokens, with no mask. How many parameters does it have, and "
        "how many query-key scores does it compute over all its heads? Answer in that order.",
        (total, scores),
        work=f"The parameters stay at {total}. Each head scores every pair: "
        rf"${heads} \cdot {longer}^2 = {scores}$.",
        mistakes={
            "depends_on_tokens: All the tokens share the same weights.": (total * longer // n, scores),
            "one_head: Every head computes its own scores.": (total, longer**2),
            "linear_cost: Every token scores every token.": (total, heads * longer),
        },
    )


@question
def row_of_attention_weights(q):
    Q, K, i = q.rng.integers(-1, 3, size=(3, 4)), q.rng.integers(-1, 3, size=(3, 4)), q.rng.integers(3)
    dots = K @ Q[i]
    q.require(len(set(dots)) == 3 and np.ptp(dots) <= 6)
    q.say(
        "An attention head with $d_k = 4$ and no mask has these queries and keys. It uses scaled dot-product "
        r"attention: a query's scores are its dot products with the keys, divided by $\sqrt{d_k}$.",
        table(["token", "query", "key"], [[j + 1, f"${vec(Q[j])}$", f"${vec(K[j])}$"] for j in range(3)]),
    )
    scores = q.ask(
        f"What scores does token {i + 1} give to tokens 1, 2 and 3?",
        dots / 2,
        places=1,
        work=rf"Its query's dot products with the three keys are ${vec(dots)}$. Divided by $\sqrt{{4}} = 2$, "
        f"they are ${vec(dots / 2)}$.",
        mistakes={
            UNSCALED: dots,
            "no_root: Divide by the root of $d_k$.": dots / 4,
            "swapped_queries_and_keys: The token that attends supplies the query.": Q @ K[i] / 2,
        },
    )
    q.ask(
        "What attention weights does it give them?",
        softmax(scores),
        work=f"The softmax divides each exponential by ${exp_terms(scores)}$, to get "
        f"${vec(softmax(scores), 4)}$.",
        mistakes={
            "no_exponential: Exponentiate the scores before you normalise.": scores / scores.sum()
            if scores.sum()
            else None,
            "unnormalised: A token's weights sum to 1.": np.exp(scores),
        },
    )


@question(difficulty="hard")
def attention_output(q):
    X, i = q.rng.integers(-1, 3, size=(2, 2)), q.rng.integers(2)
    Wq, Wk, Wv = q.rng.integers(-1, 3, size=(3, 2, 2))
    Q, K, V = X @ Wq, X @ Wk, X @ Wv
    dots = K @ Q[i]
    q.require(0 < np.ptp(dots) <= 3 and abs(dots).max() <= 5 and (V[0] != V[1]).all() and X.any(axis=1).all())
    q.say(
        r"A self-attention head returns $\mathrm{softmax}(Q K^\top / \sqrt{2}) V$, with the softmax along "
        "each row, where $Q = X W_q$, $K = X W_k$ and $V = X W_v$. The rows of $X$ are two tokens, and",
        rf"$$X = {mat(X)}, \quad W_q = {mat(Wq)}, \quad W_k = {mat(Wk)}, \quad W_v = {mat(Wv)}.$$",
    )
    row = attention_weights(Q, K, False)[i]
    weights = q.ask(
        f"What attention weights does token {i + 1} give to tokens 1 and 2?",
        row,
        work=f"Its query is ${vec(Q[i])}$, and the keys are ${vec(K[0])}$ and ${vec(K[1])}$. The dot "
        f"products ${vec(dots)}$ scale to ${vec(dots / 2**0.5, 4)}$, whose softmax is ${vec(row, 4)}$.",
        mistakes={
            UNSCALED: softmax(dots),
            "swapped_queries_and_keys: The token that attends supplies the query.": attention_weights(
                K, Q, False
            )[i],
        },
        weight=2,
    )
    q.ask(
        f"What is the head's output for token {i + 1}?",
        weights @ V,
        places=2,
        work=rf"The weighted average of the values: ${approx(weights[0])} \cdot {vec(V[0])} + "
        rf"{approx(weights[1])} \cdot {vec(V[1])} \approx {vec(weights @ V, 4)}$.",
        mistakes={
            "averaged_tokens: Average the values, not the tokens themselves.": weights @ X,
            "hard_attention: Every value contributes, in proportion to its weight.": V[row.argmax()],
        },
    )


@question
def masked_attention(q):
    scores, i = q.rng.decimals(-1, 2, 0.5, size=(4, 4)), q.rng.choice([1, 2])
    values, allowed = np.array(q.rng.sample(range(-4, 9), 4)), causal_mask(4)[i]
    q.require(len(set(scores[i, allowed])) > 1)
    alt = f"Scores, a row for each query and a column for each key: {', '.join(map(vec, scores))}."
    rows, columns = [f"query {j}" for j in range(1, 5)], [f"key {j}" for j in range(1, 5)]
    q.say(
        "An attention head has computed these scores for four tokens, already scaled. It now applies a "
        "causal mask, so that a token attends only to itself and to earlier tokens. The tokens' values are "
        f"the single numbers ${', '.join(map(num, values))}$.",
        Grid(alt, scores, rows=rows, columns=columns),
    )

    def softmax_over(keys, row=scores[i]):
        return softmax(np.where(keys, row, -np.inf))

    q.require(abs(softmax_over(allowed) @ values) > 0.1)
    weights = q.ask(
        f"What attention weights does token {i + 1} give to tokens 1 to 4?",
        softmax_over(allowed),
        work=f"Only the first {i + 1} scores of row {i + 1} enter the softmax. Its denominator is "
        f"${exp_terms(scores[i, allowed])}$, so the weights are ${vec(softmax_over(allowed), 4)}$.",
        mistakes={
            "no_mask: Later tokens must get no weight.": softmax(scores[i]),
            "masked_after_softmax: Mask before the softmax, so that the weights sum to 1.": softmax(scores[i])
            * allowed,
            "zeroed_scores: A score of 0 still earns weight; a masked key gets none.": softmax(
                scores[i] * allowed
            ),
            HIDDEN_SELF: softmax_over(np.arange(4) < i),
            "read_a_column: A query's scores lie along its row.": softmax_over(allowed, scores[:, i]),
        },
        weight=2,
    )
    q.ask(
        f"What is the output for token {i + 1}?",
        weights @ values,
        places=2,
        work=rf"${dot_terms(weights[allowed], values[allowed])} \approx {approx(weights @ values)}$.",
        mistakes={"plain_average: Weight each value by its attention.": values[allowed].mean()},
    )


SENTENCES = ["the old cat sat on my mat", "we walk to the lake at dawn", "her dog ran off with a shoe"]


@question(difficulty="easy", conceptual=True)
def why_mask(q):
    words, at = q.rng.choice(SENTENCES).split()[: q.rng.integers(5, 7)], q.rng.integers(1, 4)
    changed = q.rng.integers(1, len(words), avoid=at + 1)
    options = [f"Position {j + 1}" for j in range(len(words))]
    q.say(
        "A transformer is trained to predict, at every position at once, the word that comes **next**. "
        "This is one of its inputs.",
        table(["position", *range(1, len(words) + 1)], [["word", *words]]),
    )
    q.ask_choice(
        f"With no mask, the output at position {at + 1} could score perfectly just by copying a word. "
        "Which position would it attend to?",
        options,
        options[at + 1],
        shuffle=False,
        work=f"Its target is “{words[at + 1]}”, the input at position {at + 2}. When the model generates "
        "text, that word does not exist yet, so training must hide it.",
        mistakes={"own_word: The target is not the word at the position itself.": options[at]},
    )
    q.ask_choices(
        "Under a causal mask, each position attends only to itself and to earlier ones. With that mask, "
        f"which outputs can change if the word at position {changed + 1} is replaced?",
        options,
        [option for option, sees in zip(options, causal_mask(len(words))[:, changed]) if sees],
        shuffle=False,
        work=f"Position {changed + 1} is seen from there onwards, and hidden from earlier positions.",
        mistakes={
            "reversed_mask: Ask who can see this word, not what this word can see.": options[: changed + 1],
            HIDDEN_SELF: options[changed + 1 :] or None,
            "no_mixing: Attention carries a word to other positions.": [options[changed]],
        },
    )
