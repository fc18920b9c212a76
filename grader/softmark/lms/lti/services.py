"""What the portal asks of an LMS by itself: members, columns and marks, and that it take a score."""

import time
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urljoin

import requests
from msgspec import Struct
from pylti1p3.service_connector import ServiceConnector

from ...model.account import Account
from ...model.lti import Platform, Score
from ...model.user import Role
from .calls import CallFailed, Session, calling, read
from .keys import registration
from .launch import SPEC, account_of, role_of

T = TypeVar("T")

SCORES = f"{SPEC}lti-ags/scope/score"
RESULTS = f"{SPEC}lti-ags/scope/result.readonly"
COLUMNS = f"{SPEC}lti-ags/scope/lineitem.readonly"
MEMBERS = f"{SPEC}lti-nrps/scope/contextmembership.readonly"
TAG = "softmark"  # on the columns that deep linking makes
MAX_PAGES = 1000


class _Member(Struct):
    user_id: str | int
    roles: list[str]
    status: str = "Active"
    name: str | None = None
    email: str | None = None
    ext_user_username: str | None = None  # Moodle's
    lis_person_sourcedid: str | None = None


class _MembersPage(Struct):
    members: list[_Member]


class _LineItem(Struct, rename="camel"):
    id: str
    resource_id: str | None = None
    tag: str | None = None


class _Result(Struct, rename="camel"):
    user_id: str | int
    result_score: float | None = None
    result_maximum: float | None = None


class Services(ServiceConnector):
    """For one thread."""

    def __init__(self, state: Path, platform: Platform) -> None:
        self._platform, self._session = platform, Session()
        self._tokens: dict[str, tuple[str, float]] = {}
        super().__init__(registration(state, platform), self._session)

    def members(self, url: str) -> dict[Account, Role]:
        """All who are active and have a role that the portal knows. It never returns only some of them."""
        found: dict[Account, Role] = {}
        for page in self._pages(url, MEMBERS, "lti-nrps.v2.membershipcontainer", _MembersPage):
            for member in page.members:
                if member.status == "Active" and (role := role_of(member.roles)):
                    said = member.name, member.email, member.ext_user_username, member.lis_person_sourcedid
                    found[account_of(self._platform, str(member.user_id), *said)] = role
        if not found:
            raise CallFailed("The LMS lists nobody in the course, so the roster is left as it is.")
        return found

    def columns(self, url: str) -> dict[str, str | None]:
        """By address, with the target of each that deep linking made."""
        pages = self._pages(url, COLUMNS, "lis.v2.lineitemcontainer", list[_LineItem])
        return {item.id: item.resource_id if item.tag == TAG else None for page in pages for item in page}

    def marks(self, column: str) -> dict[str, float]:
        """By account, the share of full marks in each cell that has a mark."""
        pages = self._pages(_below(column, "results"), RESULTS, "lis.v2.resultcontainer", list[_Result])
        return {
            account_of(self._platform, str(cell.user_id)).digest: cell.result_score
            / (cell.result_maximum or 1)
            for page in pages
            for cell in page
            if cell.result_score is not None
        }

    def send(self, column: str, subject: str, score: Score) -> None:
        body: dict[str, Any] = {
            "userId": subject,
            "timestamp": datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
            "scoreMaximum": score.out_of,
            "activityProgress": "Initialized",
            "gradingProgress": "NotReady",
            # Otherwise Canvas counts each correction as an attempt, and takes its own late penalty from it.
            "https://canvas.instructure.com/lti/submission": {"new_submission": False},
        }
        if score.points is not None:
            body.update(scoreGiven=score.points, activityProgress="Completed", gradingProgress="FullyGraded")
        if score.comment:
            body.update(comment=score.comment)
        url = _below(column, "scores")
        response = self._ask("POST", url, SCORES, {"Content-Type": _media_type("lis.v1.score")}, body)
        if response.is_redirect:
            raise CallFailed("The LMS redirected the score instead of taking it.", response.status_code)

    def _pages(self, url: str, scope: str, media: str, shape: type[T]) -> list[T]:
        pages = []
        for _ in range(MAX_PAGES):
            response = self._ask("GET", url, scope, {"Accept": _media_type(media)})
            with calling(url):
                pages.append(read(response, shape))
            if "next" not in response.links:
                return pages
            url = urljoin(url, response.links["next"]["url"])
        raise CallFailed(f"The LMS's list goes on for more than {MAX_PAGES} pages.")

    def _ask(
        self, method: str, url: str, scope: str, headers: dict[str, str], body: Any = None
    ) -> requests.Response:
        try:
            with calling(self._platform.token_url):
                headers["Authorization"] = f"Bearer {self.get_access_token([scope])}"
        except CallFailed as error:
            raise CallFailed(f"No access token was given. {error}", None, error.retry_after) from None
        with calling(url):
            # A POST that was redirected would arrive as a GET, and could seem to succeed.
            follow = method == "GET"
            response = self._session.request(method, url, headers=headers, json=body, allow_redirects=follow)
            if response.status_code == 401:
                self._tokens.clear()
            response.raise_for_status()
        return response

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + 0.9 * float(expires_in or 60)


def _below(column: str, service: str) -> str:
    path, mark, query = column.partition("?")
    return f"{path.rstrip('/')}/{service}{mark}{query}"


def _media_type(name: str) -> str:
    return f"application/vnd.ims.{name}+json"
