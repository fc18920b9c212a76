"""How the portal describes itself to an LMS: by dynamic registration, or in the JSON that Canvas takes."""

from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from ...model.lti import Platform
from .calls import Session, calling, read
from .launch import SPEC
from .services import COLUMNS, MEMBERS, RESULTS, SCORES

SCOPES = [SCORES, RESULTS, COLUMNS, MEMBERS]
ABOUT = "Assignments, quizzes and practice, marked by softmark."
PICKERS = ["assignment_selection", "link_selection"]  # Canvas's places for deep linking


class _Configuration(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str = ""


class _Registered(Struct):
    client_id: str


def register(configuration_url: str, token: str, title: str, url: str) -> Platform:
    with Session() as session:
        session.headers["Accept"] = "application/json"
        if token:
            session.headers["Authorization"] = f"Bearer {token}"
        with calling(configuration_url):
            lms = read(session.get(configuration_url), _Configuration)
        with calling(lms.registration_endpoint):
            client = read(session.post(lms.registration_endpoint, json=_request(title, url)), _Registered)
    addresses = lms.authorization_endpoint, lms.token_endpoint, lms.jwks_uri
    return Platform(lms.issuer, client.client_id, *addresses, lms.authorization_server)


def _request(title: str, url: str) -> dict[str, Any]:
    launch, pick = _targets(url)
    return {
        "application_type": "web",
        "client_name": title,
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{url}/lti/login",
        "redirect_uris": [launch],
        "jwks_uri": f"{url}/lti/jwks",
        "scope": " ".join(SCOPES),
        f"{SPEC}lti-tool-configuration": {
            "domain": urlsplit(url).netloc,
            "description": ABOUT,
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [
                {"type": "LtiDeepLinkingRequest", "target_link_uri": pick, "placements": PICKERS},
                {"type": "LtiResourceLinkRequest", "placements": ["course_navigation"]},
            ],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }


def canvas_configuration(title: str, url: str) -> dict[str, Any]:
    launch, pick = _targets(url)
    picker = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": pick}
    home = {"message_type": "LtiResourceLinkRequest", "target_link_uri": launch, "windowTarget": "_blank"}
    placements = [{"placement": place, **picker} for place in PICKERS]
    return {
        "title": title,
        "description": ABOUT,
        "oidc_initiation_url": f"{url}/lti/login",
        "target_link_uri": launch,
        "public_jwk_url": f"{url}/lti/jwks",
        "scopes": SCOPES,
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urlsplit(url).netloc,
                "privacy_level": "public",
                "settings": {
                    "text": title,
                    "selection_width": 800,
                    "selection_height": 600,
                    "placements": [*placements, {"placement": "course_navigation", **home}],
                },
            }
        ],
    }


def _targets(url: str) -> tuple[str, str]:
    """That of deep linking differs only so that the login knows to stay in the LMS's frame."""
    return f"{url}/lti/launch", f"{url}/lti/launch?pick=1"
