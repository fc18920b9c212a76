"""The only grading code that shares a process with a student's. It holds no answer and decides no score."""

import operator
import random
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..sandbox.channel import Channel
from ..submission.program import Program
from ..submission.source import Source, source_from_cells
from ..values import decode, encode
from .cases import Function, Outcome, attempt, driven, failure, revive_helper
from .link import Link


class Worker:
    program: Program

    def __init__(self, channel: Channel) -> None:
        operations: dict[str, Function] = {"open": self.open, "run": self.run, "load": self.load}
        operations |= {"getattr": getattr, "setattr": setattr, "getitem": operator.getitem}
        self.link = Link(channel.send, channel.receive, operations | {"list": list, "len": len})

    def open(
        self,
        source: Sequence[Any],
        packages: list[str],
        helpers: dict[str, str],
        substitutes: dict[str, Function],
        wanted: list[tuple[str, list[str], list[str], list[str]]],
    ) -> list[Any]:
        """For each name, what is wrong with it on paper and which prerequisites it calls. Runs nothing."""
        self.program = program = Program(Source(*source), packages, helpers)
        self.substitutes = substitutes
        return [
            (
                program.problem(name, parameters, forbid, substituted=substitutes),
                sorted(program.reaches(name).intersection(uses)) if uses else [],
            )
            for name, parameters, forbid, uses in wanted
        ]

    def load(self, name: str) -> Any:
        return self.program.load(name, self.substitutes)

    def run(self, name: str, driver: bytes, batches: list[list[bytes]], detailed: bool) -> list[Outcome]:
        """Answer batch by batch, so that a later endless loop does not lose the earlier ones."""
        revive = partial(revive_helper, self.program.helper)
        explain = self.program.explain if detailed else None
        try:
            function, failed = driven(self.load(name), decode(driver, revive)), None
        except BaseException as error:
            failed = failure(error, explain)
        for number, batch in enumerate(batches, 1):
            outcomes = [failed or attempt(function, decode(call, revive), explain) for call in batch]
            if number < len(batches):
                self.link.post("value", outcomes)
        return outcomes


def serve(channel: Channel) -> None:
    # The same file must get the same score, so "unseeded" generators, numpy's too, start alike every time.
    random.seed(0)
    random._urandom = random.randbytes  # type: ignore[attr-defined]
    np.seterr(all="ignore")
    Worker(channel).link.reply()


_SAMPLE = """
import collections, copy, functools, itertools, math, typing
import numpy as np

def sample(x, y):
    np.unique(y, return_counts=True), np.pad(x, 1), np.einsum("ij->j", x), x.mean(axis=0), x.max()
    return np.linalg.solve(x.T @ x + np.eye(2), np.exp(y)), float(np.linalg.norm(x))
"""


def warm_up() -> None:
    """Do once, before any fork, the lazy imports and first-call set-up that each worker would repeat."""
    worker = Worker(Channel(-1, -1))
    call = encode((np.eye(2), np.ones(2)))
    for _ in range(10):
        source = source_from_cells("sample.py", [_SAMPLE])
        worker.open(source, ["numpy"], {}, {}, [("sample", ["x", "y"], [], [])])
        decode(encode(worker.run("sample", encode(None), [[call] * 4], True)))
