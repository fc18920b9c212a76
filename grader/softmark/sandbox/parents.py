"""Warm parents, as the judge sees them. Sandboxes that share one load their libraries only once."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from typing import NamedTuple

from .process import clean_environment, python_command

_SECONDS_TO_END = 1


class Libraries(NamedTuple):
    """What a warm parent loads."""

    entry: str
    companion: str
    packages: tuple[str, ...]


class _Parent:
    def __init__(self, libraries: Libraries) -> None:
        self.requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._owner, self._home = os.getpid(), tempfile.mkdtemp(prefix="softmark-")
        with theirs:
            self._process = subprocess.Popen(
                python_command("warm", [libraries.entry, libraries.companion, *libraries.packages]),
                stdin=theirs.fileno(),
                cwd=self._home,
                env=clean_environment(),
                start_new_session=True,  # away from the terminal; it ends when its socket closes
            )

    def close(self) -> None:
        with self.requests:
            if self._owner == os.getpid() and self._dismiss():
                self._process.wait()
                shutil.rmtree(self._home, ignore_errors=True)  # in case it was killed while loading

    def _dismiss(self) -> bool:
        """Whether it has ended. After an interruption it may still be loading, or have a server left open.

        Then it ends later, and clears up by itself.
        """
        try:
            self.requests.shutdown(socket.SHUT_WR)
            self.requests.settimeout(_SECONDS_TO_END)
            self.requests.recv(1)
        except OSError as error:
            return not isinstance(error, TimeoutError)
        return True


class Parents:
    """Forks of this process share the parents that it has started so far."""

    def __init__(self) -> None:
        self._started: dict[Libraries, _Parent] = {}

    def start(self, libraries: Libraries) -> socket.socket:
        """This does not wait for the loading."""
        if libraries not in self._started:
            self._started[libraries] = _Parent(libraries)
        return self._started[libraries].requests

    def fork(self, libraries: Libraries, control: socket.socket) -> None:
        """Have a fork server started, which will take its orders from `control`."""
        try:
            socket.send_fds(self.start(libraries), [b"f"], [control.fileno()])
        except ConnectionError:  # it has been killed, and its servers may well live on
            self._started.pop(libraries).close()
            with suppress(ConnectionError):  # the other end of `control` finds that out
                socket.send_fds(self.start(libraries), [b"f"], [control.fileno()])

    def close(self) -> None:
        """Close their servers first, since a parent waits for those."""
        while self._started:
            self._started.popitem()[1].close()
