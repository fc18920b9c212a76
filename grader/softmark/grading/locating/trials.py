"""A worker's side of the search: it runs the student's code, edited, and says what came of it.

It is given the arguments of practice cases, and no answer. Work is counted in steps, never in seconds.
"""

import ast
import marshal
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cache, partial
from types import CodeType
from typing import Any

import numpy as np

from ...loaders.explain import quoted
from ...loaders.steps import Passage
from ..cases import Call, Function, Outcome
from .edits import Edit, Facts, difference, edits
from .meter import Place, Run, metered
from .patterns import Sort
from .program import UNEDITED, Socket, Watch, ends, names_in, routines, sort_of
from .suspects import Line, Suspect, suspects

MAX_SIGHTINGS = 3000
MARKS = 32  # numbers that a trial reports, from the variables that it leaves
TRIAL, COMPILING, PLUGGING = 70, 40, 12  # in steps. Compiling also takes one for each node.
# The kit's worker is not confined, and an edit to code that touches files could touch the wrong one.
_OUTSIDE = frozenset(
    {
        *("open", "os", "shutil", "subprocess", "pathlib", "Path", "socket", "requests", "exec", "eval"),
        *("save", "savez", "savetxt", "savefig", "to_csv", "tofile", "dump", "write", "write_text"),
        *("write_bytes", "unlink", "rmtree", "system"),
    }
)


def fill_empty_arrays() -> None:
    """What `np.empty` happens to hold would look like a wrong value, and differ from run to run."""

    def filled(make: Function, *arguments: Any, **keywords: Any) -> Any:
        array = make(*arguments, **keywords)
        if type(array) is np.ndarray and array.dtype.kind in "iuf":
            array.fill(99)
        return array

    for name in "empty", "empty_like":
        setattr(np, name, partial(filled, getattr(np, name)))


