"""The multiple-choice form of a variant."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, count

from msgspec.structs import replace

from ..course.secret import derive_seed
from .camouflage import OPTIONS, camouflage
from .draws import Draws
from .printing import mat, rounded, vec
from .questions import Question
from .variant import Part, Value, Variant

SIBLINGS = 6  # other variants that are tried for their answers
MISTAKES, COMPOUNDS, CANDIDATES = 4, 4, 16  # the most that the options are chosen from


def as_multiple_choice(question: Question, variant: Variant, seed: int) -> Variant:
    """Distractors are known mistakes, and decoys that hide which option they are mistakes of."""
    if all(part.options for part in variant.parts):
        return variant
    rng = Draws.seeded(derive_seed(seed, "options"))
    siblings = [question.draw(derive_seed(seed, "sibling", n)) for n in range(SIBLINGS)]
    parts = []
    for index, part in enumerate(variant.parts):
        alike = [other for one in siblings for other in one.parts[index : index + 1] if not other.options]
        parts.append(part if part.options else with_options(part, _options(part, alike, rng)))
    return replace(variant, parts=tuple(parts))


def with_options(part: Part, options: tuple[str, ...]) -> Part:
    """`part` as a choice. Raises ValueError if its answer is not among the options."""
    mistakes = tuple(
        replace(mistake, value=(float(options.index(text)),))
        for mistake in part.mistakes
        if (text := _option(part, mistake.value)) in options
    )
    answer = (float(options.index(_option(part, part.answer))),)
    return replace(
        part, kind="choice", options=options, answer=answer, mistakes=mistakes, dims=(), places=0, also=None
    )


def _options(part: Part, siblings: list[Part], rng: Draws) -> tuple[str, ...]:
    values = _extended([part.answer], part, (one.value for one in rng.shuffled(part.mistakes)), 1 + MISTAKES)
    known = values[1:]
    answers = [other.answer for other in siblings]
    slips = rng.shuffled(mistake.value for other in siblings for mistake in other.mistakes)
    seen = [x for value in (*values, *answers, *slips) for x in value]
    lowest, highest = min(seen), max(seen)  # beyond which may lie a negative count, or a probability of 2
    compounds = [
        value for value in _compounds(part.answer, known) if all(lowest <= x <= highest for x in value)
    ]
    values = _extended(values, part, rng.shuffled(compounds), len(values) + COMPOUNDS)
    values = _extended(values, part, answers + slips, CANDIDATES)
    values = _extended(values, part, _near(part, rng), OPTIONS)
    texts = [_option(part, value) for value in values]
    return tuple(texts[index] for index in rng.shuffled(camouflage(values, texts, len(known), rng)))


def _extended(values: list[Value], part: Part, candidates: Iterable[Value], most: int) -> list[Value]:
    """With those of `candidates` that could be answers to `part`, and are clearly none of the others."""
    taken = list(values)
    for value in candidates:
        if len(taken) >= most:
            break
        fits = len(value) == len(part.answer) or part.kind == "shape"
        whole = part.kind == "number" or all(x == int(x) for x in value)
        if fits and whole and not any(part.confusable(value, v) for v in (*taken, *part.accepted)):
            taken.append(value)
    return taken


def _compounds(answer: Value, mistakes: list[Value]) -> Iterator[Value]:
    """Two mistakes at once, or one made twice or the other way."""
    changes = [[x - right for x, right in zip(one, answer)] for one in mistakes if len(one) == len(answer)]
    for one, other in combinations_with_replacement(changes, 2):
        yield tuple(map(sum, zip(answer, one, other)))
    for change in changes:
        yield tuple(right - x for right, x in zip(answer, change))


def _near(part: Part, rng: Draws) -> Iterator[Value]:
    """The last resort, for a part with very few possible answers."""
    for step in count(1):
        at = rng.integers(len(part.answer))
        for change in rng.shuffled([step, -step]):
            if part.answer[at] + change > 0 or part.answer[at] < 0:
                yield tuple(x + change * (i == at) for i, x in enumerate(part.answer))


def _option(part: Part, value: Value) -> str:
    value = tuple(rounded(x, part.places) for x in value)
    if len(part.dims) == 2:
        return f"${mat(part.rows(value), part.places)}$"
    text = vec(value, part.places) if part.dims else part.written(value).replace("x", r" \times ")
    return f"${text}$"
