"""The portal's own key pair, the platforms' public keys, and tickets that only the portal can sign."""

import time
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import jwt
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from ...course.secret import create_secret, derive_seed
from ...errors import SoftmarkError
from ...model.lti import KEY_FILE, Platform
from .calls import CallFailed, Session, calling, read

KEYS_LIFE = 3600  # seconds for which a platform's keys are used without asking again
KEYS_REST = 2  # seconds between requests for them, however many launches name an unknown key

_making = Lock()


def public_keys(state: Path) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(_private_key(state))]}


def registration(state: Path, platform: Platform) -> Registration:
    """The platform and our key, as the library takes them."""
    key, found = _private_key(state), Registration()
    found.set_issuer(platform.issuer).set_client_id(platform.client_id)
    found.set_auth_token_url(platform.token_url).set_auth_audience(platform.audience)
    return found.set_tool_private_key(key).set_tool_public_key(key)  # it takes the public half for itself


def _private_key(state: Path) -> str:
    file = state / KEY_FILE
    with _making:
        if not file.exists():
            create_secret(file, generate_key_pair(2048)[0])
    return read_key(file)


def read_key(file: Path) -> str:
    try:
        _try_signing(key := file.read_text("utf-8"))
    except (ValueError, TypeError, AttributeError, jwt.PyJWTError):
        raise SoftmarkError(
            f"{file}: this is not a private key. Restore it from a backup, or delete it to get a new one."
        ) from None
    return key


@lru_cache(maxsize=4)
def _try_signing(key: str) -> None:
    jwt.encode({}, key, "RS256")


class PlatformKeys:
    def __init__(self, url: str) -> None:
        self._url, self._asking = url, Lock()
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._asked, self._fault = float("-inf"), ""

    def find(self, name: str | None) -> jwt.PyJWK | None:
        """A launch whose key is known waits for no other launch's request, and outlasts a failed one."""
        if self._asking.acquire(blocking=name not in self._keys):
            try:
                if time.monotonic() > self._asked + (KEYS_LIFE if name in self._keys else KEYS_REST):
                    self._fetch()
            finally:
                self._asking.release()
        if name not in self._keys and self._fault:
            raise CallFailed(self._fault)
        return self._keys.get(name)

    def _fetch(self) -> None:
        try:
            with calling(self._url), Session() as session:
                keys = jwt.PyJWKSet.from_dict(read(session.get(self._url), dict))
            self._keys, self._fault = {key.key_id: key for key in keys.keys}, ""
        except (CallFailed, jwt.PyJWTError) as error:
            self._fault = str(error)
        self._asked = time.monotonic()


platform_keys = cache(PlatformKeys)


class Tickets:
    """What the portal hands out and later gets back. Anyone can read one, and nobody can alter it."""

    def __init__(self, purpose: str, life: timedelta) -> None:
        self._purpose, self._life = purpose, life

    def issue(self, secret: str, **content: object) -> str:
        return jwt.encode({**content, "exp": self.expiry()}, self._key(secret), "HS256")

    def open(self, secret: str, ticket: str) -> dict[str, Any] | None:
        """None if it has expired, or is not one of these."""
        with suppress(jwt.PyJWTError):
            return jwt.decode(ticket, self._key(secret), ["HS256"])
        return None

    def expiry(self) -> datetime:
        return datetime.now(timezone.utc) + self._life

    def _key(self, secret: str) -> bytes:
        return derive_seed(secret, "lti", self._purpose).to_bytes(32, "big")
