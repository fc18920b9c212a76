"""What an LMS has yet to be told.

Marks are derived, and change with the clock and the course's files as well as with the records. So nothing
announces a change: today's marks are compared with what the LMS last acknowledged.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import SoftmarkError
from ..model.account import Account
from ..model.assessment import Assessment
from ..model.lti import Column, LmsCourse, Platform, Score, Sent
from ..model.mark import FinalMark, Status, explain
from .records import Records


class Pupil(NamedTuple):
    student: str
    account: Account
    lms: int
    is_replaced: bool  # it is revoked and they have another account there, so it may be somebody else's


class Unsent(NamedTuple):
    student: str
    assessment: str
    score: Score
    column: Column
    account: Account
    tried: Sent | None  # this very score, without success


class Held(NamedTuple):
    """Marks that are not on their way."""

    assessment: str
    students: list[str]
    reason: str


class LtiStatus(NamedTuple):
    platforms: list[Platform]
    courses: list[LmsCourse]
    columns: list[Column]
    sent: int
    unsent: list[tuple[Unsent, str]]  # each with why
    held: list[Held]
    failing: dict[str, int]  # by assessment: the marks that were tried without success


def lms_courses(course: Records) -> list[LmsCourse]:
    return course.book.lti.courses()


def held_columns(course: Records) -> list[Column]:
    return [column for column in course.book.lti.columns() if column.hold]


def overwrite_column(course: Records, number: int, url: str | None = None) -> Column:
    """Send marks to a column that is held. Numbers are used again, so an old page also gives its address."""
    with course.book.transaction():
        for column in held_columns(course):
            if column.id == number and url in (None, column.url):
                course.book.lti.take_column(column)
                return column
    raise SoftmarkError(f"No column number {number} is held. `softmark lti status` lists those that are.")


def unsent_marks(course: Records) -> list[Unsent]:
    columns = [column for column in course.book.lti.columns() if column.assessment in course.names]
    if not columns:
        return []
    works = course.assessments({column.assessment for column in columns})
    return _unsent(works, course.marks_of(works), columns, _pupils(course), course.book.lti.sent())


def _unsent(
    works: Sequence[Assessment],
    for_class: Mapping[str, list[FinalMark]],
    columns: Sequence[Column],
    pupils: Sequence[Pupil],
    sent: Mapping[tuple[int, str], Sent],
) -> list[Unsent]:
    now, found = datetime.now(timezone.utc), []
    released = {work.name for work in works if work.policy.is_released(now)}
    for student, account, lms, is_replaced in pupils:
        marks, digest = {mark.assessment: mark for mark in for_class.get(student, ())}, account.digest
        for column in (column for column in columns if column.course == lms and column.assessment in marks):
            mark, last = marks[column.assessment], sent.get((column.id, digest))
            is_shown = mark.assessment in released and not is_replaced
            score = _score(mark) if is_shown else Score(None, mark.max_score)
            if mark.status is Status.WAITING and last:
                score = last.score  # the old mark stands for the moment that a new attempt takes to grade
            if score.points is None and not score.comment:
                if not last:
                    continue  # a cell that we never filled is not ours to empty
                score = Score(None, last.score.out_of)
            tried = last if last and last.score == score else None
            if not (tried and tried.acknowledged):
                found.append(Unsent(student, mark.assessment, score, column, account, tried))
    return found


def lti_status(course: Records, only: str | None = None) -> LtiStatus:
    """With `only`, the marks are those of that one assessment."""
    store = course.book.lti
    courses = {lms.id: lms for lms in store.courses()}
    columns = [column for column in store.columns() if only in (None, column.assessment)]
    names = {only} if only else course.book.assessments_in_use() | {column.assessment for column in columns}
    works = course.assessments(names) if any(lms.linked for lms in courses.values()) else []
    marks, pupils, sent = course.marks_of(works), _pupils(course), store.sent(columns)
    unsent = _unsent(works, marks, columns, pupils, sent)
    reasons = (
        mark.column.hold
        or (mark.tried and mark.tried.fault)
        or courses[mark.column.course].send_fault
        or "It is in the queue."
        for mark in unsent
    )
    taken = sum(last.acknowledged and last.score.points is not None for last in sent.values())
    held = [entry for entry in _held(works, marks, columns, pupils) if entry.students]
    return LtiStatus(
        store.platforms(),
        list(courses.values()),
        columns,
        taken,
        list(zip(unsent, reasons)),
        held,
        store.failing(),
    )


def sync_now(course: Records, *, everything: bool = False) -> None:
    """Have the running portal fetch and send at once. With `everything`, it sends every mark again."""
    course.book.lti.end_waits(doubt=everything)


def _score(mark: FinalMark) -> Score:
    """Work that is missing stays empty, as in an export. LTI cannot excuse, so a comment says that."""
    if mark.score is None:
        return Score(None, mark.max_score, "Excused" if mark.status is Status.EXCUSED else "")
    said = explain(replace(mark, may_rise=False))
    return Score(max(mark.score, 0), mark.max_score, said[:1].upper() + said[1:])


def _pupils(course: Records) -> list[Pupil]:
    """Each enrolled student, with their account and each LMS course that they take with it."""
    book = course.book
    owners, members = book.users.by_digest(), book.lti.members()
    enrolled = {student.id for student in book.roster.enrolled()}
    found = [
        (owner.user.id, account, lms, bool(owner.revoked))
        for account in book.accounts.all()
        if (owner := owners.get(account.digest)) and not owner.user.is_staff and owner.user.id in enrolled
        for lms, role in members[owner.digest].items()
        if role == "student"
    ]
    working = {(who, lms) for who, _, lms, revoked in found if not revoked}
    return [
        Pupil(who, account, lms, revoked and (who, lms) in working) for who, account, lms, revoked in found
    ]


def _held(
    works: Sequence[Assessment],
    marks: Mapping[str, list[FinalMark]],
    columns: Sequence[Column],
    pupils: Sequence[Pupil],
) -> Iterator[Held]:
    now, known = datetime.now(timezone.utc), {pupil.student for pupil in pupils}
    reached = {
        (who, column.assessment) for who, _, lms, _ in pupils for column in columns if column.course == lms
    }
    for at, work in enumerate(works):
        column = [row[at] for row in marks.values()]
        scored = [mark.student for mark in column if mark.score is not None]
        groups = {
            "They have no account in a linked course, or it is not matched yet.": set(scored) - known,
            "Their LMS course has no column for it. Add it there as an activity or an assignment.": {
                who for who in scored if who in known and (who, work.name) not in reached
            },
            "It is not released yet.": set() if work.policy.is_released(now) else set(scored),
            "A part is not marked yet, or its marks are not published.": {
                mark.student for mark in column if mark.status is Status.UNMARKED and mark.attempt
            },
            "They are excused. LTI can only empty the cell, so excuse them in the LMS too.": {
                mark.student for mark in column if mark.status is Status.EXCUSED
            },
        }
        yield from (Held(work.name, sorted(students), reason) for reason, students in groups.items())
