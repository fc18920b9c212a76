"""The only grading code that shares a process with a student's. It holds no answer and decides no score."""

import marshal
import random
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ..loaders.loader import Loader
from ..loaders.steps import global_name
from ..sandbox.channel import Channel
from ..values import decode, encode
from .cases import Call, Function, arguments_of, attempt, driven, failure, revive_helper
from .locating.trials import Trials, fill_empty_arrays
from .rpc import ON_OBJECTS, Endpoint
from .warming import sample_requests
from .worker_cells import WholeRun


class Worker:
    def __init__(self, rpc: Endpoint, setup: bytes, *substitutes: Function) -> None:
        compiled, packages, helpers, substituted, draws, watched = marshal.loads(setup)
        self.rpc, self._helper_files = rpc, [f"{name}.py" for name in helpers]
        given = dict(zip(substituted, substitutes))
        self.loader = Loader(compiled, packages, helpers, given, draws, is_solution=bool(watched))
        self._revive = partial(revive_helper, self.loader.helper)
        if self.loader.program.cells is not None:
            rpc.operations |= WholeRun(self.loader, watched).operations
        rpc.operations |= {"run": self.run, "load": self.load, "trials": self.trials, **ON_OBJECTS}

    def load(self, name: str) -> Any:
        return self.loader.load(global_name(name))

    def run(self, packed: list[bytes]) -> list[Any]:
        """Answer batch by batch, so that a later endless loop does not lose the earlier ones."""
        runs, detailed = marshal.loads(*packed)
        answers = chain.from_iterable(
            self._answer(name, how, batches, detailed) for name, how, batches in runs
        )
        for _ in range(sum(len(batches) for _, _, batches in runs) - 1):
            self.rpc.post("value", next(answers))
        (last,) = answers
        return last

    def trials(self, name: str, driver: bytes | None, calls: bytes) -> Trials:
        fill_empty_arrays()
        function = self._driven(answer := self.load(name), driver)
        unpack = partial(arguments_of, revive=self._revive)
        return Trials(
            answer, function, marshal.loads(calls), unpack, self.loader.passages(), self._helper_files
        )

    def _driven(self, answer: Function, driver: bytes | None) -> Function:
        return driven(answer, decode(driver, self._revive)) if driver else answer

    def _answer(
        self, name: str, driver: bytes | None, batches: list[list[Call]], detailed: bool
    ) -> Iterator[list[Any]]:
        explain = self.loader.explain if detailed else None
        with np.errstate(), warnings.catch_warnings():  # what one exercise sets must not trip the next
            try:
                function, failed = self._driven(self.load(name), driver), None
            except BaseException as error:
                failed = failure(error, explain)
            for batch in batches:
                yield [
                    (failed or attempt(function, arguments_of(call, self._revive), explain)).reply()
                    for call in batch
                ]


def serve(channel: Channel) -> None:
    # The same file must get the same score, so "unseeded" generators, numpy's too, start alike every time.
    random.seed(0)
    random._urandom = random.Random(1).randbytes  # type: ignore[attr-defined]
    if "numpy.random" in sys.modules:  # then it drew its seed before this worker began
        np.random.set_state(np.random.RandomState().get_state())  # as its import would now
    warnings.showwarning = lambda *_, **__: None  # they still arise, since code may catch them
    rpc = Endpoint(channel.send, channel.receive)
    Worker(rpc, *rpc.reply())
    rpc.reply()


def warm_up() -> None:
    encode(object())  # which loads the code for tables and figures, where their libraries are loaded
    for setup, run in sample_requests():
        decode(encode(Worker(Endpoint(lambda _: None, bytes), setup).run([run])))
