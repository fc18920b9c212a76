"""Staff see who can sign in. An instructor makes and revokes links, and gives extra time."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...api import access
from ...gradebook.links import Role
from ..visitors import instructors_only, page, site, staff, visitor
from .work import download

ROLES: dict[str, Role] = {"student": "student", "ta": "ta", "instructor": "instructor"}


@staff.get("/people")
def people() -> Reply:
    holders = site().links.holders()
    return page(
        "people",
        enrolled=site().book.roster.enrolled(),
        linked={one.id for one in holders if one.role == "student"},
        colleagues=[one for one in holders if one.role != "student"],
        extra=site().sittings.extra_time(),
    )


@staff.post("/people/links.csv")
@instructors_only
def missing_links() -> Reply:
    with TemporaryDirectory() as folder:
        if access.write_links(site().catalog.course, out := Path(folder, "links.csv"), url=site().url):
            return download(out.read_bytes(), out.name)
    return _back("Every student has a link already.")


@staff.post("/people/link")
@instructors_only
def link() -> Reply:
    course, who = site().catalog.course, " ".join(request.form["who"].split())
    role = ROLES.get(request.form["role"]) or abort(400)
    if role != "student" and who == visitor().id:
        abort(400, "That would sign you out. To replace your own link, use `softmark links`.")
    if "revoke" in request.form:
        access.revoke_link(course, who, staff=role != "student")
        return _back(f"{who} is signed out, and their link no longer works.")
    return page("link", who=who, link=access.new_link(course, who, role, url=site().url))


@staff.post("/people/extra-time")
@instructors_only
def extra_time() -> Reply:
    percent = request.form.get("percent", -1, type=int)
    (student,) = access.set_extra_time(site().catalog.course, request.form["who"], percent)
    return _back(f"{student.name or student.id} has {percent}% extra time.")


def _back(message: str) -> Reply:
    flash(message)
    return redirect(url_for(".people"), 303)
