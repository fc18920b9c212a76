"""Choose distractors among which the right answer does not stand out.

Mistakes are small changes to the answer, so on their own they leave it in the middle, or sharing most
with the others. Each possible set of options is therefore weighted, until the answer is about as likely
to come first, second, third or last by each thing that a guesser can see.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, combinations_with_replacement, islice, zip_longest

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ..draws import Draws
from .forms import Floats
from .formula import Formula
from .formulas.comparing import agree
from .formulas.decoys import decoys
from .formulas.expressions import Expression
from .formulas.printing import to_latex, to_plain
from .judged import Judged
from .numeric import Numeric
from .options import choice_among
from .part import Part, Value

OPTIONS = 4
MISTAKES, COMPOUNDS, CANDIDATES = 4, 4, 16  # the most that the options are chosen from
MISTAKE_ODDS = 6  # how much likelier each known mistake makes a set, before the weighting
ROUNDS, STEP = 25, 0.4
MAX_STEP = 100  # from the answer, in the last resort
_UNSEEN = re.compile(r"\\(left|right|operatorname|mathrm)")

Matrix = NDArray[np.float64]
Sets = NDArray[np.int64]  # a row of candidates' indices for each set of options, the answer's first
IsWrong = Callable[[Value], bool]


def as_choice(part: Part, siblings: Iterable[Part], rng: Draws) -> Part:
    """Its multiple-choice form. `siblings` are this part in other variants."""
    if part.is_exported_as_choice and not part.visible_mistakes:
        return part
    form, options = _form(part), tuple[str, ...]()
    is_wrong = part.rejects if isinstance(part, Judged) else lambda value: True
    if isinstance(form, Formula):
        options = _formula_options(form, is_wrong, rng)
    elif isinstance(form, Numeric):
        others = [other for other in map(_form, siblings) if isinstance(other, Numeric)]
        options = _options(form, others, is_wrong, rng)
    return among(part, options if len(options) > 1 else ())


def among(part: Part, options: tuple[str, ...]) -> Part:
    """That form, with these options. Raises ValueError if its answer is not one of them."""
    return choice_among(part, options) if options and not part.offered else part


def _form(part: Part) -> Part:
    """An answer with many right values is offered as its example is."""
    return replace(part.form, mistakes=tuple(part.visible_mistakes)) if isinstance(part, Judged) else part


def _formula_options(part: Formula, is_wrong: IsWrong, rng: Draws) -> tuple[str, ...]:
    """Where every known mistake is shorter than the key, some sets have none, so that it can be shortest."""
    key, slips = part.expression(part.answer), list[Expression]()
    for mistake in rng.shuffled(part.visible_mistakes)[:MISTAKES]:
        slip = part.expression(mistake.value)
        if not any(agree(slip, other, part.symbols) for other in slips):
            slips.append(slip)
    made = (one for one in decoys(key, slips, part.symbols, rng) if is_wrong(to_plain(one)))
    formulas = islice(chain([key], slips, made), CANDIDATES)
    texts = list(dict.fromkeys(f"${to_latex(formula)}$" for formula in formulas))
    if len(texts) <= OPTIONS:
        return tuple(rng.shuffled(texts))
    sets = _sets(len(texts), 0)
    numbers = [tuple(map(float, re.findall(r"-?\d+(?:\.\d+)?", text))) or (0.0,) for text in texts]
    traits = [*_traits(numbers, texts, sets), *_formula_traits(texts, sets)]
    return tuple(texts[index] for index in rng.shuffled(_balanced(sets, traits, len(slips), rng)))


def _options(part: Numeric, siblings: list[Numeric], is_wrong: IsWrong, rng: Draws) -> tuple[str, ...]:
    """The answer, known mistakes, and decoys that hide which option they are mistakes of."""
    values = [part.answer]

    def extend(candidates: Iterable[Floats], most: int) -> None:
        for value in candidates:
            if len(values) >= most:
                break
            is_new = not any(part.confusable(value, x) for x in (*values, *part.accepted))
            if is_new and part.could_be(value) and is_wrong(value):
                values.append(value)

    extend(rng.shuffled(mistake.value for mistake in part.mistakes), 1 + MISTAKES)
    known = values[1:]
    answers = [other.answer for other in siblings]
    slips = rng.shuffled(mistake.value for other in siblings for mistake in other.mistakes)
    seen = [x for value in (*values, *answers, *slips) for x in value]
    low, high = min(seen), max(seen)  # beyond which may lie a negative count, or a probability of 2
    compounds = [value for value in _compounds(part.answer, known) if all(low <= x <= high for x in value)]
    extend(rng.shuffled(compounds), len(values) + COMPOUNDS)
    extend(answers + slips, CANDIDATES)
    extend(_near(part.answer, rng), OPTIONS)
    texts = list(map(part.option, values))
    if len(texts) < OPTIONS:  # a judge has passed nearly everything
        return tuple(rng.shuffled(texts))
    sets = _sets(len(values), len(known))
    chosen = _balanced(sets, _traits(values, texts, sets), len(known), rng)
    return tuple(texts[index] for index in rng.shuffled(chosen))


def _compounds(answer: Floats, mistakes: list[Floats]) -> Iterator[Floats]:
    """Two mistakes at once, or one made twice or the other way."""
    changes = [[x - right for x, right in zip(slip, answer)] for slip in mistakes if len(slip) == len(answer)]
    for first, second in combinations_with_replacement(changes, 2):
        yield tuple(map(sum, zip(answer, first, second)))
    for change in changes:
        yield tuple(right - x for right, x in zip(answer, change))


def _near(answer: Floats, rng: Draws) -> Iterator[Floats]:
    """The last resort, for a part with very few possible answers."""
    for step in range(1, MAX_STEP):
        at = rng.integers(len(answer))
        for change in rng.shuffled([step, -step]):
            if answer[at] + change > 0 or answer[at] < 0:
                yield tuple(x + change * (i == at) for i, x in enumerate(answer))


def _balanced(sets: Sets, traits: Sequence[Matrix], mistakes: int, rng: Draws) -> list[int]:
    """One of the sets. The candidates are the answer, then `mistakes` known mistakes, then the rest."""
    places = np.hstack(list(map(_place, traits)))
    weights = float(MISTAKE_ODDS) ** (sets <= mistakes).sum(axis=1)
    for _ in range(ROUNDS):
        shares = weights @ places / weights.sum()
        weights *= np.exp(-STEP * places @ np.log(OPTIONS * shares + 0.01))
    reach = np.cumsum(weights)
    return list(sets[np.searchsorted(reach, reach[-1] * rng.integers(1 << 30) / (1 << 30))])


@cache
def _sets(candidates: int, mistakes: int) -> Sets:
    """Those with one at least of the first `mistakes` wrong candidates, if that is not 0."""
    every = combinations(range(1, candidates), OPTIONS - 1)
    return np.array([(0, *others) for others in every if not mistakes or others[0] <= mistakes])


def _traits(values: Sequence[Floats], texts: Sequence[str], sets: Sets) -> list[Matrix]:
    """What a guesser can see, each as a number for every option of every set."""
    entries = np.array(list(zip_longest(*values, fillvalue=0.0))).T
    digits = np.array([[text.count(digit) for digit in "0123456789"] for text in texts])
    totals = entries.sum(axis=1)

    def beside_the_others(pairs: Matrix) -> Matrix:
        return pairs[sets[:, :, None], sets[:, None, :]]

    apart, others = np.abs(totals[:, None] - totals), 1 - np.eye(len(values))
    return [
        totals[sets],
        np.abs(entries).sum(axis=1)[sets],
        np.array([len(text) for text in texts], dtype=float)[sets],
        np.abs(totals[sets] - totals[sets].mean(axis=1, keepdims=True)),
        beside_the_others(np.where(others, apart, np.inf)).min(axis=2),
        beside_the_others(others * np.minimum(digits[:, None], digits).sum(axis=2)).sum(axis=2),
        beside_the_others(others * (entries[:, None] == entries).sum(axis=2)).sum(axis=2),
    ]


def _formula_traits(texts: Sequence[str], sets: Sets) -> list[Matrix]:
    """How many signs and symbols each option shows, and how many of them it differs from the others in."""
    shown = [Counter(re.findall(r"\\[a-z]+|[\w.]+|[-+^]", _UNSEEN.sub(" ", text))) for text in texts]
    tokens = set().union(*shown)
    counts = np.array([[own[token] for token in tokens] for own in shown], dtype=float)
    apart = np.abs(counts[:, None] - counts).sum(axis=2)
    return [counts.sum(axis=1)[sets], apart[sets[:, :, None], sets[:, None, :]].sum(axis=2)]


def _place(trait: Matrix) -> Matrix:
    """For each set, the chance that the answer takes each place by the trait, with ties tossed for."""
    lead = trait[:, :1] - trait
    first, last = (lead > 1e-9).sum(axis=1)[:, None], (lead >= -1e-9).sum(axis=1)[:, None]
    return ((first <= np.arange(OPTIONS)) & (np.arange(OPTIONS) < last)) / (last - first)
