"""A student sits a quiz: start, draft, review, hand in, result."""

from typing import NamedTuple

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...formats.stored_answers import stored_answers
from ...gradebook.assessments import QUIZ
from ...gradebook.records import Attempt
from ...gradebook.sittings import Sitting
from ...quiz import Part
from ...quiz.arithmetic import Unreadable
from ...quiz.papers import Paper
from ...quiz.reading import MAX_LENGTH, echo, read_answer
from ...quiz.store import PaperStore
from ...results import Item, Report
from ..sittings import Candidate
from ..visitors import now, page, site, students, visitor
from .work import NUMBER, is_hidden, mark_of, own_attempt, released, report_of


class Reading(NamedTuple):
    """How a typed answer will be understood. It says nothing of whether it is right."""

    text: str
    readable: bool


class Script(NamedTuple):
    """A paper with what was written on it, and how that was marked, by column."""

    paper: Paper
    typed: dict[str, str]
    items: dict[str, Item]


def typed_in(name: str) -> str:
    return ", ".join(request.form.getlist(name)).strip()[:MAX_LENGTH]


def script_of(attempt: Attempt, report: Report | None) -> Script | None:
    """None if the paper has since been set aside."""
    (work,) = site().book.submissions.files([attempt])
    sheet = stored_answers(work)
    paper = PaperStore(site().catalog.course, attempt.assessment.removeprefix(QUIZ)).get(sheet.seat)
    if not paper or paper.id != sheet.paper:
        return None
    return Script(paper, sheet.answers, dict(zip(paper.key, report.items if report else ())))


@students.get("/quizzes/<name>")
def quiz(name: str) -> Reply:
    with site().turn(visitor().id):
        candidate = _candidate(name)
        if (sitting := candidate.current) and candidate.is_over(sitting, now()):
            return _time_is_up(candidate, sitting)
    if sitting:
        return _sitting_page("paper", candidate, sitting, sitting.answers)
    assessment = candidate.assessment
    attempts = site().book.submissions.attempts(assessment.name, candidate.student)
    if is_hidden(assessment, mark := mark_of(assessment, candidate.student)):
        abort(404)
    return page("quiz", candidate=candidate, assessment=assessment, mark=mark, attempts=attempts)


@students.post("/quizzes/<name>/start")
def start_quiz(name: str) -> Reply:
    with site().turn(visitor().id):
        candidate = _candidate(name)
        if candidate.may_start(now()):
            candidate.start(now())
        elif not candidate.current:
            abort(403, "This quiz has closed, or you have no attempt left.")
    return redirect(url_for(".quiz", name=name), 303)


@students.post(f"/quizzes/<name>/{NUMBER}/<any(draft, save, review, finish):step>")
def answer_quiz(name: str, number: int, step: str) -> Reply:
    """Every step saves the answers. `draft` is the page's script doing so by itself."""
    with site().turn(visitor().id):
        candidate = _candidate(name)
        sitting = next((one for one in candidate.sittings if one.number == number), None) or abort(404)
        if sitting.submission or candidate.is_over(sitting, now()):
            return ({"over": True}, 409) if step == "draft" else _time_is_up(candidate, sitting)
        paper = candidate.paper(sitting)
        typed = {place: typed_in(place) for place in paper.key}
        if typed != sitting.answers:
            candidate.save(sitting, typed, now())
        if step == "finish":
            return redirect(url_for(".quiz_result", number=candidate.hand_in(sitting, now())), 303)
    if step == "draft":
        readings = {place: one._asdict() for place, one in _readings(paper, typed).items()}
        return {"readings": readings, "left": _seconds_left(candidate, sitting)}
    if step == "review":
        return _sitting_page("review", candidate, sitting, typed)
    flash("Your draft is saved.")
    return redirect(url_for(".quiz", name=name), 303)


@students.get(f"/results/{NUMBER}")
def quiz_result(number: int) -> Reply:
    assessment, attempt = own_attempt(number)
    if assessment.kind != "quiz":
        abort(404)
    report = report_of(attempt)
    return page(
        "quiz_result",
        assessment=assessment,
        attempt=attempt,
        report=report,
        script=script_of(attempt, report),
        mark=mark_of(assessment, attempt.student),
        solved=site().answers_may_go(assessment, now()),
    )


def _candidate(name: str) -> Candidate:
    return site().candidate(released(QUIZ + name), visitor().id)


def _time_is_up(candidate: Candidate, sitting: Sitting) -> Reply:
    flash("This attempt has ended. What counts is what was saved by then.")
    number = sitting.submission or candidate.hand_in(sitting, sitting.saved)
    return redirect(url_for(".quiz_result", number=number), 303)


def _sitting_page(template: str, candidate: Candidate, sitting: Sitting, typed: dict[str, str]) -> Reply:
    paper = candidate.paper(sitting)
    return page(
        template,
        paper=paper,
        sitting=sitting,
        typed=typed,
        readings=_readings(paper, typed),
        ends=candidate.ends(sitting),
        left=_seconds_left(candidate, sitting),
    )


def _seconds_left(candidate: Candidate, sitting: Sitting) -> float | None:
    ends = candidate.ends(sitting)
    return (ends - now()).total_seconds() if ends else None


def _readings(paper: Paper, typed: dict[str, str]) -> dict[str, Reading]:
    return {place: _reading(part, typed.get(place, "")) for place, part in paper.parts.items()}


def _reading(part: Part, typed: str) -> Reading:
    try:
        return Reading(f"Read as {echo(part, read_answer(part, typed))}" if typed else "", True)
    except Unreadable as why:
        return Reading(f"Cannot be read: {why}.", False)
