"""Plain data that crosses between processes: a JSON outline, then raw array buffers.

Decoding runs no code and builds only numbers, text, dates, arrays, containers and records, so it is safe
on anything a worker sends. Subclasses travel as their plain value, which strips any `__eq__` they carry.
"""

import json
import math
import numbers
import re
import time
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from .libraries import object_of, record_of
from .records import RECORDS, Tensor

MAX_BYTES = 64 << 20
MAX_OUTLINE_BYTES = 8 << 20  # everything but arrays: Python objects take far more room than their JSON
MAX_DEPTH = 32
MAX_HASHING_SECONDS = 1.0  # enough for any honest keys; ones chosen to collide could take hours

Describe = Callable[[Any], list[Any]]  # stands in for an object that is not plain data
Revive = Callable[[list[Any]], Any]  # and turns that description back

_SCALARS = frozenset({type(None), bool, int, float, str})
_WRITTEN = _SCALARS | {np.float64}  # by the JSON writer, as they are
_write_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_read_json = json.JSONDecoder().raw_decode


class TooLarge(Exception):
    """The value is too big or too deeply nested to send."""


class Malformed(Exception):
    """These bytes did not come from `encode`."""


@dataclass(frozen=True)
class Opaque:
    """An object that could not travel."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


def _by_type_name(value: Any) -> list[Any]:
    return [type(value).__name__]


def by_contents(value: Any) -> list[Any]:
    """Describe a generator, a deque or the like by what it holds, and it arrives as that."""
    name = type(value).__name__
    if hasattr(type(value), "__array__") and (array := np.asarray(value)).ndim:
        return [name, array]
    if isinstance(value, Mapping):
        return [name, dict(value)]
    if isinstance(value, (Iterator, Sequence, KeysView, ValuesView, ItemsView)):
        return [name, list(islice(value, MAX_OUTLINE_BYTES // 2 + 1))]  # it may have no end
    return [name]


def _as_opaque(description: list[Any]) -> Any:
    return description[1] if len(description) > 1 else Opaque(str(description[0])[:60])


def encode(value: Any, describe: Describe = _by_type_name) -> bytes:
    buffers: list[bytes] = []
    try:
        outline = _outline(value, buffers, describe).encode()
    except ValueError:  # an integer of thousands of digits
        raise TooLarge from None
    data = b"".join([len(outline).to_bytes(4, "little"), outline, *buffers])
    if len(outline) > MAX_OUTLINE_BYTES or len(data) > MAX_BYTES:
        raise TooLarge
    return data


def _outline(value: Any, buffers: list[bytes], describe: Describe) -> str:
    """Most results are one array or number, which is written sooner than the JSON writer starts."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.nbytes <= MAX_BYTES:
        buffers.append(value.tobytes())
        return f'{{"array":["{value.dtype.str}",[{",".join(map(str, value.shape))}]]}}'
    if type(value) in (float, np.float64) and math.isfinite(value):
        return float.__repr__(value)
    return _write_json(_pack(value, buffers, describe, 0))


def _pack(value: Any, buffers: list[bytes], describe: Describe, depth: int) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, float):
        return float.__float__(value)
    if depth > MAX_DEPTH:
        raise TooLarge
    if isinstance(value, bytes):
        buffers.append(value)
        return {"bytes": len(value)}
    if isinstance(value, np.ndarray):
        array = np.asarray(value)
        if type(value) is Tensor:
            parts = [array, value.library, value.element or array.dtype.name, value.requires_grad]
            return {"Tensor": _pack(parts, buffers, describe, depth)}
        if array.nbytes > MAX_BYTES:
            raise TooLarge
        if array.dtype.kind not in "biufcUMm":
            return _pack(array.tolist(), buffers, describe, depth + 1)
        buffers.append(array.tobytes())
        return {"array": [array.dtype.str, array.shape]}
    if isinstance(value, (list, tuple, range, set, frozenset)):
        if len(value) > MAX_OUTLINE_BYTES // 2:
            raise TooLarge
        items = [v if type(v) in _WRITTEN else _pack(v, buffers, describe, depth + 1) for v in value]
        return (
            items
            if isinstance(value, (list, range))
            else {"tuple" if isinstance(value, tuple) else "set": items}
        )
    if isinstance(value, dict):
        return {"dict": [_pack(list(pair), buffers, describe, depth + 1) for pair in value.items()]}
    for kind, plain in _PLAIN:
        if isinstance(value, kind):
            return plain(value)
    if type(value) in RECORDS.values():
        parts = [getattr(value, field.name) for field in fields(value)]
        return {type(value).__name__: _pack(parts, buffers, describe, depth)}
    if (record := record_of(value)) is not value:
        return _pack(record, buffers, describe, depth + 1)
    return {"other": _pack(describe(value), buffers, describe, depth + 1)}


