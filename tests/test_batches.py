"""Batches on this machine's cores and on a real Dask cluster, with processes dying on the way."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

import softmark as api
from example_courses import filled, rain_course
from small_course import answers, edit, make_course
from support import descendants, softmark, write

SLOW = "import time\ndef gram(X):\n    time.sleep(0.02)\n    return np.c_[X @ X.T, X]"
KINDS = [{}, {"centre": ""}, {"spread": "def spread(x):\n    return x.var(ddof=1)"}]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = make_course(tmp_path_factory.mktemp("course"))
    write(folder / "class", {f"s{n:02}.py": answers(gram=SLOW, **KINDS[n % 3]) for n in range(30)})
    return folder


def grade(course, **options):
    return api.grade(api.Course(course), "stats", course / "class", record=False, **options).reports


@pytest.fixture(scope="module")
def expected(course):
    reports = grade(course, jobs=1)
    assert [report.score for report in reports] == [7, 5, 3] * 10
    return reports


def after_five(action):
    return lambda done, total: done == 5 and action()


def test_a_judge_that_is_killed_loses_nothing(course, expected):
    before = set(descendants(os.getpid()))

    def kill_a_judge():
        os.kill(next(pid for pid in descendants(os.getpid()) if pid not in before), signal.SIGKILL)

    assert grade(course, jobs=2, progress=after_five(kill_a_judge)) == expected


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    "options", [["--jobs", "1"], ["--jobs", "2"], ["--jobs", "1", "--no-sandbox"]], ids=str
)
@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_an_interrupted_batch_ends_at_once_and_leaves_nothing_behind(tmp_path, options, ending):
    asleep = answers(centre="def centre(x):\n    import time; open('begun', 'w'); time.sleep(45)")
    course = make_course(tmp_path / "course", {"class/ada.py": asleep, "class/bo.py": asleep})
    edit(course / "assignments/stats/assignment.yaml", "0.4", "50")
    command = [sys.executable, "-m", "softmark", "grade", "stats", "class", "--no-record", *options]
    with subprocess.Popen(
        command,
        cwd=course,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as judge:
        try:
            soon(lambda: any(tmp_path.rglob("begun")))
            family = [judge.pid, *descendants(judge.pid)]
            os.killpg(judge.pid, signal.SIGINT) if ending == "ctrl-c" else judge.kill()
            soon(lambda: not any(map(is_running, family)) and not any(tmp_path.glob("softmark-*")))
        finally:
            judge.kill()


HELD_UP = """
import os, sys, time
if sys.flags.no_site:  # in the sandbox
    open(__file__ + ".begun", "w").close()
    for _ in range(3000):
        if not os.path.exists(__file__ + ".released"):
            time.sleep(0.02)
