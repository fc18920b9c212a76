"""Hidden pytest tests. They are collected once, and run in the judge against each submission in turn."""

import inspect
import io
import os
import traceback
from collections.abc import Callable, Iterable
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import pytest
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from ...course import Assignment
from ...course.code import activate, blamed
from ...course.secret import derive_seed
from ...errors import SoftmarkError
from ...model.report import Item, Verdict
from ...sandbox.bounded import bounded
from ...sandbox.process import Stopped
from ..scoring import TEST_SECONDS
from .metrics import Measured, Scale, Unmeasurable, measure, measured_item, read_predictions
from .rehearsal import References, Rehearsal, StudentNames, calls_in, is_own_slip, misspellings

# The course's own pytest settings and the machine's plugins must not change a score.
_OPTIONS = ["-c", str(Path(__file__).with_name("pytest.ini")), "--disable-plugin-autoload"]


@dataclass
class HiddenTest:
    """A test function with all its parametrizations: one all-or-nothing group."""

    name: str
    title: str
    exercise: str | None
    points: float
    file: Path
    is_plain: bool  # it needs nothing of pytest's but a call
    items: list[pytest.Function] = field(default_factory=list)

    def uses(self, fixture: str) -> bool:
        return fixture in self.items[0].fixturenames


class HiddenTests:
    """Also the pytest plugin that supplies the tests' fixtures."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, root = assignment, assignment.root
        self._rehearsals: dict[tuple[str, str], Rehearsal] = {}
        self._student: object = None
        self._stream, self._predictions = "", b""
        self._asked: list[str] = []
        self._measured: Measured | None = None
        self._error: BaseException | None = None
        activate(root)
        files = [str(file) for file in assignment.test_files]
        with redirect_stdout(io.StringIO()), blamed(root, "collecting the hidden tests"):
            config = _prepareconfig(
                [*_OPTIONS, f"--rootdir={root}", f"--confcutdir={root / 'solutions'}", *files], [self]
            )
            config._do_configure()
            session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=session)
            session.perform_collect()
            if self._error:
                raise self._error.__cause__ or self._error
            self.tests = _gather([item for item in session.items if isinstance(item, pytest.Function)])
            for test in self.tests:
                _check_metric(test, assignment)
            modules = {test.file: test.items[0].module for test in self.tests}
            self.misspellings = {file: misspellings(file, vars(module)) for file, module in modules.items()}
            for file in modules:
                calls_in(file.read_bytes())  # now, or each student's fork would
            self._has_conftest = bool(config.pluginmanager._conftest_plugins)

    def run(
        self, test: HiddenTest, look_up: Callable[[str], Any], stream: str, predictions: bytes = b""
    ) -> BaseException | None:
        """The exception with which the student failed `test`, if any. It may hold hidden inputs.

        A failure that is the test's own fault, or the machine's, is raised as a SoftmarkError.
        """
        self._predictions = predictions
        error, asked = self._attempt(test, look_up, stream)
        if error is None:
            return None
        if isinstance(error, SoftmarkError):
            raise error
        if fault := self._own_fault(test, error, asked) or self.rehearsal(test, stream).failure:
            raise SoftmarkError(f"{fault} Mend it, then run `softmark verify`.")
        return error

    def measured_item(self, test: HiddenTest, error: BaseException | None) -> Item | None:
        """The item for the test that has just run, if it came as far as a metric or a file's fault."""
        if isinstance(error, Unmeasurable):
            return Item(test.name, 0.0, test.points, Verdict.WRONG, str(error))
        if error is None and self._measured:
            return measured_item(test.name, test.title, test.points, self._measured)
        return None

    def rehearsal(self, test: HiddenTest, stream: str) -> Rehearsal:
        """It runs once, in a fork, where it can change nothing that a student's run would see."""
        key, limits = (test.items[0].nodeid, stream), self._assignment.settings.limits
        if key not in self._rehearsals:
            job = partial(self._rehearse, test, stream)
            try:
                found = bounded(job, Rehearsal, limits.seconds + TEST_SECONDS, 2 * limits.memory_mb)
            except Stopped:
                found = Rehearsal(f"{test.file}: test_{test.name} passes a limit even with the reference.")
            self._rehearsals[key] = found
        return self._rehearsals[key]

    def _rehearse(self, test: HiddenTest, stream: str) -> Rehearsal:
        exercises, self._predictions = self._assignment.exercises, b""
        with closing(References(exercises)) as references:
            error, asked = self._attempt(test, references.load, stream)
        rules = {exercises[name].in_place for name in asked if name in exercises}
        may_change = bool(rules & {"allowed", "required"}) or (
            None in rules and references.rpc.arguments_changed
        )
        failure = self._own_fault(test, error, asked) if error else ""
        # A test that belongs to no exercise may ask for a name that has no reference.
        if error and not failure and (test.exercise or set(asked) <= set(exercises)):
            failure = f"{_place(test, error)}: the reference fails test_{test.name} with {_summary(error)}."
        return Rehearsal(failure, may_change, passed=error is None)

    def _attempt(
        self, test: HiddenTest, look_up: Callable[[str], Any], stream: str
    ) -> tuple[BaseException | None, list[str]]:
        """What failed it, and the names that it asked `student` for."""
        asked: list[str] = []
        self._asked, self._measured = asked, None
        self._student, self._stream, self._error = StudentNames(look_up, asked), stream, None
        activate(self._assignment.root)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), np.errstate(all="ignore"):
            for item in test.items:
                if test.is_plain and not self._has_conftest:
                    self._call(item)
                else:
                    runtestprotocol(item, log=False)
                if self._error:
                    break
        return self._error, asked

    def _call(self, item: pytest.Function) -> None:
        """pytest's own setting up and reporting take longer than most tests do."""
        given = {"student": self._student, "rng": self._rng(item.name)}
        try:
            item.obj(**{name: given[name] for name in item._fixtureinfo.argnames})
        except (pytest.exit.Exception, KeyboardInterrupt):
            raise
        except BaseException as error:
            self._error = error

    def _rng(self, test: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self._stream, test))

    def _own_fault(self, test: HiddenTest, error: BaseException, asked: list[str]) -> str:
        if isinstance(error, (pytest.skip.Exception, pytest.FixtureLookupError)):
            return f"{test.file}: test_{test.name} is skipped or asks for an unknown fixture."
        # A slip in a function that the test lends to the student comes back as the student's exception.
        if line := self.misspellings[test.file].get(str(error)):
            return f"{test.file}, line {line}: {_summary(error)}."
        if is_own_slip(error, _last_line(test, error)) or not asked:
            return f"{_place(test, error)}: {_summary(error)}."
        return ""

    @pytest.fixture(scope="session")
    def student(self) -> object:
        return self._student

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        return self._rng(request.node.name)

    @pytest.fixture
    def metric(self, request: pytest.FixtureRequest) -> Callable[..., None]:
        def score_by(
            function: Callable[[Any, Any], float], truth: Any, predicted: Any, *, zero: float, full: float
        ) -> None:
            seed = derive_seed(
                self._stream, "halves"
            )  # the same for every test, so none shows another's rows
            try:
                self._measured = measure(function, truth, predicted, Scale(zero, full), seed)
            except SoftmarkError as error:
                raise SoftmarkError(f"{request.path}: {request.node.name}: {error}") from None

        return score_by

    @pytest.fixture
    def predictions(self) -> Callable[[Iterable[object]], Any]:
        def for_ids(ids: Iterable[object]) -> Any:
            self._asked.append(name := self._assignment.settings.predictions)
            return read_predictions(name, self._predictions, ids)

        return for_ids

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._error = call.excinfo.value

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        # pytest's own report formats a traceback, which is slow and which nobody would read.
        self._error = self._error or (call.excinfo and call.excinfo.value)
        assert call.when != "collect"
        return pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", None, call.when
        )


