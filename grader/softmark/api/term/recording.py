"""Grade through the gradebook: store first, then grade what has no result, so that nothing is lost."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from ...gradebook.assessments import Assessment
from ...gradebook.book import Gradebook
from ...gradebook.explain import explain
from ...gradebook.records import Arrival, Attempt, FinalMark, KeyVersion, Status, compact
from ...reports.term_text import out_of
from ...results import Report
from ...submission.files import Submission
from ...wording import count, some

# Grades this many submissions, and gives each back with its report, in any order.
Grader = Callable[[Iterable[Submission], int], Iterable[tuple[Submission, Report]]]

SAVE_EVERY = 1.0  # seconds: all the grading that a killed batch has to do again


@dataclass
class Recorded:
    reports: list[Report]  # one for each student: that of their last arrival
    notes: list[str]
    summary: str


def record(
    book: Gradebook,
    assessment: Assessment,
    arrivals: Iterable[Arrival],
    key: KeyVersion,
    grader: Grader,
    *,
    stated: datetime | None = None,
    reuse: bool = True,
) -> Recorded:
    """A result that is on record stays, even if the key has changed: only a regrade changes marks.

    The reports are by today's key all the same. With `reuse`, a result by that key is not worked out again.
    """
    received = book.submissions.receive(assessment.name, arrivals)
    stored = book.submissions.get(number for number, _ in received)
    last = {stored[number].student: stored[number] for number, _ in received}
    shown = {attempt.id for attempt in last.values()}
    new = sum(is_new for _, is_new in received)
    known = f"; {len(stored) - new} had been recorded before" * (new < len(stored))
    summary = f"Recorded {count(new, 'new submission')} of {assessment.name}{known}."
    notes = _state_time(book, list(stored.values()), stated) if stated else []

    done = [one for one in last.values() if reuse and one.result and one.result.key == key]
    reports = dict(zip((one.id for one in done), map(compact, book.submissions.reports(done))))
    to_grade = [
        one for one in stored.values() if one.id not in reports and (one.id in shown or not one.result)
    ]
    for attempt, report in _saved(book, key, graded(book, to_grade, grader)):
        if attempt.id in shown:
            reports[attempt.id] = report
        elif report.grader_error:
            notes.append(
                f"The grader failed on an earlier attempt by {attempt.student}: {report.grader_error}"
            )

    outdated = [
        one.student
        for one in last.values()
        if one.result
        and (today := reports[one.id]).score is not None
        and (today.score, today.max_score) != (one.result.score, one.result.max_score)
    ]
    if outdated:
        notes.append(
            f"The key has changed: these scores are today's, but the gradebook keeps the old ones of "
            f"{some(outdated)}. `softmark regrade {assessment.name}` updates them."
        )
    marks = book.marks([assessment], next(iter(last)) if len(last) == 1 else None)
    notes += _about_marks(assessment, [mark for (mark,) in marks], last)
    return Recorded([reports[one.id] for one in last.values()], notes, summary)


def graded(book: Gradebook, attempts: Sequence[Attempt], grader: Grader) -> Iterator[tuple[Attempt, Report]]:
    """Grade stored attempts, and store nothing."""
    under_way: dict[int, Attempt] = {}

    def submissions() -> Iterator[Submission]:
        for attempt, submission in zip(attempts, book.submissions.files(attempts)):
            under_way[id(submission)] = attempt
            yield submission

    for submission, report in grader(submissions(), len(attempts)) if attempts else ():
        yield under_way.pop(id(submission)), report


def _saved(
    book: Gradebook, key: KeyVersion, results: Iterable[tuple[Attempt, Report]]
) -> Iterator[tuple[Attempt, Report]]:
    unsaved, saved_at = [], time.monotonic()
    try:
        for attempt, report in results:
            if not attempt.result:
                unsaved.append((attempt, report))
            if time.monotonic() - saved_at > SAVE_EVERY:
                book.submissions.attach(key, unsaved)
                unsaved, saved_at = [], time.monotonic()
            yield attempt, report
    finally:
        book.submissions.attach(key, unsaved)


def _state_time(book: Gradebook, attempts: list[Attempt], stated: datetime) -> list[str]:
    """The same download again takes the time. In one that has grown, the old work was there before it."""
    if any(one.stated for one in attempts):
        moved = [one for one in attempts if one.stated and one.submitted and one.submitted > stated]
    else:
        flagged = any(one.late for one in attempts)
        moved = [one for one in attempts if not one.submitted and (one.late or not flagged)]
    if not moved:
        return []
    book.submissions.state_time(moved, stated)
    return [f"The time that you gave now holds for {count(len(moved), 'submission')} recorded before."]


def _about_marks(assessment: Assessment, marks: list[FinalMark], last: dict[str, Attempt]) -> Iterator[str]:
    untimed = []
    for mark in marks:
        if not (arrived := last.get(mark.student)) or not (counted := mark.attempt):
            continue
        if mark.due and not counted.submitted and counted.late is None:
            untimed.append(mark.student)
        other = counted.digest != arrived.digest
        why = [explain(mark), f"attempt {counted.id} counts, not this one" * other]
        if other or mark.days_late or mark.status in (Status.OVERRIDDEN, Status.EXCUSED):
            score = out_of(mark.score, mark.max_score)
            yield f"{mark.student}'s mark is {score}: {'; '.join(filter(None, why))}."
    if untimed:
        note = (
            f"Nothing says when {some(untimed, 3)} handed in, so that counts as on time. "
            "For late work, give the time with --submitted."
        )
        if "assignsubmission" in (last[untimed[0]].feedback_name or ""):
            note += " Or name Moodle's grading worksheet after the zip."
        yield note
    if len(last) > 1 and (missing := [mark.student for mark in marks if mark.status is Status.MISSING]):
        yield f"No work on record for {assessment.name} from: {', '.join(missing)}."