"""
WITH_A_HELPER = """
import subprocess
helper = subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE)  # it lasts as long as its parent
"""


@contextmanager
def grading_with_package(folder, code, jobs):
    course = make_course(folder / "course", {"class/ada.py": answers(), "class/bo.py": answers()})
    write(folder, {"site/extra.py": code})
    edit(course / "assignments/stats/assignment.yaml", "exercises:", "packages: [extra]\nexercises:")
    with subprocess.Popen(
        [sys.executable, "-m", "softmark", "grade", "stats", "class", "--no-record", "--jobs", str(jobs)],
        cwd=course,
        env=os.environ | {"TMPDIR": str(folder), "PYTHONPATH": str(folder / "site")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            yield command
        finally:
            command.kill()


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_does_not_wait_for_a_package_to_load(tmp_path, jobs):
    with grading_with_package(tmp_path, HELD_UP, jobs) as command:
        try:
            soon(lambda: (tmp_path / "site/extra.py.begun").exists())
            soon(lambda: len(list(tmp_path.glob("softmark-*/canary"))) == jobs)
            family = list(descendants(command.pid))
            command.send_signal(signal.SIGINT)
            assert command.wait(30) == 1
        finally:
            (tmp_path / "site/extra.py.released").touch()
    soon(lambda: not any(map(is_running, family)) and not any(tmp_path.glob("softmark-*")))


def test_a_process_that_a_package_starts_holds_nothing_up(tmp_path):
    family = set()
    with grading_with_package(tmp_path, WITH_A_HELPER, jobs=1) as command:
        soon(lambda: family.update(descendants(command.pid)) or command.poll() is not None)
        assert command.returncode == 0
    soon(lambda: not any(map(is_running, family)))


@pytest.mark.exhaustive
def test_a_busy_machine_does_not_time_out_a_right_answer(course, tmp_path):
    """It computes for half of its limit, on a core that it shares with five busy processes."""
    busy = "end = time.process_time() + 0.05\n    while time.process_time() < end: pass"
    write(tmp_path, {"ada.py": answers(gram=SLOW.replace("time.sleep(0.02)", busy))})
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    spin = [sys.executable, "-c", "import time\nend = time.time() + 30\nwhile time.time() < end: pass"]
    with ExitStack() as stack:
        for _ in range(5):
            stack.callback(
                stack.enter_context(subprocess.Popen(spin, start_new_session=True, **one_core)).kill
            )
        softmark("grade", "stats", tmp_path, "--no-record", "--fail-under", 100, cwd=course, **one_core)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address and its two workers, which share no folder with the course."""
    folder = tmp_path_factory.mktemp("cluster")
    contact = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", folder / "scheduler.json"]
    options = {"cwd": folder, "env": os.environ | {"TMPDIR": str(folder)}, "stderr": subprocess.DEVNULL}
    commands = [["scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0"]]
    commands += [["worker", "--nthreads", "1", nanny] for nanny in ("--nanny", "--no-nanny")]
    with ExitStack() as stack:
        processes = []
        for command in commands:
            dask = [Path(sys.executable).with_name("dask"), *command, *contact]
            processes.append(stack.enter_context(subprocess.Popen(dask, **options)))
            stack.callback(processes[-1].kill)
        from distributed import Client

        with Client(scheduler_file=str(folder / "scheduler.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "scheduler.json").read_text())["address"], processes[-1], folder


def test_a_cluster_grades_and_regrades_as_this_machine_does(course, expected, cluster, tmp_path):
    address, _, folder = cluster
    assert grade(course, scheduler=address) == expected
    assert not list(folder.glob("softmark-*")), "the keys must not stay on the workers"

    other = make_course(tmp_path, {"ada.py": answers(gram="")})
    softmark("grade", "stats", "ada.py", "--scheduler", address, cwd=other)
    edit(other / "assignments/stats/assignment.yaml", "centre: 2", "centre: 12")
    assert "16" in softmark("regrade", "stats", "--yes", "--scheduler", address, cwd=other).stdout


@pytest.mark.exhaustive
def test_a_cluster_gets_the_data_and_the_hidden_data(cluster, tmp_path):
    softmark("release", "rain", "--out", "kit", cwd=rain_course(tmp_path))
    starter = (tmp_path / "kit/rain.ipynb").read_text()
    write(tmp_path, {"in/ada.ipynb": filled(starter), "in/ben.ipynb": filled(starter, total="8.0")})
    options = ["--scheduler", cluster[0], "--no-record", "--format", "json"]
    reports = json.loads(softmark("grade", "rain", "in", *options, cwd=tmp_path).stdout)
    assert [report["score"] for report in reports] == [5, 3]


def test_a_dask_worker_that_is_killed_loses_nothing(course, expected, cluster):
    address, worker, _ = cluster

    def kill_the_worker():
        deadline = time.monotonic() + 60
        while len(list(descendants(worker.pid))) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)  # until it has a judge at work
        worker.kill()

    assert grade(course, scheduler=address, progress=after_five(kill_the_worker)) == expected
    assert worker.wait() == -signal.SIGKILL


def test_a_bad_address_is_a_clear_error(course):
    done = softmark(
        "grade", "stats", "class", "--no-record", "--scheduler", "nosuch://localhost", cwd=course, code=2
    )
    assert "nosuch://localhost cannot be used" in done.stderr
