"""An LMS on loopback. The `lti1p3platform` library writes its launches and checks what the portal signs."""

import html
import logging
import threading
import time
from collections import deque
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

import flask
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLES = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, TEACHER = [f"{ROLES}membership#Learner"], [f"{ROLES}membership#Instructor"]
ASSISTANT = [*TEACHER, f"{ROLES}membership/Instructor#TeachingAssistant"]  # as Canvas has it
PAGE = 100

logging.getLogger("werkzeug").setLevel(logging.ERROR)


@cache
def key_pair(name):
    key = rsa.generate_private_key(65537, 2048)
    public = key.public_key().public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    return key, public.decode()


class _Registration(Registration):
    def get_kid(self):
        """From the public key, since parsing the private one for each message is slow."""
        return self.get_jwks()[0]["kid"]


class _Request(Request):
    def build_metadata(self, request):
        return {
            "method": request.method,
            "get_data": request.args.to_dict(),
            "form_data": request.form.to_dict(),
            "headers": request.headers,
            "json": request.get_json(silent=True),
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        fields = "".join(
            f'<input name="{name}" value="{launch_data[name]}">' for name in ("id_token", "state")
        )
        form = f'<form method="post" action="{launch_data["launch_url"]}">{fields}</form>'
        return f"{form}<script>document.forms[0].submit()</script>"


class _Members(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context("course-1", "ML101", "Learning 101")

    def get_member_data_page(self, page="0"):
        everyone = [{"user_id": who, **said} for who, said in self.platform_config.members.items()]
        return {"content": everyone[int(page) * PAGE :][:PAGE], "has_next": False}


class _Grades(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = None

    def find_lineitems(self):
        lms = self.platform_config
        items = [(lms.column(link), item.get("lineItem")) for link, item in lms.links.items()]
        return {"content": [{"id": url, **item} for url, item in items if item], "has_next": False}

    def get_results(self, line_item_id, course):
        """Out of 100, whatever they were sent out of. A cell that was emptied has no score."""
        results = [
            {"userId": who, "resultMaximum": 100}
            | (
                {"resultScore": round(100 * s["scoreGiven"] / s["scoreMaximum"], 2)}
                if "scoreGiven" in s
                else {}
            )
            for (link, who), s in list(self.platform_config.scores.items())
            if link == line_item_id
        ]
        return {"content": results, "has_next": False}

    def update_score(self, line_item_id, score):
        """As Moodle does, it takes no second score for a cell within one second."""
        lms, cell = self.platform_config, (line_item_id, score["userId"])
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if second <= lms.seconds.get(cell, 0):
            return UpdateScoreStatus.OLD_TIMESTAMP
        lms.seconds[cell], lms.scores[cell] = second, score
        return UpdateScoreStatus.SUCCESS


class Lms(LTI1P3PlatformConfAbstract):
    """`faults` holds what becomes of the next scores: a status, or a function to call once one is stored."""

    def init_platform_config(self):
        self.members, self.links, self.scores, self.seconds = {}, {}, {}, {}
        self.faults, self.posts, self.broken_page, self.results_fault = deque(), [], None, None
        self.withheld_scope = None
        self._clicks, self._port = [], 0
        self.start()
        self.url = f"http://localhost:{self._port}"  # another site than the portal's 127.0.0.1
        private, public = key_pair("lms")
        self._registration = _Registration().set_iss(self.url).set_client_id("portal").set_deployment_id("1")
        self._registration.set_platform_private_key(private).set_platform_public_key(public)

    def get_registration_by_params(self):
        return self._registration

    def start(self):
        self._server = make_server("127.0.0.1", self._port, self._app(), threaded=True)
        self._port = self._server.port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def add(self, who, roles=LEARNER, **said):
        self.members[who] = {"roles": roles, **said}

    def column(self, link):
        return f"{self.url}/columns/{link}?course=1"

    def points(self, link, who):
        score = self.scores.get((link, who))
        return score.get("scoreGiven", "emptied") if score else "nothing sent"

    def click(self, who, link="", *, pick=False, claims=(), life=300):
        """The portal's address at which this launch begins. `claims` replace those that it would have."""
        self._clicks.append((who, link, pick, dict(claims), life))
        login = _Login(None, self)
        login.set_lti_message_hint(f"click-{len(self._clicks) - 1}")
        return (login.set_deeplinking_launch_url() if pick else login).initiate_login(who)

    def framed(self, url):
        return f"{self.url}/frame?{urlencode({'url': url})}"

    def _app(self):
        app, request = flask.Flask(__name__), flask.request
        app.get("/keys", endpoint="keys")(lambda: self.get_jwks())
        app.get("/auth")(self._authenticate)
        app.post("/columns/<link>/scores")(self._take_score)

        @app.post("/token")
        def token():
            if request.form["scope"] == self.withheld_scope:
                return {"error": "invalid_scope"}, 400
            return self.get_access_token(request.form)

        @app.get("/frame")
        def frame():
            listen = "<script>onmessage = event => document.title = event.data.subject</script>"
            return (
                f'{listen}<iframe width="800" height="600" src="{html.escape(request.args["url"])}"></iframe>'
            )

        @app.get("/configuration")
        def configuration():
            assert request.headers["Authorization"] == "Bearer let-in"  # which Canvas requires
            paths = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
            paths["registration_endpoint"] = "register"
            return {"issuer": self.url, **{name: f"{self.url}/{path}" for name, path in paths.items()}}

        @app.post("/register")
        def register():
            assert request.headers["Authorization"] == "Bearer let-in"
            tool = request.json["https://purl.imsglobal.org/spec/lti-tool-configuration"]
            login, keys = request.json["initiate_login_uri"], request.json["jwks_uri"]
            self.install(login, tool["target_link_uri"], tool["messages"][0]["target_link_uri"], keys)
            return request.json | {"client_id": "portal"}

        @app.post("/picked")
        def picked():
            for item in self.validate_deeplinking_resp(request.form):
                self.links[item["custom"]["softmark_target"]] = item
            return "Added to the course"

        @app.get("/members")
        def members():
            page, service = int(request.args.get("page", 0)), _Members(_Request(request), self, request.url)
            if page == self.broken_page:
                return "The roster is broken", 500
            more = (page + 1) * PAGE < len(self.members)
            onward = {"Link": generate_next_link(f"{self.url}/members?page={page + 1}")} if more else {}
            return service.handle_get_members().result, onward

        @app.get("/columns")
        def columns():
            service = _Grades(_Request(request), self, self.url, None, False, False, False)
            return service.handle_get_lineitems().result["content"]

        @app.get("/columns/<link>/results")
        def results(link):
            service = _Grades(_Request(request), self, self.url, None, False, True, False)
            if self.results_fault:
                return "No", self.results_fault
            return service.handle_get_results(link).result["content"]

        return app

    def install(self, login, launch, pick, keys):
        self._registration.set_oidc_login_url(login).set_launch_url(launch)
        self._registration.set_deeplink_launch_url(pick).set_tool_key_set_url(keys)

    def _authenticate(self):
        who, link, pick, claims, life = self._clicks[int(flask.request.args["lti_message_hint"][6:])]
        said, item, launch = (
            self.members[who],
            self.links.get(link, {}),
            _Launch(_Request(flask.request), self),
        )
        launch.set_user_data(who, said["roles"], said.get("name"), said.get("email"))
        launch.set_launch_context_claim("course-1", context_title="Learning <b>101</b>")
        launch.set_resource_link_claim(link or "home")
        launch.set_custom_parameters_claim(item.get("custom", {}))
        launch.set_ags(f"{self.url}/columns", self.column(link) if "lineItem" in item else None)
        launch.set_nrps(f"{self.url}/members").set_id_token_expiration(life)
        launch.set_extra_claims(
            {f"{CLAIM}lis": {"person_sourcedid": said.get("lis_person_sourcedid")}} | claims
        )
        if pick:
            launch.set_dl(f"{self.url}/picked")
        return launch.lti_launch()

    def _take_score(self, link):
        request, fault = flask.request, self.faults.popleft() if self.faults else None
        assert (request.mimetype, request.args["course"]) == ("application/vnd.ims.lis.v1.score+json", "1")
        self.posts.append((time.monotonic(), request.json["userId"], fault))
        if isinstance(fault, int):
            return f"Fault {fault}", fault, {"Retry-After": "3"} if fault == 429 else {}
        service = _Grades(_Request(request), self, self.url, None, False, False, True)
        answer = service.handle_update_score(link)
        if fault:
            fault()
        return "", answer.code
