"""Signing in through the university's OpenID Connect provider. Authlib speaks the protocol."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from flask import abort, redirect, request, session
from flask.typing import ResponseReturnValue as Reply

from ...api.provider import SECRET_VARIABLE, check_issuer, discovery_url, timed
from ...model.account import Refusal
from ..visitors import begin_session, home_of, page, public, site, term

log = logging.getLogger(__package__)


@public.errorhandler(Refusal)
def _refused(error: Refusal) -> Reply:
    return page("not_signed_in", title="You are not signed in", message=str(error)), 403


@public.get("/openid/login")
def openid_login() -> Reply:
    """Where the visitor was going is kept with this one sign-in, since another tab may begin its own."""
    back, wanted = f"{site().url}/openid/callback", request.args.get("next", "")[:300]
    with _provider() as provider:
        begun = provider.create_authorization_url(back)
        provider.save_authorize_data(redirect_uri=back, wanted=wanted, **begun)
    return redirect(begun["url"])


@public.get("/openid/callback")
def openid_callback() -> Reply:
    with _provider() as provider:
        wanted = (provider.framework.get_state_data(session, request.args.get("state")) or {}).get(
            "wanted", ""
        )
        expected = {"iss": provider.load_server_metadata()["issuer"], "aud": provider.client_id}
        options = {claim: {"essential": True, "value": value} for claim, value in expected.items()}
        token = provider.authorize_access_token(claims_options=options)
        claims = dict(token["userinfo"])
        if "email" not in claims and provider.server_metadata.get("userinfo_endpoint"):
            more = provider.userinfo(token=token)
            claims = {**more, **claims} if more["sub"] == claims["sub"] else claims
    user, own = term().sign_in_with_openid(claims)
    begin_session(user, own, lasting=False)
    if wanted.startswith("/") and wanted.isprintable() and wanted.startswith("/staff") == user.is_staff:
        return redirect(site().url + wanted, 303)
    return redirect(home_of(user), 303)


@contextmanager
def _provider() -> Iterator[Any]:
    settings = term().settings.openid or abort(404)
    url = discovery_url(settings)
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.base_client import MismatchingStateError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        provider = _client(url, settings.client_id)
        check_issuer(settings, provider.load_server_metadata()["issuer"])
        yield provider
    except RequestException as error:
        log.error("The OpenID provider failed: %s", error)
        raise Refusal(
            "The university's sign-in service is not answering as it should. Try again soon."
        ) from None
    except MismatchingStateError:
        raise Refusal("That sign-in has been used already, or began in another browser.") from None
    except (AuthlibBaseError, JoseError, KeyError, ValueError) as error:
        raise Refusal(f"That sign-in could not be accepted ({str(error)[:200]}). Start it again.") from None


@lru_cache(maxsize=1)
def _client(url: str, client_id: str) -> Any:
    from authlib.integrations.flask_client import FlaskIntegration, FlaskOAuth2App

    class Client(FlaskOAuth2App):
        client_cls = timed(FlaskOAuth2App.client_cls)

    return Client(
        FlaskIntegration("openid"),
        "openid",
        client_id=client_id,
        client_secret=os.environ.get(SECRET_VARIABLE, "").strip() or None,
        server_metadata_url=url,
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )
