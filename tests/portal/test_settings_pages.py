"""An instructor loads the roster and sets dates, without a shell."""

from io import BytesIO

from bs4 import BeautifulSoup

from portal_course import SLIP, words

FILE = "assignments/stats/assignment.yaml"


def fields(page, **changed):
    form = BeautifulSoup(page.text, "html.parser").select_one("#content form")
    return {field["name"]: field["value"] for field in form.select("input")} | changed


def test_dates_go_into_the_works_own_file_and_nothing_else_in_it_changes(portal):
    before = "# Week 3\n" + (portal.root / FILE).read_text() + "release: 1 May 2001 9am AoE  # as announced\n"
    portal.edit({FILE: before})
    staff, path = portal.sign_in("Teacher", "instructor"), "/staff/work/stats/dates"
    old_tab = staff.get(path)
    assert "are saved" in words(staff.post(path, fields(old_tab, due="2100-03-01T23:59")))
    assert (portal.root / FILE).read_text() == before + "due: 2100-03-01 23:59\n"
    ada = portal.sign_in("ada")
    assert "Due Mon 1 Mar 2100, 23:59" in words(ada.get("/assignments/stats"))
    assert staff.post(path, fields(old_tab, due="2100-04-01T10:00")).status_code == 409
    assert "before the release" in words(staff.post(path, fields(staff.get(path), due="2000-01-01T10:00")))
    assert "not a date" in words(staff.post(path, fields(staff.get(path), due="soon\ntitle: x")))

    ada.settled(ada.hand_in(SLIP))
    question = staff.post(path, fields(staff.get(path), due="2002-03-01T23:59"))
    assert "will close at once" in words(question) and "2100-03-01" in (portal.root / FILE).read_text()
    assert "Nothing is saved" in words(staff.post(path, fields(question, due="2003-03-01T23:59")))
    assert "are saved" in words(staff.post(path, fields(question)))
    assert ada.hand_in(f"{SLIP}# again").status_code == 403
    question = staff.post(path, fields(staff.get(path), due=""))
    assert "will open again" in words(question)
    staff.post(path, fields(question))
    assert (portal.root / FILE).read_text() == before


def test_a_quiz_that_only_its_release_offers_is_neither_hidden_nor_shown_unasked(portal):
    staff, path = portal.sign_in("Teacher", "instructor"), "/staff/work/quiz:week/dates"
    for before, release, said in [
        ("release: 2001-01-01", "", "will be hidden"),
        ("release: 2100-01-01", "", "are saved"),
        ("attempts: 0", "2001-01-01T09:00", "are saved"),
        ("", "2001-01-01T09:00", "will see it at once"),
    ]:
        portal.edit({"quizzes/week.yaml": f"title: Week one\nquestions: [ratio]\n{before}\n"})
        assert said in words(staff.post(path, fields(staff.get(path), release=release)))


def test_a_roster_is_shown_before_it_is_loaded(portal):
    staff, path = portal.sign_in("Teacher", "instructor"), "/staff/people/roster"

    def offer(text, mode="replace"):
        return staff.post(path, {"roster": (BytesIO(text.encode("utf-16")), "class.csv"), "mode": mode})

    def enrolled():
        return [student.id for student in portal.course.roster()]

    preview = offer("Student;Name\nada;Ada Example\nzed;Zed <b>Made-Up</b>\n")
    assert "1 student will be dropped" in words(preview) and "<b>Made" not in preview.text
    assert enrolled() == ["ada", "ben"]
    staff.post(path, fields(offer("student\nyan\n", "add")))
    again = staff.post(path, fields(preview))
    assert "2 students will be dropped" in words(again) and enrolled() == ["ada", "ben", "yan"]
    assert "2 enrolled: 1 added, 2 dropped" in words(staff.post(path, fields(again)))
    assert enrolled() == ["ada", "zed"]
    staff.post(path, fields(offer("student,group\nada,Red\nzed,\n")))
    moves = words(offer("student,group\nada,Blue\nzed,Red\n"))
    assert "2 students will change group ada from Red to Blue; zed from no group to Red" in moves
    refused = offer("a,b\n1,2\n")
    assert refused.status_code == 400 and " class.csv, line 1" in words(refused)
