"""Preview questions, issue quizzes and mark them."""

from collections.abc import Iterator, Sequence

from ..course import Course
from ..course.code import blamed
from ..quiz import Variant, load_questions
from ..quiz.bank import select


def preview_questions(
    course: Course, names: Sequence[str], seed: int = 0, count: int = 1
) -> Iterator[tuple[int, Variant]]:
    """`count` variants, with their seeds, of each named question or of every question of a named topic."""
    bank = load_questions(course)
    for question in [question for name in names for question in select(bank, name)]:
        for each in range(seed, seed + count):
            with blamed(course.root, f"drawing {question.name} with seed {each}"):
                variant = question.draw(each)
            yield each, variant
