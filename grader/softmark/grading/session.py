"""The judge's side of a conversation with one submission. Nothing that comes back is trusted."""

import marshal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from ..loaders.findings import Findings
from ..loaders.imports import compile_helpers
from ..sandbox.process import Crashed, Launcher, OutOfSpace, OutOfTime, Process, Stopped
from ..values import Malformed, TooLarge, footprint
from .cases import MAX_TEXT, Case, Contract, Function, Outcome
from .cells import NOT_RUN, run_cells, why_stopped
from .rpc import Endpoint, tagged

WORKER_MODULE = f"{__package__}.worker"
PROMISED_BYTES = 1 << 20  # of arguments sent ahead, whose reading is on an earlier exercise's clock
SURPLUS_BYTES = 2 << 20  # the room for a result that is far larger than the right one

Batches = Sequence[Sequence[Case]]
Run = tuple[Contract, Batches]


@dataclass(frozen=True)
class Runtime:
    """Where and under which rules submissions run."""

    launcher: Launcher
    packages: Sequence[str]
    helpers: Mapping[str, str]
    seconds: float
    memory_mb: int
    cell_seconds: float = 10.0
    run_seconds: float = 60.0

    @cached_property
    def compiled_helpers(self) -> dict[str, bytes]:
        return compile_helpers(self.helpers)


class _Restart(Exception):
    """The worker has gone, and the next one must start from the first cell."""


