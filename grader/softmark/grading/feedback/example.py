"""Write a call as code that can be pasted, and lay out two answers with their differences marked."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...model.report import Example, Marked
from ...values import Plot, Sparse, Table, Tensor, record_of
from ..cases import Case, Contract, Outcome, changeable, describe_helper
from ..comparing.compare import Difference, Path, Tolerance, differences, mismatches
from .example_records import IMPORTS, Piece, plot_pieces, record_code, table_pieces

MAX_ENTRIES = 200
MAX_LINES = 40
MAX_PRINTED_LINES = 10
WIDTH = 80
_IMPORTS = {"np.": "import numpy as np", "partial(": "from functools import partial", **IMPORTS}


def make_example(contract: Contract, case: Case, outcome: Outcome) -> Example:
    tolerance = Tolerance(contract.rtol, contract.atol)
    if outcome.kind == "returned":
        expected, actual = marked_pair(outcome.result, case.expected, tolerance)
    else:
        what = {"timeout": "no answer in time", "over_limit": "too much memory or data"}.get(outcome.kind)
        expected = _marked(case.expected, {}, tolerance)
        actual = (((what or outcome.error or "no answer", True),),)
    printed = "\n".join(outcome.printed.splitlines()[:MAX_PRINTED_LINES])
    return Example(call_code(contract, case), expected, actual, printed)


def marked_pair(got: Any, want: Any, tolerance: Tolerance) -> tuple[Marked, Marked]:
    """The right answer and the student's, laid out with their differences marked."""
    found = {difference.path: difference for difference in differences(got, want, tolerance)}
    return _marked(want, found, tolerance), _marked(got, found, tolerance)


def call_code(contract: Contract, case: Case) -> str:
    names = list(contract.argument_names[: len(case.arguments)])
    names += [f"argument{i + 1}" for i in range(len(names), len(case.arguments))]
    lines = [f"{name} = {_code(value, len(name) + 3)}" for name, value in zip(names, case.arguments)]
    if contract.in_place == "required":
        shown = "".join(f", {name!r}: {name}" for name, _ in changeable(names, case.arguments))
        call = f"{{'return': {contract.name}({', '.join(names)}){shown}}}"
    elif contract.driver:
        call = f"{_code(contract.driver, 0)}({', '.join([contract.name, *names])})"
    else:
        call = f"{contract.name}({', '.join(names)})"
    body = "\n".join([*lines, call])
    imports = [line for use, line in _IMPORTS.items() if re.search(rf"\b{re.escape(use)}", body)]
    imports += [f"import {module}" for module in sorted(set(re.findall(r"(\w+_helpers)\.", body)))]
    return "\n".join([*imports, body])


def _code(value: Any, column: int) -> str:
    if isinstance(value := record_of(value), (Tensor, Table, Sparse)):
        return record_code(value, column, _code)
    if isinstance(value, np.ndarray):
        usual = value.size and (value.dtype.kind in "bU" or value.dtype in (np.float64, np.int64))
        dtype = "" if usual else f", dtype={value.dtype.name if value.dtype.kind != 'U' else 'str'!r}"
        if not value.size:
            return f"np.zeros({value.shape}{dtype})"
        return f"np.array({_code(value.tolist(), column + 9)}{dtype})"
    if isinstance(value, (list, tuple)):
        parts = [_code(part, column + 1) for part in value]
        rows = any(isinstance(part, (list, tuple, np.ndarray)) for part in value)
        stacked = rows and column + len(", ".join(parts)) > WIDTH // 2
        text = (",\n" + " " * (column + 1) if stacked else ", ").join(parts)
        if isinstance(value, list):
            return f"[{text}]"
        return f"({text},)" if len(parts) == 1 else f"({text})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(k, column)}: {_code(v, column)}" for k, v in value.items()) + "}"
    if isinstance(value, partial):
        parts = [_code(part, column + 8) for part in (value.func, *value.args)]
        parts += [f"{key}={_code(part, column + 9 + len(key))}" for key, part in value.keywords.items()]
        return "partial(" + (",\n" + " " * (column + 8)).join(parts) + ")"
    if callable(value):
        return ".".join(describe_helper(value)[1:])
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return repr(float(f"{value:.12g}")) if math.isfinite(value) else f"float('{value}')"
    return repr(value)


