"""Staff decide about one student's work. A TA may set a mark; deadlines and the rest are an instructor's."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...api.term import decisions
from ...gradebook.records import Kind
from ..visitors import instructors_only, site, staff, visitor
from .class_marks import named


@staff.post("/work/<name>/override")
def override(name: str) -> Reply:
    form, course, author = request.form, site().catalog.course, visitor().id
    if "undo" in form:
        decisions.withdraw(course, named(name).name, form["student"], Kind.OVERRIDE, author=author)
        return _back(name, "The override is withdrawn.")
    decisions.override(
        course,
        named(name).name,
        form["student"],
        form["points"],
        reason=form["reason"],
        extra_credit="extra_credit" in form,
        author=author,
    )
    return _back(name, "The mark is set.")


@staff.post("/work/<name>/extend")
@instructors_only
def extend(name: str) -> Reply:
    form, course, author = request.form, site().catalog.course, visitor().id
    if "undo" in form:
        decisions.withdraw(course, named(name).name, form["student"], Kind.EXTENSION, author=author)
        return _back(name, "The extension is withdrawn.")
    decisions.extend(
        course, named(name).name, form["student"], until=form["until"], reason=form["reason"], author=author
    )
    if not named(name).policy.due:
        return _back(name, "The extension is recorded. It has no effect until this work has a deadline.")
    return _back(name, "The deadline is moved.")


@staff.post("/work/<name>/excuse")
@instructors_only
def excuse(name: str) -> Reply:
    form, course, author = request.form, site().catalog.course, visitor().id
    if "undo" in form:
        decisions.withdraw(course, named(name).name, form["student"], Kind.EXCUSE, author=author)
        return _back(name, "This work counts again.")
    decisions.excuse(course, named(name).name, form["student"], reason=form["reason"], author=author)
    return _back(name, "This work is left out of their total.")


@staff.post("/work/<name>/discard")
@instructors_only
def discard(name: str) -> Reply:
    form, course, author = request.form, site().catalog.course, visitor().id
    number = form.get("attempt", 0, type=int)
    if "undo" in form:
        decisions.withdraw(
            course, named(name).name, form["student"], Kind.DISCARD, part=str(number), author=author
        )
        return _back(name, f"Attempt {number} can count again.")
    decisions.discard(course, named(name).name, form["student"], number, reason=form["reason"], author=author)
    return _back(name, f"Attempt {number} no longer counts.")


def _back(name: str, message: str) -> Reply:
    flash(message)
    return redirect(url_for(".student_work", name=name, id=request.form["student"]), 303)
