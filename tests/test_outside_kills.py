"""A process that the machine kills, as it does when short of memory, costs the student nothing."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from small_course import answers, edit, make_course
from support import descendants

PAUSES = """
def centre(x):
    import time
    if not hasattr(centre, "paused"):
        centre.paused = open("paused", "w")
        time.sleep(1)
    return x - x.mean()
"""


def paused_worker(command):
    """The process, among those that `command` started, that holds the file `paused` open."""
    while command.poll() is None:
        for pid in descendants(command.pid):
            with suppress(OSError):
                if any(file.readlink().name == "paused" for file in Path(f"/proc/{pid}/fd").iterdir()):
                    return pid
        time.sleep(0.01)
    return None


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def grade_while(course, interfere):
    edit(course / "assignments/stats/assignment.yaml", "seconds: 0.4", "seconds: 30")
    arguments = ["grade", "stats", "ada.py", "--no-record", "--format", "json"]
    with subprocess.Popen(
        [sys.executable, "-m", "softmark", *arguments], cwd=course, stdout=subprocess.PIPE
    ) as command:
        interfere(command)
        (report,) = json.loads(command.communicate(timeout=120)[0])
    return command.returncode, report


@pytest.mark.parametrize(
    ("victim", "ending"),
    [
        ("worker", signal.SIGKILL),
        ("worker", signal.SIGTERM),
        ("worker", signal.SIGINT),
        ("server", signal.SIGKILL),
        ("cleaner", signal.SIGKILL),
        ("warm parent", signal.SIGKILL),
        ("warm parent and server", signal.SIGKILL),
    ],
)
def test_one_kill_is_made_good(tmp_path, victim, ending):
    def kill_once(command):
        pid, line = paused_worker(command), {}
        for name in ("worker", "server", "cleaner", "warm parent"):
            line[name], pid = pid, parent_of(pid)
        for name in victim.split(" and "):
            os.kill(line[name], ending)

    code, report = grade_while(make_course(tmp_path, {"ada.py": answers(centre=PAUSES)}), kill_once)
    assert (code, report["score"]) == (0, 7)


def test_kills_that_go_on_are_a_grader_error(tmp_path):
    def kill_each(command):
        for _ in range(50):
            if worker := paused_worker(command):
                with suppress(ProcessLookupError):
                    os.kill(worker, signal.SIGKILL)
                time.sleep(0.05)

    code, report = grade_while(make_course(tmp_path, {"ada.py": answers(centre=PAUSES)}), kill_each)
    assert (code, report["score"]) == (2, None)
