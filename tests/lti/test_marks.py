"""Every final mark reaches the LMS, whatever happens on the way."""

import threading

import pytest

from lti_visits import Browser, fetch, join, side_by_side
from portal_client import Server
from portal_course import SLIP, eventually, make_term, words
from softmark import SoftmarkError
from softmark.model.decision import Decision, Kind
from support import softmark as run
from support import write


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    root = make_term(tmp_path_factory.mktemp("course"))
    write(root, {"course.yaml": (root / "course.yaml").read_text() + "staff_marked: {exam: 100}\n"})
    with side_by_side(root) as (lms, term):
        lms.add("u-ada", email="ada@example.edu")
        lms.add("u-ben", email="ben@example.edu")
        join(lms, term, "stats", "exam")
        yield lms, term


def arrives(lms, link, **points):
    eventually(lambda: all(lms.points(link, f"u-{who}") == points[who] for who in points))


def staff_page(lms):
    (teacher := Browser()).launch(lms.click("teacher"))
    return lambda: words(teacher.get(f"{lms.portal.url}/staff/lms"))


def test_the_lms_follows_every_change_of_a_mark(joined):
    lms, term = joined
    ada = Browser()
    page = ada.launch(lms.click("u-ada", "stats"))
    ada.post(page.url, {"csrf": ada.form(page)[1]["csrf"]}, files={"files": ("stats.py", SLIP)})
    arrives(lms, "stats", ada=3, ben="nothing sent")

    term.override("stats", "ada", 6, reason="PRIVATE")
    term.override("stats", "ben", 2, reason="on paper")  # he has never launched
    arrives(lms, "stats", ada=6, ben=2)
    assert "PRIVATE" not in str(lms.scores)
    term.excuse("stats", "ada")
    term.withdraw("stats", "ben", "override")
    arrives(lms, "stats", ada="emptied", ben="emptied")
    assert lms.scores["stats", "u-ada"]["comment"] == "Excused"

    term.withdraw("stats", "ada", "excuse")
    term.withdraw("stats", "ada", "override")
    arrives(lms, "stats", ada=3)
    settings = term.root / "assignments/stats/assignment.yaml"
    settings.write_text(settings.read_text() + "due: 2001-01-01\nlate: {max_days: 1}\n")  # no record changes
    arrives(lms, "stats", ada=0, ben="emptied")


def test_a_mark_is_there_only_while_it_is_published(joined):
    lms, term = joined
    term.book.decisions.add([Decision("exam", "ada", Kind.STAFF_MARK, "exam", 80, draft=True)])
    term.override("stats", "ben", 3, reason="to show that the portal has looked")
    eventually(lambda: lms.points("stats", "u-ben") == 3 and not term.reopened().lti_status().unsent)
    assert lms.points("exam", "u-ada") == "nothing sent"
    term.publish("exam")
    arrives(lms, "exam", ada=80)
    term.publish("exam", undo=True)
    arrives(lms, "exam", ada="emptied")


def test_marks_wait_out_an_outage_and_staff_see_why(joined):
    lms, term = joined
    page = staff_page(lms)
    lms.stop()
    term.override("stats", "ada", 5, reason="first")
    eventually(lambda: "could not be reached" in page())
    assert "ada, stats: " in run("lti", "status", cwd=term.root).stdout
    term.override("stats", "ada", 4, reason="second")
    lms.faults.extend([429, 500, 409])
    lms.posts.clear()
    lms.start()
    term.override("stats", "ben", 1, reason="third")
    arrives(lms, "stats", ada=4, ben=1)
    (throttled, *_), (next_try, *_) = lms.posts[:2]
    assert [fault for *_, fault in lms.posts] == [429, 500, 409, None, None]
    assert next_try - throttled >= 3  # as its Retry-After asked
    eventually(lambda: "0 unsent" in page())


def test_a_score_whose_answer_was_lost_is_corrected(joined):
    """The mark goes back to what was last acknowledged, but the LMS holds the one in between."""
    lms, term = joined
    term.override("stats", "ben", 1.5, reason="before")
    eventually(lambda: lms.points("stats", "u-ben") == 1.5 and not term.reopened().lti_status().unsent)
    lms.faults.append(lms.portal.kill)
    term.override("stats", "ben", 7, reason="a slip")
    arrives(lms, "stats", ben=7)
    lms.portal.process.wait()
    term.override("stats", "ben", 1.5, reason="after")
    lms.portal.__exit__()
    lms.portal = Server("serve", "--course", term.root, port=lms.portal.port)
    arrives(lms, "stats", ben=1.5)


def test_correcting_who_is_who_takes_no_mark_from_its_owner_and_gives_none_away(joined):
    lms, term = joined
    lms.add("u-cy", name="Cy New")
    lms.add("u-double", name="Ada Example", email="ada@example.edu", lis_person_sourcedid="77")
    fetch(term)
    term.override("stats", "u-cy", 2, reason="on paper")
    term.override("stats", "ada", 6.5, reason="on paper")
    roster = term.roster()
    for role in ("student", "ta", "student", "student"):
        term.assign_accounts({"u-cy": (role, "")})
        assert (term.roster() == roster) == (role == "student")
    arrives(lms, "stats", cy=2, ada=6.5)

    digests = {entry.account.subject: entry.account.digest for entry in term.list_accounts()}
    with pytest.raises(SoftmarkError, match="ada would have two accounts"):
        term.assign_accounts({"u-cy": ("student", "ada")})
    term.revoke_account(digests["u-ada"])
    term.assign_accounts({"u-cy": ("student", "ada")})
    arrives(lms, "stats", cy=6.5, ada="emptied")
    term.assign_accounts({"u-cy": ("ta", ""), digests["u-double"]: ("ta", "")})
    assert [student.id for student in term.roster()] == ["ada", "ben"]  # Cy went when the account did
    term.assign_accounts({digests["u-ada"]: ("student", "ada"), "u-cy": ("student", "")})
    arrives(lms, "stats", cy=2, ada=6.5)
    assert term.roster() == roster
    del lms.members["u-cy"], lms.members["u-double"]


def test_a_thousand_marks_from_a_paged_roster_hold_up_no_page(joined):
    lms, term = joined
    marks = {f"s{number}": number % 101 for number in range(1000)}
    for who in marks:
        lms.add(f"u-{who}", name=f"Student {who}", lis_person_sourcedid=who)
    fetch(term)
    assert len(term.roster()) == 1002
    lms.broken_page = 3
    fetch(term)
    assert len(term.roster()) == 1002 and "roster could not be fetched" in term.lms_courses()[0].fetch_fault
    lms.broken_page = None

    stuck, free = threading.Event(), threading.Event()
    lms.faults.extend([None] * 300 + [lambda: (stuck.set(), free.wait(60))])
    table = "student,exam\n" + "".join(f"{who},{points}\n" for who, points in marks.items())
    term.import_marks("exam", write(term.root, {"exam.csv": table}) / "exam.csv")
    assert stuck.wait(60)
    sent = len(lms.posts)
    assert "Ada Example" in words(Browser().launch(lms.click("u-ada")))  # which writes to the gradebook
    assert "700 unsent" in staff_page(lms)() and len(lms.posts) == sent
    arrives(lms, "exam", **marks)  # once that call has timed out
    free.set()
    eventually(lambda: not term.reopened().lti_status().unsent)
