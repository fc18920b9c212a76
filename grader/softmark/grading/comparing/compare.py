"""Is this answer right? Structure, shape, finiteness, then value, and never by broadcasting."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...values import Opaque, Plot, Sparse, Table, as_label
from ...wording import count
from ..cases import Case, Contract, Outcome
from .closeness import Difference, Path, Tolerance, mismatches
from .plots import plot_difference
from .tables import table_difference

__all__ = ["Difference", "Path", "Tolerance", "mismatches"]  # which callers take from here
_MAX_REMEMBERED, _MAX_REMEMBERED_BYTES = 128, 1024  # of the comparisons on one case


def is_right(outcome: Outcome, case: Case, contract: Contract) -> bool:
    return behaves_alike(outcome, case.right, case, contract)


def behaves_alike(ours: Outcome, theirs: Outcome, case: Case, contract: Contract) -> bool:
    if ours.kind != theirs.kind:
        return False
    if ours.value == theirs.value:
        return True
    if (alike := case.compared.get(pair := (ours.value, theirs.value))) is None:
        alike = not fault(ours.result, theirs.result, case, contract)
        if len(case.compared) == _MAX_REMEMBERED:
            case.compared.clear()
        if len(ours.value) <= _MAX_REMEMBERED_BYTES:
            case.compared[pair] = alike
    return alike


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
        if given is None and (given := as_numbers(_as_array(got))) is None:
            yield Difference("structure", path, got, want)
        elif given.shape != wanted.shape:
            yield Difference("shape", path, given, wanted)
        elif (wrong := mismatches(given, wanted, tolerance)).any():
            yield Difference("value" if np.isfinite(given[wrong]).all() else "nonfinite", path, given, wanted)
    elif (parts := _parts(want)) is not None:
        if isinstance(got, Table) and got.is_series and isinstance(want, dict) and len(got) == len(want):
            got = dict(zip(got.rows, got.columns[0].cells))
        given_parts = _parts(_as_array(got), as_long_as=len(parts))
        alike = isinstance(got, dict) == isinstance(want, dict)
        if not alike or given_parts is None or given_parts.keys() != parts.keys():
            yield Difference("structure", path, got, want)
        else:
            for key, part in parts.items():
                yield from differences(given_parts[key], part, tolerance, (*path, key))
    elif compare := _RECORDS.get(type(want)):
        if difference := compare(got, want, tolerance):
            yield difference._replace(path=path)
    elif type(got := _item(got)) is not type(want := _item(want)):
        yield Difference("structure", path, got, want)
    elif got != want:
        yield Difference("value", path, got, want)


def in_words(difference: Difference, subject: str = "Your result", reveal: bool = True) -> str:
    """Without `reveal`, it names shapes, columns and the student's own rows, and no right value."""
    kind, path, got, want = difference[:4]
    place = "".join(f"[{key!r}]" for key in path)
    if difference.note:
        return " ".join(
            filter(None, [place and f"At `{place}`:", difference.note, difference.telling if reveal else ""])
        )
    subject = f"{subject} at `{place}`" if place else subject
    if kind in ("structure", "shape"):
        if isinstance(got, dict) and isinstance(want, dict) and len(got) == len(want):
            return f"{subject} has the wrong keys."
        return f"{subject} is {kind_of(got)}, but should be {kind_of(want)}."
    if kind == "nonfinite":
        return f"{subject} contains NaN or an infinity."
    return f"{subject} has the wrong value."


def kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        what = "an array of text" if value.dtype.kind == "U" else "an array"
        return f"{what} of shape {value.shape}"
    if isinstance(value, (list, tuple, dict, set)):
        return f"a {type(value).__name__} of {count(len(value), 'item')}"
    if isinstance(value, Opaque):
        return f"an object of type `{ascii(value.type_name)[1:-1]}`"
    if isinstance(value, Table):
        return f"a {repr(value)[1:-1]}"
    if value is None:
        return "`None`"
    if as_numbers(value) is not None:
        return "a single number, of shape ()"
    return _KINDS.get(type(value), "text")


def _sparse_difference(got: Any, want: Sparse, tolerance: Tolerance) -> Difference | None:
    given = got
    if not isinstance(got, Sparse):
        if (dense := as_numbers(_as_array(got))) is None or dense.shape != want.shape:
            return Difference("structure", (), got, want)
        given = Sparse("", dense.shape, np.flatnonzero(dense), dense[dense != 0])
    if given.shape != want.shape:
        return Difference("shape", (), got, want, f"Your matrix has shape {given.shape}, not {want.shape}.")
    places = np.union1d(given.places, want.places)
    ours, theirs = (np.zeros(len(places), matrix.data.dtype) for matrix in (given, want))
    ours[places.searchsorted(given.places)], theirs[places.searchsorted(want.places)] = given.data, want.data
    if not len(wrong := places[mismatches(ours, theirs, tolerance)]):
        return None
    first = tuple(map(int, np.unravel_index(wrong[0], want.shape)))
    return Difference(
        "value", (), got, want, f"Your matrix is wrong in {count(len(wrong), 'place')}, first at {first}."
    )


_KINDS = {
    Sparse: "a sparse matrix",
    Plot: "a figure",
    date: "a date",
    datetime: "a date",
    timedelta: "a duration",
}
_RECORDS: dict[type, Callable[[Any, Any, Tolerance], Difference | None]] = {
    Table: table_difference,
    Plot: plot_difference,
    Sparse: _sparse_difference,
}


def _as_array(value: Any) -> Any:
    """A table or a sparse matrix will do for an array of the same entries."""
    if type(value) in (Table, Sparse):
        with suppress(ValueError):  # it is too large
            return np.asarray(value)
    return value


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
    if isinstance(value, (date, np.datetime64, np.timedelta64)):
        return as_label(value)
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
