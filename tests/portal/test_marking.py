"""Marking written answers over HTTP: second tabs, other markers, later attempts, and what students see."""

import csv
import json
import re
import zipfile
from datetime import datetime, timedelta, timezone
from io import BytesIO
from itertools import count

import pytest
from bs4 import BeautifulSoup

import softmark
from marking_visits import MARKING, alone, points, save, start
from portal_course import FILES, key_to, words
from support import softmark as run
from written_course import SETTINGS, WRITTEN, cells, notebook

ESSAY = """
staff_marked:
  essay: {points: 3, prompt: "Why is $x^2$ positive?", model_answer: MODEL A square.}
  sketch: {points: 1, prompt: Sketch it., answer: figure}
"""
_newcomers = (f"new{number}" for number in count())


@pytest.fixture
def staff(portal):
    """Pat, Sam and an instructor. Whoever an earlier test enrolled has left the class."""
    portal.edit(WRITTEN)
    softmark.set_roster(portal.course, portal.root / "roster.csv")
    softmark.publish(portal.course, "stats", undo=True)
    return portal.sign_in("Pat", "ta"), portal.sign_in("Sam", "ta"), portal.sign_in("Teacher", "instructor")


def student(portal, essay):
    guest = portal.newcomer(name := next(_newcomers))
    guest.id = name
    guest.settled(guest.hand_in(notebook(cells(essay)), "stats.ipynb"))
    return guest


def test_two_markers_neither_share_an_answer_nor_overwrite_each_other(portal, staff):
    pat, sam, _ = staff
    ada = student(portal, "Only one.")
    mine = start(pat)
    assert "open on other markers' screens" in words(start(sam))
    assert start(pat).request.url == mine.request.url
    later = (datetime.now(timezone.utc) + timedelta(minutes=31)).strftime("%Y-%m-%d %H:%M")
    theirs = start(sam, at=later)
    assert theirs.request.url == mine.request.url
    assert "Every answer to why is marked" in words(save(sam, theirs, lines=["bias"], comment="Thin."))
    assert save(sam, theirs, lines=["bias"], comment="Thin.").status_code == 200  # the form, sent twice
    refused = save(pat, mine, lines=["mean"], comment="KEPT")
    assert (refused.status_code, points(portal, ada.id)) == (409, 1)
    assert all(said in words(refused) for said in ("Sam has marked this", "Theirs is 1 / 4", "KEPT"))
    save(pat, refused)
    assert points(portal, ada.id) == 3


@pytest.mark.parametrize(
    "fields", [{}, {"points": "nan"}, {"points": "5"}, {"points": "x"}, {"lines": ["no"]}]
)
def test_a_mark_that_nobody_could_mean_is_refused(portal, staff, fields):
    refused = save(staff[0], alone(staff[0], "ada"), **fields)
    assert refused.status_code in (400, 409) and "saved" in words(refused)
    assert points(portal, "ada") is None


def test_a_mark_follows_its_answer_and_spares_a_mark_of_ones_own(portal, staff):
    pat = staff[0]
    ada, ben, cy = (student(portal, "The same.") for _ in range(3))
    page = start(pat)
    assert "3 students gave this" in words(page) and ada.id not in page.text
    cy.settled(cy.hand_in(notebook(cells("Second thoughts.")), "stats.ipynb"))  # while it is on Pat's screen
    assert "Second thoughts." in words(save(pat, page, lines=["mean"]))
    save(pat, alone(pat, ben.id), points="-0,5")
    save(pat, pat.get(page.request.url), lines=["mean", "bias"])
    assert [points(portal, who.id) for who in (ada, ben, cy)] == [4, 2.5, None]
    ada.settled(ada.hand_in(notebook(cells("The same.", remark="  # tidied")), "stats.ipynb"))
    assert points(portal, ada.id) == 4
    ada.settled(ada.hand_in(notebook(cells("Not the same.")), "stats.ipynb"))
    assert points(portal, ada.id) is None


def test_written_answers_alone_are_an_attempt_and_a_wrong_file_is_not(portal, staff, tmp_path):
    ada = portal.newcomer("essayist")
    assert ada.hand_in(notebook(cells()[1:]), "stats.ipynb").status_code == 400
    ada.settled(ada.hand_in(notebook(cells("No code, but WORDS.")[1:]), "stats.ipynb"))
    (tmp_path / "essayist.py").write_text("print('another course')")
    run("grade", "stats", tmp_path / "essayist.py", "--submitted", "2099-01-01", cwd=portal.root)
    assert "WORDS" in start(staff[0]).text


