import gc
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

# A real course's secret or database, set in the shell, must never reach a test.
for name in [name for name in os.environ if name.startswith("SOFTMARK_")]:
    del os.environ[name]
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

WITH_FEW_JUDGES = """
from softmark.cli import main
from softmark.grading.pool import runner
runner.MAX_SLOTS = runner.BACKGROUND_SLOTS = 1
main(prog_name="softmark")
"""


def pytest_collection_finish():
    gc.freeze()  # or every full collection would search all the libraries that the tests import


@pytest.fixture(scope="module", autouse=True)
def few_judges(request):
    """A portal starts a sandbox for each of its judges, and most tests keep only one of them busy."""
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("every_judge"):
            patch.setattr("softmark.grading.pool.runner.MAX_SLOTS", 1)
            patch.setattr("softmark.grading.pool.runner.BACKGROUND_SLOTS", 1)
            patch.setattr("portal_client.Server.PROGRAM", ("-c", WITH_FEW_JUDGES))
        yield


@pytest.fixture
def kept_sandbox(monkeypatch):
    """Commands in this process share a warm parent, and grade here, since forking pytest is slow."""
    from kept_sandboxes import start_or_borrow

    monkeypatch.setattr("softmark.sandbox.parents.Parents.start", start_or_borrow)
    monkeypatch.setattr("softmark.api.recording.available_cores", lambda: 1)


@pytest.fixture
def postgresql_url(postgresql_socket):
    import psycopg

    name = f"course_{uuid.uuid4().hex}"
    with psycopg.connect(host=postgresql_socket, user="staff", dbname="postgres", autocommit=True) as server:
        server.execute(f"CREATE SCHEMA {name}")
    return f"postgresql://staff@/postgres?host={postgresql_socket}&options=-csearch_path%3D{name}"


@pytest.fixture(scope="session")
def postgresql_socket():
    """A cluster of its own that listens on a socket only."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = installed[-1] if installed else shutil.which("initdb")
    if not initdb:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="pg", dir="/tmp") as folder:  # a socket's path must be short
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            done = subprocess.run(command, user=user, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr

        run("initdb", "--username=staff", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        options = f"-k {folder} -c listen_addresses= -c fsync=off -c timezone=Asia/Tokyo"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        yield folder
        run("pg_ctl", "stop", "--mode=immediate")
