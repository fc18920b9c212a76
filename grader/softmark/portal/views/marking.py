"""Staff mark one written item across the class, and change its rubric as they go."""

from typing import Any

from flask import abort, flash, redirect, request, session, url_for
from flask.typing import ResponseReturnValue as Reply
from msgspec.structs import replace

from ...api.marking import AnswerGroup, Marking, Overtaken
from ...course.written import RubricLine
from ...errors import SoftmarkError
from ...model.attempt import BLANK
from ...model.written import Given
from ..unnamed import upload_name, without_file_names
from ..visitors import instructors_only, now, page, site, staff, term, visitor
from .class_marks import named
from .work import handed_in_file

ITEM = "/work/<name>/marking/item"  # an item's name may hold anything, so it goes in the query


def typed(field: str) -> str:
    return request.form.get(field, "").replace("\r\n", "\n").strip()


@staff.get("/work/<name>/marking")
def marking(name: str) -> Reply:
    if not (work := named(name)).staff_marked:
        abort(404)
    return page("marking", assessment=work, markings=term().markings(work))


@staff.post("/work/<name>/marking/publish")
@instructors_only
def publish(name: str) -> Reply:
    undo, force = "undo" in request.form, "force" in request.form
    flash(term().publish(named(name).name, undo=undo, force=force, author=visitor().id))
    return redirect(url_for(".marking", name=name), 303)


@staff.get(ITEM)
def marking_item(name: str) -> Reply:
    marking = _marking(name, fresh=True)
    return page("marking_item", marking=marking, students=term().students(), show_names=_shows_names())


@staff.post(f"{ITEM}/next")
def next_answer(name: str) -> Reply:
    return _onwards(_marking(name), request.form.get("after", ""))


@staff.get(f"{ITEM}/answer")
def marked_answer(name: str) -> Reply:
    return _answer_page(*_group(name))


@staff.post(f"{ITEM}/answer")
def save_mark(name: str) -> Reply:
    marking, group = _group(name)
    version, marker, student = request.form.get("version", ""), visitor().id, _student(marking)
    try:
        if "reply" in request.form and student:
            term().answer_request(marking, group, _given(group), version, typed("reply"), marker)
            flash("The mark and your reply are saved.")
            return redirect(url_for(".regrade_requests"), 303)
        marking.save(group, _given(group), version, marker)
    except SoftmarkError as error:
        return _answer_page(marking, group, str(error)), 409 if isinstance(error, Overtaken) else 400
    if not student:
        return _onwards(marking, group.key)
    flash("The mark is saved.")
    if "regrade" in request.args:
        return redirect(url_for(".regrade_requests"), 303)
    return redirect(url_for(".student_work", name=name, id=group.students[0]), 303)


@staff.get(f"{ITEM}/whole")
def whole_work(name: str) -> Reply:
    marking, group = _group(name)
    work, show_names = term().submission(group.attempt or abort(404)), _shows_names()
    files, uploads = marking.work.whole(work), list[str | None](work.files)
    if not show_names:  # what has no name is not a file, but says why none can be shown
        files = [("", html if name else without_file_names(html)) for name, html in files]
        uploads = [upload_name(name, index) for index, name in enumerate(work.files)]
    return page("marking_whole", marking=marking, files=files, uploads=uploads, show_names=show_names)


@staff.get(f"{ITEM}/files/<int:index>")
def marked_file(name: str, index: int) -> Reply:
    """The address has no attempt's number, which is on its student's page."""
    return handed_in_file(_group(name)[1].attempt or abort(404), index, named=_shows_names())


@staff.post(f"{ITEM}/rubric")
def change_rubric(name: str) -> Reply:
    marking, form = _marking(name), request.form
    line = None if "remove" in form else _rubric_line("points", "text")
    try:
        if "line" in form:
            was = _rubric_line("was_points", "was_text")
            term().change_rubric_line(marking.work, marking.name, form["line"], line, was)
        else:
            term().add_rubric_line(marking.work, marking.name, line or abort(400))
    except Overtaken as error:
        abort(409, str(error))
    site().reload()
    if site().broken:
        flash("The rubric is saved, but is not in force until the course's fault is put right.", "warn")
    else:
        flash("The rubric is changed, for every mark that uses it.")
    whose: dict[str, Any] = {
        key: request.args[key] for key in ("answer", "student", "regrade") if key in request.args
    }
    endpoint = ".marked_answer" if whose else ".marking_item"
    return redirect(url_for(endpoint, name=name, item=marking.name, **whose), 303)


