"""Nobody gets what is not theirs."""

import csv
import re
import sqlite3
from contextlib import closing
from io import BytesIO

import pytest

import softmark
from portal_course import FILES, SLIP, Guest, key_to, words
from softmark.model.lti import LmsCourse, Platform
from softmark.portal.app import create_app
from support import softmark as run
from written_course import WRITTEN

ANYONE = {"stranger", "revoked", "ada", "ben", "ta", "instructor"}
STUDENTS, OWNER, STAFF, INSTRUCTOR = {"ada", "ben"}, {"ada"}, {"ta", "instructor"}, {"instructor"}
ADA = {"student": "ada", "reason": "a reason"}
STYLE = "/staff/work/stats/marking/item/answer?item=style&student=ada"
MARK = {"by_rubric": "", "lines": "clear", "comment": "COMMENT"}

# Every route, aimed at Ada's records: who may use it, and the form that it takes.
ROUTES = {
    "GET /static/portal.css": (ANYONE, {}),
    "GET /health": (ANYONE, {}),
    "GET /enter/not-a-link": (set(), {}),
    "POST /enter/not-a-link": (set(), {}),
    "GET /": (STUDENTS | STAFF, {}),  # staff are sent on to their own pages
    "GET /assignments/stats": (STUDENTS, {}),
    "POST /assignments/stats": (STUDENTS, lambda: {"files": (BytesIO(SLIP.encode()), "stats.py")}),
    "GET /assignments/stats/kit.zip": (STUDENTS, {}),
    "GET /assignments/stats/solution.zip": (set(), {}),
    "GET /submissions/1": (OWNER, {}),
    "GET /submissions/1/files/0": (OWNER, {}),
    "GET /submissions/1/waiting": (STUDENTS, {}),  # it says no of anyone else's
    "GET /submissions/1/locating": (STUDENTS, {}),
    "GET /results/2": (OWNER, {}),
    "GET /quizzes/week": (STUDENTS, {}),
    "GET /quizzes/week/2/review": (OWNER, {}),
    "POST /quizzes/week/2/save": (OWNER, {"1a": "1"}),
    "POST /quizzes/week/start": (STUDENTS, {}),
    "GET /assignments/stats/leaderboard": (STUDENTS, {}),
    "GET /grade": (STUDENTS, {}),
    "GET /practice": (STUDENTS, {}),
    "GET /practice/next": (STUDENTS, {}),
    "GET /practice/face/1": (STUDENTS, {}),
    "POST /practice/face/1": (STUDENTS, {"step": "hint"}),
    "GET /staff/": (STAFF, {}),
    "GET /staff/gradebook": (STAFF, {}),
    "GET /staff/grade?id=ada": (STAFF, {}),
    "GET /staff/work/stats": (STAFF, {}),
    "GET /staff/work/stats/kit.zip": (STAFF, {}),
    "GET /staff/work/stats/student?id=ada&attempt=1": (STAFF, {}),
    "GET /staff/submissions/1/files/0": (STAFF, {}),
    "GET /staff/work/stats/insights": (STAFF, {}),
    "GET /staff/work/stats/matches": (STAFF, {}),
    "GET /staff/questions": (STAFF, {}),
    "GET /staff/questions/ratio": (STAFF, {}),
    "GET /staff/people": (STAFF, {}),
    "GET /staff/export": (STAFF, {}),
    "POST /staff/export": (STAFF, {"to": "csv"}),
    "POST /staff/work/stats/override": (STAFF, ADA | {"points": "5"}),
    "POST /staff/work/stats/extend": (INSTRUCTOR, ADA | {"until": "2100-01-01T12:00"}),
    "POST /staff/work/stats/excuse": (INSTRUCTOR, ADA),
    "POST /staff/work/stats/discard": (INSTRUCTOR, ADA | {"attempt": "1"}),
    "POST /staff/work/stats/regrade": (INSTRUCTOR, {}),
    "GET /staff/work/stats/regrade": (STAFF, {}),
    "GET /staff/work/stats/regrade/waiting": (STAFF, {}),
    "POST /staff/work/stats/regrade/apply": (INSTRUCTOR, {}),
    "GET /staff/work/stats/leaderboard": (STAFF, {}),
    "GET /staff/work/stats/dates": (STAFF, {}),
    "POST /staff/work/stats/dates": (
        INSTRUCTOR,
        {"due": "2100-01-01T10:00", "was_due": "", "was_release": ""},
    ),
    "POST /staff/people/roster": (INSTRUCTOR, lambda: {"roster": (BytesIO(b"student\nzed"), "class.csv")}),
    "POST /staff/people/links.csv": (INSTRUCTOR, {}),
    "POST /staff/people/link": (INSTRUCTOR, {"who": "Another", "role": "instructor"}),
    "POST /staff/people/extra-time": (INSTRUCTOR, {"who": "ada", "percent": "50"}),
    "GET /marks/stats": (STUDENTS, {}),
    "GET /staff/work/stats/marking": (STAFF, {}),
    "GET /staff/work/stats/marking/item?item=why": (STAFF, {}),
    "POST /staff/work/stats/marking/item/next?item=why": (STAFF, {}),
    f"GET {STYLE}": (STAFF, {}),
    f"POST {STYLE}": (STAFF, MARK),
    "GET /staff/work/stats/marking/item/whole?item=style&student=ada": (STAFF, {}),
    "GET /staff/work/stats/marking/item/files/0?item=style&student=ada": (STAFF, {}),
    "POST /staff/work/stats/marking/item/rubric?item=why": (STAFF, {"points": "1", "text": "RUBRIC new"}),
    "POST /staff/work/stats/marking/publish": (INSTRUCTOR, {"force": ""}),
    "POST /marks/stats": (OWNER, {"item": "style", "text": "PRIVATE plea"}),
    "GET /marks/stats?after=publishing": (STUDENTS, {}),
    "GET /staff/requests": (STAFF, {}),
    "GET /staff/lms": (STAFF, {}),
    "POST /staff/lms/invite": (INSTRUCTOR, {}),
    "POST /staff/lms/add": (INSTRUCTOR, dict.fromkeys(Platform._fields, "http://localhost:9")),
    "POST /staff/lms/courses/1": (INSTRUCTOR, {"context": "asking", "unlink": ""}),
    "POST /staff/lms/columns/1": (INSTRUCTOR, {"url": "held"}),
    "POST /staff/lms/sync": (INSTRUCTOR, {}),
    "GET /staff/accounts": (STAFF, {}),
    "POST /staff/accounts": (INSTRUCTOR, {}),
    "GET /lti/jwks": (ANYONE, {}),
    "GET /lti/canvas.json": (ANYONE, {}),
    "GET /lti/register/not-an-invitation": (set(), {}),
    "GET /lti/login": (set(), {}),
    "POST /lti/login": (set(), {}),
    "POST /lti/launch": (set(), {"id_token": "not a launch"}),
    "GET /lti/enter/not-a-nonce": (set(), {}),
    "POST /lti/pick": (set(), {}),
    "GET /openid/login": (set(), {}),  # this course has no provider
    "GET /openid/callback": (set(), {}),
    "POST /leave": (ANYONE - {"stranger"}, {}),
}


