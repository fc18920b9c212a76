"""The fork server: a fork of the warm parent, with a folder of its own.

It hides the file system from itself once. Each worker is a fork of it that then gives up its system calls.
"""

import ctypes
import gc
import marshal
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn

from .channel import Channel
from .files import ListedModules, enter_chroot, enter_landlock, unshare
from .heap import copy_inherited_pages, fill_gaps
from .inside import keep_to_one_core, limit_memory
from .libraries import reserved_mb
from .protocol import COMPANION, MAX_THREADS, READY, REPORT, SPAWN, STATUS, WORKER, Orders
from .scratch import remove
from .threads import ThreadQuota

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_libc = ctypes.CDLL(None, use_errno=True)
_prctl = _libc.prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("program", ctypes.c_char_p))


class Loaded(NamedTuple):
    """What the warm parent has made ready."""

    serve: dict[bytes, Callable[[Channel], None]]  # by role
    readable: list[str]
    has_packages: bool


def main(control: socket.socket, loaded: Loaded | str) -> None:
    """`loaded` may be the reason why there can be no server."""
    orders = Orders(*marshal.loads(control.recv(1 << 16)))
    folder = os.path.dirname(os.path.dirname(orders.scratch))
    _leave_a_cleaner(folder)
    if isinstance(loaded, str):
        control.send(loaded.encode())
        return
    try:
        with suppress(OSError):  # a core may have been taken away since
            os.sched_setaffinity(0, orders.cores)
        syscalls = _Filter(len(orders.syscalls) // 8, orders.syscalls)
        if len(orders.cores) == 1:  # as in a batch with a server on every core; else the memory is saved
            copy_inherited_pages()
        unshare(keep=control.fileno())
        quota = ThreadQuota() if loaded.has_packages else None
        limit_memory(orders.memory_mb + reserved_mb(), orders.companion_mb)
        _confine(orders.route, loaded.readable, orders.scratch, orders.room)
        _test_confinement(syscalls, loaded.readable, canary=f"{folder}/canary")
    except Exception as error:
        control.send(f"{type(error).__name__}: {error}".encode())
        return
    control.send(READY)
    gc.freeze()
    fill_gaps()
    _serve(control, syscalls, loaded.serve, quota)


def _leave_a_cleaner(folder: str) -> None:
    """Go on in a child. The parent stays unconfined, to remove the folder however the judge has ended."""
    if server := os.fork():
        os.waitpid(server, 0)
        remove(folder)
        os._exit(0)


def _confine(route: str, readable: list[str], scratch: str, room: int) -> None:
    sys.meta_path.append(ListedModules(readable))
    {"landlock": enter_landlock, "chroot": enter_chroot}[route](readable, scratch)
    sys.path.clear()
    if pools := sys.modules.get("threadpoolctl"):  # scikit-learn's, which found /proc when it was imported
        vars(pools)["_HAS_PROCFS"] = False
    sys.dont_write_bytecode = True
    former = os.environ["TMPDIR"]  # in which a library may already have chosen a place for its cache
    moved = {name: path for name, path in os.environ.items() if path.startswith(former)}
    os.environ.update({name: path.replace(former, os.getcwd(), 1) for name, path in moved.items()})
    os.environ["HOME"] = os.getcwd()
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = os.getcwd()
    for kind, limit in [
        (resource.RLIMIT_FSIZE, room),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(kind, (limit, limit))
    version_3, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    if _libc.capset(version_3, no_capabilities) or _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "privileges could not be dropped")
    _prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)  # a change of user hides its open files, which the judge must count


def _serve(
    control: socket.socket,
    syscalls: _Filter,
    serve: dict[bytes, Callable[[Channel], None]],
    quota: ThreadQuota | None,
) -> NoReturn:
    children: dict[bytes, int] = {}
    while True:
        if quota:
            quota.serve_until(control.fileno())
        message, descriptors, _, _ = socket.recv_fds(control, 2, 2)
        if not message:
            for child in children.values():
                _end(child, pause_first=False)
            os._exit(0)
        request, role = message[:1], message[1:]
        if child := children.pop(role, 0):  # whatever the request, the last one's turn is over
            status = _end(child, pause_first=request == REPORT)
            if request == REPORT:
                control.send(STATUS.pack(child, status))
        if request == SPAWN:
            connection, bell = descriptors
            if quota and role == WORKER:
                quota.left = MAX_THREADS
            children[role] = os.fork()
            if not children[role]:
                try:
                    os.close(control.fileno())
                    if quota:
                        quota.close()
                    keep_to_one_core()
                    if role == COMPANION:  # a worker cannot do this, once it is restricted
                        resource.setrlimit(
                            resource.RLIMIT_AS, (resource.getrlimit(resource.RLIMIT_AS)[1],) * 2
                        )
                    _restrict(syscalls)
                    os.write(connection, os.getpid().to_bytes(4, "little"))
                    serve[role](Channel(connection, connection, bell))
                finally:
                    os._exit(1)
            os.close(connection)
            os.close(bell)


def _end(worker: int, pause_first: bool) -> int:
    """Its wait status. Pausing it first tells one that was still alive from one that another has killed."""
    os.kill(worker, signal.SIGSTOP if pause_first else signal.SIGKILL)
    status = os.waitpid(worker, os.WUNTRACED)[1]
    if os.WIFSTOPPED(status):
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
    return status


def _restrict(syscalls: _Filter) -> None:
    if _prctl(_PR_SET_PDEATHSIG, 9, 0, 0, 0) or _prctl(_PR_SET_SECCOMP, 2, ctypes.addressof(syscalls), 0, 0):
        raise OSError(ctypes.get_errno(), "seccomp is not available")


def _test_confinement(syscalls: _Filter, readable: list[str], canary: str) -> None:
    """In a worker, what must fail fails and what must work works."""
    server = os.getpid()
    forbidden: dict[str, Callable[[], object]] = {
        "read a private file": lambda: os.open(canary, os.O_RDONLY),
        "write outside its folder": lambda: os.open(canary, os.O_WRONLY),
        "write to a data file": lambda: os.open("probe", os.O_WRONLY),
        "open a socket": socket.socket,
        "start a process": lambda: os.fork() or os._exit(0),
        "send a signal": lambda: os.kill(server, 0),
    }
    reading, writing = os.pipe()
    if not (worker := os.fork()):
        try:
            _restrict(syscalls)
            for path in readable:
                os.close(os.open(path, os.O_RDONLY))
            os.open("probe", os.O_CREAT | os.O_WRONLY, 0o444)
            possible = [name for name, attempt in forbidden.items() if _succeeds(attempt)]
            os.unlink("probe")
            os.write(writing, f"a worker could {', '.join(possible)}".encode() if possible else READY)
        except OSError as error:
            os.write(writing, str(error).encode())
        finally:
            os._exit(0)
    os.close(writing)
    result = os.read(reading, 1000)
    os.close(reading)
    os.waitpid(worker, 0)
    if result != READY:
        raise RuntimeError(f"the self-test failed: {result.decode()}")


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True
