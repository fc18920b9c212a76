"""Export a quiz for an LMS to run."""

from dataclasses import dataclass
from pathlib import Path

from ..course.code import blamed
from ..errors import SoftmarkError, did_you_mean
from ..lms import load
from ..lms.interface import QuizFormat
from ..outputs import writing
from ..quiz.groups import QuestionGroup, deal_groups
from ..quiz.quizfile import load_quiz
from ..wording import some
from .records import Place, Records
from .systems import QUIZ_SYSTEMS

MAX_VARIANTS = 100_000  # in one file, over all questions


@dataclass(frozen=True)
class ExportedQuiz:
    groups: list[tuple[list[str], float]]  # the questions of which a student gets one, and its points
    variants: int
    notes: list[str]  # what is left to do in the LMS


def export_quiz(
    course: Records,
    name: str,
    out: Place,
    *,
    to: str,
    variants: int = 20,
    attempt: int = 1,
    force: bool = False,
) -> ExportedQuiz:
    """Write `variants` variants of each question, with their answers, as the file that `to` imports."""
    if to not in QUIZ_SYSTEMS:
        raise SoftmarkError(f"Quizzes cannot be exported to {to!r}.{did_you_mean(to, QUIZ_SYSTEMS)}")
    package: QuizFormat = load(QUIZ_SYSTEMS[to].quiz)()
    title, suffix, out, quiz = QUIZ_SYSTEMS[to].title, package.suffix, Path(out), load_quiz(course, name)
    if out.is_dir() or out.suffix.lower() != suffix:
        raise SoftmarkError(f"{out}: {title} imports a {suffix} file. Name one, such as {name}{suffix}.")
    groups = deal_groups(quiz, course.secret, attempt)
    questions = sum(len(group.questions) for group in groups)
    if not questions:
        raise SoftmarkError(
            f"{name} has only written questions, which are not exported. Add them in {title}."
        )
    if not 1 <= variants * questions <= MAX_VARIANTS:
        raise SoftmarkError(
            f"A file holds up to {MAX_VARIANTS:,} variants, and {name} draws on {questions} questions. "
            f"Ask for 1 to {MAX_VARIANTS // questions:,} variants of each."
        )
    with (
        writing(out, f"the quiz {name} for {title}", force=force) as draft,
        blamed(course.root, f"drawing the variants of {name}"),
    ):
        notes = package.write(draft, quiz, groups, variants)
        notes += _choices_noted(groups, title)
    if written := list(course.quiz(name).asked):
        notes = [*notes, f"The written questions are not in the file: {some(written)}. Add them in {title}."]
    dealt = [([question.name for question in group.questions], group.slot.points) for group in groups]
    return ExportedQuiz(dealt, variants * questions, notes)


def _choices_noted(groups: list[QuestionGroup], system: str) -> list[str]:
    drawn = [keyed.variant for group in groups for keyed in group.variants(1)]
    names = [own.question for own in drawn if any(part.is_exported_as_choice for part in own.parts)]
    note = (
        f"{system} cannot mark a formula, or an answer with many right values. In {some(names)}, each such "
        "part is offered as a choice among its key, known mistakes and decoys, which is easier."
    )
    return [note] if names else []
