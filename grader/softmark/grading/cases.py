"""Calls, their right answers, and what came of them."""

import copy
import io
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property, partial
from types import ModuleType
from typing import Any

import numpy as np

from ..values import TooLarge, by_contents, decode, encode

Function = Callable[..., Any]
Call = bytes | list[Any]  # a case's arguments, in a form that `marshal` can carry to a worker
MAX_TEXT = 1000


@dataclass(frozen=True)
class Contract:
    """What is public about an exercise: how it is called and how answers are compared."""

    name: str
    parameters: Sequence[str]
    argument_names: Sequence[str]  # the driver's, if there is one
    forbid: Sequence[str]
    uses: Sequence[str]
    rtol: float
    atol: float
    judged_by: Function | None
    driver: Function | None
    in_place: str | None

    @cached_property
    def packed_driver(self) -> bytes | None:
        return encode(self.driver, describe_helper) if self.driver else None


@dataclass(frozen=True)
class Case:
    group: str
    arguments: tuple[Any, ...]
    answer: bytes  # encoded
    changed: Sequence[int] = ()  # the arguments that the reference altered

    @cached_property
    def right(self) -> "Outcome":
        return Outcome("returned", self.answer)

    @property
    def expected(self) -> Any:
        return self.right.result

    @cached_property
    def request(self) -> bytes:
        return encode(self.arguments, describe_helper)

    @cached_property
    def call(self) -> Call:
        """The request, taken apart here if it is only numbers, text and arrays, to spare every worker."""
        if not all(map(_is_simple, self.arguments)):
            return self.request
        return [
            (one.shape, one.dtype.str, one.tobytes()) if type(one) is np.ndarray else one
            for one in decode(self.request)
        ]

    @cached_property
    def compared(self) -> dict[tuple[bytes, bytes], bool]:
        """Whether one encoded result was as good as another. Students who use one method round alike."""
        return {}


def _is_simple(value: Any) -> bool:
    if type(value) is np.ndarray or isinstance(value, np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, (int, float, str))


def arguments_of(call: Call, revive: Callable[[list[Any]], Any]) -> Sequence[Any]:
    if isinstance(call, bytes):
        return tuple(decode(call, revive))
    return [np.ndarray(*one).copy() if type(one) is tuple else one for one in call]


@dataclass
class Outcome:
    kind: str  # "returned", or the verdict that it earns
    value: bytes = b""  # encoded
    changed: Sequence[int] = ()  # the arguments that the call altered
    error: str = ""  # the exception's type
    detail: str = ""  # the exception explained, or numpy's warnings
    printed: str = ""

    @cached_property
    def result(self) -> Any:
        return decode(self.value)

    def plain(self) -> list[Any]:
        """Its fields, less trailing defaults."""
        more = [list(self.changed), self.error, self.detail, self.printed]
        return [self.kind, self.value, *(more if any(more) else ())]

    def reply(self) -> bytes | list[Any]:
        """What a worker sends. Nearly every call just returns, and then the value says it all."""
        is_quiet = self.kind == "returned" and not (self.changed or self.detail or self.printed)
        return self.value if is_quiet else self.plain()


def attempt(
    function: Function, arguments: Sequence[Any], explain: Callable[[BaseException], str] | None = None
) -> Outcome:
    """Make one call, which may alter `arguments`. Warnings and prints are gathered only with `explain`."""
    if not explain:
        return _attempt(function, arguments, None)
    warned, printed = _Excerpt(), _Excerpt()
    with warnings.catch_warnings(), redirect_stdout(printed):
        warnings.showwarning = lambda message, *_, **__: print(message, file=warned)
        outcome = _attempt(function, arguments, explain)
    outcome.printed = printed.text
    if outcome.kind == "returned":
        outcome.detail = warned.text
    return outcome


def _attempt(
    function: Function, arguments: Sequence[Any], explain: Callable[[BaseException], str] | None
) -> Outcome:
    before = states_of(arguments)
    try:
        value = encode(function(*arguments), by_contents)
        return Outcome("returned", value, changed_since(before, arguments))
    except BaseException as error:
        return failure(error, explain)


class _Excerpt(io.StringIO):
    """Keeps only the start of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_TEXT - len(self.text)]
        return len(text)


def attempt_copy(function: Function, case: Case, contract: Contract) -> Outcome:
    """Run the course's own code, such as a known mistake, on a case."""
    with np.errstate(all="ignore"):
        return _attempt(driven(function, contract.driver), copy.deepcopy(case.arguments), str)


def failure(error: BaseException, explain: Callable[[BaseException], str] | None) -> Outcome:
    # torch and jax report a lack of memory in their own words.
    said = error.args[0] if isinstance(error, RuntimeError) and error.args else None
    is_full = type(said) is str and ("can't allocate memory" in said or "RESOURCE_EXHAUSTED" in said)
    kind = "over_limit" if is_full or isinstance(error, (MemoryError, TooLarge)) else "raised"
    detail = explain(error) if explain and not isinstance(error, TooLarge) else ""
    return Outcome(kind, b"", (), type(error).__name__, detail)


def driven(function: Function, driver: Function | None) -> Function:
    return partial(driver, function) if driver else function


def states_of(arguments: Sequence[Any]) -> list[object]:
    """For each, something that differs once a mutable argument has been changed."""
    return [
        (one.shape, one.tobytes())
        if isinstance(one, np.ndarray)
        else _can_change(one.__class__) and encode(one)
        for one in arguments
    ]


def changed_since(before: list[object], arguments: Sequence[Any]) -> list[int]:
    now = states_of(arguments)
    return [] if now == before else [i for i, state in enumerate(before) if state != now[i]]


def with_arguments(function: Function, *arguments: Any, names: Sequence[str]) -> dict[str, Any]:
    """The driver where work in place is required: it adds the arguments, as the call leaves them."""
    return {"return": function(*arguments)} | dict(changeable(names, arguments))


def changeable(names: Sequence[str], arguments: Sequence[Any]) -> list[tuple[str, Any]]:
    return [
        (name, value)
        for name, value in zip(names, arguments)
        if _can_change(value.__class__) and type(value) is not tuple
    ]


@cache
def _can_change(kind: type) -> bool:
    """Tables, tensors and sparse matrices have a shape. So do numpy's scalars."""
    has_shape = hasattr(kind, "shape") and not issubclass(kind, np.generic)
    return has_shape or issubclass(kind, (list, tuple, dict))


def describe_helper(value: Any) -> list[Any]:
    """A function travels as its name, so it must be one that the worker and the kit have too."""
    if isinstance(value, partial):
        return ["partial", value.func, value.args, value.keywords]
    if value is with_arguments:
        return ["with_arguments"]
    module = getattr(value, "__module__", "").rpartition(".")[2]
    if not module.endswith("_helpers") or not getattr(value, "__qualname__", "").isidentifier():
        raise TypeError(
            f"{value!r} is neither plain data nor a top-level function of "
            "assignments/<topic>/<topic>_helpers.py, so it cannot be sent to a student's code"
        )
    return ["helper", module, value.__name__]


def revive_helper(modules: Callable[[str], ModuleType], description: list[Any]) -> Any:
    kind, *parts = description
    if kind == "partial":
        return partial(parts[0], *parts[1], **parts[2])
    if kind == "with_arguments":
        return with_arguments
    return getattr(modules(parts[0]), parts[1])
