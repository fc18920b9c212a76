"""Calls to an LMS. Each has a timeout, and each failure is one error that staff can read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
from pylti1p3.exception import LtiServiceException
from urllib3.exceptions import ReadTimeoutError

from ...errors import SoftmarkError
from ...model.account import is_safe_address
from ..deadline import TimedSession

T = TypeVar("T")


class CallFailed(SoftmarkError):
    def __init__(self, message: str, status: int | None = None, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def is_outage(self) -> bool:
        """Whether any other call would be likely to fail too."""
        return self.status is None or self.status in (401, 429) or self.status >= 500

    @property
    def is_forbidden(self) -> bool:
        """Whether the portal's registration lacks the permission, as the service or OAuth says it."""
        return self.status == 403 or "invalid_scope" in str(self)


class Session(TimedSession):
    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = "softmark"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Every request passes here, the library's and those that follow a redirect included."""
        if not is_safe_address(request.url or ""):
            raise CallFailed(f"{urlsplit(request.url or '').hostname} is not reached by https.")
        return super().send(request, **options)


@contextmanager
def calling(url: str) -> Iterator[None]:
    host = url.partition("//")[2].partition("/")[0]
    try:
        yield
    except (requests.HTTPError, LtiServiceException) as error:
        raise _refused(host, error.response) from None
    except requests.exceptions.SSLError:
        raise CallFailed(f"The TLS certificate of {host} could not be verified.") from None
    except requests.RequestException as error:
        is_slow = isinstance(error, requests.Timeout) or isinstance(error.__context__, ReadTimeoutError)
        cause = "took too long to answer" if is_slow else "could not be reached"
        raise CallFailed(f"{host} {cause}.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise CallFailed(f"{host} gave an answer that is not LTI ({error}).") from None


def read(response: requests.Response, shape: type[T]) -> T:
    response.raise_for_status()
    return msgspec.convert(response.json(), shape)


def _refused(host: str, response: Any) -> CallFailed:
    is_page = response.text.lstrip().startswith("<")
    said = " ".join(f"{response.status_code} {response.reason} {'' if is_page else response.text}".split())
    if isinstance(sent := response.request.body, bytes):
        said = said.replace(sent.decode(), "")  # Moodle quotes all of it
    wait = response.headers.get("Retry-After", "")
    return CallFailed(
        f"{host} answered: {said[:300]}", response.status_code, int(wait) if wait.isdecimal() else 0
    )
