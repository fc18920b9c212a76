"""Run the command in a fork of a process that has already imported it, which saves most of a second.

Each run is still a process of its own, with its own folder, environment and output. It borrows a warm parent.
"""

import atexit
import gc
import json
import os
import re
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from importlib import import_module
from pathlib import Path

LIBRARIES = "numpy.random sqlalchemy.dialects.sqlite"
# Seldom used, and each large library slows every fork.
LEFT_OUT = "portal|lti|cluster|pdf|typst|migrations|import|serv|values.(plots|frames)"
idle = threading.Lock()  # the server takes one command at a time


def run(arguments, cwd, environment, seconds):
    server = _server()
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps([arguments, str(cwd), environment, folder, seconds]), file=server.stdin, flush=True)
        code = int(server.stdout.readline())
        said = (Path(folder, name).read_text("utf-8") for name in ("1", "2"))
        return subprocess.CompletedProcess(arguments, code, *said)


@cache
def _server():
    server = subprocess.Popen(
        [sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    atexit.register(server.communicate)
    return server


def _serve():
    """Returns only in a fork, with what it is to run."""
    from kept_sandboxes import USUAL, kept, start_or_borrow
    from softmark.sandbox.parents import Parents

    del sys.path[0]  # the tests' folder
    _preload()
    for libraries in USUAL:
        kept(libraries)
    Parents.start = start_or_borrow
    for line in sys.stdin:
        if not (child := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def _preload():
    import softmark
    from softmark.render.pages import environment
    from softmark.render.quiz_pages import add_quiz_filters

    engine = Path(softmark.__file__).parent
    for file in sorted(engine.rglob("[!_]*.py")):
        if not re.search(LEFT_OUT, name := ".".join(file.relative_to(engine).with_suffix("").parts)):
            import_module(f"softmark.{name}")
    for module in LIBRARIES.split():
        import_module(module)
    templates = add_quiz_filters(environment())
    for template in templates.list_templates(["html"]):
        templates.get_template(template)
    gc.freeze()


def _become(arguments, cwd, environment, folder, seconds):
    signal.alarm(seconds)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(f"{folder}/{stream}", os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    sys.argv[1:] = arguments
    try:
        runpy.run_module("softmark", run_name="__main__")
    except SystemExit as end:  # leave as Python does, but without taking every module apart
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code or 0)


if __name__ == "__main__":
    _become(*_serve())
