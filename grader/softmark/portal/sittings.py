"""The rules of a quiz in the portal: attempts, the clock, and handing in."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from ..api.quizzes import issue_paper
from ..api.term.quizzes import quiz_grader
from ..formats.stored_answers import answers_submission
from ..gradebook.assessments import QUIZ, Assessment
from ..gradebook.book import Gradebook
from ..gradebook.records import Arrival, Attempt, Kind
from ..gradebook.sittings import Sitting, Sittings
from ..quiz.papers import Paper, Seat
from .catalog import Catalog

GRACE = timedelta(seconds=3)  # for answers that were on their way when the time ran out


class Candidate:
    """One student at one quiz. Whoever changes anything holds that student's turn."""

    def __init__(self, catalog: Catalog, book: Gradebook, assessment: Assessment, student: str) -> None:
        self._catalog, self._book, self._store = catalog, book, Sittings(book.database)
        self.assessment, self.student, self.quiz = assessment, student, catalog.quizzes[assessment.name]
        self.sittings = [one for one in self._store.of(student) if one.quiz == self.quiz.name]
        self.current = next((one for one in self.sittings if one.submission is None), None)
        self.due = book.due(assessment, student)
        self.closes = self.due and assessment.policy.closes(self.due)
        minutes = self.quiz.settings.minutes or 0
        self.extra = timedelta(minutes=minutes * self._store.extra_time(student).get(student, 0) / 100)
        self.allowed = timedelta(minutes=minutes) + self.extra if minutes else None

    def attempts_left(self) -> int:
        """Answers handed in on paper use one up. One that staff discard is given back."""
        name = self.assessment.name
        discarded = sum(one.kind is Kind.DISCARD for one in self._book.decisions.in_force(name, self.student))
        used = len(self._book.submissions.attempts(name, self.student)) - discarded + bool(self.current)
        return max(0, self.quiz.settings.attempts_allowed - used)

    def next_number(self) -> int:
        recorded = len(self._book.submissions.attempts(self.assessment.name, self.student))
        return max([recorded, *(one.number for one in self.sittings)]) + 1

    def may_start(self, now: datetime) -> bool:
        is_open = self._book.is_open(self.assessment, self.student, now)
        return is_open and not self.current and self.attempts_left() > 0

    def start(self, now: datetime) -> None:
        seat = Seat(self.student, attempt=self.next_number())
        issue_paper(self._catalog.course, self.quiz, seat)  # a broken question must not cost an attempt
        self._store.start(self.quiz.name, seat, now)

    def paper(self, sitting: Sitting) -> Paper:
        return issue_paper(self._catalog.course, self.quiz, sitting.seat)

    def ends(self, sitting: Sitting) -> datetime | None:
        """Extra time runs on past the close, or a quiz in a fixed hour would take it away again."""
        limits = [self.allowed and sitting.started + self.allowed, self.closes and self.closes + self.extra]
        return min((limit for limit in limits if limit), default=None)

    def is_over(self, sitting: Sitting, now: datetime) -> bool:
        ends = self.ends(sitting)
        return sitting.ended is not None or (ends is not None and now > ends + GRACE)

    def save(self, sitting: Sitting, answers: Mapping[str, str], now: datetime) -> None:
        self._store.save(sitting, answers, now)

    def hand_in(self, sitting: Sitting, moment: datetime) -> int:
        """Make the saved answers a submission, and mark it. If this is cut short, it can be done again."""
        for limit in (self.due, self.closes):  # neither extra time nor the network makes anyone late
            if limit and sitting.started <= limit < moment <= limit + self.extra + GRACE:
                moment = limit
        sitting = self._store.end(sitting, moment)
        work = answers_submission(self.student, self.paper(sitting), sitting.answers, submitted=sitting.ended)
        ((number, _),) = self._book.submissions.receive(self.assessment.name, [Arrival(work)])
        self._store.finish(sitting, number)
        mark_answers(self._catalog, self._book, self._book.submissions.get([number])[number])
        return number


def mark_answers(catalog: Catalog, book: Gradebook, attempt: Attempt) -> None:
    if attempt.result:
        return
    grader = quiz_grader(catalog.course, attempt.assessment.removeprefix(QUIZ))
    ((_, report),) = grader(book.submissions.files([attempt]), 1)
    book.submissions.attach(catalog.quiz_version, [(attempt, report)])
