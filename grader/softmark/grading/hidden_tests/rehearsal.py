"""Find a hidden test's own faults, so that no student is blamed for them."""

import ast
import builtins
import dis
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from ...course import Exercise
from ...loaders.bytecode import nested
from ..rpc import ON_OBJECTS, Endpoint

_LOADS_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
_FIXED = (ModuleType, Path, str, int, float)  # globals in which a test cannot gather a student's values


class Rehearsal(NamedTuple):
    """What came of one test, with the references in the student's place."""

    failure: str = ""  # where and how it failed
    may_change_arguments: bool = False
    passed: bool = False


class StudentNames:
    """What a test gets as `student`: each attribute is looked up, and remembered in `asked`."""

    def __init__(self, look_up: Callable[[str], Any], asked: list[str]) -> None:
        self._look_up, self._asked = look_up, asked

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._asked.append(name)
        return self._look_up(name)


class References:
    """The references, called remotely as a student's code is, so a test meets the same copies and proxies."""

    def __init__(self, exercises: Mapping[str, Exercise]) -> None:
        self._exercises = exercises
        requests: SimpleQueue[bytes] = SimpleQueue()
        replies: SimpleQueue[bytes] = SimpleQueue()
        far_end = Endpoint(replies.put, requests.get)
        far_end.operations |= {"load": lambda name: exercises[name].reference, **ON_OBJECTS}
        Thread(target=far_end.reply, daemon=True).start()
        self.rpc = Endpoint(requests.put, replies.get)

    def load(self, name: str) -> Any:
        if name not in self._exercises:
            raise AttributeError(f"the assignment has no exercise named {name!r}")
        return self.rpc.request("load", name)

    def close(self) -> None:
        self.rpc.post("value", None)


def is_own_slip(error: BaseException, place: tuple[FrameType, int] | None) -> bool:
    """Whether the test raised, at `place`, something that no value of a student's could have led to."""
    if hasattr(error, "from_remote") or isinstance(error, AssertionError) or not isinstance(error, Exception):
        return False
    if isinstance(error, AttributeError):
        return str(error).startswith("module '")
    if isinstance(error, NameError):  # a local variable can be unset because a student's list was empty
        return str(error).endswith("is not defined")
    return isinstance(error, ImportError) or bool(place and _fails_alone_at(*place, error))


def _fails_alone_at(frame: FrameType, line: int, error: Exception) -> bool:
    return any(
        call.lineno <= line <= (call.end_lineno or 0) and _fails_alone(call, frame, error)
        for call in calls_in(Path(frame.f_code.co_filename).read_bytes())
    )


@lru_cache(maxsize=64)
def calls_in(source: bytes) -> list[ast.Call]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]


def _fails_alone(call: ast.Call, frame: FrameType, error: Exception) -> bool:
    """Whether this call gives `error` whatever a student returned."""
    known = frame.f_builtins | frame.f_globals
    fixed = {name for name, value in known.items() if callable(value) or isinstance(value, _FIXED)}
    fixed -= {*frame.f_locals}

    def evaluate(node: ast.expr) -> Any:  # any other name raises a NameError
        return eval(ast.unparse(node), {name: known[name] for name in fixed} | {"__builtins__": {}})

    keywords = dict.fromkeys(word.arg or "" for word in call.keywords)
    spread = "" in keywords or any(isinstance(argument, ast.Starred) for argument in call.args)
    try:
        function = evaluate(call.func)
        if isinstance(error, TypeError) and not spread and f"{function.__name__}()" in str(error):
            try:
                with suppress(ValueError):  # it has no signature
                    inspect.signature(function).bind(*call.args, **keywords)
            except TypeError:
                return True
        evaluate(call)
    except BaseException as again:  # such as that of a `pytest.fail()` on the same line
        return (type(again), str(again)) == (type(error), str(error))
    return False


def misspellings(file: Path, namespace: Mapping[str, Any]) -> dict[str, int]:
    """The names in `file` that mean nothing, even on lines yet to run: Python's message, and the line."""
    blocks = nested(compile(file.read_bytes(), file, "exec"))[1:]  # the top level has run
    steps = {code: list(dis.get_instructions(code)) for code in blocks}
    set_later = {step.argval for code in blocks for step in steps[code] if step.opname == "STORE_GLOBAL"}
    known, found = {**vars(builtins), **namespace}, {}
    for code in blocks:
        if {"hasattr", "AttributeError", "NameError"}.intersection(code.co_names):
            continue  # it expects something to be absent
        lines = {offset: line for start, end, line in code.co_lines() for offset in range(start, end)}
        for index, step in enumerate(steps[code]):
            if step.opname == "LOAD_GLOBAL" and step.argval not in set_later:
                following = takewhile(
                    lambda later: later.opname in _LOADS_ATTRIBUTE, steps[code][index + 1 :]
                )
                if message := _absence(known, step.argval, [attribute.argval for attribute in following]):
                    found[message] = lines[step.offset] or code.co_firstlineno
    return found


def _absence(known: Mapping[str, Any], name: str, attributes: list[str]) -> str | None:
    if name not in known:
        return f"name {name!r} is not defined"
    value = known[name]
    for attribute in attributes:
        if not isinstance(value, ModuleType):
            break
        try:
            value = getattr(value, attribute)
        except AttributeError as error:
            return str(error)
    return None
