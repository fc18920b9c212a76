"""Confined workers, as the judge sees them."""

import marshal
import os
import select
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import NoSandbox, SoftmarkError
from .channel import CHUNK
from .data import NO_FILES, DataFiles, DataStore
from .parents import Libraries, Parents
from .process import (
    HUNG_UP,
    TICK,
    Crashed,
    Killed,
    OutOfSpace,
    Process,
    crash,
    is_outside_kill,
)
from .protocol import COMPANION, READY, REPORT, SCRATCH_BYTES, SPAWN, STATUS, STOP, UNLOADABLE, WORKER, Orders
from .scratch import empty, is_overfull, remove
from .syscalls import compile_filter


def open_sandbox(
    entry: str,
    memory_mb: int,
    packages: Sequence[str],
    companion: tuple[str, int] | None = None,
    files: DataFiles = NO_FILES,
    parents: Parents | None = None,
) -> "ForkServer":
    """Start a fork server by the first route that passes its self-test."""
    routes = [] if sys.platform != "linux" else ["landlock", "chroot"] if os.geteuid() == 0 else ["landlock"]
    reasons = [] if routes else ["this is not Linux"]
    companion_entry, companion_mb = companion or (entry, memory_mb)
    libraries = Libraries(entry, companion_entry, tuple(packages))
    for route in routes:
        server = ForkServer(route, libraries, (memory_mb, companion_mb), files, parents)
        if not (problem := server.start()):
            return server
        server.close()
        if problem.startswith(UNLOADABLE):
            raise SoftmarkError(f"A package under `packages:` {problem}")
        reasons.append(f"{route}: {problem.splitlines()[0]}")
    raise NoSandbox(
        f"Students' code cannot be confined on this machine ({'; '.join(reasons)}). Grading needs Linux with "
        "libseccomp, and either Landlock or root. A kernel has Landlock only if /sys/kernel/security/lsm "
        "lists it, whatever its version. Without it, grade as root, which may be in a container, or use a "
        "virtual machine with Ubuntu 22.04 or Debian 12, or later. "
        "To run code that you trust with no confinement, pass --no-sandbox."
    )


class ForkServer:
    def __init__(
        self,
        route: str,
        libraries: Libraries,
        memory_mb: tuple[int, int],
        files: DataFiles,
        parents: Parents | None = None,
    ) -> None:
        """`memory_mb` is for a worker and for the companion. Unless given `parents`, it has its own."""
        self.isolation, self._libraries, self._memory_mb, self._files = route, libraries, memory_mb, files
        self._parents, self._owns_parents = parents or Parents(), not parents
        self.given: set[int] = set()  # the inodes that were in the scratch folder before the worker
        self._companion: Process | None = None
        self.measuring_due = self.mappings_due = 0.0  # when a worker's files, and mapped ones, are measured
        self._launch()

    def _launch(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="softmark-"))
        self.scratch = self._folder / "root" / "scratch"
        self.scratch.mkdir(parents=True)
        (self._folder / "canary").touch()
        try:
            self._data = DataStore(self._files, self._folder)
        except SoftmarkError:
            shutil.rmtree(self._folder)
            raise
        self.room = SCRATCH_BYTES + 2 * self._data.size
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._parents.fork(self._libraries, theirs)

    def start(self) -> str | None:
        """Wait until it is ready, or say why it cannot be."""
        try:
            syscalls = compile_filter(threads=bool(self._libraries.packages))
            place = (self.isolation, str(self.scratch), self.room)
            orders = Orders(*place, *self._memory_mb, os.sched_getaffinity(0), syscalls)
            self.control.send(marshal.dumps(tuple(orders)))
            reply = self.control.recv(4096)
        except (OSError, RuntimeError, ImportError) as error:
            return str(error)
        return None if reply == READY else reply.decode(errors="replace") or "the fork server did not start"

    def spawn(self, hidden: bool = False) -> Process:
        process = self._fork_or_restart(WORKER)
        # The last worker is dead. Were the server to list its files, each later fork would hold their names.
        empty(self.scratch)
        self.given = self._data.link_into(self.scratch, hidden)
        self.measuring_due = time.monotonic() + TICK  # most workers have ended by then
        return process

    def companion(self) -> Process:
        if not self._companion or self._companion.closed:
            self._companion = self._fork_or_restart(COMPANION)
        return self._companion

    def _fork_or_restart(self, role: bytes) -> Process:
        try:
            return self._fork(role)
        except Killed:
            self.close()
            self._launch()
            if self.start():
                raise
            return self._fork(role)

    def _fork(self, role: bytes) -> Process:
        ours, theirs = socket.socketpair()
        bell = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        with theirs, suppress(OSError):
            socket.send_fds(self.control, [SPAWN + role], [theirs.fileno(), bell])
        if not (pid := ours.recv(4)):
            ours.close()
            os.close(bell)
            raise Killed
        return _Forked(self, role, ours, bell, int.from_bytes(pid, "little"))

    def close(self) -> None:
        if self._companion:
            self._companion.close()
        with self.control, suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)  # reaches the server even if a fork shares the socket
            while self.control.recv(4096):  # until it has ended, and its folder is gone
                pass
        if self._owns_parents:
            self._parents.close()
        remove(self._folder)  # in case the server was killed before it could


