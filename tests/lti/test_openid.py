"""Signing in through `oidc-provider-mock`, an independent OpenID provider."""

import threading
from operator import attrgetter

import flask
import oidc_provider_mock
import pytest
import requests
from authlib.oauth2 import OAuth2Request
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

import softmark
from portal_course import Guest, Portal, make_term, words
from softmark.lms import deadline
from softmark.portal.site import Site
from support import write


def update_provider(patch):
    """It still uses names that Authlib's server side has dropped. Give it their successors."""
    for name in ("redirect_uri", "scope", "data"):
        if not hasattr(OAuth2Request, name):
            patch.setattr(OAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
    successors = {
        "resolve_client_private_key": lambda code, client: code.get_jwt_config(None)["key"],
        "get_client_algorithm": lambda code, client: "RS256",
        "get_client_claims": lambda code, client: {
            "iss": code.get_jwt_config(None)["iss"],
            "aud": [client.get_client_id()],
        },
    }
    for name, method in successors.items():
        patch.setattr(OpenIDCode, name, method, raising=False)


@pytest.fixture(scope="module")
def provider():
    app = oidc_provider_mock.app(require_nonce=True)
    app.tamper = lambda response: response
    app.after_request(lambda response: app.tamper(response))
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    app.url = f"http://127.0.0.1:{server.port}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # for the provider, which has no TLS
        patch.setenv("SOFTMARK_OPENID_SECRET", "shared with the provider")
        update_provider(patch)
        patch.setattr(deadline, "SILENCE", 3)
        yield app
    server.shutdown()


@pytest.fixture(scope="module")
def portal(provider, tmp_path_factory):
    root = make_term(tmp_path_factory.mktemp("course"))
    setting = f"openid: {{issuer: '{provider.url}', client_id: portal}}\n"
    write(root, {"course.yaml": (root / "course.yaml").read_text() + setting})
    return Portal(Site(root, "http://localhost"))


def callback(provider, guest, subject, path="/openid/login", **claims):
    """Where the provider sends the browser back to."""
    requests.put(f"{provider.url}/users/{subject}", json=claims).raise_for_status()
    onward = guest.get(path, follow=False).location
    assert "code_challenge_method=S256" in onward
    return requests.post(onward, {"sub": subject}, allow_redirects=False).headers["Location"]


def sign_in(provider, portal, subject, **claims):
    guest = Guest(portal.app)
    return guest, guest.get(callback(provider, guest, subject, **claims))


ADA = {"email": "Ada@example.edu", "email_verified": True}


def test_a_student_arrives_where_they_were_going_and_is_known_by_their_subject(provider, portal):
    guest, path = Guest(portal.app), "/openid/login?next=/assignments/stats"
    assert path in guest.get("/assignments/stats").text
    page = guest.get(callback(provider, guest, "a1", path, **ADA))
    assert page.request.path == "/assignments/stats" and "Ada Example" in words(page)
    assert "Ada Example" in words(sign_in(provider, portal, "a1", email="married@example.edu")[1])
    assert "not certain" in words(sign_in(provider, portal, "heir", **ADA)[1])
    away = callback(provider, guest, "a1", "/openid/login?next=//elsewhere.example.edu", **ADA)
    assert guest.get(away, follow=False).location.startswith("http://localhost/")


def test_each_of_two_tabs_arrives_where_it_was_going(provider, portal):
    guest, paths = Guest(portal.app), ["/assignments/stats", "/quizzes/week"]
    tabs = [callback(provider, guest, "a1", f"/openid/login?next={path}", **ADA) for path in paths]
    assert [guest.get(tab).request.path for tab in tabs] == paths


@pytest.mark.parametrize(
    ("issuer", "found", "shown"),
    [
        ("http://127.0.0.1:{port}/", "answers.", "Redirecting"),
        ("127.0.0.1:{port}", "must start with https", "must start with https"),
        ("http://127.0.0.1:{port}/typo", "No OpenID provider answers", "not answering"),
    ],
)
def test_doctor_finds_a_mistyped_issuer_before_a_student_does(provider, tmp_path, issuer, found, shown):
    issuer = issuer.format(port=provider.url.rpartition(":")[2])
    settings = (make_term(tmp_path) / "course.yaml").read_text()
    write(tmp_path, {"course.yaml": f"{settings}openid: {{issuer: '{issuer}', client_id: portal}}\n"})
    portal = Portal(Site(tmp_path, "http://localhost"))
    (check,) = (check for check in softmark.doctor(portal.course) if check.subject == "openid")
    assert found in check.said and check.is_well == (shown == "Redirecting")
    assert shown in words(Guest(portal.app).get("/openid/login", follow=False))


def test_strangers_and_unverified_addresses_wait_for_an_instructor(provider, portal):
    for subject, claims in {
        "unverified": {"email": "ben@example.edu", "email_verified": False},
        "unsaid": {"email": "ben@example.edu", "name": "Ben <i>Sample</i>"},
        "pat": {"email": "pat@example.edu", "email_verified": True, "name": "Pat Helper"},
    }.items():
        guest, page = sign_in(provider, portal, subject, **claims)
        assert "not certain" in words(page) and guest.get("/").status_code == 403
    instructor = portal.sign_in("Teacher", "instructor")
    assert "Ben <i>Sample</i>, who claims to be ben@example.edu" in words(instructor.get("/staff/accounts"))
    instructor.post("/staff/accounts", {"account": "pat@example.edu", "kind": "ta", "who": ""})
    pat, page = sign_in(provider, portal, "pat", **claims)
    assert "Pat Helper (pat@example.edu) (TA)" in words(page)
    instructor.post("/staff/accounts", {"account": "pat@example.edu", "revoke": ""})
    assert pat.get("/staff/").status_code == 403
    assert "revoked" in words(sign_in(provider, portal, "pat", **claims)[1])


def test_an_answer_that_is_stolen_replayed_forged_or_late_signs_nobody_in(provider, portal, monkeypatch):
    def is_refused(guest, address, cause):
        page = guest.get(address)
        return page.status_code == guest.get("/").status_code == 403 and cause in words(page)

    ada, thief = Guest(portal.app), Guest(portal.app)
    address = callback(provider, ada, "a1", **ADA)
    assert is_refused(thief, address, "another browser")
    name = portal.app.config["SESSION_COOKIE_NAME"]
    thief.client.set_cookie(name, ada.client.get_cookie(name).value)
    assert ada.get(address).status_code == 200
    assert is_refused(thief, address, "invalid_grant")
    assert is_refused(thief, "/openid/callback?error=access_denied", "access_denied")

    def with_token(change):
        def tamper(response):
            if flask.request.path != "/oauth2/token":
                return response
            return flask.jsonify(response.json | {"id_token": change(response.json["id_token"])})

        monkeypatch.setattr(provider, "tamper", tamper)
        return callback(provider, thief, "a1", **ADA)

    seen, over = [], threading.Event()
    assert is_refused(thief, with_token(lambda own: seen.append(own) or own[:-8] + "A" * 8), "signature")
    assert is_refused(thief, with_token(lambda own: seen[0]), "nonce")
    unsigned = with_token(lambda own: f"eyJhbGciOiJub25lIn0.{own.split('.')[1]}.")
    assert is_refused(thief, unsigned, "could not be accepted")
    assert is_refused(thief, with_token(lambda own: over.wait(60) and own), "not answering")
    over.set()
