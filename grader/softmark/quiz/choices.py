"""The multiple-choice form of a variant."""

from collections.abc import Iterator
from itertools import chain, count

from msgspec.structs import replace

from ..course.secret import derive_seed
from .draws import Draws
from .printing import mat, vec
from .questions import Question
from .variant import Part, Value, Variant

OPTIONS = 4
SIBLINGS = 8  # other variants that are tried for their answers


def as_multiple_choice(question: Question, variant: Variant, seed: int) -> Variant:
    """Distractors are the known mistakes, then other variants' answers, which look just as plausible."""
    rng, siblings = Draws.seeded(derive_seed(seed, "options")), dict[int, Variant]()

    def other_answers(index: int) -> Iterator[Value]:
        for n in range(SIBLINGS):
            if n not in siblings:
                siblings[n] = question.draw(derive_seed(seed, "sibling", n))
            yield from (part.answer for part in siblings[n].parts[index : index + 1] if not part.options)

    parts = []
    for index, part in enumerate(variant.parts):
        if not part.options:
            known = [mistake.value for mistake in rng.shuffled(part.mistakes)]
            values = _distinct(part, chain(known, other_answers(index), _near(part, rng)))
            part = with_options(part, tuple(_option(part, value) for value in rng.shuffled(values)))
        parts.append(part)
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


def _distinct(part: Part, candidates: Iterator[Value]) -> list[Value]:
    values = [part.answer]
    while len(values) < OPTIONS:
        value = next(candidates)
        fits = len(value) == len(part.answer) or part.kind == "shape"
        whole = part.kind == "number" or all(x == int(x) for x in value)
        if (
            fits
            and whole
            and not any(part.matches(value, v, tolerances=3) for v in (*values, *part.accepted))
        ):
            values.append(value)
    return values


def _near(part: Part, rng: Draws) -> Iterator[Value]:
    """The last resort, for a part with very few possible answers."""
    for step in count(1):
        at = rng.integers(len(part.answer))
        for change in rng.shuffled([step, -step]):
            if part.answer[at] + change > 0 or part.answer[at] < 0:
                yield tuple(x + change * (i == at) for i, x in enumerate(part.answer))


def _option(part: Part, value: Value) -> str:
    if len(part.dims) == 2:
        width = part.dims[1]
        return f"${mat([value[at : at + width] for at in range(0, len(value), width)], part.places)}$"
    text = vec(value, part.places) if part.dims else part.written(value).replace("x", r" \times ")
    return f"${text}$"