class Session:
    """One worker, replaced only after it has been stopped, or where the code may meddle with it.

    Where the code is run whole, each worker first runs the cells, less those that stopped an earlier one.
    hidden: it gets the hidden data. draws: plots are drawn from the start, not only once one is looked at.
    watched: the names whose calls the worker records, for a solution.
    """

    def __init__(
        self,
        runtime: Runtime,
        findings: Findings,
        substitutes: Mapping[str, Function],
        *,
        hidden: bool = False,
        draws: bool = True,
        watched: Sequence[str] = (),
    ) -> None:
        self.runtime, self.findings, self._substitutes = runtime, findings, substitutes
        self._hidden, self._draws, self._watched = hidden, draws, watched
        self._process: Process | None = None
        self._posted = 0  # runs that the worker has been given and we have yet to collect
        self.stop: Outcome | None = None  # why the current exercise cannot go on
        self.cells: list[Outcome] = []  # of a whole run
        self._causes: dict[str | None, str] = {}

    def begin(self, seconds: float) -> None:
        """Start an exercise's clock."""
        if self.findings.meddles:
            self.close()
        while not self._process:
            self._start()
        self.stop = None
        self._process.start_clock(seconds)
        self.rpc.arguments_changed = False

    def allow(self, seconds: float) -> None:
        """Let the clock go on for only this much longer."""
        assert self._process
        self._process.allow(seconds)

    def _start(self) -> None:
        runtime, findings = self.runtime, self.findings
        self._process = process = runtime.launcher.spawn(self._hidden)
        self.rpc = Endpoint(process.send, process.receive)
        code = (findings.compiled, [*runtime.packages], runtime.compiled_helpers)
        setup = marshal.dumps((*code, [*self._substitutes], self._draws, [*self._watched]))
        self.rpc.post("value", [setup, *self._substitutes.values()])
        if findings.cells is not None:
            seconds = runtime.cell_seconds if findings.as_main else runtime.seconds
            run = partial(self._run_cell, seconds)
            with suppress(_Restart):
                self.cells = run_cells(process, findings, seconds, runtime.run_seconds, run)
                if skipped := {
                    at: cell.detail for at, cell in enumerate(self.cells) if cell.error == NOT_RUN
                }:
                    self._tell_skipped(skipped)

    def _tell_skipped(self, why: Mapping[int, str]) -> None:
        """A worker that cannot even take this in is kept, and fails whatever it is asked next."""
        self.allow(self.runtime.seconds)
        with suppress(Exception):
            self.rpc.request("skipped", why)

    def _run_cell(self, seconds: float, index: int, again: bool) -> Outcome:
        self.stop = None
        outcome = self._outcome("cell", index, again, like=b"")
        if self.stop:
            assert self.findings.cells
            title = self.findings.cells[index].title
            self.findings.stopped[index] = why_stopped(title, self.stop, seconds, self.runtime.memory_mb)
        if not self._process:
            raise _Restart
        return outcome

    def ask(self, name: str, method: str | None, arguments: bytes, like: bytes | None) -> Outcome:
        """A variable's value, or the result of a call on it. It may not be far larger than `like`."""
        outcome = self.stop or self._outcome("answer", name, method, arguments, like=like)
        if not self._process and not self.stop:
            self.begin(self.runtime.seconds)
            return self.ask(name, method, arguments, like)
        return outcome

    def cause(self, name: str | None) -> str:
        """The first failure in the code that a variable is built from, or in any code. It is asked once."""
        if name not in self._causes:
            self.begin(self.runtime.seconds)
            self._causes[name] = self._outcome("cause", name, like=b"").detail
        return self._causes[name]

    def _outcome(self, *request: Any, like: bytes | None) -> Outcome:
        with self.guarded():
            outcome = _checked_outcome(self.rpc.request(*request), 0, like)
            if outcome.error == "NeedsDrawing" and not self._draws:
                self._draws = True
                self.close()
            return outcome
        assert self.stop
        return self.stop

    def run(
        self, contract: Contract, batches: Batches, detailed: bool = False, then: Sequence[Run] = ()
    ) -> list[Outcome]:
        """An outcome per case. If the worker is stopped, that batch and all later ones get the reason.

        `then` promises the next runs, so that the worker can go on to them without waiting.
        """
        outcomes: list[Outcome] = []
        if batches and not self.stop:
            with self.guarded():
                if not self._posted:
                    ahead = sum(len(case.request) for _, later in then for batch in later for case in batch)
                    promised = then if ahead < PROMISED_BYTES and not self.findings.meddles else ()
                    self._post([(contract, batches), *promised], detailed)
                self._posted -= 1
                for batch in batches:
                    outcomes += _checked(self.rpc.reply(), batch)
        if "over_limit" in [outcome.kind for outcome in outcomes]:
            self.close()  # what it hoarded must not starve the next exercise
            self.stop = self.stop or Outcome("over_limit")
        missing = sum(map(len, batches)) - len(outcomes)
        return outcomes + [self.stop or Outcome("raised")] * missing if missing else outcomes

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Any failure of the worker inside this block ends it, and becomes `stop`."""
        try:
            try:
                yield
            finally:  # a hidden test may have swallowed the worker's failure, or made another error of it
                if self._process and self.rpc.fault:
                    raise self.rpc.fault
        except Exception as error:
            if not isinstance(error, (Stopped, Malformed, TooLarge)) and not hasattr(error, "from_remote"):
                raise
            self.stop = self.stop or stop_outcome(error)
            self.close()

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process, self._posted = None, 0

    def _post(self, runs: Sequence[Run], detailed: bool) -> None:
        plain = [
            (contract.name, contract.packed_driver, [[case.call for case in batch] for batch in batches])
            for contract, batches in runs
        ]
        self.rpc.post("run", [marshal.dumps((plain, detailed))])  # quicker, and safe in this direction
        self._posted = len(runs)


def stop_outcome(error: Exception) -> Outcome:
    if isinstance(error, OutOfTime):
        return Outcome("timeout")
    if isinstance(error, (OutOfSpace, TooLarge, MemoryError)):
        return Outcome("over_limit")
    cause = str(error) if isinstance(error, Crashed) else "it interfered with the grader"
    return Outcome("raised", detail=f"Your code gave no answer: {cause}.")


def _checked(reply: Any, batch: Sequence[Case]) -> list[Outcome]:
    if type(reply) is not list or len(reply) != len(batch):
        raise Malformed
    return [
        (case.right if fields == case.answer else Outcome("returned", fields))
        if type(fields) is bytes and (fields == case.answer or (fields, case.answer) in case.compared)
        else _checked_outcome(fields, len(case.arguments), case.answer)
        for fields, case in zip(reply, batch)
    ]


def _checked_outcome(fields: Any, arguments: int, right: bytes | None) -> Outcome:
    match ["returned", fields] if type(fields) is bytes else tagged(fields):
        case ["returned", bytes(value)]:
            outcome = Outcome("returned", value)
        case ["returned" | "raised" | "over_limit" as kind, bytes(value), list(changed), *texts]:
            if not all(type(index) is int and 0 <= index < arguments for index in changed):
                raise Malformed
            if [type(text) for text in texts] != [str] * 3:
                raise Malformed
            error, detail, printed = (printable(str(text)[:MAX_TEXT]) for text in texts)
            outcome = Outcome(
                kind, value if kind == "returned" else b"", changed, error[:80], detail, printed
            )
        case _:
            raise Malformed
    if right is not None and len(value) > 32 * len(right) and footprint(value) > SURPLUS_BYTES:
        outcome = Outcome("over_limit")
    if outcome.kind == "returned" and value != right:
        _ = outcome.result  # a forged value must fail here, where it is the worker's fault
    return outcome


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
