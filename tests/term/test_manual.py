"""The examples in the manual."""

import re
import shlex

import pytest

from softmark import SoftmarkError
from softmark.course.dates import find_zone, parse_deadline
from support import ROOT

GRADEBOOK, POLICY, LMS, CI = (
    (ROOT / "docs" / f"{page}.md").read_text("utf-8") for page in ("gradebook", "policy", "lms", "ci")
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.fixture
def term(term, monkeypatch):
    """In a copy of the bundled course."""
    term.run("init", "../bundled")
    term.root = term.root.with_name("bundled")
    monkeypatch.chdir(term.root)
    return term


def follow(term, *scripts):
    for line in "".join(scripts).splitlines():
        term.run(*shlex.split(line)[1:])


def test_the_gradebook_and_its_policy(term):
    for slow in ("cleo.py", "fay.py"):
        (term.root / "examples/class" / slow).unlink()
    follow(term, blocks(GRADEBOOK, "sh")[0])
    assert [row["tour"] for row in term.rows("marks.csv")][:3] == ["18.0", "15.0", "EX"]

    for block in blocks(POLICY, "yaml"):
        term.set(block, block.split()[1])
    term.write({"essays.csv": blocks(GRADEBOOK, "csv")[0]})
    term.run("import-marks", "tour", "essays.csv")
    assert term.marks("tour")["ada"] == 19.5


def test_lms_downloads(term):
    right = (term.root / "solutions/regression/solution.py").read_text("utf-8")
    worksheet = "Identifier,Full name,Email address\nParticipant 51,Zoë D.,zoe@example.edu\n"
    term.write({"roster.csv": blocks(LMS, "csv")[0], "worksheet.csv": worksheet})
    term.zip({"okaforada_4821_90317_regression.py": right}, "submissions.zip")
    term.zip({"Zoë D._51_assignsubmission_file/regression.py": right}, "moodle.zip")
    term.run("roster", "roster.csv")
    follow(term, *blocks(LMS, "sh"))
    full = sum(term.course.assignment("regression").points.values())
    assert term.marks("regression") == {"00123": full, "00124": full}


def test_setting_up_ci(term):
    follow(term, *blocks(CI, "sh"))
    written = ("workflows/student/.github", "pipelines/staff/.gitlab-ci.yml", "autograder.zip")
    assert all((term.root / name).exists() for name in written)


def test_the_table_of_dates():
    rows, zone = (
        re.findall(r"^\| `([^`]+)` \| `([^`]+)`, which", POLICY, re.MULTILINE),
        find_zone("America/New_York"),
    )
    assert len(rows) == 5 and len({parse_deadline(read, zone) for read, _ in rows}) == 1
    for _, refused in rows:
        with pytest.raises(SoftmarkError):
            parse_deadline(refused, zone)