def _time(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.astype(f"{value.dtype.kind}8[us]").item()
    if isinstance(value, timedelta):
        return {"timedelta": [value.days, value.seconds, value.microseconds]}
    if not isinstance(value, date) or value != value:  # pandas' NaT is a date
        return None
    kind: Any = datetime if isinstance(value, datetime) else date
    return {kind.__name__: [kind.isoformat(value)]}


_PLAIN: list[tuple[Any, Callable[[Any], Any]]] = [
    (np.bool_, bool),
    ((date, timedelta, np.datetime64, np.timedelta64), _time),
    (numbers.Integral, int),
    (numbers.Real, float),
    (numbers.Number, lambda number: {"complex": [complex(number).real, complex(number).imag]}),
    (str, str.__str__),
]


def footprint(data: bytes) -> int:
    """About the most memory that decoding `data` can take."""
    return len(data) + 32 * int.from_bytes(data[:4], "little")


def decode(data: bytes, revive: Revive | None = None) -> Any:
    """With `revive`, the value is for code to use, so a record also becomes its library's own object."""
    size = int.from_bytes(data[:4], "little")
    if size > MAX_OUTLINE_BYTES or len(data) > MAX_BYTES:
        raise Malformed
    unpacker = _Unpacker(data, 4 + size, revive)
    try:
        value = unpacker.unpack(_read_json(data[4 : 4 + size].decode())[0], 0)
    except (ValueError, TypeError, LookupError, RecursionError, ArithmeticError, AttributeError) as error:
        raise Malformed from error
    if unpacker.offset != len(data):
        raise Malformed
    return value


class _Unpacker:
    def __init__(self, data: bytes, offset: int, revive: Revive | None) -> None:
        self.data, self.offset, self.revive = data, offset, revive
        self.hashing = 0.0  # CPU seconds

    def unpack(self, node: Any, depth: int) -> Any:
        if depth > 3 * MAX_DEPTH:
            raise Malformed
        if type(node) is list:
            return [v if type(v) in _SCALARS else self.unpack(v, depth + 1) for v in node]
        if type(node) is not dict:
            return node
        ((tag, body),) = node.items()
        if tag == "array":
            return self._array(*body)
        if tag == "bytes":
            return self._take(body)
        if type(body) is not list:
            raise Malformed
        items = self.unpack(body, depth + 1)
        if tag in ("set", "dict") and len(items) > 100:
            return self._hashed(_BUILDERS[tag]([]), items)
        if tag == "other":
            return (self.revive or _as_opaque)(items)
        built = _BUILDERS[tag](items)
        return object_of(built) if self.revive and tag in ("Table", "Tensor", "Sparse") else built

    def _hashed(self, container: Any, items: list[Any]) -> Any:
        for first in range(0, len(items), 1000):
            start = time.thread_time()
            container.update(items[first : first + 1000])
            self.hashing += time.thread_time() - start
            if self.hashing > MAX_HASHING_SECONDS:
                raise Malformed
        return container

    def _array(self, code: str, shape: list[int]) -> Any:
        dtype = _dtype(code)
        if len(shape) > MAX_DEPTH:
            raise Malformed
        size = dtype.itemsize
        for length in shape:
            if type(length) is not int or not 0 <= length <= MAX_BYTES:
                raise Malformed
            size *= length
        array = np.ndarray(shape, dtype, self._take(size)).copy()
        # An empty array costs no bytes to send, so bound its other axes too.
        if not size and math.prod(filter(None, shape)) > 1 << 20:
            raise Malformed
        if dtype.kind == "U" and (array.ravel().view(code[0] + "u4") > 0x10FFFF).any():
            raise Malformed
        return array

    def _take(self, size: int) -> bytes:
        start, self.offset = self.offset, self.offset + size
        if not start <= self.offset <= len(self.data):
            raise Malformed
        return self.data[start : self.offset]


_BUILDERS: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "complex": lambda parts: complex(*parts),
    "date": lambda parts: date.fromisoformat(*parts),
    "datetime": lambda parts: datetime.fromisoformat(*parts),
    "timedelta": lambda parts: timedelta(*parts),
    "Tensor": lambda parts: Tensor.of(*parts),
    **{name: partial(lambda kind, parts: kind(*parts), kind) for name, kind in RECORDS.items()},
}


@lru_cache(maxsize=64)
def _dtype(code: str) -> np.dtype[Any]:
    if not re.fullmatch(r"[<>|]([biufcU][1-9]\d{0,3}|[Mm]8\[([YMWDhm]|[mun]?s)\])", code):
        raise Malformed
    return np.dtype(code)
