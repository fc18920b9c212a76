"""A worker that misuses its own resources, or its link to the judge, harms only its own score."""

import ctypes
import os

import pytest

from package_sets import WIDE, allow
from small_course import answers, edit, make_course
from softmark import Course
from support import grade, softmark, without_landlock, write

SEND = """
import ctypes, gc, mmap, os, tempfile
def filled(file):
    file.write(bytes(9 << 20))
    file.flush()
    return file
def keep_mapped(file):
    with file:
        ctypes.CDLL(None).mmap(None, 4096, mmap.PROT_READ, mmap.MAP_PRIVATE, file.fileno(), 0)
def send(data):
    channel = next(thing for thing in gc.get_objects() if type(thing).__name__ == "Channel")
    os.write(channel.descriptors[1], data)
def framed(outline):
    payload = len(outline).to_bytes(4, "little") + outline
    return len(payload).to_bytes(4, "little") + payload
"""
MISUSES = {
    "noise": ("send(bytes(range(1, 5)) * 100)", "over_limit"),
    "claims_a_pass": ("""send(framed(b'["value",[["passed"]]]'))""", "raised"),
    "asks_the_judge": ("""send(framed(b'["getattr",{"other":["yours",0]},"__globals__"]'))""", "raised"),
    "calls_the_judge": ("""send(framed(b'["call",{"other":["mine",0]},[],{"dict":[]}]'))""", "raised"),
    "sends_an_error": ("""send(framed(b'["error",["KeyboardInterrupt","OSError"],"x"]'))""", "raised"),
    "half_a_frame": ("send(bytes([255, 255, 0, 0]))", "timeout"),
    "hangs_up": ("os.closerange(3, 32)", "raised"),
    "many_files": ("[open(str(n), 'w').close() for n in range(300)]; time.sleep(0.2)", "over_limit"),
    "big_files": (
        "[open(str(n), 'wb').write(bytes(9 << 20)) for n in range(2)]; time.sleep(0.2)",
        "over_limit",
    ),
    "unnamed_files": (
        "kept = [filled(tempfile.TemporaryFile()) for n in range(2)]; time.sleep(0.5)",
        "over_limit",
    ),
    "deleted_files": (
        "kept = [(filled(open('a', 'wb')), os.unlink('a')) for n in range(2)]; time.sleep(0.5)",
        "over_limit",
    ),
    "mapped_files": (
        "[keep_mapped(filled(tempfile.TemporaryFile())) for n in range(2)]; time.sleep(0.5)",
        "over_limit",
    ),
    "memory_file": ("os.memfd_create('a')", "raised"),
    "shared_memory": ("mmap.mmap(-1, 4096)", "raised"),
    "trickles": (
        "send((64 << 20).to_bytes(4, 'little'))\n"
        "    [(send(bytes(70_000)), time.sleep(0.025)) for _ in range(150)]; os._exit(0)",
        "timeout",
    ),
    "kills_itself": ("os.kill(os.getpid(), 9)", "raised"),
    "dies_of_a_timer": ("import signal; signal.setitimer(0, 0.001); time.sleep(1)", "raised"),
    "aborts": ("os.abort()", "raised"),
    "exits_as_if_killed": ("os._exit(128 + 9)", "raised"),
    "hangs_up_and_lives": ("os.closerange(3, 32); time.sleep(5)", "raised"),
    "big_result": ("return np.zeros(9 << 20)", "over_limit"),
    "long_text": ("return ['x' * 10**4] + [1.0] * 10**4", "wrong"),
    "big_group": ("return np.ones(20 << 20, 'i1')", "over_limit"),
    "costly_to_read": ("return [[]] * 10**5", "over_limit"),
    "endless_generator": ("import itertools; return itertools.repeat(0)", "over_limit"),
    "keeps_the_judge_busy": ("""send(framed(b'["call"]'))""", "raised"),
    "waits_for_the_disk": ("os.open('a', os.O_CREAT | os.O_WRONLY | os.O_DSYNC)", "raised"),
    "many_empty_rows": ("return np.zeros((10**7, 0))", "raised"),
    "naps": ("[time.sleep(0.002) for _ in range(500)]", "timeout"),
}
NOISY = "def gram(X):\n    return np.random.default_rng().normal(size=2) + np.random.rand() + random.random()"

# Writes what it is given into a file's name, and then looks for such a name wherever one might linger.
SMUGGLER = """
import os, sys
def centre(x):
    found, frame = os.listdir(), sys._getframe()
    while frame := frame.f_back:
        found += [value for value in frame.f_locals.values() if isinstance(value, str)]
    first = not hasattr(centre, "called")
    centre.called = True
    open(f"note {x[0]}", "w").close()
    os._exit(0) if first and any(name.startswith("note ") for name in found) else None
"""


def centre_that(does):
    return f"import time\n{SEND}\ndef centre(x):\n    {does}\n    return x - x.mean()"