def _gather(items: list[pytest.Function]) -> list[HiddenTest]:
    tests: dict[str, HiddenTest] = {}
    for item in items:
        key = item.nodeid.partition("[")[0]
        if key not in tests:
            exercise, points = item.get_closest_marker("exercise"), item.get_closest_marker("points")
            name = item.originalname.removeprefix("test_")
            title = (item.function.__doc__ or "").strip().partition("\n")[0].rstrip(".")
            weight = float(points.args[0]) if points else 1.0
            if weight <= 0:
                raise SoftmarkError(f"{item.path}: give {item.originalname} more than 0 points.")
            title = title or name.replace("_", " ")
            owner = exercise.args[0] if exercise else None
            tests[key] = HiddenTest(name, title, owner, weight, item.path, _is_plain(item))
        tests[key].items.append(item)
    return list(tests.values())


def _is_plain(item: pytest.Function) -> bool:
    fixtures = item._fixtureinfo.name2fixturedefs.values()
    return (
        type(item) is pytest.Function
        and item.cls is None
        and not (inspect.iscoroutinefunction(item.obj) or inspect.isasyncgenfunction(item.obj))
        and {*item._fixtureinfo.argnames} <= {"student", "rng"}
        and all(isinstance(getattr(last.func, "__self__", None), HiddenTests) for *_, last in fixtures)
        and {mark.name for mark in item.iter_markers()} <= {"exercise", "points"}
    )


def _check_metric(test: HiddenTest, assignment: Assignment) -> None:
    where = f"{test.file}: test_{test.name}"
    if (test.uses("metric") or test.uses("predictions")) and (test.exercise or len(test.items) > 1):
        raise SoftmarkError(f"{where} is scored on its own and once. Remove `exercise` and `parametrize`.")
    if test.uses("predictions") and test.uses("student"):
        raise SoftmarkError(f"{where} takes both `student` and `predictions`. Make two tests of it.")
    if test.uses("predictions") and not assignment.settings.predictions:
        raise SoftmarkError(f"{where} reads a file. Name it in assignment.yaml: `predictions: FILE.csv`.")


def _last_line(test: HiddenTest, error: BaseException) -> tuple[FrameType, int] | None:
    """The last line that ran in the test's file, or in another under solutions/."""
    places = traceback.walk_tb(error.__traceback__)
    folder = os.path.join(test.file.parents[1], "")
    own = [at for at in places if at[0].f_code.co_filename.startswith(folder)]
    return own[-1] if own else None


def _place(test: HiddenTest, error: BaseException) -> str:
    last = _last_line(test, error)
    return f"{last[0].f_code.co_filename}, line {last[1]}" if last else str(test.file)


def _summary(error: BaseException) -> str:
    text = " ".join(str(error).split())[:200].rstrip(".")
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
