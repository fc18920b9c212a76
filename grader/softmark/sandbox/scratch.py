"""A worker's scratch folder, as seen from outside: how much it keeps there, named or not, and emptying it."""

import ctypes
import os
import shutil
import signal
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .protocol import SCRATCH_FILES


def is_overfull(scratch: Path, pid: int, room: int, given: Collection[int], mappings: bool = True) -> bool:
    """`given` are the inodes of the data files and their folders, which do not count.

    `mappings` says whether to look for files that only a memory mapping keeps alive.
    """
    try:
        sizes = _settled_sizes(scratch, pid, given)
    except OSError:  # nested too deeply to measure, unless the sandbox has been killed and removed
        return scratch.exists()
    with suppress(OSError), _as_owner_of(scratch):  # it may have just ended
        task = _living_task(pid)
        mapped = _mapped_without_name(scratch, task).difference(given) if mappings else set()
        sizes |= {file.st_ino: file.st_size for file in _open_files(task) if not file.st_nlink}
        if mapped - sizes.keys():
            # A file that only a mapping keeps alive cannot be measured, so it counts as the largest possible.
            sizes |= dict.fromkeys((mapped & _mapped_without_name(scratch, task)) - sizes.keys(), room)
    return len(sizes) > SCRATCH_FILES or sum(sizes.values()) > room


def empty(scratch: Path | str) -> None:
    """Inner folders are first moved to the top, since they may be nested deeper than any path can say."""
    while entries := list(os.scandir(scratch)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            for inner in list(os.scandir(entry)):
                if inner.is_dir(follow_symlinks=False):
                    os.rename(inner, f"{scratch}/{os.urandom(16).hex()}")
                else:
                    os.unlink(inner)
            os.rmdir(entry)


def remove(sandbox: Path | str) -> None:
    """Remove a sandbox's whole folder, if it is still there."""
    with suppress(OSError):
        empty(f"{sandbox}/root/scratch")
    shutil.rmtree(sandbox, ignore_errors=True)


def _settled_sizes(scratch: Path, pid: int, given: Collection[int]) -> dict[int, int]:
    """A worker could hide a folder by renaming it all the time, so one that moves things is paused."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return _sizes(scratch, given)
    try:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGSTOP)
        for _ in range(100):
            with suppress(FileNotFoundError, NotADirectoryError):
                return _sizes(scratch, given)
            time.sleep(0.001)
        return _sizes(scratch, given)
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def _sizes(scratch: Path, given: Collection[int]) -> dict[int, int]:
    """By inode. It stops once there are too many."""
    sizes: dict[int, int] = {}
    folders = [(str(scratch), scratch.stat().st_ino)]
    while folders and len(sizes) <= SCRATCH_FILES:
        folder, inode = folders.pop()
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            if os.fstat(descriptor).st_ino != inode:  # another has taken its name
                raise FileNotFoundError
            for entry in list(os.scandir(descriptor)):
                if entry.is_dir():
                    folders.append((f"{folder}/{entry.name}", entry.stat().st_ino))
                if entry.inode() not in given or (entry.is_file() and entry.stat().st_nlink == 1):
                    sizes[entry.inode()] = entry.stat().st_size
        finally:
            os.close(descriptor)
    return sizes


def _living_task(pid: int) -> str:
    """The /proc folder of a thread that has not ended. The first may have, while others go on."""
    tasks = [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    return next((task for task in tasks[:-1] if os.path.exists(f"{task}/cwd")), tasks[-1] if tasks else "")


def _open_files(task: str) -> Iterator[os.stat_result]:
    for name in os.listdir(f"{task}/fd"):
        with suppress(FileNotFoundError):
            yield os.stat(f"{task}/fd/{name}")


def _mapped_without_name(scratch: Path, task: str) -> set[int]:
    """The inodes of the deleted scratch files that are mapped into the worker's memory."""
    maps = Path(f"{task}/maps").read_bytes()
    within = os.fsencode(f"/{scratch.name}/")
    lines = maps.split(b"\n") if b" (deleted)" in maps else []
    return {int(line.split()[4]) for line in lines if line.endswith(b" (deleted)") and within in line}


@contextmanager
def _as_owner_of(scratch: Path) -> Iterator[None]:
    """A chrooted worker is another user, whose /proc entries even root may not read in a container."""
    owner = scratch.stat()
    if owner.st_uid == os.geteuid():
        yield
        return
    libc = ctypes.CDLL(None)
    libc.setfsgid(owner.st_gid)
    libc.setfsuid(owner.st_uid)
    try:
        yield
    finally:
        libc.setfsuid(os.geteuid())
        libc.setfsgid(os.getegid())
