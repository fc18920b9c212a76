"""The examples in the manual."""

import re
import shlex

import pytest

from softmark import SoftmarkError
from softmark.course.dates import find_zone, parse_deadline
from support import ROOT

GRADEBOOK, POLICY = ((ROOT / "docs" / page).read_text("utf-8") for page in ("gradebook.md", "policy.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_examples_run_in_the_bundled_course(term, monkeypatch):
    term.run("init", "../bundled")
    term.root = term.root.with_name("bundled")
    monkeypatch.chdir(term.root)
    for slow in ("cleo.py", "fay.py"):
        (term.root / "examples/class" / slow).unlink()
    for line in blocks(GRADEBOOK, "sh")[0].splitlines():
        term.run(*shlex.split(line)[1:])
    assert [row["tour"] for row in term.rows("marks.csv")][:3] == ["18.0", "15.0", "EX"]

    for block in blocks(POLICY, "yaml"):
        term.set(block, block.split()[1])
    term.write({"essays.csv": blocks(GRADEBOOK, "csv")[0]})
    term.run("import-marks", "tour", "essays.csv")
    assert term.marks("tour")["ada"] == 19.5


def test_the_table_of_dates():
    rows, zone = (
        re.findall(r"^\| `([^`]+)` \| `([^`]+)`, which", POLICY, re.MULTILINE),
        find_zone("America/New_York"),
    )
    assert len(rows) == 5 and len({parse_deadline(read, zone) for read, _ in rows}) == 1
    for _, refused in rows:
        with pytest.raises(SoftmarkError):
            parse_deadline(refused, zone)
