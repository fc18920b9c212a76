"""Show staff's marks to students, and take their requests for a regrade."""

from collections.abc import Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from ..course.written import WrittenItem
from ..errors import OptionError, SoftmarkError
from ..model.assessment import Assessment
from ..model.decision import Decision, Kind, staff_mark
from ..model.mark import FinalMark, Status
from ..model.written import Answer, Given, RegradeRequest
from ..wording import count
from .answers import find_answers
from .decisions import login_name
from .marking import AnswerGroup, Marking, Overtaken
from .records import Records
from .solutions import own_holds

MAX_REQUESTS = 3  # from one student about one item
MAX_MESSAGE = 2000  # characters of a request or a reply


class NotAsked(SoftmarkError):
    """A regrade request cannot be taken. The message is for the student."""


class OwnPart(NamedTuple):
    """One part that staff mark, as its student may see it."""

    name: str
    item: WrittenItem
    answer: Answer | None
    mark: Decision | None
    score: float | None
    requests: Sequence[RegradeRequest]

    @property
    def may_ask(self) -> bool:
        waits = any(not request.replied for request in self.requests)
        return self.mark is not None and not waits and len(self.requests) < MAX_REQUESTS


def publish(course: Records, name: str, *, undo: bool = False, force: bool = False, author: str = "") -> str:
    """Let students see the marks that staff give in the portal, with those to come. `undo` hides them again.

    Rubric lines give the answer away, so work that somebody can still hand in needs `force`.
    """
    work = course.assessment(name)
    if not work.staff_marked:
        raise SoftmarkError(f"{work.name} has no part that staff mark, so there is nothing to publish.")
    if not (undo or force) and (reason := why_not_publish(course, work, datetime.now(timezone.utc))):
        raise OptionError(
            f"{reason} Its rubric would help those who have yet to hand in. Wait, or publish anyway.",
            flag="--force",
        )
    with course.book.transaction():
        if is_published(course, work) == undo:
            course.book.decisions.publish(work.name, not undo, author or login_name())
    if undo:
        return f"The marks that staff gave for {work.name} in the portal are hidden from students."
    waiting = sum(mark.status is Status.UNMARKED for (mark,) in course.marks_of([work]).values())
    rest = f" Marks for {count(waiting, 'student')} are still to come, and show as they are given."
    return f"The marks for {work.name} are published.{rest if waiting else ''}"


def is_published(course: Records, work: Assessment) -> bool:
    return work.name in course.book.decisions.published()


def why_not_publish(course: Records, work: Assessment, now: datetime) -> str:
    """Work with no deadline never closes, so staff's word ends it."""
    holds = own_holds(course, work, now) if work.is_handed_in else []
    return " ".join(hold.reason for hold in holds if not hold.is_undated)


def own_parts(course: Records, work: Assessment, mark: FinalMark) -> list[OwnPart]:
    """`mark` must be the student's own view of it, without drafts."""
    book, attempt, parts = course.book, mark.attempt, []
    if attempt:
        find_answers(book, work, [attempt])
        attempt = book.submissions.get([attempt.id])[attempt.id]
    requests = book.written.requests(work.name, mark.student)
    for scored in mark.staff_items:
        digest = attempt.answer_to(scored.name) if attempt else None
        item = work.staff_marked[scored.name]
        given = staff_mark(mark.decisions, scored.name, digest, item.rubric)
        # A reply may speak of a mark that has since been hidden. One for an earlier answer is not hidden.
        is_shown = any(made.kind is Kind.STAFF_MARK and made.part == scored.name for made in mark.decisions)
        own = [request for request in requests if request.item == scored.name and is_shown]
        answer = book.written.answer(digest) if digest else None
        parts.append(OwnPart(scored.name, item, answer, given, scored.score, own))
    return parts


def model_answers_are_out(course: Records, work: Assessment, now: datetime) -> bool:
    return is_published(course, work) and not (work.is_handed_in and own_holds(course, work, now))


def request_regrade(
    course: Records, work: Assessment, student: str, item: str, text: str, now: datetime
) -> None:
    if not 0 < len(text) <= MAX_MESSAGE:
        raise NotAsked(f"Say what should be looked at again, in up to {MAX_MESSAGE:,} characters.")
    with course.book.transaction():
        mark = course.mark(work, student)
        part = next((part for part in own_parts(course, work, mark) if part.name == item), None)
        if not (part and part.mark):
            raise NotAsked("That part has no mark yet, so there is nothing to regrade.")
        if part.requests and part.requests[-1].text == text and not part.requests[-1].replied:
            return  # the form was sent twice
        if not part.may_ask:
            raise NotAsked(f"You may ask about a part {MAX_REQUESTS} times, each after staff's last reply.")
        counted = mark.attempt.id if mark.attempt else None
        course.book.written.add_request(RegradeRequest(0, work.name, student, item, counted, text, now))


def regrade_requests(
    course: Records, name: str | None = None, student: str | None = None
) -> list[RegradeRequest]:
    """Oldest first, about the parts that the course still has. A dropped student's come only by name."""
    parts = {(work.name, item) for work in course.assessments() for item in work.staff_marked}
    requests = course.book.written.requests(name and course.assessment(name).name, student)
    if requests and not student:
        in_class = {member.id for member in course.book.roster.marked()}
        requests = [request for request in requests if request.student in in_class]
    return [request for request in requests if (request.assessment, request.item) in parts]


def answer_request(
    course: Records, marking: Marking, group: AnswerGroup, given: Given, version: str, reply: str, marker: str
) -> None:
    """Save a mark together with the reply to the open request of the group's first student."""
    if not 0 < len(reply) <= MAX_MESSAGE:
        raise SoftmarkError(f"Write a reply of up to {MAX_MESSAGE:,} characters. Nothing was saved.")
    with course.book.transaction():
        requests = course.book.written.requests(marking.work.name, group.students[0])
        if not (own := [request for request in requests if request.item == marking.name]):
            raise Overtaken("This student has not asked for a regrade of this part. Nothing was saved.")
        if own[-1].replied and (own[-1].reply, own[-1].replied_by) != (reply, marker):
            raise Overtaken(f"{own[-1].replied_by} has answered this request already. Nothing was saved.")
        # The new mark is no more hidden than the one that the student sees.
        visible = course.mark(marking.work, group.students[0]).decisions
        seen = staff_mark(visible, marking.name, group.answer, marking.item.rubric)
        marking.save(group, given, version, marker, is_draft=not seen or seen.draft)
        course.book.written.reply(own[-1].id, reply, marker)
