"""Is this answer right? Structure, shape, finiteness, then value, and never by broadcasting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .cases import Case, Contract, Outcome

Path = tuple[Any, ...]  # indices into nested results


class Tolerance(NamedTuple):
    rtol: float
    atol: float


class Difference(NamedTuple):
    kind: str  # "structure", "shape", "nonfinite" or "value"
    path: Path
    got: Any
    want: Any


def is_right(outcome: Outcome, case: Case, contract: Contract) -> bool:
    if outcome.kind != "returned":
        return False
    return outcome.value == case.answer or not fault(outcome.result, case.expected, case, contract)


def fault(got: Any, want: Any, case: Case, contract: Contract) -> Difference | None:
    """The first way in which `got` is not as good as `want`."""
    tolerance = Tolerance(contract.rtol, contract.atol)
    if not contract.judged_by:
        return next(differences(got, want, tolerance), None)
    found = list(differences(got, want, tolerance))
    if not found or any(difference.kind != "value" for difference in found):
        return min(found, key=lambda difference: difference.kind == "value", default=None)
    try:
        with np.errstate(all="ignore"):
            judged = [contract.judged_by(_like(answer, want), *case.arguments) for answer in (got, want)]
    except Exception:  # such as a label that is out of range
        return found[0]
    return found[0] if next(differences(judged[0], judged[1], tolerance), None) else None


def differences(got: Any, want: Any, tolerance: Tolerance, path: Path = ()) -> Iterator[Difference]:
    if not isinstance(want, tuple) and (wanted := as_numbers(want) if _is_leaf(want) else None) is not None:
        given = as_numbers(got)
        if given is None:
            yield Difference("structure", path, got, want)
        elif given.shape != wanted.shape:
            yield Difference("shape", path, given, wanted)
        elif (wrong := mismatches(given, wanted, tolerance)).any():
            yield Difference("value" if np.isfinite(given[wrong]).all() else "nonfinite", path, given, wanted)
    elif (parts := _parts(want)) is not None:
        given_parts = _parts(got, as_long_as=len(parts))
        alike = isinstance(got, dict) == isinstance(want, dict)
        if not alike or given_parts is None or given_parts.keys() != parts.keys():
            yield Difference("structure", path, got, want)
        else:
            for key, part in parts.items():
                yield from differences(given_parts[key], part, tolerance, (*path, key))
    elif type(got := _item(got)) is not type(want := _item(want)):
        yield Difference("structure", path, got, want)
    elif got != want:
        yield Difference("value", path, got, want)


def mismatches(got: NDArray[Any], want: NDArray[Any], tolerance: Tolerance) -> NDArray[np.bool_]:
    """Which entries of two arrays of one shape differ. Counts and labels are exact."""
    if want.dtype.kind in "biu":
        return np.asarray(got != want)
    with np.errstate(all="ignore"):
        size = np.abs(want)
        if not (largest := size.max(initial=0.0)) < np.inf:  # an infinity or a NaN must be met by its like
            finite = np.isfinite(want)
            alike = (got == want) | ((got != got) & (want != want))
            rest = mismatches(np.where(finite, got, 0), np.where(finite, want, 0.0), tolerance)
            return np.asarray(np.where(finite, rest, ~alike))
        allowed = tolerance.rtol * size + (tolerance.rtol / 100 * largest + tolerance.atol)
        return np.asarray(~(np.abs(got - want) <= allowed))


def as_numbers(value: Any) -> NDArray[Any] | None:
    """`value` as a numeric array, if it is a number or a rectangular nest of them."""
    if not _is_numeric(value):
        return None
    try:
        array = np.asarray(value)
        return array.astype(float) if array.dtype == object else array  # integers past 64 bits
    except (ValueError, TypeError, OverflowError):
        return None


def _is_numeric(value: Any) -> bool:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.dtype.kind in "biufc"
    if isinstance(value, (list, tuple)):
        return all(map(_is_numeric, value))
    return isinstance(value, (int, float, complex))


def _is_leaf(want: Any) -> bool:
    """A list of arrays is compared array by array, each on its own scale."""
    return not isinstance(want, list) or not any(isinstance(part, (np.ndarray, tuple)) for part in want)


def _parts(value: Any, as_long_as: int | None = None) -> dict[Any, Any] | None:
    if isinstance(value, dict):
        return value
    if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim):
        return dict(enumerate(value)) if as_long_as in (None, len(value)) else None
    return None


def _item(value: Any) -> Any:
    return value.item() if isinstance(value, (np.ndarray, np.generic)) and not value.ndim else value


def _like(answer: Any, want: Any) -> Any:
    """A well-shaped answer with arrays wherever `want` has them, as `judged_by` expects."""
    if isinstance(want, np.ndarray):
        array = np.asarray(answer)
        exact = want.dtype.kind in "biu" and (array == array.astype(want.dtype)).all()
        return array.astype(want.dtype) if exact else array
    if isinstance(want, (list, tuple)):
        return type(want)(map(_like, answer, want))
    return answer
