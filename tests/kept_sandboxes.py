"""Keep warm parents from one command to the next, since loading one costs more than most gradings do.

Each command still starts sandboxes of its own.
"""

import atexit
from functools import cache

from softmark.grading.judge import RANDOM_WORKER, WORKER_MODULE
from softmark.grading.reader import READER
from softmark.sandbox.parents import Libraries, Parents

USUAL = [Libraries(entry, READER[0], ()) for entry in (WORKER_MODULE, RANDOM_WORKER)]
_start = Parents.start


@cache
def kept(libraries):
    atexit.register((parents := Parents()).close)
    return _start(parents, libraries)


def start_or_borrow(parents, libraries):
    """A stand-in for `Parents.start`. A command that needs packages starts its own."""
    return kept(libraries) if libraries in USUAL else _start(parents, libraries)
