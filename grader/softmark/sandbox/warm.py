"""The warm parent: it loads the libraries once, and each fork server is a fork of it.

It has never seen the course, and it never learns where its servers' folders are.
"""

import gc
import os
import shutil
import signal
import socket
from collections.abc import Sequence
from importlib import import_module

from ..packages import resolve
from . import server
from .files import readable_paths
from .inside import silence
from .libraries import preload, usual_among
from .protocol import COMPANION, UNLOADABLE, WORKER

_USUAL_THRESHOLD = gc.get_threshold()[0]


def main(standard_path: list[str], entry: str, companion: str, *packages: str) -> None:
    requests = socket.socket(fileno=os.dup(0))
    silence()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would look like an exception in the worker's code
    os.umask(0o022)
    os.environ["PYTHONTZPATH"] = ""  # time zones come from the package tzdata
    os.environ["TMPDIR"] = os.getcwd()
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    loaded = _load(standard_path, entry, companion, packages)
    shutil.rmtree(os.environ["TMPDIR"], ignore_errors=True)
    gc.set_threshold(_USUAL_THRESHOLD)
    gc.freeze()  # a collection in a worker would copy every page of the heap
    servers: list[int] = []  # a package may have started other children, which last as long as we do
    while descriptors := socket.recv_fds(requests, 1, 1)[1]:
        if not (child := os.fork()):
            try:
                requests.close()
                server.main(socket.socket(fileno=descriptors[0]), loaded)
            finally:
                os._exit(0)
        os.close(descriptors[0])
        servers = [pid for pid in (*servers, child) if not os.waitpid(pid, os.WNOHANG)[0]]
    for pid in servers:
        os.waitpid(pid, 0)
    os._exit(0)


def _load(
    standard_path: list[str], entry: str, companion: str, packages: Sequence[str]
) -> server.Loaded | str:
    """Or else why that failed."""
    try:
        resolved = resolve(packages)
        preload([*packages, *usual_among(resolved.importable)])
    except Exception as error:
        return f"{UNLOADABLE}{type(error).__name__}: {error}"[:1000]
    try:
        module = import_module(entry)
        module.warm_up()
        serve = {WORKER: module.serve, COMPANION: import_module(companion).serve}
        return server.Loaded(serve, readable_paths(standard_path, resolved), bool(packages))
    except Exception as error:
        return f"{type(error).__name__}: {error}"