def _marked(value: Any, found: dict[Path, Difference], tolerance: Tolerance) -> Marked:
    lines: list[list[Piece]] = [[]]
    for text, differs in _pieces(value, (), found, tolerance):
        if text == "\n":
            lines.append([])
        else:
            lines[-1].append((text, differs))
        if len(lines) > MAX_LINES or len(lines[-1]) > 2 * MAX_ENTRIES:
            lines[-1].append(("...", False))
            break
    return tuple(map(tuple, lines))


def _pieces(value: Any, path: Path, found: dict[Path, Difference], tolerance: Tolerance) -> Iterator[Piece]:
    difference = found.get(path)
    if isinstance(value, Table):
        side = int(difference is not None and value is difference.want)
        wrong_cells = [pair[side] for pair in difference.cells] if difference else []
        yield from table_pieces(value, wrong_cells, bool(difference and not wrong_cells))
    elif isinstance(value, Plot):
        yield from plot_pieces(value, bool(difference))
    elif isinstance(value, Sparse) and math.prod(value.shape) <= MAX_ENTRIES:
        yield from [(repr(value)[1:-1], bool(difference)), ("\n", False)]
        yield from _array(np.asarray(value), np.broadcast_to(False, value.shape), 0)
    elif difference and difference.kind in ("value", "nonfinite") and isinstance(difference.want, np.ndarray):
        wrong = mismatches(difference.got, difference.want, tolerance)
        yield from _array(np.asarray(value), wrong, len(path))
    elif isinstance(value, np.ndarray):
        yield from _array(value, np.broadcast_to(False, value.shape), len(path))
        if difference and difference.kind == "shape":
            yield from [("  ", False), (f"shape {value.shape}", True)]
    elif isinstance(value, list) and len(value) > MAX_ENTRIES:
        yield f"a list of {len(value)} entries", any(place[: len(path)] == path for place in found)
    elif isinstance(value, (list, tuple)):
        stacked = any(isinstance(part, (list, tuple, np.ndarray)) for part in value)
        yield "(" if isinstance(value, tuple) else "[", bool(difference)
        for i, part in enumerate(value):
            if i:
                yield from _separator(len(path) + 1 if stacked else None)
            yield from _pieces(part, (*path, i), found, tolerance)
        yield ")" if isinstance(value, tuple) else "]", bool(difference)
    elif isinstance(value, dict) and any(isinstance(part, (np.ndarray, Table)) for part in value.values()):
        yield "{", bool(difference)
        for i, (key, part) in enumerate(value.items()):
            yield from _separator(len(path) + 1) if i else []
            yield f"{_text(key)}: ", False
            yield from _pieces(part, (*path, key), found, tolerance)
        yield "}", bool(difference)
    else:
        yield _text(value), any(place[: len(path)] == path for place in found)


def _array(array: NDArray[Any], wrong: NDArray[np.bool_], indent: int) -> Iterator[Piece]:
    if array.size > MAX_ENTRIES or (array.ndim and not array.size):
        yield f"an array of shape {array.shape}", bool(wrong.any())
    elif not array.ndim:
        yield _text(array.item()), bool(wrong)
    else:
        yield "[", False
        for i in range(len(array)):
            if i:
                yield from _separator(indent + 1 if array.ndim > 1 else None)
            yield from _array(array[i, ...], wrong[i, ...], indent + 1)
        yield "]", False


def _separator(indent: int | None) -> list[Piece]:
    return [(", ", False)] if indent is None else [(",", False), ("\n", False), (" " * indent, False)]


def _text(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    text = f"{value + 0.0:.6g}" if isinstance(value, float) else ascii(value)
    return text if len(text) <= 200 else text[:200] + "..."