@staff.get("/requests")
def regrade_requests() -> Reply:
    requests = term().regrade_requests()
    return page("regrade_requests", requests=requests, students=term().students(), show_names=_shows_names())


def _marking(name: str, fresh: bool = False) -> Marking:
    work, item = named(name), request.args.get("item", "")
    return term().marking_of(work, item, fresh=fresh) if item in work.staff_marked else abort(404)


def _student(marking: Marking) -> str | None:
    """A regrade request's number stands for its student, so that the address does not name them."""
    if (number := request.args.get("regrade")) is None:
        return request.args.get("student")
    asked = {str(one.id): one.student for one in term().regrade_requests(marking.work.name)}
    return asked.get(number) or abort(404, "That request is no longer in the queue.")


def _group(name: str) -> tuple[Marking, AnswerGroup]:
    """The address names equal answers or, for one student alone, that student."""
    marking = _marking(name)
    if (student := _student(marking)) is not None:
        return marking, marking.group_of(student) if term().students_named([student]) else abort(404)
    if not marking.group(key := request.args.get("answer", "")):
        marking = _marking(name, fresh=True)
    gone = "That answer no longer counts for anybody: a later attempt may have taken its place."
    return marking, marking.group(key) or abort(404, gone)


def _onwards(marking: Marking, after: str) -> Reply:
    name, item = marking.work.name, marking.name
    if not (group := marking.take_next(visitor().id, now(), after)):  # more may have been handed in
        marking = _marking(name, fresh=True)
        group = marking.take_next(visitor().id, now(), after)
    if group:
        return redirect(url_for(".marked_answer", name=name, item=item, answer=group.key), 303)
    if marking.progress.left:
        flash(
            f"What is left of {item} is open on other markers' screens, or you have just skipped it.", "info"
        )
    else:
        flash(f"Every answer to {item} is marked.")
    return redirect(url_for(".marking", name=name), 303)


def _answer_page(marking: Marking, group: AnswerGroup, refusal: str = "") -> str:
    standing, student = marking.standing(group), _student(marking)
    is_free = standing.is_complete or student is not None
    requests = term().regrade_requests(marking.work.name, student) if student else []
    counted = term().mark(marking.work, student, drafts=True).attempt if student and requests else None
    show_names = _shows_names() or not group.answer  # work on paper is found by its name
    if (answer := marking.answer(group)) and not show_names:
        answer = replace(
            answer, cause=without_file_names(answer.cause, (marking.name, marking.item.function))
        )
    return page(
        "marking_answer",
        marking=marking,
        group=group,
        answer=answer,
        is_replaced=counted is not None and counted.answer_to(marking.name) != group.answer,
        standing=standing,
        is_alone=student is not None,
        holder=visitor().id if is_free else marking.hold(group, visitor().id, now()),
        requests=[asked for asked in requests if asked.item == marking.name],
        students=term().students_named(group.students[:20]) if show_names else [],
        refusal=refusal,
    )


def _given(group: AnswerGroup) -> Given:
    """A key pressed once too often must not give a mark that nobody chose."""
    lines, points = tuple(sorted(set(request.form.getlist("lines")))), typed("points")
    if not (lines or points or "no_line" in request.form or group.answer == BLANK):
        raise SoftmarkError("Nothing was chosen, so no mark was saved.")
    by_rubric = "by_rubric" in request.form and (
        group.answer != BLANK or bool(lines or "no_line" in request.form)
    )
    return Given(lines if by_rubric else None, _number(points or "0"), typed("comment"))


def _rubric_line(points: str, text: str) -> RubricLine:
    return RubricLine(_number(typed(points)), " ".join(typed(text).split()))


def _number(text: str) -> float:
    try:
        return round(float(text.replace("−", "-").replace(",", ".")), 4)
    except ValueError:
        raise SoftmarkError(f"{text[:40]!r} is not a number of points, so nothing was saved.") from None


def _shows_names() -> bool:
    if "names" in request.args:
        session["shows_names"] = request.args["names"] == "1"
    return session.get("shows_names", False)
