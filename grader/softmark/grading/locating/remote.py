"""The judge's handle on a worker's trials. It counts the steps, and trusts nothing that comes back."""

import marshal
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ...values import Malformed
from ..cases import MAX_TEXT, Case, Contract, Outcome
from ..session import Session, printable
from .rules import KINDS
from .suspects import Line, Suspect
from .trials import MARKS

REQUEST, RESULT = 200, 20  # in steps: one exchange with the worker, and taking in what came of one trial


class Candidate(NamedTuple):
    """An edit that the worker offers."""

    number: int
    line: Line
    rank: int
    kind: str
    adds: bool
    is_live: bool  # the result is built on what it changes, with no right value in between


class Repair(NamedTuple):
    edit: Candidate
    text: str  # for staff
    drops: bool  # it leaves less code


class Result(NamedTuple):
    outcome: Outcome
    steps: int
    marks: list[float]  # a number from each variable, as the call ended


class RemoteTrials:
    def __init__(self, session: Session, contract: Contract, cases: Sequence[Case]) -> None:
        calls = marshal.dumps([case.call for case in cases])
        trials = session.rpc.request("trials", contract.name, contract.packed_driver, calls)
        self._method = cache(lambda name: getattr(trials, name, None))
        self._room = 4 * max(len(case.answer) for case in cases) + 2000
        self.spent = 0

    def attempt(self, trials: Sequence[tuple[int, int, int]], budget: int) -> list[Result]:
        """Each trial is an edit's number, a case and a limit. The first is made whatever the budget."""
        shape = ([(str, bytes, [int], str)], [int], [int], np.ndarray)
        rows, which, steps, marks = self._ask(shape, "attempt", list(map(list, trials)), budget, self._room)
        outcomes = [Outcome(*row) for row in rows if len(row[1]) <= self._room]
        fits = (marks.shape, marks.dtype) == ((len(trials), MARKS), float)
        if not (fits and 0 < len(which) == len(steps) <= len(trials)):
            raise Malformed
        if min(steps) < 0 or not 0 <= min(which) <= max(which) < len(outcomes):
            raise Malformed
        self.spent += sum(steps) + RESULT * len(which)
        return list(map(Result, (outcomes[at] for at in which), steps, marks.tolist()))

    def coverage(self, cases: Sequence[int]) -> dict[int, tuple[set[Line], Line | None]]:
        rows = self._ask([([int], [int], [(int, int)])], "coverage", list(cases))
        if len(rows) != len(cases):
            raise Malformed
        return {
            case: (set(zip(homes, lines)), next(iter(raised_at), None))
            for case, (homes, lines, raised_at) in zip(cases, rows)
        }

    def observe(self, case: int, limit: int, most: int = 0) -> list[float]:
        numbers: list[float] = self._ask([float], "observe", case, limit, most)
        self.spent += limit // 8 + 3 * len(numbers) + 3000
        return numbers

    def suspects(self, standings: list[int]) -> tuple[list[Suspect], bool]:
        rows, any_is_right = self._ask(([(int, int, bool, bool, bool)], bool), "suspects", standings)
        return [Suspect(*row) for row in rows], any_is_right

    def edits(self, of_ranks: tuple[int, int]) -> list[Candidate]:
        start, homes, lines, ranks, kinds, *flags = self._ask(
            (int, [int], [int], [int], [str], [bool], [bool]), "edits", of_ranks
        )
        if not KINDS.keys() >= set(kinds):
            raise Malformed
        self.spent += 7 * len(kinds)
        return list(map(Candidate, count(start), zip(homes, lines), ranks, kinds, *flags))

    def keep(self, number: int) -> None:
        self._ask(type(None), "keep", number)

    def repair(self, edit: Candidate) -> Repair:
        text, drops = self._ask((str, bool), "repair", edit.number)
        return Repair(edit, printable(text[:MAX_TEXT]), drops)

    def quote(self, line: Line) -> tuple[int, str]:
        number, text = self._ask((int, str), "quote", *line)
        if not 0 < number < 1 << 31:
            raise Malformed
        return number, printable(text[:MAX_TEXT])

    def _ask(self, shape: Any, method: str, *arguments: Any) -> Any:
        self.spent += REQUEST
        if not callable(function := self._method(method)) or not _fits(reply := function(*arguments), shape):
            raise Malformed
        return reply


def _fits(value: Any, shape: Any) -> bool:
    """`[x]` stands for a list of x, and a tuple for a tuple."""
    if isinstance(shape, list) and isinstance(shape[0], type):
        return type(value) is list and set(map(type, value)) <= {shape[0]}
    if isinstance(shape, list):
        return type(value) is list and all(_fits(part, shape[0]) for part in value)
    if isinstance(shape, tuple):
        return type(value) is tuple and len(value) == len(shape) and all(map(_fits, value, shape))
    return type(value) is shape