def records(portal):
    with closing(sqlite3.connect(portal.course.state / "gradebook.sqlite")) as database:
        return list(database.iterdump())


def test_every_route_as_everyone(portal):
    settings = (portal.root / "course.yaml").read_text("utf-8")
    portal.edit({"course.yaml": f"{settings}categories: {{all: {{weight: 100, work: [stats, week]}}}}\n"})
    portal.edit(WRITTEN)
    settings = (portal.root / "assignments/stats/assignment.yaml").read_text("utf-8")
    portal.edit({"assignments/stats/assignment.yaml": f"{settings}\nleaderboard: true\n"})
    guests = {
        "stranger": Guest(portal.app),
        "revoked": portal.sign_in("Former", "instructor"),
        "ben": portal.sign_in("ben"),
        "ada": portal.sign_in("ada"),
        "ta": portal.sign_in("Helper", "ta"),
        "instructor": portal.sign_in("Teacher", "instructor"),
    }
    softmark.revoke_link(portal.course, "Former", staff=True)
    ada = guests["ada"]
    ada.settled(ada.hand_in(f"# PRIVATE\n{SLIP}"))
    version = re.search(r'name="version" value="(.*?)"', guests["ta"].get(STYLE).text)[1]
    assert "The mark is saved" in guests["ta"].post(STYLE, MARK | {"version": version}).text
    ada.post("/quizzes/week/start")
    ada.post("/quizzes/week/1/finish", key_to(portal.course, "ada"))
    ada.post("/quizzes/week/start")

    walked, urls = set(), portal.app.url_map.bind("localhost")
    for route, (allowed, form) in ROUTES.items():
        method, path = route.split()
        walked.add((method, urls.match(path.partition("?")[0], method)[0]))
        if path == "/staff/lms/courses/1":
            portal.course.book.lti.add_course(LmsCourse(1, "1", "asking", "A course", "Somebody", "", ""))
        if path == "/staff/lms/columns/1":
            store = portal.course.book.lti
            store.add_course(LmsCourse(1, "1", "old", "A course", "Somebody", "", ""))
            store.set_column(1, "held", "stats")
            store.change_column(*store.columns(), doubt="It has marks.")
        if path.endswith("/apply"):
            portal.site.previews["stats"].ready.wait(120)
            form = {"id": portal.site.previews["stats"].id}
        for name, guest in guests.items():
            portal.site.backlog.wait(len(portal.site.term.book.submissions.attempts()), 60)
            before, data = records(portal), form() if callable(form) else form
            if method == "POST":
                forged = guest.post(path, {**(form() if callable(form) else form), "csrf": "guessed"})
                assert (forged.status_code, records(portal)) == (403, before), (route, name)
            response = guest.post(path, data) if method == "POST" else guest.get(path)
            if name in allowed:
                assert response.status_code == (403 if path == "/leave" else 200), (
                    route,
                    name,
                    words(response),
                )
            else:
                assert response.status_code in (403, 404), (route, name)
                assert records(portal) == before, (route, name)
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
            if name not in STAFF:
                secrets = [b"WORKED", b"SOLUTION", b"a reason", b"MODEL", b"RUBRIC new"]
                if name != "ada":
                    secrets += [b"PRIVATE", b"Ada Example"]
                if name != "ada" or ("POST", "staff.publish") not in walked:
                    secrets += [b"RUBRIC", b"COMMENT"]
                elif path.startswith("/marks"):
                    assert b"COMMENT" in response.data
                assert not [word for word in secrets if word in response.data], (route, name)
    methods = {(m, rule.endpoint) for rule in portal.app.url_map.iter_rules() for m in rule.methods}
    assert walked == {pair for pair in methods if pair[0] not in ("HEAD", "OPTIONS")}
    assert [guest.get("/").status_code for guest in guests.values()] == [403] * len(guests)


