"""Register an LMS, and link its courses."""

import secrets
from datetime import timedelta
from typing import Any

from ..errors import SoftmarkError
from ..lms.lti import registering
from ..lms.lti.keys import Tickets, public_keys
from ..model.account import Refusal, is_safe_address
from ..model.lti import LmsCourse, Platform
from .access import portal_address, safe_portal_address
from .records import Records

INVITATIONS = Tickets("invitation", timedelta(days=14))


def lti_keys(course: Records) -> dict[str, Any]:
    return public_keys(course.state)


def canvas_configuration(course: Records, url: str) -> dict[str, Any]:
    return registering.canvas_configuration(course.settings.title, portal_address(url))


def registration_url(course: Records, url: str) -> str:
    """With this, an LMS's administrator can register the portal once."""
    invitation = INVITATIONS.issue(course.secret, id=secrets.token_urlsafe(12))
    return f"{safe_portal_address(url)}/lti/register/{invitation}"


def register_platform(course: Records, invitation: str, configuration: str, token: str, url: str) -> Platform:
    book = course.book
    if not (ticket := INVITATIONS.open(course.secret, invitation)):
        raise Refusal("This address has expired, or is not whole. Ask the course's instructor for a new one.")
    if not configuration:
        raise Refusal("Give this address to your LMS, where it asks for a dynamic registration URL.")
    if not book.accounts.spend(ticket["id"], INVITATIONS.expiry()):
        raise Refusal("This address has been used. Ask the course's instructor for a new one.")
    try:
        platform = registering.register(configuration, token, course.settings.title, url)
        with book.transaction():
            if any(known[:2] == platform[:2] for known in book.lti.platforms()):
                raise SoftmarkError("That LMS is registered already, with the same client id.")
            add_platform(course, platform)
    except SoftmarkError as error:
        book.accounts.refund(ticket["id"])
        raise Refusal(f"The portal was not registered. {error}") from None
    return platform


def add_platform(course: Records, platform: Platform) -> None:
    """To correct its addresses, add it again."""
    if not (platform.issuer and platform.client_id):
        raise SoftmarkError("An LMS needs its issuer and a client id.")
    for url in (platform.auth_url, platform.token_url, platform.keys_url):
        if not (is_safe_address(url) and url.isprintable()):
            raise SoftmarkError(f"{url!r} cannot be an LMS's address. It must start with https://.")
    course.book.lti.add_platform(platform)


def remove_platform(course: Records, number: int) -> None:
    with course.book.transaction():
        if number not in {platform.id for platform in course.book.lti.platforms()}:
            raise SoftmarkError(f"There is no LMS number {number}. `softmark lti status` lists them.")
        for lms in course.book.lti.courses():
            if lms.platform == number:
                unlink_course(course, lms.id)
        course.book.lti.remove_platform(number)


def link_course(course: Records, number: int, context: str | None = None) -> LmsCourse:
    """Its members can then sign in, with the roles that they have there."""
    with course.book.transaction():
        lms = _numbered(course, number, context)
        course.book.lti.link_course(number)
    return lms


def unlink_course(course: Records, number: int, context: str | None = None) -> LmsCourse:
    """Its members are signed out. The roster, who is who, and all marks stay as they are."""
    book = course.book
    with book.transaction():
        lms = _numbered(course, number, context)
        only_there = [digest for digest, roles in book.lti.members().items() if set(roles) == {number}]
        book.users.close_sessions(only_there)
        book.lti.remove_course(number)
    return lms


def _numbered(course: Records, number: int, context: str | None) -> LmsCourse:
    """Numbers are used again, so an old page also says which course it showed."""
    for lms in course.book.lti.courses():
        if lms.id == number and context in (None, lms.context):
            return lms
    raise SoftmarkError(f"There is no LMS course number {number}. `softmark lti status` lists them.")
