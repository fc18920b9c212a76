"""Make forks cheaper. A fork must copy each page that it writes to, which costs more than most calls do."""

import ctypes
import gc
from itertools import pairwise, repeat
from typing import Any

_POOL = 16384  # Python keeps small objects of one size together, in pools of this many bytes
_MAX_ROUNDS = 200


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
