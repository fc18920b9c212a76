"""Check that this machine can run the course, and say how to mend what it cannot."""

import json
import os
import shutil
import ssl
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from ..course.secret import fingerprint
from ..errors import SoftmarkError
from ..grading.judge import open_launcher
from ..grading.session import WORKER_MODULE
from ..model.lti import KEY_FILE
from ..sandbox.forked import open_sandbox
from ..wording import count
from .access import safe_portal_address
from .provider import SECRET_VARIABLE, check_issuer, discovery_url
from .records import Records
from .serving import load_all

LEAST_FREE = 1 << 30
URL_SECONDS = 10


class Checked(NamedTuple):
    subject: str
    is_well: bool
    said: str  # what was found or, if it is not well, how to mend it


def doctor(course: Records, url: str | None = None) -> Iterator[Checked]:
    """`url` is the portal's address, if one is running."""
    checks: dict[str, Callable[[Records], str]] = {
        "course": _course,
        "sandbox": _sandbox,
        "packages": partial(_packages, is_served=bool(url)),
        "database": _database,
        "disk": _disk,
        **({"openid": _openid} if course.settings.openid else {}),
        "lti": _lti,
        "url": partial(_url, url=url),
    }
    for subject, check in checks.items():
        try:
            yield Checked(subject, True, check(course))
        except SoftmarkError as error:
            yield Checked(subject, False, str(error))
        except OSError as error:
            yield Checked(subject, False, f"{error}. Run softmark as the user who owns the course's folder.")


def _course(course: Records) -> str:
    load_all(course)
    return f"Its settings and its secret can be read, with {count(len(course.names), 'piece')} of work."


def _sandbox(course: Records) -> str:
    server = open_sandbox(WORKER_MODULE, 512, ())
    server.close()
    return f"Students' code is confined by {server.isolation}."


def _packages(course: Records, is_served: bool) -> str:
    if is_served and not (find_spec("flask") and find_spec("waitress")):
        raise SoftmarkError("The portal needs Flask and waitress. Run: pip install 'softmark[portal]'")
    skipped = {own.name: why for own in course.assignments if (why := own.why_skipped)}
    checked = (own for own in course.assignments if own.name not in skipped)
    needing = {own.settings.packages: own for own in checked if own.settings.packages}
    for assignment in needing.values():
        open_launcher(assignment, sandbox=True).close()
    names = ", ".join(sorted({name for packages in needing for name in packages}))
    said = [f"These load in the sandbox: {names}."] if names else []
    said += [f"Before you use it, {name} {why}." for name, why in skipped.items()]
    return " ".join(said) or "No assignment needs more than numpy."


def _database(course: Records) -> str:
    if not course.has_gradebook:
        return "There is no gradebook yet. The first command that records something will make one."
    course.book.database.check()
    return f"{course.book.database.name} can be read and written."


def _disk(course: Records) -> str:
    places = {course.state: "Free some", Path(tempfile.gettempdir()): "Free some or set TMPDIR"}
    for folder, fix in places.items():
        with tempfile.TemporaryFile(dir=folder):
            if (free := shutil.disk_usage(folder).free) < LEAST_FREE:
                raise SoftmarkError(f"{folder} has only {free >> 20} MB free. {fix}, to have at least 1 GB.")
    return f"{shutil.disk_usage(course.state).free >> 30} GB are free for the course."


def _openid(course: Records) -> str:
    settings = course.settings.openid
    assert settings
    url = discovery_url(settings)
    from ..lms.deadline import TimedSession

    try:
        with TimedSession() as session:
            check_issuer(settings, str(session.get(url).json()["issuer"]))
    except (OSError, ValueError, KeyError, TypeError):
        raise SoftmarkError(
            f"No OpenID provider answers at {url}. Check the `issuer` of `openid` in course.yaml."
        ) from None
    has_secret = os.environ.get(SECRET_VARIABLE, "").strip()
    lack = "" if has_secret else f" {SECRET_VARIABLE} is not set here, so see that the portal has it."
    return f"{settings.issuer} answers.{lack}"


def _lti(course: Records) -> str:
    if not (course.has_gradebook and course.book.lti.platforms()):
        return "No LMS is registered."
    from ..lms.lti.keys import read_key  # which says so if the extra is missing

    if (file := course.state / KEY_FILE).exists():
        read_key(file)
        return "The portal's key can sign."
    if any(lms.linked for lms in course.book.lti.courses()):
        raise SoftmarkError(
            f"{file} is missing. Restore it from a backup. Otherwise the portal makes a new key when it "
            "starts, and the LMS refuses marks until it has fetched that."
        )
    return "The portal makes its key when an LMS first needs it."


def _url(course: Records, url: str | None) -> str:
    if not url:
        return "None was given, so none was tried. To check a running portal, add --url."
    address = safe_portal_address(url)
    health = _health_at(address)
    if health["course"] != fingerprint(course.secret)[:8]:
        raise SoftmarkError(f"{address} serves another course. Stop it, or give this one its own address.")
    if health["url"] != address:
        raise SoftmarkError(
            f"The portal there makes its links for {health['url']}. Start it with --url {address}"
        )
    if failing := health["failing"]:
        raise SoftmarkError(f"The portal says that its {failing} is failing. Run this check as its own user.")
    return f"{address} serves this course."


def _health_at(address: str) -> dict[str, str]:
    try:
        try:
            reply = urlopen(f"{address}/health", timeout=URL_SECONDS)
        except HTTPError as refusal:  # which still has a body
            reply = refusal
        with reply:
            said = json.loads(reply.read(1 << 16))
        return {name: said[name] for name in ("course", "url", "failing")}
    except (ValueError, KeyError, TypeError, HTTPException):
        raise SoftmarkError(
            f"Something answers at {address}, but it is not the portal. Start `softmark serve`, and point "
            "the proxy at its port."
        ) from None
    except OSError as error:
        cause = error.reason if isinstance(error, URLError) else error
        fix = "Start the portal and its proxy, and check that the name leads to this machine."
        if isinstance(cause, ssl.SSLError):
            fix = "The proxy needs a certificate for this name. Caddy fetches one over ports 80 and 443."
        raise SoftmarkError(f"{address} cannot be reached ({cause}). {fix}") from None
