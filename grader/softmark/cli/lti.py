"""`softmark lti ...`, and `softmark accounts`."""

import json
import shlex
from typing import TYPE_CHECKING

import click

from ..wording import count, some
from .base import Failure, main, open_term
from .output import say
from .serve import url_option

if TYPE_CHECKING:
    from ..model.user import Role

CANVAS = {
    "issuer": "https://canvas.instructure.com",
    "auth_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
    "token_url": "https://sso.canvaslms.com/login/oauth2/token",
    "keys_url": "https://sso.canvaslms.com/api/lti/security/jwks",
}


@main.group()
def lti() -> None:
    """Join the portal to Canvas, Moodle or another LMS."""


@lti.command()
@click.option("--canvas-json", is_flag=True, help="Print the JSON for a Canvas developer key instead.")
@url_option
def register(canvas_json: bool, url: str | None) -> None:
    """Print the address with which an LMS's administrator registers the portal, once."""
    if not url:
        raise Failure("Give the address at which the LMS will reach the portal, with --url or $SOFTMARK_URL.")
    term = open_term()
    click.echo(
        json.dumps(term.canvas_configuration(url), indent=2) if canvas_json else term.registration_url(url)
    )


@lti.command()
@click.option("--client-id", required=True, metavar="ID", help="What the LMS calls the portal.")
@click.option("--canvas", is_flag=True, help="Use the addresses of the Canvas that Instructure hosts.")
@click.option("--issuer", metavar="URL", help="What the LMS calls itself.")
@click.option("--auth-url", metavar="URL", help="Where it authenticates.")
@click.option("--token-url", metavar="URL", help="Where it gives access tokens.")
@click.option("--keys-url", metavar="URL", help="Where it publishes its keys.")
@click.option("--audience", metavar="TEXT", help="Of requests for tokens. Default: the token URL.")
def add(client_id: str, canvas: bool, audience: str | None, **given: str | None) -> None:
    """Enter an LMS in which the portal was registered by hand."""
    from ..model.lti import Platform

    found = {name: given[name] or (hosted if canvas else "") for name, hosted in CANVAS.items()}
    if lacking := [f"--{name.replace('_', '-')}" for name, value in found.items() if not value]:
        raise Failure(f"Give {some(lacking)}, or else --canvas.")
    issuer, auth_url, token_url, keys_url = found.values()
    open_term().add_platform(Platform(issuer, client_id, auth_url, token_url, keys_url, audience or ""))
    say([f"{issuer} is registered. Now open the portal once from your course there."])


@lti.command()
@click.argument("number", type=int)
def remove(number: int) -> None:
    """Forget the LMS that `status` lists under NUMBER, and unlink its courses."""
    open_term().remove_platform(number)
    say([f"LMS {number} is no longer registered."])


@lti.command()
@click.argument("number", type=int)
@click.option("--undo", is_flag=True, help="Unlink it, or refuse its request.")
def link(number: int, undo: bool) -> None:
    """Link the LMS course that `status` lists under NUMBER. Its instructors become instructors here."""
    term = open_term()
    course = term.unlink_course(number) if undo else term.link_course(number)
    say([f"{course.title} is {'not ' if undo else ''}linked."])


@lti.command()
@click.argument("number", type=int)
def overwrite(number: int) -> None:
    """Send marks to the held column that `status` lists under NUMBER, over any that it has."""
    say([f"The marks for {open_term().overwrite_column(number).assessment} will replace those in the LMS."])


@lti.command()
@click.option("--everything", is_flag=True, help="Also send again the marks that the LMS has acknowledged.")
def sync(everything: bool) -> None:
    """Have the running portal fetch the roster and send marks now."""
    open_term().sync_now(everything=everything)
    say(["The portal does that within a few seconds, or when it next starts."])


@lti.command()
def status() -> None:
    """List the registered systems and their courses, and the marks that are unsent, with why."""
    found = open_term().lti_status()
    if not found.platforms:
        say(["No LMS is registered. Begin with `softmark lti register`."])
        return
    for platform in found.platforms:
        say([f"LMS {platform.id}: {platform.issuer}, client id {platform.client_id}"])
        options = {name: getattr(platform, name) for name in ("client_id", *CANVAS, "audience")}
        given = (f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value)
        say([f"  For a new term at the same address: softmark lti add {shlex.join(given)}"])
        for course in (course for course in found.courses if course.platform == platform.id):
            state = "linked" if course.linked else f"not linked; opened by {course.asked_by}"
            say([f"  Course {course.id}: {course.title} ({state})"])
            say(f"    {fault}" for fault in (course.fetch_fault, course.send_fault) if fault)
            say(
                f"    {column.assessment} is held. {column.hold} "
                f"To send anyway: softmark lti overwrite {column.id}"
                for column in found.columns
                if column.course == course.id and column.hold
            )
    say([f"{count(found.sent, 'mark')} sent, and {len(found.unsent)} unsent."])
    say(f"  {mark.student}, {mark.assessment}: {reason}" for mark, reason in found.unsent)
    say(f"Held back in {held.assessment} for {some(held.students)}. {held.reason}" for held in found.held)


@main.command()
@click.argument("account", required=False)
@click.option("--student", metavar="STUDENT", help="It is this student's.")
@click.option(
    "--role", type=click.Choice(["student", "ta", "instructor"]), help="It is somebody new, in this role."
)
@click.option("--revoke", is_flag=True, help="Sign it out, and keep it out.")
def accounts(account: str | None, student: str | None, role: "Role | None", revoke: bool) -> None:
    """List people's accounts in an LMS or with OpenID, or say whose one is. ACCOUNT is its email or login."""
    term = open_term()
    if [bool(student), bool(role), revoke].count(True) != bool(account):
        raise Failure("Give an account with one of --student, --role and --revoke, or nothing for a list.")
    if account and revoke:
        say([f"{term.revoke_account(account).name}: revoked"])
    elif account:
        (user,) = term.assign_accounts({account: (role or "student", student or "")})
        say([f"{account} signs in as {user.id} ({user.role})."])
    elif not (listed := term.list_accounts()):
        say(["Nobody has come from an LMS, or signed in with OpenID."])
    else:
        for known, sign_in, doubt, _ in listed:
            if sign_in:
                who = sign_in.user.role if sign_in.user.is_staff else sign_in.user.id
                say([f"{known.label}: {who}{', revoked' if sign_in.revoked else ''}"])
            else:
                say([f"{known.label}: waiting, {doubt or 'fits nobody on the roster'}"])
