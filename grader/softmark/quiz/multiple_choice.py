"""The multiple-choice form of a variant."""

from functools import cache

from msgspec.structs import replace

from ..course.secret import derive_seed
from .answers.distractors import as_choice
from .draws import Draws
from .questions import Question
from .variant import Variant

SIBLINGS = 6  # other variants that are tried for their answers


def as_multiple_choice(question: Question, variant: Variant, seed: int, every: bool = True) -> Variant:
    """Without `every`, only the parts that an LMS cannot mark become choices."""
    rng = Draws.seeded(derive_seed(seed, "options"))
    sibling = cache(lambda n: question.draw(derive_seed(seed, "sibling", n)))  # only if a part asks
    parts = (
        as_choice(part, (other for n in range(SIBLINGS) for other in sibling(n).parts[at : at + 1]), rng)
        if every or part.is_exported_as_choice
        else part
        for at, part in enumerate(variant.parts)
    )
    return replace(variant, parts=tuple(parts))
