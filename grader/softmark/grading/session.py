"""The judge's side of a conversation with one submission. Nothing that comes back is trusted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..sandbox.process import Crashed, Launcher, OutOfSpace, OutOfTime, Process, Stopped
from ..submission.source import Source
from ..values import Malformed, TooLarge, encode, footprint
from .cases import MAX_TEXT, Case, Contract, Function, Outcome, describe_helper
from .link import Link

WORKER = f"{__package__}.worker"
READING_SECONDS = 10.0
PROMISED_BYTES = 1 << 20  # of arguments sent ahead, whose reading is on an earlier exercise's clock
SURPLUS_BYTES = 2 << 20  # the room for a result that is far larger than the right one

Batches = Sequence[Sequence[Case]]
Job = tuple[Contract, Batches]


@dataclass(frozen=True)
class Setting:
    """Where and under which rules submissions run."""

    launcher: Launcher
    packages: Sequence[str]
    helpers: Mapping[str, str]
    seconds: float
    memory_mb: int


class Outline(NamedTuple):
    """What reading the code shows, before any of it runs."""

    problem: tuple[str, str] | None  # a verdict and its message
    calls: Sequence[str] = ()  # the prerequisites that it reaches


class Session:
    """One worker, replaced only after it has been stopped."""

    def __init__(self, setting: Setting, source: Source, substitutes: Mapping[str, Function]) -> None:
        self.setting, self._source, self._substitutes = setting, source, substitutes
        self._process: Process | None = None
        self._posted = 0  # runs that the worker has been given and we have yet to collect
        self.stop: Outcome | None = None  # why the current exercise cannot go on

    def outline(self, contracts: Sequence[Contract]) -> dict[str, Outline]:
        """Call this first: only a worker that has run no student code can be believed."""
        with self.guarded():
            found = self._open([(c.name, c.parameters, c.forbid, c.uses) for c in contracts])
            return {contract.name: Outline(*row) for contract, row in zip(contracts, found)}
        assert self.stop
        problem = (self.stop.kind, "Your file is too large or too deeply nested for Python to read.")
        return {contract.name: Outline(problem) for contract in contracts}

    def begin(self, seconds: float) -> None:
        """Start an exercise's clock."""
        self.stop = None
        with self.guarded():
            if not self._process:
                self._open([])
            assert self._process
            self._process.start_clock(seconds)
            self.link.arguments_changed = False

    def run(
        self, contract: Contract, batches: Batches, detailed: bool = False, then: Sequence[Job] = ()
    ) -> list[Outcome]:
        """An outcome per case. If the worker is stopped, that batch and all later ones get the reason.

        `then` promises the next runs, so that the worker can go on to them without waiting.
        """
        outcomes: list[Outcome] = []
        if batches and not self.stop:
            with self.guarded():
                if not self._posted:
                    ahead = sum(len(case.request) for _, later in then for batch in later for case in batch)
                    self._post([(contract, batches), *(then if ahead < PROMISED_BYTES else ())], detailed)
                self._posted -= 1
                for batch in batches:
                    outcomes += _checked(self.link.reply(), batch)
        if any(outcome.kind == "over_limit" for outcome in outcomes):
            self.close()  # what it hoarded must not starve the next exercise
            self.stop = self.stop or Outcome("over_limit")
        return outcomes + [self.stop or Outcome("raised")] * (sum(map(len, batches)) - len(outcomes))

    def remarks(self, contract: Contract) -> list[str]:
        if not self.stop:
            with self.guarded():
                match self.link.request("remarks", contract.name, contract.parameters):
                    case list(remarks):
                        return [_printable(remark[:300]) for remark in remarks[:3] if type(remark) is str]
        return []

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Any failure of the worker inside this block ends it, and becomes `stop`."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, (Stopped, Malformed, TooLarge)) and not hasattr(error, "from_remote"):
                raise
            self._halt(error)

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process, self._posted = None, 0

    def _post(self, jobs: Sequence[Job], detailed: bool) -> None:
        plain = [
            (
                contract.name,
                encode(contract.driver, describe_helper),
                [[c.request for c in b] for b in batches],
            )
            for contract, batches in jobs
        ]
        self.link.post("run", plain, detailed)
        self._posted = len(jobs)

    def _open(self, wanted: list[Any]) -> Any:
        self._process = process = self.setting.launcher.spawn()
        process.start_clock(READING_SECONDS)
        self.link = Link(process.send, self._receive, {})
        setting = self.setting
        return self.link.request(
            "open", self._source, setting.packages, setting.helpers, self._substitutes, wanted
        )

    def _receive(self) -> bytes:
        # A hidden test may swallow the exception, so the halt is recorded here.
        if not self._process:
            raise Stopped
        try:
            return self._process.receive()
        except Stopped as error:
            self._halt(error)
            raise

    def _halt(self, error: Exception) -> None:
        self.stop = self.stop or stop_outcome(error)
        self.close()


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
    outcomes = []
    for fields, case in zip(reply, batch):
        match fields:
            case ["returned", bytes(value)]:
                outcome = Outcome("returned", value)
            case ["returned" | "raised" | "over_limit" as kind, bytes(value), list(changed), *texts]:
                if not all(type(index) is int and 0 <= index < len(case.arguments) for index in changed):
                    raise Malformed
                if [type(text) for text in texts] != [str] * 3:
                    raise Malformed
                error, detail, printed = (_printable(text[:MAX_TEXT]) for text in texts)
                outcome = Outcome(
                    kind, value if kind == "returned" else b"", changed, error[:80], detail, printed
                )
            case _:
                raise Malformed
        if len(value) > 32 * len(case.answer) and footprint(value) > SURPLUS_BYTES:
            outcome = Outcome("over_limit")
        if outcome.kind == "returned" and value != case.answer:
            _ = outcome.result  # a forged value must fail here, where it is the worker's fault
        outcomes.append(outcome)
    return outcomes


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
