"""Make one call, and count its work in steps, each of which takes roughly a microsecond."""

import sys
from collections.abc import Collection, Iterable, Sequence
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from ..cases import Function, Outcome, attempt
from ..rpc import Remote

Place = tuple[str, int]  # a file's label, and a line
LINE, CALL, CALL_TO_JUDGE = 2, 3, 500  # in steps
_ASKS_JUDGE = Remote.__call__.__code__


class Run(NamedTuple):
    outcome: Outcome
    steps: int
    lines: set[Place]  # those that ran
    variables: dict[CodeType, dict[str, Any]]  # of each function, as it first ended
    raised_at: list[Place]  # outermost first


class _TooLong(BaseException):
    pass


def metered(
    function: Function, arguments: Sequence[Any], labels: Collection[str], limit: int, notes_lines: bool
) -> Run:
    """Each line of the files in `labels` counts. Elsewhere, only calls do."""
    steps, count, line_cost = 0, 0, LINE
    lines: set[Place] = set()
    variables: dict[CodeType, dict[str, Any]] = {}
    raised_at: list[Place] = []

    def on_call(frame: FrameType, event: str, value: object) -> Any:
        nonlocal steps
        code = frame.f_code
        steps += CALL_TO_JUDGE if code is _ASKS_JUDGE else CALL
        if steps > limit and code.co_name == "__getitem__":  # to iterate over `np.c_` would never end
            raise _TooLong
        return on_line if code.co_filename in labels else None

    def on_line(frame: FrameType, event: str, value: object) -> Any:
        nonlocal steps, count, line_cost
        if event == "line":
            if notes_lines:
                lines.add((frame.f_code.co_filename, frame.f_lineno))
            if not (count := count + 1) % 11:  # a prime, so as to fall on each line of a loop in turn
                more = max(LINE + _work_on(frame.f_locals.values()) - line_cost, 0)
                line_cost, steps = line_cost + more, steps + 5 * more
            if (steps := steps + line_cost) > limit:
                raise _TooLong
        elif event == "return" and (code := frame.f_code) not in variables:
            variables[code] = {**frame.f_locals, "return": value}
        return on_line

    def traced(*given: Any) -> Any:
        tracer = sys.gettrace()
        sys.settrace(on_call)
        try:
            return function(*given)
        except Exception as error:
            trace = error.__traceback__
            while trace:
                raised_at.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
                trace = trace.tb_next
            raise
        finally:
            sys.settrace(tracer)

    outcome = attempt(traced, arguments)
    return Run(Outcome("timeout") if steps > limit else outcome, steps, lines, variables, raised_at)


def _work_on(variables: Iterable[Any]) -> int:
    """A line is taken to work on the largest of its function's variables. Long integers are the dearest."""
    most = 0
    for value in variables:
        if type(value) is int:
            most = max(most, value.bit_length() // 32)
        elif type(value) is np.ndarray:
            most = max(most, value.size // 125)
        elif type(value) in (list, tuple, str):
            most = max(most, len(value) // 125)
    return most
