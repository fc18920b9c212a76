"""Linking a course harms none of its marks, and unlinking it loses track of none."""

import pytest

from lti_visits import Browser, fetch, join, side_by_side
from portal_course import eventually, make_term, words
from softmark.lms.lti.services import RESULTS
from support import softmark as run
from support import write

FOREIGN = "1 mark that this gradebook did not send"


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    root = make_term(tmp_path_factory.mktemp("course"))
    setting = "staff_marked: {exam: 100, oral: 10}\n"
    write(root, {"course.yaml": (root / "course.yaml").read_text() + setting})
    with side_by_side(root) as (lms, term):
        lms.add("u-ada", email="ada@example.edu")
        lms.add("u-ben", email="ben@example.edu")
        join(lms, term, "stats", "exam", "oral")
        yield lms, term


def enter(lms, link, who, points):
    """As last term's portal, or a teacher in the LMS, would."""
    lms.scores[link, who] = {"scoreGiven": points, "scoreMaximum": 100}


def reasons(term):
    return " ".join(reason for _, reason in term.reopened().lti_status().unsent)


def test_a_column_with_other_marks_gets_none_until_an_instructor_says_so(joined):
    lms, term = joined
    enter(lms, "exam", "u-ada", 91)
    lms.results_fault = 403
    term.override("exam", "ada", 10, reason="this term")
    term.override("exam", "ben", 20, reason="this term")
    eventually(lambda: lms.posts or "could not be read" in reasons(term))
    lms.results_fault = None
    term.sync_now()
    eventually(lambda: lms.posts or FOREIGN in reasons(term))
    assert (lms.points("exam", "u-ada"), lms.points("exam", "u-ben")) == (91, "nothing sent")

    assert "softmark lti overwrite" in run("lti", "status", cwd=term.root).stdout
    teacher = Browser()
    assert "No marks are sent to 1 column" in words(teacher.launch(lms.click("teacher")))
    page = teacher.get(f"{lms.portal.url}/staff/lms")
    address = next(f"{page.url}/columns/{own.id}" for own in term.held_columns())
    assert teacher.press(page, address, url=lms.column("stats")).status_code == 400  # an old page
    assert teacher.press(page, address, url=lms.column("exam")).ok
    eventually(lambda: (lms.points("exam", "u-ada"), lms.points("exam", "u-ben")) == (10, 20))


def test_what_changed_on_either_side_while_a_course_was_unlinked(joined):
    lms, term = joined
    for work in ("stats", "oral"):
        term.override(work, "ada", 5, reason="on paper")
    eventually(lambda: lms.points("stats", "u-ada") == lms.points("oral", "u-ada") == 5 and not reasons(term))
    (platform,) = term.lti_status().platforms
    term.remove_platform(1)  # which unlinks its courses
    term.withdraw("stats", "ada", "override")
    term.override("oral", "ada", 6, reason="a regrade")
    enter(lms, "oral", "u-ada", 90)
    term.add_platform(platform)
    Browser().launch(lms.click("teacher"))
    term.link_course(1)
    fetch(term)
    eventually(lambda: "queue" not in reasons(term))
    assert (lms.points("stats", "u-ada"), lms.points("oral", "u-ada")) == ("emptied", 90)
    assert FOREIGN in reasons(term)
    run("lti", "overwrite", str(term.held_columns()[0].id), cwd=term.root)
    eventually(lambda: lms.points("oral", "u-ada") == 6)


def test_an_lms_that_withholds_results_needs_one_decision_for_the_whole_course(tmp_path):
    root = make_term(tmp_path)
    write(root, {"course.yaml": (root / "course.yaml").read_text() + "staff_marked: {exam: 100, oral: 10}\n"})
    with side_by_side(root) as (lms, term):
        lms.withheld_scope = RESULTS
        lms.add("u-ada", email="ada@example.edu")
        join(lms, term, "stats", "exam", "oral")
        term.override("stats", "ada", 5, reason="on paper")
        (held,) = eventually(term.held_columns)
        assert not lms.posts
        term.overwrite_column(held.id)
        term.override("exam", "ada", 60, reason="on paper")
        eventually(lambda: (lms.points("stats", "u-ada"), lms.points("exam", "u-ada")) == (5, 60))

        lms.withheld_scope, lms.results_fault = None, 500  # an outage says nothing of the column
        term.override("oral", "ada", 7, reason="on paper")
        eventually(term.held_columns)
        assert lms.points("oral", "u-ada") == "nothing sent"
        lms.results_fault = 403
        term.sync_now()
        eventually(lambda: lms.points("oral", "u-ada") == 7)


def test_rematching_drops_the_student_who_was_enrolled_for_the_account(joined):
    lms, term = joined
    lms.members["u-alias"] = lms.members.pop("u-ben") | {"email": "alias@example.edu"}
    fetch(term)
    for meant, enrolled in [("ben", "ben"), ("", "alias@example.edu ben"), ("ben", "ben")]:
        term.assign_accounts({"alias@example.edu": ("student", meant)})
        assert [student.id for student in term.roster()] == ["ada", *enrolled.split()]
