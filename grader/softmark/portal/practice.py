"""Which question a student practises next, and in which variant."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from ..errors import SoftmarkError
from ..gradebook.assessments import QUIZ
from ..gradebook.book import Gradebook
from ..gradebook.sittings import Sittings
from ..quiz import Question, Variant
from ..quiz.papers import Paper, Seat, form_names, make_paper, practice_variant
from ..quiz.store import PaperStore
from ..results import Verdict
from .catalog import Catalog
from .sittings import Candidate

WEIGHTS = {False: 6, None: 2, True: 1}  # by whether they got it right last time
MAX_FORMS = 100


def open_questions(catalog: Catalog, book: Gradebook, student: str, now: datetime) -> dict[str, Question]:
    """Held back: topics and set questions of unreleased work, and those of a timed quiz under way."""
    held = {name for name, one in catalog.assessments.items() if not one.policy.is_released(now)}
    slots = [slot for name, quiz in catalog.quizzes.items() if name in held for slot in quiz.slots]
    reserved = {one.name for slot in slots if slot.pick == len(slot.questions) for one in slot.questions}
    for sitting in Sittings(book.database).of(student):
        quiz = catalog.quizzes.get(QUIZ + sitting.quiz)
        if quiz and quiz.settings.minutes and not sitting.ended:
            reserved.update(one.name for slot in quiz.slots for one in slot.questions)
            if paper := PaperStore(catalog.course, quiz.name).get(sitting.seat):  # the file may have changed
                reserved.update(problem.variant.question for problem in paper.problems)
    return {name: one for name, one in catalog.bank.items() if one.topic not in held and name not in reserved}


def outcomes(catalog: Catalog, book: Gradebook, student: str, now: datetime) -> dict[str, bool]:
    """Whether they got each question right: in practice or, failing that, in their last quiz with it."""
    released = {name for name in catalog.quizzes if catalog.assessments[name].policy.is_released(now)}
    sat = [
        one for one in book.submissions.attempts(student=student) if one.result and one.assessment in released
    ]
    found: dict[str, bool] = {}
    for report in book.submissions.reports(sat):
        parts = [(item.name.rpartition(".")[0], item.verdict is Verdict.PASSED) for item in report.items]
        found |= {name: (name, False) not in parts for name, _ in parts}
    return found | Sittings(book.database).practised(student)


def choose(questions: Sequence[Question], known: dict[str, bool], last: str) -> Question:
    others = [question for question in questions if question.name != last] or questions
    return random.choices(others, [WEIGHTS[known.get(question.name)] for question in others])[0]


def variant_for(
    catalog: Catalog, book: Gradebook, student: str, question: Question, nonce: int
) -> Variant | None:
    """None if their graded papers leave no variant to practise on."""
    papers = list(_graded_papers(catalog, book, student, question))
    with suppress(SoftmarkError):
        return practice_variant(question, nonce, papers)
    return None


def _graded_papers(catalog: Catalog, book: Gradebook, student: str, question: Question) -> Iterator[Paper]:
    """Each paper that the student has sat, and each they may get of a quiz that can ask this question."""
    for sitting in Sittings(book.database).of(student):  # whatever its quiz's file says by now
        if paper := PaperStore(catalog.course, sitting.quiz).get(sitting.seat):
            yield paper
    for name, quiz in catalog.quizzes.items():
        if any(question in slot.questions for slot in quiz.slots):
            store = PaperStore(catalog.course, quiz.name)
            candidate = Candidate(catalog, book, catalog.assessments[name], student)
            last = candidate.next_number() + candidate.attempts_left()  # one more, for a resit
            seats = {Seat(student, attempt=number) for number in range(1, last + 1)}
            seats.update(takewhile(store.has, (Seat(form=form) for form in form_names(MAX_FORMS))))
            yield from (store.get(seat) or make_paper(quiz, catalog.course.secret, seat) for seat in seats)