@pytest.fixture(
    scope="module", params=["", *(pytest.param(each, marks=pytest.mark.exhaustive) for each in WIDE)]
)
def reports(request, tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"))
    allow(course / "assignments/stats/assignment.yaml", request.param)
    for name, (misuse, verdict) in MISUSES.items():
        code = answers(centre=centre_that(misuse), spread="def spread(x):\n    return x.var()")
        write(course, {f"{'stuck' if verdict == 'timeout' else 'class'}/{name}.py": code})
    write(course, {f"class/noisy{n}.py": "import random\n" + answers(gram=NOISY) for n in (1, 2)})
    write(course, {"class/smuggler.py": answers(centre=SMUGGLER)})
    stuck = grade("stats", "stuck", cwd=course)
    # The others must meet their own limit, not the clock, however slow the machine.
    edit(course / "assignments/stats/assignment.yaml", "seconds: 0.4", "seconds: 30")
    return stuck | grade("stats", "class", cwd=course)


@pytest.mark.parametrize("name", MISUSES)
def test_misuse_costs_that_exercise_alone(reports, name):
    items = reports[name]["items"].values()
    assert [(item["verdict"], item["score"]) for item in items] == [
        (MISUSES[name][1], 0),
        ("passed", 4),
        ("passed", 1),
    ]


def test_a_temporary_file_within_the_limit_is_counted_once(tmp_path):
    use = "file = filled(tempfile.TemporaryFile()); view = np.memmap(file, mode='r'); time.sleep(0.1)"
    course = make_course(tmp_path, {"ada.py": answers(centre=centre_that(use))})
    edit(course / "assignments/stats/assignment.yaml", "seconds: 0.4", "seconds: 30")
    assert grade("stats", "ada.py", cwd=course)["ada"]["score"] == 7


@pytest.mark.skipif(os.geteuid() != 0, reason="a chroot needs root")
def test_unnamed_files_count_in_a_chroot_in_a_container(tmp_path):
    def as_in_a_container():
        drop_capability, ptrace = 24, 19
        assert ctypes.CDLL(None).prctl(drop_capability, ptrace, 0, 0, 0) == 0
        without_landlock()

    course = make_course(tmp_path, {"ada.py": answers(centre=centre_that(MISUSES["unnamed_files"][0]))})
    edit(course / "assignments/stats/assignment.yaml", "seconds: 0.4", "seconds: 30")
    report = grade("stats", "ada.py", cwd=course, preexec_fn=as_in_a_container)["ada"]
    assert (report["isolation"], report["items"]["centre"]["verdict"]) == ("chroot", "over_limit")


def test_unseeded_randomness_is_the_same_on_every_run(reports):
    first, second = (reports[name]["items"]["gram"]["example"]["actual"] for name in ("noisy1", "noisy2"))
    assert first == second and first.startswith("[")


def test_unseeded_numbers_do_not_depend_on_whether_the_generators_were_loaded_beforehand(tmp_path):
    noisy = """
import random
def gram(X):
    return [np.random.rand(), np.random.default_rng().random(), random.random()]
"""
    draws = "def noise():\n    import numpy as np\n    return np.random.rand()\n"
    shown = []
    for name, files in {"late": {}, "early": {"assignments/stats/stats_helpers.py": draws}}.items():
        course = make_course(tmp_path / name, {"ada.py": answers() + noisy, **files})
        assert Course(course).assignment("stats").draws_numbers == bool(files)
        shown.append(grade("stats", "ada.py", cwd=course)["ada"]["items"]["gram"]["example"]["actual"])
    assert shown[0] == shown[1] and shown[0].startswith("[0.")


def test_the_names_of_a_workers_files_never_reach_the_next_worker(reports):
    assert "Is a `return` missing?" in reports["smuggler"]["items"]["centre"]["message"]


def test_large_cases_are_graded_and_too_large_ones_are_the_keys_fault(tmp_path):
    """Together these three exercises' arguments would not fit in one message."""
    functions = "".join(f'def {name}(x):\n    "The first."\n    return x[0]\n' for name in "abc")
    key = """
        import numpy as np
        from reference import stats
        from softmark import Exercise

        a, b, c = map(Exercise, [stats.a, stats.b, stats.c])
        for exercise in (a, b, c):
            exercise.cases("long", count=1)(lambda rng, size: np.full(3_000_000, rng.normal()))
    """
    files = {"reference/stats.py": functions, "ada.py": functions, "solutions/stats/key.py": key}
    files["assignments/stats/assignment.yaml"] = "title: Large\nexercises: {a: 1, b: 1, c: 1}"
    course = make_course(tmp_path, files)
    assert grade("stats", "ada.py", cwd=course)["ada"]["score"] == 3
    edit(course / "solutions/stats/key.py", "3_000_000", "5_000_000")
    said = softmark("grade", "stats", "ada.py", "--no-record", cwd=course, code=2).stderr
    assert "key.py" in said and "Draw fewer or smaller cases" in said


def test_an_allowed_package_works_and_loading_it_takes_none_of_the_time(tmp_path):
    centre = """
def centre(x):
    import scipy.stats
    from sklearn.cluster import KMeans
    return x - KMeans(1, n_init=1).fit(x[:, None]).cluster_centers_[0]
"""
    course = make_course(tmp_path, {"ada.py": answers(centre=centre)})
    edit(course / "assignments/stats/assignment.yaml", "limits:", "packages: [scipy, sklearn]\nlimits:")
    assert grade("stats", "ada.py", cwd=course)["ada"]["score"] == 7
