"""Whether two expressions agree and, if not, how the one stands to the other."""

from functools import lru_cache
from itertools import islice

import numpy as np

from .edits import Edit, edited, reordered, with_a_sign_flipped, without_a_factor
from .evaluation import BATCHES, POINTS, Array, evaluate, random_points
from .expressions import ANY_SQUARE, Expression, apply
from .symbols import Symbols, described

RELATIVE, ABSOLUTE = 1e-7, 1e-12  # the first is of the key's largest entry at each point
MAX_EDITS = 48


@lru_cache(maxsize=4096)
def values(expression: Expression, symbols: Symbols, batch: int) -> Array:
    """A row of entries for each point."""
    found = evaluate(expression, random_points(symbols, batch))
    return found.reshape(len(found), -1) + np.zeros((POINTS, 1))


@lru_cache(maxsize=4096)
def agree(given: Expression, key: Expression, symbols: Symbols, where_defined: bool = False) -> bool:
    """At every point where the key has a value or, with `where_defined`, where both have."""
    if given == key:
        return True
    if given.dims != key.dims and given.is_square and key.is_square and ANY_SQUARE in (given.dims, key.dims):
        identity = Expression("identity", dims=max(given.dims, key.dims, key=ANY_SQUARE.__ne__))
        given, key = apply("product", identity, given), apply("product", identity, key)
    if given.misfit or key.misfit or given.dims != key.dims:
        return False
    return all(
        _close(values(given, symbols, batch), values(key, symbols, batch), where_defined) for batch in BATCHES
    )


def _close(given: Array, key: Array, where_defined: bool = False) -> bool:
    scale = np.abs(key).max(axis=1, keepdims=True)
    counted = np.isfinite(scale)
    if where_defined:
        counted &= np.isfinite(given).all(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        is_close = np.abs(given - key) <= RELATIVE * scale + ABSOLUTE
    return bool((is_close | ~counted).all() and counted.any())


def hint(given: Expression, key: Expression, symbols: Symbols) -> str:
    """What can be said of a wrong formula without knowing the question."""
    if not given.misfit and not given.is_scalar and agree(apply("transpose", given), key, symbols):
        return "It is the transpose of what was asked for."
    is_misordered = _is_one_edit_from(given, key, symbols, reordered)
    order = "Its factors are in the wrong order: matrix products do not commute." if is_misordered else ""
    if given.misfit:
        return f"Its shapes do not fit: {given.misfit}. {order}".strip()
    if order or key.misfit:
        return order
    if given.dims != key.dims:
        kind, wanted = described(given.dims), described(key.dims)
        return (
            f"It is {kind}, where {wanted} is wanted." if kind != wanted else f"It is {kind} of another size."
        )
    if agree(apply("negative", given), key, symbols):
        return "Its sign is flipped."
    if factor := _factor_hint(given, key, symbols):
        return factor
    if _is_one_edit_from(given, key, symbols, with_a_sign_flipped):
        return "One of its terms has the wrong sign."
    return ""


def _factor_hint(given: Expression, key: Expression, symbols: Symbols) -> str:
    pairs = [(values(given, symbols, batch), values(key, symbols, batch)) for batch in BATCHES]
    with np.errstate(all="ignore"):
        ratios = [((x * y).sum(axis=1) / (y * y).sum(axis=1))[:, None] for x, y in pairs]
        known = (every := np.concatenate(ratios))[np.isfinite(every)]
        if len(known) < 2 or np.abs(known).min() < ABSOLUTE:
            return ""
        if all(_close(x, known[0] * y) for x, y in pairs):
            is_rounded = abs(known[0] - 1) < 0.02
            return "Keep its numbers exact, as in 1/3." if is_rounded else "It is off by a constant factor."
        scaled = [np.nan_to_num(ratio) * y for (_, y), ratio in zip(pairs, ratios)]  # 0 where the key is
        if not key.is_scalar and all(_close(x, y) for (x, _), y in zip(pairs, scaled)):
            return "It is off by a scalar factor."
    return ""


def lacks_a_factor(given: Expression, key: Expression, symbols: Symbols) -> bool:
    return _is_one_edit_from(key, given, symbols, without_a_factor)


def _is_one_edit_from(start: Expression, goal: Expression, symbols: Symbols, edit: Edit) -> bool:
    return any(agree(other, goal, symbols) for other in islice(edited(start, edit), MAX_EDITS))