class _Forked(Process):
    def __init__(
        self, server: ForkServer, role: bytes, connection: socket.socket, bell: int, pid: int
    ) -> None:
        self._server, self._control, self._connection, self._bell = server, server.control, connection, bell
        self._role, self._outgoing = role, bytearray()
        self._poll = select.poll()
        self._poll.register(bell, select.POLLIN)
        connection.setblocking(False)
        super().__init__(pid)

    def _write(self, data: bytes) -> None:
        self._outgoing += data
        try:
            del self._outgoing[: self._connection.send(self._outgoing)]
        except BlockingIOError:
            pass
        except OSError:
            self._outgoing.clear()  # the next read finds that it has gone

    def _read(self, timeout: float) -> bytes | None:
        deadline = time.monotonic() + timeout
        while True:
            if self._outgoing:
                self._write(b"")
            try:
                return self._connection.recv(CHUNK)
            except ConnectionResetError:
                return b""
            except BlockingIOError:
                if not self._wants_attention(max(deadline - time.monotonic(), 0)):
                    return None
            if time.monotonic() > deadline:  # the tick comes first, however often it rings
                return None
            with suppress(BlockingIOError):
                os.eventfd_read(self._bell)

    def _wants_attention(self, within: float = 0) -> bool:
        """Whole frames can wait for the bell. The rest of one that has begun cannot, or it could trickle."""
        events = select.POLLOUT if self._outgoing else 0
        if self._incoming:
            events |= select.POLLIN
        self._poll.register(self._connection, events)  # and its hanging up
        return bool(self._poll.poll(within * 1000))

    def _check_space(self) -> None:
        if self._role != WORKER or time.monotonic() < self._server.measuring_due:
            return
        server, start = self._server, time.thread_time()
        mappings = time.monotonic() >= server.mappings_due
        if is_overfull(server.scratch, self.pid, server.room, server.given, mappings):
            raise OutOfSpace
        if mappings:  # large libraries have thousands, which take milliseconds to list
            server.mappings_due = time.monotonic() + min(50 * (time.thread_time() - start), 0.25)

    def _ending(self) -> Exception:
        with suppress(OSError):
            self._control.send(REPORT + self._role)
            while reply := self._control.recv(STATUS.size):
                pid, status = STATUS.unpack(reply)
                if pid != self.pid:
                    continue
                if os.WIFSTOPPED(status):
                    return Crashed(HUNG_UP)
                code = os.waitstatus_to_exitcode(status)
                return Killed() if is_outside_kill(code) else crash(code)
        return Killed()

    def _end(self) -> None:
        os.close(self._bell)
        with self._connection, suppress(OSError):
            self._control.send(STOP + self._role)
