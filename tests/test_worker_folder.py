"""What a worker finds in its folder, what it can do there, and its threads, however it is confined."""

import ast
import os
import sys
from contextlib import closing

import pytest

from softmark.sandbox.data import DataFiles
from softmark.sandbox.plain import PlainLauncher
from softmark.sandbox.process import OutOfSpace, OutOfTime
from support import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
ENTRY, CONFINED = "obedient_worker", ["landlock", "chroot"]
EVERYTHING = "result = {f'{d}/{f}': open(f'{d}/{f}').read() for d, _, files in os.walk('.') for f in files}"
PUBLIC = {"./data/a.csv": "public", "./b.csv": "shared"}
confined = pytest.mark.parametrize("launcher", CONFINED, indirect=True)
everywhere = pytest.mark.parametrize("launcher", [*CONFINED, "none"], indirect=True)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return write(
        tmp_path_factory.mktemp("data"), {name: name for name in ("public", "shared", "hidden", "extra")}
    )


@pytest.fixture(scope="module")
def launcher(request, sources):
    from softmark.sandbox.forked import ForkServer
    from softmark.sandbox.parents import Libraries

    files = DataFiles(
        {"data/a.csv": sources / "public", "b.csv": sources / "shared"},
        {"data/a.csv": sources / "hidden", "more/c.csv": sources / "extra"},
    )
    if request.param == "none":
        launcher = PlainLauncher(ENTRY, 512, [], files=files)
    elif request.param == "chroot" and os.geteuid() != 0:
        pytest.skip("a chroot needs root")
    else:
        launcher = ForkServer(request.param, Libraries(ENTRY, ENTRY, ("tzdata",)), (2048, 2048), files)
        assert launcher.start() is None
    with closing(launcher):
        yield launcher


def run(launcher, code, hidden=False, seconds=20):
    with closing(launcher.spawn(hidden)) as worker:
        worker.start_clock(seconds)
        worker.send(code.encode())
        return ast.literal_eval(worker.receive().decode())


@everywhere
def test_a_public_worker_finds_nothing_of_a_hidden_run(launcher):
    hoard = "os.makedirs('x/y'); os.rename('data/a.csv', 'x/y/a'); os.rename('more', 'kept')"
    assert run(launcher, f"{EVERYTHING}\n{hoard}", hidden=True) == PUBLIC | {
        "./data/a.csv": "hidden",
        "./more/c.csv": "extra",
    }
    assert run(launcher, EVERYTHING) == PUBLIC
    assert run(launcher, "result = sorted(os.listdir())") == ["b.csv", "data"]


@everywhere
def test_no_worker_changes_the_data_for_the_next(launcher, sources):
    written = run(
        launcher, "open('data/new.csv', 'w').close(); result = 1; print(file=open('b.csv', 'w'), flush=True)"
    )
    assert written == "PermissionError" or launcher.isolation == "none"
    assert run(launcher, "os.remove('data/a.csv'); open('data/a.csv', 'w').write('mine'); result = 1") == 1
    assert run(launcher, EVERYTHING) == PUBLIC and (sources / "shared").read_text() == "shared"


@confined
def test_hidden_files_cannot_be_reached_by_any_path(launcher, sources):
    (store,) = (path for path in launcher.scratch.parents[1].iterdir() if len(path.name) == 32)
    paths = [sources / "hidden", *store.iterdir(), *(f"../../{store.name}/{n}" for n in range(4))]
    attempts = [f"open('{path}').read()" for path in paths] + [f"os.listdir('{store.parent}')"]
    attempts += ["os.chmod('b.csv', 0o666)", "os.symlink('b.csv', 'c')", "os.mkdir('dark', 0o300)"]
    attempts += ["os.open('b.csv', os.O_RDONLY | os.O_TRUNC)", "os.utime('b.csv')"]
    assert {run(launcher, attempt) for attempt in attempts} <= {"PermissionError", "FileNotFoundError"}


FILL = "os.makedirs('a/b'); [open(f'a/b/{n}', 'wb').write(bytes(9 << 20)) for n in range(2)]\n"
HOARDS = {
    "in_a_folder": FILL + "time.sleep(2)",
    "in_a_moving_folder": FILL + "for _ in range(100_000): os.rename('a', 'c'); os.rename('c', 'a')",
    "too_deep_to_name": "for _ in range(1500): os.mkdir('d' * 200); os.chdir('d' * 200)\ntime.sleep(2)",
    "after_the_first_thread_ends": """
import ctypes, platform, tempfile
def hoard():
    time.sleep(0.1)
    files = [tempfile.TemporaryFile(buffering=0) for _ in range(2)]
    [file.write(bytes(9 << 20)) for file in files], time.sleep(2), os._exit(0)
threading.Thread(target=hoard).start()
ctypes.CDLL(None).syscall({'x86_64': 60, 'aarch64': 93}[platform.machine()], 0)
""",
}


@confined
@pytest.mark.parametrize("hoard", HOARDS)
def test_space_is_counted_wherever_it_is_kept(launcher, hoard):
    with pytest.raises(OutOfSpace):
        run(launcher, HOARDS[hoard])
    assert run(launcher, EVERYTHING) == PUBLIC


@confined
def test_threads_are_counted_and_timed_and_processes_stay_shut(launcher):
    start = """
result = 0
try:
    for _ in range(100):
        threading.Thread(target=time.sleep, args=[5]).start()
        result += 1
except RuntimeError:
    pass
"""
    assert run(launcher, start) == run(launcher, start) == 64
    assert run(launcher, "os.waitpid(os.fork() or os._exit(0), 0)") == "PermissionError"
    busy = "def spin(end=time.thread_time() + 3):\n    while time.thread_time() < end: pass\n"
    with pytest.raises(OutOfTime):
        run(launcher, busy + "(thread := threading.Thread(target=spin)).start(); thread.join()", seconds=0.1)
