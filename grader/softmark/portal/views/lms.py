"""Staff see what the LMS has been told, and whose account is whose. An instructor changes both."""

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...model.lti import Platform
from ...model.user import Role
from ...wording import count
from ..sheets import ROWS
from ..visitors import instructors_only, page, site, staff, term
from .people import ROLES
from .work import NUMBER


@staff.get("/lms")
def lms() -> Reply:
    """A large class's marks are compared with the LMS's for one piece of work at a time."""
    names = [work.name for work in term().in_use()] if len(term().roster()) > ROWS else []
    only = request.args["work"] if request.args.get("work") in names else next(reversed(names), None)
    return page("lms", status=term().lti_status(only), names=names, only=only)


@staff.post("/lms/invite")
@instructors_only
def invite_lms() -> Reply:
    return page("lms_invitation", address=term().registration_url(site().url))


@staff.post("/lms/add")
@instructors_only
def add_lms() -> Reply:
    issuer, client_id, auth_url, token_url, keys_url = (
        request.form[name].strip() for name in Platform._fields[:5]
    )
    term().add_platform(Platform(issuer, client_id, auth_url, token_url, keys_url))
    return _back(".lms", f"{issuer} is registered. Now open the portal once from your course there.")


@staff.post(f"/lms/courses/{NUMBER}")
@instructors_only
def link_lms_course(number: int) -> Reply:
    if "unlink" in request.form:
        course = term().unlink_course(number, request.form["context"])
        return _back(".lms", f"{course.title} is not linked, and its members cannot sign in from there.")
    course = term().link_course(number, request.form["context"])
    return _back(".lms", f"{course.title} is linked. Its roster is being fetched.")


@staff.post(f"/lms/columns/{NUMBER}")
@instructors_only
def overwrite_lms_column(number: int) -> Reply:
    column = term().overwrite_column(number, request.form["url"])
    return _back(".lms", f"The marks for {column.assessment} will replace those in the LMS.")


@staff.post("/lms/sync")
@instructors_only
def sync_lms() -> Reply:
    term().sync_now(everything="everything" in request.form)
    return _back(".lms", "That starts in a moment. Reload this page to follow it.")


@staff.get("/accounts")
def accounts() -> Reply:
    return page("accounts", listed=term().list_accounts(), enrolled=term().roster())


@staff.post("/accounts")
@instructors_only
def assign_accounts() -> Reply:
    form = request.form
    if "revoke" in form:
        user = term().revoke_account(form["account"])
        return _back(".accounts", f"{user.name} is signed out, and cannot sign in with that account.")
    people: dict[str, tuple[Role, str]] = {}
    for account, kind, who in zip(form.getlist("account"), form.getlist("kind"), form.getlist("who")):
        if kind == "student" and not who.strip():
            abort(400, "Say which student on the roster it is, or choose a new student. Nothing was changed.")
        if kind:
            people[account] = (
                ("student", "") if kind == "new" else (ROLES.get(kind) or abort(400), who.strip())
            )
    return _back(".accounts", f"Matched {count(len(term().assign_accounts(people)), 'account')}.")


def _back(endpoint: str, message: str) -> Reply:
    flash(message)
    return redirect(url_for(endpoint), 303)