def test_an_item_that_is_added_later_is_found_in_stored_work(portal, staff):
    student(portal, "Early.")
    portal.edit({SETTINGS: WRITTEN[SETTINGS] + "          neat: {points: 1, function: gram}\n"})
    assert "def gram" in BeautifulSoup(start(staff[0], "neat").text, "html.parser").text


def test_changing_a_rubric(portal, staff):
    pat, sam, _ = staff
    ada, change = student(portal, "Rubric."), f"{MARKING}/item/rubric?item=why"
    save(pat, start(pat), lines=["bias"])
    line = {"line": "bias", "was_points": "1", "was_text": "RUBRIC Mentions the bias", "text": "no: 'yes' #1"}
    assert "is ticked for" in words(pat.post(change, line | {"remove": ""}))
    assert "no: 'yes' #1" in words(pat.post(change, line | {"points": "1.5"}))
    assert sam.post(change, line | {"points": "2"}).status_code == 409
    assert points(portal, ada.id) == 1.5
    for _ in range(2):
        pat.post(change, {"points": "−1", "text": "Too long"})
    assert [line.points for line in portal.course.assessment("stats").asked["why"].rubric.values()] == [
        3,
        1.5,
        -1,
    ]

    portal.edit({"course.yaml": (portal.root / "course.yaml").read_text() + "staff_marked: {talk: 5}\n"})
    pat.post("/staff/work/talk/marking/item/rubric?item=talk", {"points": "-2", "text": "Ran over"})
    page = start(pat, "talk", "/staff/work/talk/marking")
    who = BeautifulSoup(page.text, "html.parser").select_one("#answer h2").text.split()[-1]
    save(pat, page, lines=["line"])
    assert points(portal, who, "talk", "talk") == 3


def test_drafts_reach_staff_but_no_student_and_no_lms(portal, staff, tmp_path):
    pat, ada = staff[0], student(portal, "Draft.")
    for item, line in (("why", "mean"), ("plot", None), ("style", "clear")):
        save(pat, start(pat, item), lines=[line] if line else [], comment="COMMENT")
    sheet = f"Student,ID,SIS Login ID,Section,Statistics (1)\nPoints Possible,,,,16\nA,7,{ada.id},A,\n"
    (tmp_path / "canvas.csv").write_text(sheet)

    def exported(to, column, **options):
        notes = softmark.export(
            portal.course, to, tmp_path / "out.csv", ["stats"], force=True, **options
        ).notes
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            rows = [row for row in csv.DictReader(file) if ada.id in row.values()]
        return "".join(row[column] for row in rows), "not published" in " ".join(notes)

    def seen():
        pages = " ".join(words(ada.get(path)) for path in ("/", "/assignments/stats", "/marks/stats"))
        return [word for word in ("COMMENT", "RUBRIC", "12 / 16", "MODEL") if word in pages]

    canvas = {"to": "canvas", "column": "Statistics (1)", "download": tmp_path / "canvas.csv"}
    assert (exported("csv", "stats"), exported(**canvas), seen()) == (("12.0", True), ("", True), [])
    assert "12 / 16" in words(pat.get("/staff/work/stats"))
    assert ada.post("/marks/stats", {"item": "why", "text": "Guessing."}).status_code == 403

    portal.edit({SETTINGS: WRITTEN[SETTINGS] + "        due: 2099-01-01\n"})
    assert "--force" in run("publish", "stats", cwd=portal.root, code=2).stderr
    assert "are published" in run("publish", "stats", "--force", cwd=portal.root).stdout
    assert (exported(**canvas), seen()) == (("12.00", False), ["COMMENT", "RUBRIC", "12 / 16"])
    assert "MODEL" in ada.get("/marks/stats", at="2099-01-03 00:00").text
    run("publish", "stats", "--undo", cwd=portal.root)
    assert seen() == []


