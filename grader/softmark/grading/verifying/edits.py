"""`verify --deep`: edit the right answers, and look for an input that exposes each edit that still passes."""

import copy
import inspect
import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...course import Assignment
from ...course.code import blamed, defined_at
from ...errors import SoftmarkError
from ...loaders.steps import Passage
from ...sandbox.bounded import bounded
from ...sandbox.process import OutOfSpace, OutOfTime
from ...wording import count
from ..cases import Case, Outcome, attempt_copy, driven
from ..comparing.compare import is_right
from ..feedback.example import call_code
from ..locating.program import UNEDITED, routines
from ..locating.right_answers import defined_in
from ..locating.trials import Trials
from ..tasks import Key, Task, prepare_key
from .verify import MARGIN
from .widening import is_allowed, wider_cases

MAX_EDITS, RANKS = 250, (-1, 1)  # of one right answer; edits of a higher rank are seldom anybody's slip
MAX_INPUTS = 3  # that are reported for one exercise
SECONDS, MEMORY_MB = 120, 2048  # for one exercise, in case an edit runs away inside a library
SLIGHT = 1e-6  # an error of no account, such as a guard against dividing by zero makes
_UNLIMITED = 1 << 40


class Gap(NamedTuple):
    """An edit that keeps full marks, and the wider case on which it is wrong."""

    case: int
    place: str
    change: str


def verify_by_edits(assignment: Assignment, secret: str) -> tuple[list[str], str]:
    """The flaws, and a summary. The assignment must have passed the usual checks."""
    key = prepare_key(assignment, secret)
    flaws: list[str] = []
    total: Counter[str] = Counter()
    for task in filter(lambda task: task.hidden, key.tasks):
        try:
            job = partial(_examine, key, task)
            found, tally = bounded(job, tuple[list[str], dict[str, int]], SECONDS, MEMORY_MB)
        except (OutOfTime, OutOfSpace):
            found, tally = [f"its edits pass {SECONDS} s or {MEMORY_MB} MB. Draw smaller cases."], {}
        flaws += [f"{assignment.name}: {task.name}: {text}" for text in found]
        total.update(tally)
    passing = f"{total['survivors']} keep full marks, and {total['gaps']} of those were shown wrong"
    return flaws, f"of {count(total['edits'], 'edit')}, {passing}"


@contextmanager
def _silenced() -> Iterator[None]:
    """An edit can make LAPACK complain, which it does past Python's own streams."""
    own = os.dup(1)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(own, 1)
        os.close(own)


@_silenced()
def _examine(key: Key, task: Task) -> tuple[list[str], dict[str, int]]:
    assert task.drawer
    hidden = [case for group in task.hidden for case in group]
    _check_conditions(key.assignment, task, hidden)
    contract, answers = task.drawer.contract, list(_right_answers(key.assignment, task, hidden))
    # Where two right answers disagree, the docstring leaves the answer open, or rounding decides it.
    wider = [
        case
        for case in wider_cases(task.drawer)
        if all(is_right(attempt_copy(answer, case, contract), case, contract) for answer, *_ in answers)
    ]
    gaps: list[Gap] = []
    tally: Counter[str] = Counter()
    for answer, names, file in answers:
        edited = _Edited(key, task, answer, file, [*hidden, *wider])
        survivors = edits = edited.edits(len(hidden))
        for case in range(len(hidden)):
            survivors = edited.passing(survivors, case)
        survivors = [number for number in survivors if edited.passes_tests(number, names)]
        tally.update(edits=len(edits), survivors=len(survivors))
        for case in range(len(wider)):
            still = edited.passing(survivors, len(hidden) + case, leniently=True)
            gaps += [Gap(case, *edited.describe(number)) for number in survivors if number not in still]
            survivors = still
    flaws = []
    for case, number in Counter(gap.case for gap in gaps).most_common(MAX_INPUTS):
        gap = next(gap for gap in gaps if gap.case == case)
        lines = [
            f"the cases miss {count(number, 'wrong edit')}, such as this one to {gap.place}:",
            textwrap.indent(gap.change, "    "),
            f"This input ({wider[case].group}) shows it. Add such a case, or rule it out with `allows`.",
            textwrap.indent(call_code(contract, wider[case]), "    "),
        ]
        flaws.append("\n".join(lines).replace("\n", "\n    "))
    return flaws, {**tally, "gaps": len(gaps)}


def _check_conditions(assignment: Assignment, task: Task, hidden: Sequence[Case]) -> None:
    assert task.drawer
    known = task.drawer.contract.argument_names
    for condition in task.drawer.exercise.conditions:
        if unknown := inspect.signature(condition).parameters.keys() - set(known):
            names = f"{', '.join(sorted(unknown))}, but {task.name} has only {', '.join(known)}"
            raise SoftmarkError(f"{defined_at(condition)}: `allows` takes {names}.")
    with blamed(assignment.root, f"checking what {task.name} allows"):
        refused = [case.group for case in hidden if not is_allowed(task.drawer, case)]
    if refused:
        raise SoftmarkError(
            f"{assignment.key_of(task.name)}: `allows` rules out a case in {refused[0]!r} of {task.name}. "
            "Mend the condition or the cases."
        )


