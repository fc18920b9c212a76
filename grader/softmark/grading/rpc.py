"""Remote calls in both directions between the judge and a worker.

Plain data is copied. Any other object stays where it is, and the other side gets a `Remote` for it.
"""

import builtins
import operator
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any, NoReturn

import numpy as np

from ..values import Malformed, TooLarge, decode, encode
from .cases import Function, states_of

MAX_DEPTH = 100  # of calls that go back and forth within one another
# Most messages are a word and a few byte strings. These skip the codec, none of whose frames starts so.
_BARE, _MAX_BARE_STRINGS, _MAX_BARE_BYTES = bytes(4), 254, 1 << 20


def tagged(message: Any) -> list[Any]:
    """A list that starts with text, and so is safe to match on: an array would answer `==` with an array."""
    if type(message) is not list or not message or type(message[0]) is not str:
        raise Malformed
    return message


def _is_bare(strings: Any) -> bool:
    is_short_list = type(strings) is list and len(strings) <= _MAX_BARE_STRINGS
    return is_short_list and set(map(type, strings)) == {bytes} and sum(map(len, strings)) <= _MAX_BARE_BYTES


def _bare_frame(word: str, strings: list[bytes]) -> bytes:
    parts = [word.encode(), *strings]
    return b"".join([_BARE, struct.pack(f"<B{len(parts)}I", len(parts), *map(len, parts)), *parts])


def _bare_message(frame: bytes) -> list[Any]:
    try:
        count = frame[len(_BARE)]
        sizes = struct.unpack_from(f"<{count}I", frame, len(_BARE) + 1)
        bounds = list(accumulate(sizes, initial=len(_BARE) + 1 + 4 * count))
        word, *strings = [frame[start:end] for start, end in pairwise(bounds)]
        if bounds[-1] == len(frame):
            return [word.decode(), strings]
    except (IndexError, ValueError, struct.error):
        pass
    raise Malformed


class Endpoint:
    """`operations` is all that the other side may ask for, beyond calling what it was handed."""

    def __init__(self, send: Callable[[bytes], None], receive: Callable[[], bytes]) -> None:
        self._send, self._receive = send, receive
        self.operations: dict[str, Function] = {}
        self._lent: list[Any] = []
        self._depth = 0
        self.arguments_changed = False
        self.fault: Exception | None = None  # why the other side is of no further use

    def request(self, operation: str, *arguments: Any) -> Any:
        self.post(operation, *arguments)
        return self.reply()

    def post(self, *message: Any) -> None:
        is_bare = len(message) == 2 and _is_bare(message[1])
        self._send(_bare_frame(*message) if is_bare else encode(list(message), self._lend))

    def reply(self) -> Any:
        """The next value from the other side, serving its requests meanwhile."""
        while True:
            match self._next():
                case ["value", value]:
                    return value
                case ["error", list(classes), str(text)]:
                    _raise_remote(classes, text)
                case [operation, *arguments] if operation in self.operations and self._depth < MAX_DEPTH:
                    self._serve(self.operations[operation], arguments)
                case _:
                    self.fail(Malformed())

    def fail(self, error: Exception) -> NoReturn:
        """A caller may swallow the error, so it is kept as `fault`."""
        self.fault = self.fault or error
        raise self.fault

    def _next(self) -> list[Any]:
        if self.fault:
            raise self.fault
        try:
            frame = self._receive()
            return _bare_message(frame) if frame.startswith(_BARE) else tagged(decode(frame, self._borrow))
        except Exception as error:
            self.fail(error)

    def _serve(self, operation: Function, arguments: list[Any]) -> None:
        self._depth += 1
        try:
            self.post("value", operation(*arguments))
        except (Exception, SystemExit) as error:
            self.post("error", [kind.__name__ for kind in type(error).__mro__], str(error)[:2000])
        finally:
            self._depth -= 1

    def _lend(self, value: Any) -> list[Any]:
        if isinstance(value, Remote):
            return ["yours", value._number_]
        self._lent.append(value)
        # Not before: a judge that lends nothing must do no work for a worker.
        self.operations.setdefault("call", _call)
        return ["mine", len(self._lent) - 1]

    def _borrow(self, description: list[Any]) -> Any:
        owner, number = description
        return self._lent[number] if owner == "yours" else Remote(self, int(number))


def _call(function: Function, arguments: list[Any], keywords: dict[str, Any]) -> tuple[Any, bool]:
    """Only a student's code is charged for changing its arguments, so the course's is not watched."""
    return function(*arguments, **keywords), False


def _watched_call(function: Function, arguments: list[Any], keywords: dict[str, Any]) -> tuple[Any, bool]:
    given = [*arguments, *keywords.values()]
    before = states_of(given)
    return function(*arguments, **keywords), before != states_of(given)


# What the student's side offers on the objects that it lends. The judge's side offers only calls.
ON_OBJECTS: dict[str, Function] = {
    "call": _watched_call,
    "getattr": getattr,
    "setattr": setattr,
    "getitem": operator.getitem,
    "list": list,
    "len": len,
}


def _raise_remote(classes: list[Any], text: str) -> NoReturn:
    """Raise the nearest ordinary exception, so that `pytest.raises(ValueError)` works."""
    known = {**vars(builtins), "LinAlgError": np.linalg.LinAlgError, "TooLarge": TooLarge}
    error: Exception = RuntimeError(text)
    for kind in (known.get(name) for name in classes if isinstance(name, str)):
        if isinstance(kind, type) and issubclass(kind, Exception):
            with suppress(TypeError):
                error = kind(text)
                break
    error.from_remote = True  # type: ignore[attr-defined]
    raise error


class Remote:
    """An object in the other process.

    Comparison, arithmetic and special attributes are never forwarded: they would hand over an expected
    value, let the other side decide a test, or (`__array_interface__`) point numpy at our memory.
    """

    __slots__ = ("_number_", "_rpc_")
    _rpc_: Endpoint
    _number_: int

    def __init__(self, rpc: Endpoint, number: int) -> None:
        object.__setattr__(self, "_rpc_", rpc)
        object.__setattr__(self, "_number_", number)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        match self._rpc_.request("call", self, arguments, keywords):
            case [result, bool(changed)]:
                self._rpc_.arguments_changed |= changed
                return result
        self._rpc_.fail(Malformed())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in self.__slots__:
            raise AttributeError(name)
        return self._rpc_.request("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._rpc_.request("setattr", self, name, value)

    def __getitem__(self, key: Any) -> Any:
        return self._rpc_.request("getitem", self, key)

    def __iter__(self) -> Iterator[Any]:
        items = self._rpc_.request("list", self)
        return iter(items) if type(items) is list else self._rpc_.fail(Malformed())

    def __len__(self) -> int:
        size = self._rpc_.request("len", self)
        return size if type(size) is int and 0 <= size <= sys.maxsize else self._rpc_.fail(Malformed())

    def __bool__(self) -> bool:
        return True