def test_a_regrade_of_an_imported_mark(portal, staff, tmp_path):
    pat, sam, _ = staff
    ada = student(portal, "Imported.")
    (tmp_path / "marks.csv").write_text(f"student,why\n{ada.id},1\n")
    softmark.import_marks(portal.course, "stats", tmp_path / "marks.csv")
    assert "1 of 1 student marked" in words(pat.get(MARKING))

    def ask(text):
        return ada.post("/marks/stats", {"item": "why", "text": text}).status_code

    assert [ask(text) for text in (" ", "<b>Why?</b>", "<b>Why?</b>", "Again")] == [400, 200, 200, 403]
    assert "&lt;b&gt;Why?" in pat.get("/staff/requests").text
    mine, theirs = alone(pat, ada.id), alone(sam, ada.id)
    assert save(pat, mine, points="2", reply="").status_code == 400
    save(pat, mine, points="2", reply="REPLY")
    assert save(sam, theirs, reply="No.").status_code == 409
    assert "REPLY" in ada.get("/marks/stats").text and points(portal, ada.id, drafts=False) == 2
    for text in ("Second", "Third"):
        assert ask(text) == 200
        save(pat, alone(pat, ada.id), reply="It stands.")
    assert (ask("Fourth"), points(portal, ada.id, drafts=False)) == (403, 2)


def test_the_queue_of_requests_names_nobody_and_holds_only_the_class(portal, staff, tmp_path):
    pat, ada = staff[0], student(portal, "Unnamed.")
    (tmp_path / "marks.csv").write_text(f"student,why\n{ada.id},1\n")
    softmark.import_marks(portal.course, "stats", tmp_path / "marks.csv")
    ada.post("/marks/stats", {"item": "why", "text": "PLEA"})

    def opened():
        queue = pat.get("/staff/requests?names=0")
        (row,) = (row for row in BeautifulSoup(queue.text, "html.parser").select("li") if "PLEA" in row.text)
        return queue, pat.get(row.a["href"])

    for is_enrolled in (False, True):
        portal.course.book.roster.set_enrolled([ada.id], is_enrolled)
        assert ("PLEA" in pat.get("/staff/requests").text) == is_enrolled
        assert ("to answer" in words(pat.get("/staff/"))) == is_enrolled
    queue, asked = opened()
    replied = save(pat, asked, points="2", reply="REPLY")
    corrected = save(pat, opened()[1], points="1.5")
    assert "REPLY" in ada.get("/marks/stats").text and points(portal, ada.id) == 1.5
    assert not [page.request.url for page in (queue, asked, replied, corrected) if ada.id in page.text]


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


ESSAY_FILE = notebook(cells("Whose?"))
NAMED_UPLOADS = {
    "a notebook": (
        {"Lovelace.IPYNB": ESSAY_FILE, "notes.Lovelace": b"notes"},
        ["upload-1.ipynb", "upload-2"],
        "",
    ),
    "two answers": (
        {"Lovelace 1.ipynb": ESSAY_FILE, "O`Lovelace.ipynb": notebook(cells("Or this."))},
        ["upload-1.ipynb", "upload-2.ipynb"],
        "A file and a file each hold an answer",
    ),
    "a zip": ({"Lovelace.zip": zipped({"Lovelace/stats.ipynb": ESSAY_FILE})}, [], ""),
    "a conflict": ({"Lovelace.ipynb": b"{\n<<<<<<< HEAD"}, ["upload-1.ipynb"], "======= and"),
    "a damaged zip": ({"Lovelace.zip": b"PK"}, [], "A file is damaged"),
    "a damaged notebook": (
        {"Lovelace.ipynb": b'{"cells": ['},
        ["upload-1.ipynb"],
        "A file is not a readable",
    ),
}


@pytest.mark.parametrize("case", NAMED_UPLOADS)
def test_no_file_name_reaches_a_marker_until_names_are_shown(portal, staff, tmp_path, case):
    (files, downloads, cause), pat, who = NAMED_UPLOADS[case], staff[0], next(_newcomers)
    portal.newcomer(who)
    (folder := tmp_path / who).mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    run("grade", "stats", tmp_path, cwd=portal.root)

    def links(page, label):
        return [a["href"] for a in BeautifulSoup(page.text, "html.parser").select("a") if label in a.text]

    def visit(answer):
        whole = pat.get(*links(answer, "Whole notebook"))
        return answer, whole, *map(pat.get, links(whole, "Download"))

    answer, whole, *fetched = pages = visit(start(pat))
    assert cause in words(answer)
    assert [page.headers["Content-Disposition"].partition("=")[2] for page in fetched] == downloads
    assert all(page.data in files.values() for page in fetched)
    assert not re.search(f"Lovelace|{who}|/submissions/", " ".join(f"{p.headers}{p.text}" for p in pages))
    if not downloads:
        assert links(whole, "show names")
        assert pat.get(whole.request.url.replace("/whole", "/files/0")).status_code == 403

    _, _, *fetched = visit(pat.get(*links(answer, "Show names")))
    assert ["Lovelace" in page.headers["Content-Disposition"] for page in fetched] == [True] * len(files)