class Trials:
    def __init__(
        self,
        answer: object,
        function: Function,
        calls: Sequence[Call],
        arguments_of: Callable[[Any], Sequence[Any]],
        passages: Mapping[str, Passage],
        helpers: Iterable[str] = (),
    ) -> None:
        """`function` calls `answer`. `calls` are the cases, encoded, and `helpers` the course's files."""
        self._function, self._calls, self._arguments_of = function, calls, arguments_of
        self._costs = [TRIAL + len(marshal.dumps(call)) // 60 for call in calls]
        self._routines = routines(answer, passages.get)
        self._passages, self._labels = passages, {*passages, *helpers}
        self._edits: list[tuple[int, Edit]] = []
        self._unedited: dict[int, Run] = {}
        self._live: Callable[[int, Edit], bool] = lambda home, edit: True
        self._codes: dict[int, CodeType] = {}
        self._socket, self._homes = cache(Socket), cache(self._find_homes)
        self._kept = ExitStack()
        for routine in self._routines:
            routine.function.__globals__.setdefault("np", np)  # for the edits that call numpy

    def observe(self, case: int, limit: int, most: int) -> list[float]:
        """Watch one call, and give up to `most` numbers from each value that it worked out."""
        self._watch = watch = Watch(self._routines)
        with watch.on(most):
            self._seen = self._run(case, limit, notes_lines=True)
        del watch.sightings[MAX_SIGHTINGS:]
        return [number for _, numbers in watch.sightings for number in numbers]

    def suspects(self, standings: Sequence[int]) -> tuple[list[Suspect], bool]:
        raised_at = next(reversed(self._own(self._seen.raised_at)), None)
        found, any_is_right, nodes = suspects(self._routines, self._watch, standings, raised_at)
        lines = {suspect[:2] for suspect in found}
        self._live = lambda home, edit: (
            (home, edit.line) in lines if edit.root is None else edit.root in nodes and edit.holder in nodes
        )
        return found, any_is_right

    def edits(
        self, ranks: Sequence[int]
    ) -> tuple[int, list[int], list[int], list[int], list[str], list[bool], list[bool]]:
        """Those that fit what was last observed, in columns, after the number of the first."""
        start = len(self._edits)
        if all(_OUTSIDE.isdisjoint(names_in(routine.function.__code__)) for routine in self._routines):
            ran = self._own(list(self._seen.lines))
            for number, routine in enumerate(self._routines):
                sorts: dict[str, Sort] = {}
                for code, values in self._seen.variables.items():
                    if routine.holds(code.co_filename, code.co_firstlineno):
                        sorts |= {name: sort_of(value) for name, value in values.items()}
                facts = Facts(self._watch.sorts, sorts, {line for home, line in ran if home == number})
                self._edits += [(number, edit) for edit in edits(routine.tree, facts, ranks)]
        new = self._edits[start:]
        rows = [
            (home, edit.line, edit.rank, edit.kind, edit.adds, self._live(home, edit)) for home, edit in new
        ]
        return start, *(list(map(list, zip(*rows))) or [[]] * 6)  # type: ignore[return-value]

    def attempt(self, trials: Sequence[Sequence[int]], budget: int, room: int) -> tuple[Any, ...]:
        """Make trials, each of an edit, a case and a limit, until `budget` steps are spent.

        This gives the different outcomes, of at most `room` bytes. Then for each trial it gives which of
        them it had, its steps, and its marks.
        """
        outcomes: dict[tuple[str, bytes, tuple[int, ...], str], int] = {}
        which, steps, marks = [], [], np.zeros((len(trials), MARKS))
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            for row, (number, case, limit) in zip(marks, trials):
                run = self._attempt(number, case, limit)
                outcome = run.outcome if len(run.outcome.value) <= room else Outcome("over_limit")
                fields = outcome.kind, outcome.value, tuple(outcome.changed), outcome.error
                which.append(outcomes.setdefault(fields, len(outcomes)))
                steps.append(run.steps)
                own = (values for code, values in run.variables.items() if code.co_filename in self._passages)
                numbers = ends(one for values in own for one in values.values())[-MARKS:]
                row[: len(numbers)] = numbers
                if (budget := budget - run.steps) <= 0:
                    break
        rows = [(kind, value, list(changed), error) for kind, value, changed, error in outcomes]
        return rows, which, steps, marks

    def coverage(self, cases: Sequence[int]) -> list[tuple[list[int], list[int], list[Line]]]:
        """On each case, the lines that the unedited code ran, in two columns, and any at which it raised."""
        rows = []
        for run in (self._unedited[case] for case in cases):
            ran = self._own(sorted(run.lines))
            rows.append(([home for home, _ in ran], [line for _, line in ran], self._own(run.raised_at)[-1:]))
        return rows

    def keep(self, number: int) -> None:
        """Build on this edit from now on, in place of any that was kept before."""
        self._kept.close()
        self._codes.clear()
        self._socket.cache_clear()
        if number != UNEDITED:
            home, edit = self._edits[number]
            self._kept.enter_context(edit.applied())
            self._kept.enter_context(self._routines[home].running(self._routines[home].compiled()))

    def repair(self, number: int) -> tuple[str, bool]:
        home, edit = self._edits[number]
        before, size = ast.unparse(tree := self._routines[home].tree), len(list(ast.walk(tree)))
        with edit.applied():
            return difference(before, ast.unparse(tree)), len(list(ast.walk(tree))) < size

    def quote(self, routine: int, line: int) -> tuple[int, str]:
        """A line's number in its file or cell, and its place and text in words."""
        passage = self._routines[routine].passage
        return passage.first_line + line - 1, quoted(passage, line)

    def _attempt(self, number: int, case: int, limit: int) -> Run:
        try:
            edited, cost = self._edited(number) if number != UNEDITED else (nullcontext(), 0)
            with edited:
                run = self._run(case, limit, notes_lines=number == UNEDITED)
        except (SyntaxError, SystemError, TypeError, ValueError):  # the edit makes no valid function
            return Run(Outcome("raised"), TRIAL, set(), {}, [])
        if number == UNEDITED:
            self._unedited[case] = run._replace(variables={})
        return run._replace(steps=run.steps + cost + self._costs[case])

    def _edited(self, number: int) -> tuple[AbstractContextManager[None], int]:
        """Compiling is most of a trial's cost, so at first only the edited expression is, where that pays."""
        home, edit = self._edits[number]
        routine = self._routines[home]
        if number in self._codes:
            return routine.running(self._codes[number]), 0
        root = edit.root
        if root and not edit.is_tried and PLUGGING * self._watch.runs_of(root) + 30 < routine.size:
            edit.is_tried, socket = True, self._socket(routine, root)
            with edit.applied():
                return socket.plugged(), 2 * COMPILING
        with edit.applied():
            self._codes[number] = routine.compiled()
        return routine.running(self._codes[number]), COMPILING + routine.size

    def _run(self, case: int, limit: int, notes_lines: bool) -> Run:
        return metered(
            self._function, self._arguments_of(self._calls[case]), self._labels, limit, notes_lines
        )

    def _own(self, places: Sequence[Place]) -> list[Line]:
        return [(home, line) for label, line in places for home in self._homes(label, line)]

    def _find_homes(self, label: str, line: int) -> list[int]:
        return [home for home, routine in enumerate(self._routines) if routine.holds(label, line)]