def test_a_form_on_another_site_is_refused_even_with_the_token(portal):
    response = portal.newcomer("cy").hand_in(SLIP, headers={"Sec-Fetch-Site": "same-site"})
    assert response.status_code == 403
    assert not portal.site.term.book.submissions.attempts(student="cy")


def test_following_a_link_signs_nobody_in_until_its_button_is_pressed(portal):
    guest, link = Guest(portal.app), portal.sign_in("ada").link
    assert "Welcome, Ada Example" in words(guest.get(link))
    assert guest.post(link).status_code == guest.get("/").status_code == 403


def test_a_new_link_or_signing_out_ends_a_copied_cookie(portal):
    name = portal.app.config["SESSION_COOKIE_NAME"]
    for end in (lambda ada: portal.sign_in("ada"), lambda ada: ada.post("/leave")):
        ada, copy = portal.sign_in("ada"), Guest(portal.app)
        copy.client.set_cookie(name, ada.client.get_cookie(name).value)
        assert copy.get("/").status_code == 200
        end(ada)
        assert copy.get("/").status_code == 403


def test_a_student_who_drops_is_out_until_they_return(portal):
    di = portal.newcomer("di")
    softmark.set_roster(portal.course, portal.root / "roster.csv")
    assert di.get("/").status_code == di.get(di.link).status_code == 403
    softmark.set_roster(portal.course, portal.root / "added.csv", add=True)
    assert di.get("/").status_code == 200


def test_links_go_to_a_mail_merge_and_are_not_stored(portal, tmp_path):
    out, url = tmp_path / "links.csv", "https://ml.example.edu"
    run("links", "ben", "--out", out, "--url", f"{url}/", cwd=portal.root)
    with out.open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if row["student"] == "ben")
    assert (row["email"], row["link"][:29]) == ("ben@example.edu", f"{url}/enter/")
    assert out.stat().st_mode & 0o077 == 0
    assert "only copy" in run("links", "ben", "--out", out, cwd=portal.root, code=2).stderr
    ben = Guest(portal.app).enter(row["link"])
    with ben.client.session_transaction() as session:
        assert not re.search(f"{row['link'][29:]}|{session['student']}", "".join(records(portal)))
    run("links", "ben@example.edu", "--revoke", cwd=portal.root)
    assert ben.get("/").status_code == 403


