"""The judge's handle on one worker: frames in and out, under a clock that runs outside the worker."""

import os
import signal
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from .channel import HEADER, frame

MAX_FRAME = 64 << 20
TICK = 0.025  # seconds between looks at a busy worker


class Stopped(Exception):
    """The worker is of no further use."""


class OutOfTime(Stopped):
    pass


class OutOfSpace(Stopped):
    """It used too much memory or disk, or sent too much."""


class Crashed(Stopped):
    """The argument says how it ended."""


class Process(ABC):
    """Time counts while the worker computes or sleeps, and not while it waits for a CPU."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.on_tick: Callable[[Process], None] | None = None
        self._incoming = bytearray()
        self.start_clock(60)

    def start_clock(self, seconds: float) -> None:
        self._allowed, self.used = seconds, 0.0
        self._cpu_at_start: float | None = None  # read at the first tick, so quick calls pay nothing
        self._slept = 0.0
        self._next_tick = time.monotonic() + TICK

    def send(self, payload: bytes) -> None:
        self._write(frame(payload))

    def receive(self) -> bytes:
        incoming = self._incoming
        while True:
            if len(incoming) >= HEADER:
                end = HEADER + int.from_bytes(incoming[:HEADER], "little")
                if end > HEADER + MAX_FRAME:
                    raise OutOfSpace
                if len(incoming) >= end:
                    payload = bytes(incoming[HEADER:end])
                    del incoming[:end]
                    return payload
            if (wait := self._next_tick - time.monotonic()) > 0:
                self._hear(wait)
            else:
                self._tick()

    def _hear(self, timeout: float) -> bool:
        chunk = self._read(timeout)
        if chunk == b"":
            raise _ending(self._exit_code())
        self._incoming += chunk or b""
        return chunk is not None

    def _tick(self) -> None:
        self._next_tick = time.monotonic() + TICK
        silent = not self._hear(0)
        cpu, runnable = _usage(self.pid)
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        if silent and not runnable and not self._hear(0):  # it may have spoken since, and be waiting for us
            self._slept += TICK
        self.used = cpu - self._cpu_at_start + self._slept
        if self.used > self._allowed:
            raise OutOfTime
        self._check_space()
        if self.on_tick:
            self.on_tick(self)

    def _check_space(self) -> None:  # noqa: B027  (only a confined worker has a quota)
        pass

    @abstractmethod
    def _write(self, data: bytes) -> None:
        """Queue data without blocking: the worker may never read it."""

    @abstractmethod
    def _read(self, timeout: float) -> bytes | None:
        """Some bytes, b"" when the worker has closed its end, or None when it has said nothing."""

    @abstractmethod
    def _exit_code(self) -> int: ...

    @abstractmethod
    def close(self) -> None:
        """End the worker."""


class Launcher(Protocol):
    """Starts fresh workers, one at a time."""

    @property
    def isolation(self) -> str: ...

    def spawn(self) -> Process: ...

    def close(self) -> None: ...


def _usage(pid: int) -> tuple[float, bool]:
    """CPU seconds so far, and whether it wants to run. With no /proc, all time counts as sleep."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return 0.0, False
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), fields[0] in (b"R", b"D")


def _ending(code: int) -> Stopped:
    if code >= 0:
        return Crashed("it ended the Python process")
    if -code == signal.SIGKILL:
        return Crashed("it cut its link to the grader, or was killed")
    return Crashed(f"it crashed Python ({(signal.strsignal(-code) or 'a signal').lower()})")


def python_command(module: str, arguments: Sequence[str]) -> list[str]:
    """Run `main(standard_path, *arguments)` of a module of this package, with no start-up hooks."""
    path = [place for place in sys.path if place] + [str(Path(__file__).resolve().parents[2])]
    boot = (
        f"import sys; standard = [place for place in sys.path if place]; sys.path[:] = standard + {path!a}; "
        f"from {__package__}.{module} import main; main(standard, *sys.argv[1:])"
    )
    return [sys.executable, "-S", "-X", "utf8", "-c", boot, *arguments]


def clean_environment() -> dict[str, str]:
    """Only what Python and numpy need to start, with one BLAS thread and repeatable hashing."""
    needed = (
        "LD_LIBRARY_PATH",
        "OPENBLAS_",
        "PYTHONHOME",
        *(("PATH", "SYSTEMROOT") if os.name == "nt" else ()),
    )
    kept = {name: value for name, value in os.environ.items() if name.startswith(needed)}
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")}
    return kept | threads | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
