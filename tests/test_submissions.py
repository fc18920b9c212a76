"""A whole class of awkward submissions, graded in one batch by the real command in the real sandbox."""

import json
from pathlib import Path

import pytest

from small_course import answers, edit, make_course
from softmark.kit.frozen import FILE, thaw
from submissions.cases import CASES
from submissions.handing_in import save
from support import grade, softmark
from tour_answers import tour

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    save(folder, {name: case.content for name, case in CASES.items()})
    reports = grade("tour", folder, env=ASCII_LOCALE)
    assert len(reports) == len(CASES)
    return reports


@pytest.mark.parametrize("name", CASES)
def test_a_submission_gets_its_verdict(reports, name):
    case, report = CASES[name], reports[Path(name).stem]
    assert report["isolation"] != "none"
    assert len(json.dumps(report)) < 10_000
    assert len(report["items"]) == 6
    for exercise, item in report["items"].items():
        if case.exercise in (exercise, "all"):
            assert (item["verdict"], item["score"]) == (case.verdict, case.score), item["message"]
            assert all(words in item["message"] for words in case.says), item["message"]
        else:
            assert (item["verdict"], item["score"]) == ("passed", 3), item


def test_a_table_of_the_public_answers_earns_nothing_and_is_flagged(tmp_path):
    softmark("release", "tour", "--out", tmp_path / "kit")
    _, practice = thaw(next(tmp_path.rglob(FILE)).read_bytes()).exercises[0]
    table = {repr(case.arguments[0].tolist()): case.expected.tolist() for case in practice.cases}
    code = f"TABLE = {table}\ndef softmax(z):\n    return TABLE.get(repr(z.tolist()), z)\n"
    save(tmp_path / "class", {"copied.py": tour(softmax=code), "honest.py": tour()})
    done = softmark("grade", "tour", tmp_path / "class", "--no-record", "--out", tmp_path / "out")
    report = (tmp_path / "out/students/copied.json").read_text(encoding="utf-8")
    assert [item["score"] for item in json.loads(report)["items"]] == [0, 3, 3, 3, 3, 3]
    assert done.stdout.count("hard-coded") == 1
    assert "hard" not in report


def test_zeros_are_wrong_where_the_whole_answer_is_tiny(tmp_path):
    course = make_course(tmp_path / "course")
    edit(course / "solutions/stats/key.py", "size=size + 2)", "scale=1e-9, size=size + 2)")
    save(
        tmp_path / "class", {"zeros.py": answers(centre="def centre(x): return 0 * x"), "right.py": answers()}
    )
    reports = grade("stats", tmp_path / "class", cwd=course)
    assert reports["zeros"]["items"]["centre"]["verdict"] == "wrong"
    assert reports["right"]["score"] == 7