def _right_answers(
    assignment: Assignment, task: Task, hidden: Sequence[Case]
) -> Iterator[tuple[Any, dict[str, Any], Path]]:
    """The reference and the worked solution, each with the names beside it and its file."""
    assert task.drawer
    reference, contract = task.drawer.exercise.reference, task.drawer.contract
    references = {
        exercise.reference.__name__: exercise.reference for exercise in assignment.exercises.values()
    }
    yield reference, references, Path(inspect.getfile(inspect.unwrap(reference)))
    names = defined_in(file := assignment.solution_of(assignment.topics[task.name]))
    answer = names.get(reference.__name__)
    # One that needs more than its file's definitions cannot be run here.
    if answer and all(is_right(attempt_copy(answer, case, contract), case, contract) for case in hidden):
        yield answer, names, file


class _Edited:
    """One right answer, and its edits by number."""

    def __init__(self, key: Key, task: Task, answer: Any, file: Path, cases: Sequence[Case]) -> None:
        assert task.drawer
        self._key, self._task, self._file, self._cases = key, task, file, cases
        self._contract = task.drawer.contract
        passages = {str(file): Passage(file.read_text("utf-8-sig"), "", 1)}
        arguments = {case.request: case.arguments for case in cases}
        self._trials = Trials(
            answer,
            driven(answer, self._contract.driver),
            [case.request for case in cases],
            lambda request: copy.deepcopy(arguments[request]),
            passages,
        )
        # What belongs to another exercise is for that one's cases to test.
        functions = [routine.function for routine in routines(answer, passages.get)]
        others = [f for f in functions if f.__qualname__ in key.assignment.exercises.keys() - {task.name}]
        foreign = {routine.function for other in others for routine in routines(other, passages.get)}
        self._own = {number for number, function in enumerate(functions) if function not in foreign}
        self._lines: dict[int, int] = {}

    def edits(self, cases: int) -> list[int]:
        """The likeliest slips, on every line that the first `cases` cases run."""
        found, seen = [], set[tuple[int, int]]()
        # In the smallest case, sizes are alike by chance, which would hide edits that change a shape.
        for case in [min(2, cases - 1), *range(cases)]:
            self._steps(case)
            ((homes, lines, _),) = self._trials.coverage([case])
            if new := set(zip(homes, lines)) - seen:
                self._trials.observe(case, _UNLIMITED, 0)
                first, *columns = self._trials.edits(RANKS)
                for number, (home, line, rank, _, adds, _) in enumerate(zip(*columns), first):
                    if home in self._own and (not seen or (home, line) in new):
                        found.append((rank, adds, number))
                        self._lines[number] = line
                seen |= new
        return [number for *_, number in sorted(found)[:MAX_EDITS]]

    def passing(self, numbers: list[int], case: int, leniently: bool = False) -> list[int]:
        if not numbers:
            return []
        contract, judged = self._contract, self._cases[case]
        if leniently:
            judged = replace(judged)  # a case remembers what passed, whatever the tolerance was
            contract = replace(
                contract, rtol=contract.rtol * MARGIN, atol=max(contract.atol * MARGIN, SLIGHT)
            )
        limit = 10 * self._steps(case)  # beyond which the edit is taken to have made an endless loop

        def passes(outcome: Outcome) -> bool:
            is_charged = self._task.changes_arguments([outcome], in_tests=False)
            return is_right(outcome, judged, contract) and not is_charged

        rows, which, *_ = self._trials.attempt([(n, case, limit) for n in numbers], _UNLIMITED, _UNLIMITED)
        verdicts = [passes(Outcome(*row)) for row in rows]
        return [number for number, row in zip(numbers, which) if verdicts[row]]

    def passes_tests(self, number: int, names: dict[str, Any]) -> bool:
        if not self._task.tests or not (suite := self._key.suite):
            return True
        self._trials.keep(number)
        failed = any(suite.run(test, names.__getitem__, self._key.stream) for test in self._task.tests)
        self._trials.keep(UNEDITED)
        return not failed

    def describe(self, number: int) -> tuple[str, str]:
        file = os.path.relpath(self._file, self._key.assignment.root)
        return f"{file}, line {self._lines[number]}", self._trials.repair(number)[0]

    def _steps(self, case: int) -> int:
        return int(self._trials.attempt([(UNEDITED, case, _UNLIMITED)], _UNLIMITED, _UNLIMITED)[2][0])
