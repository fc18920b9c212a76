"""Formulas and judged answers through the commands: issuing, marking, correcting, practising, exporting."""

import re

import pytest
from pypdf import PdfReader

import softmark
from lms_players import canvas_groups, moodle_questions
from support import write

BANK = r"""
from softmark import question


@question(conceptual=True)
def slope(q):
    c = q.rng.integers(2, 90)
    q.ask_formula(f"The gradient of ${c} a^\\top X b$?", f"{c} a b^T", {"a": ("m",), "b": ("n",)}, work="So.",
                  mistakes={"turned: Rows go with $a$.": f"{c} b a^T", "bare: Keep the factor.": "a b^T"})


@question(conceptual=True)
def split(q):
    total = q.rng.integers(10, 90)

    def judge(pair):
        if min(pair) <= 0:
            return "Both must be positive."
        return None if sum(pair) >= total else f"They add up to only ${sum(pair):g}$."

    pair = q.ask_any(f"Two positive numbers that reach {total}?", [total, 1], judge, work="So.",
                     mistakes={"short: Go on.": [1, 1], "zero: Not 0.": [total, 0]})
    q.ask("Their product?", pair[0] * pair[1], work="So.")
"""


@pytest.fixture
def desk(desk):
    quiz = "title: Open\npoints: 2\nquestions: [slope, split]"
    write(desk.root, {"quizzes/questions/bank.py": BANK, "quizzes/all.yaml": quiz})
    return desk


def sheet(desk):
    factor = {student: row["1a"].split()[0] for student, row in desk.key().items()}
    return [
        {"student": "ada", "1a": f"np.outer(a, b) * {factor['ada']}", "2a": "[100, 0.5]", "2b": "50"},
        {"student": "ben", "1a": f"{factor['ben']}*b*a'", "2a": "[2, 3]", "2b": "6"},
        {"student": "007", "1a": f"-{factor['007']} a b^T", "2a": "[-1, 200]", "2b": "1"},
    ]


def test_they_verify_print_and_are_marked_from_a_sheet(desk):
    assert [failure for each in softmark.verify(desk.course) for failure in each.failures] == []
    desk.issue("--pdf")
    assert set(desk.scores("out/staff/key.csv", "--no-record").values()) == {4}
    reports = desk.mark(sheet(desk))
    assert {student: report["score"] for student, report in reports.items()} == {
        "ada": 4,
        "ben": 0.5,
        "007": 0,
    }
    assert reports["ben"]["items"]["slope.a"]["mistake"] == "turned"
    assert "They add up to only 5." in reports["ben"]["items"]["split.a"]["message"]
    assert "sign is flipped" in reports["007"]["items"]["slope.a"]["message"]
    paper, key = (
        " ".join(PdfReader(desk.root / "out" / side / "ada.pdf").pages[0].extract_text().split())
        for side in ("students", "staff")
    )
    assert "A formula for a matrix" in paper and "[2 points]" in paper and "[1 point]" in paper
    assert all(rule in key for rule in ("To mark by hand", "any equivalent formula", "One answer", "Accept "))


def test_an_edited_formula_is_marked_as_issued_until_it_is_rekeyed(desk):
    desk.issue()
    rows = sheet(desk)
    desk.edit('f"{c} a b^T"', 'f"-{c} a b^T"')
    assert desk.scores(rows) == {"ada": 4, "ben": 0.5, "007": 0} and "--rekey slope" in desk.said
    assert desk.scores(rows, "--rekey", "slope") == {"ada": 2, "ben": 0.5, "007": 2}
    assert desk.scores(rows, "--void", "slope") == {"ada": 4, "ben": 2.5, "007": 2}


@pytest.mark.parametrize(("option", "scores"), [("--rekey", [4, 0.5, 1]), ("--void", [4, 2, 2])])
def test_an_edited_judge_marks_nothing_until_it_is_rekeyed_or_void(desk, option, scores):
    desk.issue()
    rows = sheet(desk)
    desk.edit("Both must be positive.", "Neither may be 0 or less.")
    assert list(map(desk.scores(rows).get, ("ada", "ben", "007"))) == [4, 0.5, 0]
    desk.edit("min(pair) <= 0", "min(map(abs, pair)) == 0")
    assert set(desk.scores(rows, "--no-record", code=2).values()) == {None}
    assert "no longer judges" in desk.said and "The grader failed on 3 of 3" in desk.said
    assert list(map(desk.scores(rows, option, "split").get, ("ada", "ben", "007"))) == scores
    assert " on 3 of the papers" in desk.said


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[total, 1], judge", "[total, -1], judge", "the judge fails the example"),
        ("return None if", "return True if", "a judge returns why"),
        ('return "Both must be positive."', "return [][0]", "raises IndexError"),
        ('"a b^T"}', 'f"{c} b a^T"}', "the same formula"),
    ],
)
def test_verify_finds_a_bad_question(desk, old, new, said):
    desk.edit(old, new)
    assert said in " ".join(failure for each in softmark.verify(desk.course) for failure in each.failures)


def test_the_terminal_shows_the_reading_before_it_counts(desk):
    said = desk.run("practice", "slope", typed="a b(\nb a'\na*b'\n\nquit\n")
    assert "could not be read" in said and "Read as baᵀ" in said and "Read as abᵀ" in said
    assert said.count("Not right") == 1 and "Keep the factor" in said


@pytest.mark.parametrize(("to", "file"), [("canvas", "quiz.zip"), ("moodle", "quiz.xml")])
def test_an_export_offers_a_choice_and_says_so(desk, to, file):
    said = desk.run("export", "all", "--to", to, "--variants", 12, "--out", file)
    assert "In slope, split, each such part is offered as a choice" in " ".join(said.split())
    path = desk.root / file
    questions = (
        moodle_questions(path) if to == "moodle" else [q for _, own in canvas_groups(path) for q in own]
    )
    keys = set()
    for asked in questions[12:]:
        total = re.search(r"reach (\d\d)", asked.text)[1]
        options = re.findall(r"([A-D])\.</strong> <span[^>]*>\\\(\((-?\d+), (-?\d+)\)", asked.text)
        (key,) = (
            label for label, *pair in options if min(x := list(map(int, pair))) > 0 and sum(x) >= int(total)
        )
        assert len(options) == 4 and [label for label in "ABCD" if asked.score(label, total) == 1] == [key]
        keys.add(key)
    assert len(keys) >= 3


def test_the_multiple_choice_form_is_marked_and_rekeyed(desk):
    desk.edit("points: 2", "points: 2\nmultiple_choice: true", "quizzes/all.yaml")
    desk.issue()
    assert {row["1a"] for row in desk.key().values()} <= set("ABCD")
    assert set(desk.scores("out/staff/key.csv", "--rekey", "slope", "--rekey", "split").values()) == {4}
