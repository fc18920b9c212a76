"""Endless practice. A variant is a number in the address, so nothing about it needs storing."""

import secrets
from collections import defaultdict

from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...quiz import Question
from ...quiz.marking import mark_variant
from ...quiz.papers import column
from ...results import Verdict
from .. import practice
from ..visitors import now, page, site, students, visitor
from .quizzes import typed_in
from .work import NUMBER


@students.get("/practice")
def topics() -> Reply:
    catalog, by_topic = site().catalog, defaultdict[str, list[Question]](list)
    for question in _open_questions().values():
        by_topic[question.topic].append(question)
    order = dict.fromkeys([*catalog.course.settings.assignments, *sorted(by_topic)])
    known = practice.outcomes(catalog, site().book, visitor().id, now())
    outcomes = {
        topic: [known.get(one.name) for one in by_topic[topic]] for topic in order if topic in by_topic
    }
    return page("topics", outcomes=outcomes)


@students.get("/practice/next")
def next_question() -> Reply:
    catalog, topic = site().catalog, request.args.get("topic") or None
    offered = [one for one in _open_questions().values() if topic in (None, one.topic)]
    known = practice.outcomes(catalog, site().book, visitor().id, now())
    question = practice.choose(offered or abort(404), known, request.args.get("after", ""))
    return redirect(url_for(".practise", name=question.name, number=secrets.randbits(31), topic=topic))


@students.route(f"/practice/<name>/{NUMBER}", methods=["GET", "POST"])
def practise(name: str, number: int) -> Reply:
    catalog, student, step = site().catalog, visitor().id, request.form.get("step")
    question = _open_questions().get(name) or abort(404)
    variant = practice.variant_for(catalog, site().book, student, question, number)
    if variant is None:
        return page("practice", question=question, variant=None)
    typed = {place: typed_in(place) for place in (column(1, index) for index in range(len(variant.parts)))}
    marks = dict(zip(typed, mark_variant(variant, list(typed.values()), question)))
    verdicts = {mark.verdict for mark in marks.values()}
    right = verdicts == {Verdict.PASSED}
    if right or Verdict.WRONG in verdicts or step == "solution":
        site().sittings.record_practice(student, name, str(number), right)
    open_parts = [pair for pair in zip(typed, variant.parts) if marks[pair[0]].verdict is not Verdict.PASSED]
    hints = [(place, mistake.hint) for place, part in open_parts for mistake in part.mistakes]
    given = max(0, request.form.get("hints", 0, type=int)) + (step == "hint")
    return page(
        "practice",
        question=question,
        variant=variant,
        typed=typed,
        marks=marks,
        right=right,
        solved=right or step == "solution",
        hints=hints[:given],
        more_hints=given < len(hints),
    )


def _open_questions() -> dict[str, Question]:
    return practice.open_questions(site().catalog, site().book, visitor().id, now())