def test_a_quiz_asks_in_the_portal_and_on_paper(portal, staff, tmp_path):
    portal.edit({"quizzes/week.yaml": FILES["quizzes/week.yaml"] + ESSAY})
    pat, ada, marking = staff[0], portal.newcomer("sitter"), "/staff/work/quiz:week/marking"
    assert ada.get("/marks/quiz:week").status_code == 404
    paper = ada.post("/quizzes/week/start")
    assert "Written question 1 3 points" in words(paper) and "MODEL" not in paper.text
    ada.post("/quizzes/week/1/draft", {"written-essay": "One,\ntwo", "was-written-essay": ""})
    typed = {"written-essay": "One,\r\n<script>$y$", "was-written-essay": "One,\r\ntwo"}
    review = words(ada.post("/quizzes/week/1/review"))
    assert "Written question 1 One," in review and "written-essay" not in review
    ada.post("/quizzes/week/1/finish", key_to(portal.course, "sitter") | typed)
    page = start(pat, "essay", marking)
    assert "&lt;script&gt;<span><math>" in page.text and "sitter" not in page.text
    save(pat, page, points="2.5")
    assert points(portal, "sitter", "essay", "quiz:week") == 2.5

    softmark.issue_quiz(portal.course, "week", tmp_path / "papers", attempt=2)
    page, key = ((tmp_path / "papers" / side / "ben.html").read_text() for side in ("students", "staff"))
    assert ("<textarea" in page, "MODEL" in page, "MODEL" in key, "6 points" in page) == (
        True,
        False,
        True,
        True,
    )
    label = re.search(r'data-paper="(\w+)"', page)[1]
    saved = {
        "version": 1,
        "quiz": "week",
        "paper": label,
        "student": "ben",
        "answers": {"written-essay": "TYPED"},
    }
    (tmp_path / "ben.json").write_text(json.dumps(saved))
    (tmp_path / "sheet.csv").write_text("student,1a\nada,1\n")
    for file in ("ben.json", "sheet.csv"):
        assert "shifted" not in str(
            softmark.mark_quiz(portal.course, "week", tmp_path / file, attempt=2).notes
        )
    assert "TYPED" in alone(pat, "ben", "essay", marking).text
    assert "Ada Example ada This is on paper" in words(alone(pat, "ada", "essay", marking))


def test_a_quiz_of_written_questions_alone(portal, staff):
    portal.edit({"quizzes/essay.yaml": f"title: Essay\nattempts: 1\nquestions: []\n{ESSAY}"})
    pat, ada, marking = staff[0], portal.newcomer("writer"), "/staff/work/quiz:essay/marking"
    ada.post("/quizzes/essay/start")
    assert ada.post("/quizzes/essay/1/finish", {"written-essay": "Words."}).status_code == 200
    for item in ("essay", "sketch"):
        save(pat, start(pat, item, marking), points="1")
    softmark.publish(portal.course, "essay")
    assert "Your mark 2 / 4" in words(ada.get("/quizzes/essay"))


@pytest.mark.parametrize("counts", ["latest", "best"])
def test_an_imported_mark_belongs_to_its_answer(portal, staff, tmp_path, counts):
    portal.edit({SETTINGS: f"{WRITTEN[SETTINGS]}        counts: {counts}\n"})
    ada, twin = portal.newcomer(name := f"imported-{counts}"), student(portal, "First.")
    ada.id = name

    def imported(mark, **options):
        (tmp_path / "marks.csv").write_text(f"student,why\n{ada.id},{mark}\n")
        notes = softmark.import_marks(portal.course, "stats", tmp_path / "marks.csv", **options)
        return points(portal, ada.id, drafts=False), notes[-1]

    def hand_in(essay):
        ada.settled(ada.hand_in(notebook(cells(essay)), "stats.ipynb"))
        return points(portal, ada.id, drafts=False)

    imported(2)  # before there is any answer
    assert hand_in("First.") == 2
    assert imported(1) == (1, "Recorded 1 mark for stats.")
    save(staff[0], start(staff[0]), lines=["mean"])  # the same answer, from somebody else
    assert (points(portal, ada.id), points(portal, twin.id)) == (1, 3)
    assert hand_in("Second.") is None and "Second." in start(staff[0]).text
    waits, said = imported(1)
    assert waits is None and "have changed since these marks were imported" in said
    assert imported(1, force=True)[0] == 1
    assert hand_in("First.") == 1
    assert imported(0.5)[0] == 0.5
