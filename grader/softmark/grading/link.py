"""Calls in both directions between the judge and a worker.

Plain data is copied. Any other object stays where it is, and the other side gets a `Remote` for it.
"""

import builtins
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

from ..values import Malformed, TooLarge, decode, encode
from .cases import Function, state_of


class Link:
    """`operations` is all that the other side may ask for, beyond calling what it was handed."""

    def __init__(
        self,
        send: Callable[[bytes], None],
        receive: Callable[[], bytes],
        operations: Mapping[str, Function],
    ) -> None:
        self._send, self._receive = send, receive
        self._operations = dict(operations)
        self._lent: list[Any] = []
        self.arguments_changed = False

    def request(self, operation: str, *arguments: Any) -> Any:
        self.post(operation, *arguments)
        return self.reply()

    def post(self, *message: Any) -> None:
        self._send(encode(list(message), self._lend))

    def reply(self) -> Any:
        """The next value from the other side, serving its requests meanwhile."""
        while True:
            message = decode(self._receive(), self._borrow)
            match message:
                case ["value", value]:
                    return value
                case ["error", list(classes), str(text)]:
                    _raise_remote(classes, text)
                case [str(operation), *arguments] if operation in self._operations:
                    self._serve(self._operations[operation], arguments)
                case _:
                    raise Malformed

    def _serve(self, operation: Function, arguments: list[Any]) -> None:
        try:
            self.post("value", operation(*arguments))
        except (Exception, SystemExit) as error:
            self.post("error", [kind.__name__ for kind in type(error).__mro__], str(error)[:2000])

    def _lend(self, value: Any) -> list[Any]:
        if isinstance(value, Remote):
            return ["yours", value._number_]
        self._lent.append(value)
        self._operations["call"] = (
            _call  # not before: a judge that lends nothing must do no work for a worker
        )
        return ["mine", len(self._lent) - 1]

    def _borrow(self, description: list[Any]) -> Any:
        owner, number = description
        return self._lent[number] if owner == "yours" else Remote(self, int(number))


def _call(function: Function, arguments: list[Any], keywords: dict[str, Any]) -> tuple[Any, bool]:
    given = [*arguments, *keywords.values()]
    before = list(map(state_of, given))
    return function(*arguments, **keywords), before != list(map(state_of, given))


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

    __slots__ = ("_link_", "_number_")
    _link_: Link
    _number_: int

    def __init__(self, link: Link, number: int) -> None:
        object.__setattr__(self, "_link_", link)
        object.__setattr__(self, "_number_", number)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        result, changed = self._link_.request("call", self, arguments, keywords)
        self._link_.arguments_changed |= changed is True
        return result

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in self.__slots__:
            raise AttributeError(name)
        return self._link_.request("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link_.request("setattr", self, name, value)

    def __getitem__(self, key: Any) -> Any:
        return self._link_.request("getitem", self, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._link_.request("list", self))

    def __len__(self) -> int:
        return self._link_.request("len", self)

    def __bool__(self) -> bool:
        return True
