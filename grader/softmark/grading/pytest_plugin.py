"""Hidden pytest tests. They are collected once, and run in the judge against each submission in turn."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from ..course import Assignment
from ..course.code import activate, blamed
from ..course.secret import derive_seed
from ..errors import SoftmarkError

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
    items: list[pytest.Item] = field(default_factory=list)


class HiddenTests:
    """Also the pytest plugin that supplies the `student` and `rng` fixtures."""

    def __init__(self, assignment: Assignment) -> None:
        self._root = root = assignment.root
        self._student: object = None
        self._stream = ""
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
            self.tests = _gather(session.items)

    def run(self, test: HiddenTest, student: object, stream: str) -> BaseException | None:
        """The exception that failed `test`, if any. It may hold hidden inputs, so no student sees it."""
        self._student, self._stream, self._error = student, stream, None
        activate(self._root)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), np.errstate(all="ignore"):
            for item in test.items:
                runtestprotocol(item, log=False)
                if isinstance(self._error, (pytest.skip.Exception, pytest.FixtureLookupError)):
                    raise SoftmarkError(
                        f"{test.file}: {test.name} is skipped or asks for an unknown fixture, so it cannot "
                        "give marks. Mend it or remove it."
                    )
                if self._error:
                    break
        return self._error

    @pytest.fixture(scope="session")
    def student(self) -> object:
        return self._student

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self._stream, request.node.name))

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


def _gather(items: list[pytest.Item]) -> list[HiddenTest]:
    tests: dict[str, HiddenTest] = {}
    for item in _functions(items):
        key = item.nodeid.partition("[")[0]
        if key not in tests:
            exercise, points = item.get_closest_marker("exercise"), item.get_closest_marker("points")
            name = item.originalname.removeprefix("test_")
            title = (item.function.__doc__ or "").strip().partition("\n")[0].rstrip(".")
            weight = float(points.args[0]) if points else 1.0
            if weight <= 0:
                raise SoftmarkError(f"{item.path}: give {item.originalname} more than 0 points.")
            title = title or name.replace("_", " ")
            tests[key] = HiddenTest(name, title, exercise.args[0] if exercise else None, weight, item.path)
        tests[key].items.append(item)
    return list(tests.values())


def _functions(items: list[pytest.Item]) -> Iterator[pytest.Function]:
    return (item for item in items if isinstance(item, pytest.Function))
