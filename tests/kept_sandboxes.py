"""Keep warm parents from one command to the next, since loading one costs more than most gradings do.

Each command still starts sandboxes of its own.
"""

import atexit
from functools import cache

from softmark.grading.judge import WORKER_MODULE
from softmark.grading.reader import READER
from softmark.sandbox.parents import Libraries, Parents

USUAL = Libraries(WORKER_MODULE, READER[0], ())


@cache
def usual_parent():
    atexit.register((kept := Parents()).close)
    return kept.start(USUAL)


def start_or_borrow(parents, libraries, start=Parents.start):
    """A stand-in for `Parents.start`. A command that needs packages starts its own."""
    return usual_parent() if libraries == USUAL else start(parents, libraries)
