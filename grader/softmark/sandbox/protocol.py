"""What the judge and its fork server say to each other."""

from struct import Struct
from typing import NamedTuple

READY = b"ready"
UNLOADABLE = "failed to load: "  # starts the reply when a package is at fault, and not the machine
SPAWN, STOP, REPORT = b"w", b"s", b"r"  # REPORT is STOP, answered with a STATUS
WORKER, COMPANION = b"w", b"c"  # follows each request, to say which child it concerns
STATUS = Struct("ii")  # a worker's process id and wait status

SCRATCH_BYTES = 16 << 20  # and twice the size of the data files, for what is made from them
SCRATCH_FILES = 256
MAX_THREADS = 64  # started in all, by a worker that has packages


class Orders(NamedTuple):
    """The first message to a fork server."""

    route: str
    scratch: str
    room: int
    memory_mb: int
    companion_mb: int
    cores: set[int]
    syscalls: bytes