@pytest.mark.parametrize(
    "url", ["ml.example.edu", "https://example.edu/ml", "ftp://example.edu", "http://a:b"]
)
def test_an_address_that_cannot_work_is_refused(portal, url):
    with pytest.raises(softmark.SoftmarkError, match="portal's address"):
        softmark.new_link(portal.course, "ada", url=url)


def test_behind_tls_the_cookie_is_secure(portal, monkeypatch):
    link = portal.sign_in("ada").link
    monkeypatch.setattr(portal.site, "url", "https://ml.example.edu")
    cookie = create_app(portal.site).test_client().get(link).headers["Set-Cookie"]
    assert cookie.startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))


def test_nothing_is_shown_before_its_release(portal):
    ed = portal.newcomer("ed")
    earlier = ed.settled(ed.hand_in(SLIP)).request.path
    settings, later = "assignments/stats/assignment.yaml", "release: 2100-01-01 09:00\n"
    portal.edit(
        {
            settings: (portal.root / settings).read_text() + later,
            "quizzes/week.yaml": FILES["quizzes/week.yaml"] + later,
            "quizzes/exam.yaml": f"title: Exam\nquestions: [face]\n{later}",
        }
    )
    pages = ["/assignments/stats", "/assignments/stats/kit.zip", "/quizzes/week", "/quizzes/exam", earlier]
    pages += ["/practice/ratio/1", "/practice/face/1", "/practice/next"]
    for at, code in (("2100-01-01 08:59:59", 404), ("2100-01-01 09:00:00", 200)):
        assert [ed.get(page, at=at).status_code for page in pages] == [code] * len(pages)
        assert all((title in ed.get("/", at=at).text) == (code == 200) for title in ("Statistics", "Exam"))
    assert ed.hand_in(SLIP).status_code == ed.post("/quizzes/exam/start").status_code == 404


def test_a_quiz_is_not_offered_until_its_file_says_so(portal):
    portal.edit({"quizzes/exam.yaml": "title: Exam\nquestions: [face]\ndue: 2100-01-01\n"})
    flo = portal.newcomer("flo")
    assert "Exam" not in flo.get("/").text
    assert (flo.get("/quizzes/exam").status_code, flo.post("/quizzes/exam/start").status_code) == (404, 403)


def test_an_instructor_adds_and_revokes_a_ta_in_the_portal(portal):
    teacher, form = portal.sign_in("Teacher", "instructor"), {"who": "Pat Example", "role": "ta"}
    page = teacher.post("/staff/people/link", form)
    assert "A new link for Pat Example" in words(page)
    pat = Guest(portal.app).enter(re.search(r'readonly value="(.*?)"', page.text)[1])
    assert "Pat Example (TA)" in words(pat.get("/staff/"))
    teacher.post("/staff/people/link", form | {"revoke": ""})
    assert pat.get("/staff/").status_code == 403


def test_staff_are_told_the_fix_in_the_words_of_the_form(portal):
    teacher = portal.sign_in("Teacher", "instructor")
    gus = portal.newcomer("gus")
    gus.settled(gus.hand_in(SLIP))
    softmark.override(portal.course, "quiz:week", "gus", 1, reason="sat aloud")
    override, mark = "/staff/work/stats/override", {"student": "gus", "points": "99", "reason": "a bonus"}
    for path, form, fix in (
        (override, mark, "allow extra credit"),
        (override, mark | {"reason": " "}, "needs a reason"),
        ("/staff/export", {"to": "feedback"}, "Choose one of"),
    ):
        said = words(teacher.post(path, form))
        assert fix in said
        assert "--" not in said


def test_an_extension_does_not_claim_to_move_a_deadline_that_is_not_set(portal):
    portal.newcomer("hal")
    form = {"student": "hal", "until": "2100-01-01T09:00", "reason": ""}
    page = portal.sign_in("Teacher", "instructor").post("/staff/work/stats/extend", form)
    assert "no effect until this work has a deadline" in words(page)
