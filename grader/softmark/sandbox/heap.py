"""Make forks cheaper. A fork must copy each page that it writes to, which costs more than most calls do."""

import ctypes
import gc
import mmap
import re
from contextlib import suppress
from itertools import pairwise, repeat
from typing import Any

_POOL = 16384  # Python keeps small objects of one size together, in pools of this many bytes
_MAX_ROUNDS = 20  # so that an unfamiliar allocator cannot waste much
_MADV_POPULATE_WRITE = 23  # from Linux 5.14; before that, the call does nothing
_INHERITED = re.compile(rb"\x80+")  # in the top bytes of the page map: present, and mapped by others too


def copy_inherited_pages() -> None:
    """Each fork updates a count on every page, so servers that shared pages would slow each other."""
    advise, page = ctypes.CDLL(None).madvise, mmap.PAGESIZE
    advise.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    with (
        suppress(OSError),
        open("/proc/self/maps", "rb") as maps,
        open("/proc/self/pagemap", "rb", 0) as flags,
    ):
        for span in re.findall(rb"(?m)^(\w+)-(\w+) rw-p", maps.read()):
            start, end = (int(address, 16) for address in span)
            flags.seek(start // page * 8)
            for run in _INHERITED.finditer(flags.read((end - start) // page * 8)[7::8]):
                advise(start + run.start() * page, len(run[0]) * page, _MADV_POPULATE_WRITE)


def fill_gaps() -> None:
    """Use up the heap's scattered free blocks, so that a fork's new objects lie together on a few pages."""
    gc.collect()  # which also empties the lists of spare tuples, floats and the like
    for size in (8192, 2048, *range(1032, 8, -16)):  # a smaller block may be cut from a larger one
        _take(ctypes.CDLL(None).malloc, size, 12)
    for size in range(16, 513, 16):
        _take(ctypes.pythonapi["PyObject_Malloc"], size, _POOL // size)


def _take(allocate: Any, size: int, at_once: int) -> None:
    """Until nearly all of the blocks come in a row, as they do from fresh memory."""
    allocate.argtypes, allocate.restype = [ctypes.c_size_t], ctypes.c_size_t
    for _ in range(_MAX_ROUNDS):
        places = map(allocate, repeat(size, at_once))
        if sum(not 0 < after - before <= size + 16 for before, after in pairwise(places)) <= at_once // 25:
            return
