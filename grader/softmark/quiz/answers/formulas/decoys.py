"""Wrong formulas that look like attempts, to offer beside a key and its known mistakes.

A known mistake usually leaves something out, so most decoys put something in. Each change is made to other
options as well as to the key, or the key would be the one that all the rest resemble.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from ...draws import Draws
from .comparing import agree, values
from .edits import Edit, edited, factors_of, multiplied, with_a_sign_flipped, without_a_factor
from .expressions import COMPARISONS, ENTRYWISE, Expression, apply, number
from .reading import read
from .symbols import Symbols

ROUNDS = 4  # of the kinds of change
SHARED_WITH = 2  # other options that get each change
_POWERS, _SUMS = ("^", "matrix_power"), ("+", "-")
_ONE, _TWO = number("1"), number("2")

Change = tuple[Expression, Edit]  # a place in the key, and what is done to it


def decoys(
    key: Expression, mistakes: Sequence[Expression], symbols: Symbols, rng: Draws
) -> Iterator[Expression]:
    """None equals the key, a mistake or another decoy."""
    options = [key, *mistakes]
    defined = np.isfinite(values(key, symbols, 0)).all(axis=1)

    def is_new(decoy: Expression) -> bool:
        if decoy.misfit or decoy.dims not in {option.dims for option in options}:
            return False
        found = values(decoy, symbols, 0)
        has_value = np.isfinite(found[defined]).all() and found.any()
        return bool(has_value) and not any(agree(decoy, other, symbols, True) for other in options)

    def made(formula: Expression, change: Change) -> Expression | None:
        place, edit = change
        return next(filter(is_new, _changed(formula, formula if place == key else place, edit)), None)

    kinds = [iter(rng.shuffled(changes)) for changes in _changes(key, _extras(options, symbols))]
    near = list(mistakes)  # one slip from the key, so that no decoy is more than two
    for changes in chain.from_iterable(rng.shuffled(kinds) for _ in range(ROUNDS)):
        for change in changes:
            if first := made(key, change):
                options.append(first)
                yield first
                for decoy in islice(
                    filter(None, (made(one, change) for one in rng.shuffled(near))), SHARED_WITH
                ):
                    options.append(decoy)
                    yield decoy
                near.append(first)
                break


def _changed(formula: Expression, place: Expression, edit: Edit) -> Iterator[Expression]:
    return edited(formula, lambda node: edit(node) if node == place else iter(()))


def _extras(options: Sequence[Expression], symbols: Symbols) -> list[Expression]:
    """What may be put in: the symbols that the options use and, if none has the key's shape, any that has."""
    names = {node.text for option in options for node in option.walk() if node.operation == "symbol"}
    every, dims = [read(symbol.name, symbols) for symbol in symbols], options[0].dims
    used = [symbol for symbol in every if symbol.text in names]
    return (
        used if any(one.dims == dims for one in used) else used + [one for one in every if one.dims == dims]
    )


def _changes(key: Expression, extras: Sequence[Expression]) -> list[list[Change]]:
    """By kind."""
    places = list(_places(key))
    terms = [node for node, is_term in places if is_term and node.operation != "number"]
    sums = [node for node in terms if node == key or node.operation in _SUMS]
    nodes = [node for node, _ in places]

    def each(where: Sequence[Expression], *edits: Edit) -> list[Change]:
        return [(place, edit) for place in where for edit in edits]

    def using(
        edit: Callable[[Expression, Expression], Iterator[Expression]], *more: Expression
    ) -> list[Edit]:
        return [partial(edit, extra) for extra in (*extras, *more)]

    return [
        each(terms, *using(_times)),
        each(terms, *using(_over)) + each(nodes, _squared),
        each(sums, *using(partial(_with_term, "+"), _ONE), *using(partial(_with_term, "-"), _ONE)),
        each(terms, partial(_scaled, by=2), partial(_scaled, by=0.5)),
        each(nodes, with_a_sign_flipped),
        each(nodes, _without_a_part),
    ]


def _places(node: Expression, is_term: bool = True) -> Iterator[tuple[Expression, bool]]:
    """Each node that may change, and whether it can take a factor without needing new brackets."""
    yield node, is_term
    if node.operation in _POWERS:
        yield from (place for place in _places(node.operands[0], False) if place[0] != node.operands[0])
    elif node.operation not in COMPARISONS:
        is_tight = node.operation in ("product", "⊙", "transpose", "negative", "/")
        for operand in factors_of(node) if node.operation == "product" else node.operands:
            is_chained = node.operation in _SUMS and operand.operation in _SUMS
            for place, takes_factor in _places(operand, not is_tight):
                yield place, takes_factor and not (is_chained and place is operand)


def _has_factor(node: Expression, extra: Expression) -> bool:
    """By itself or in a power."""
    return any(f == extra or (f.operation in _POWERS and extra in f.operands) for f in factors_of(node))


def _times(extra: Expression, node: Expression) -> Iterator[Expression]:
    factors = factors_of(node)
    if node.operation == "/" and _has_factor(node.operands[1], extra):
        return  # it would cancel
    if node.operation in ("negative", "/"):
        yield from (apply(node.operation, top, *node.operands[1:]) for top in _times(extra, node.operands[0]))
    elif _has_factor(node, extra):
        return
    elif extra.is_scalar:
        at = factors[0].operation == "number"
        yield multiplied(*(factor for factor in factors[:at] if factor != _ONE), extra, *factors[at:])
    elif extra.is_square and not node.is_scalar:
        yield multiplied(
            *(f for f in factors if f.is_scalar), extra, *(f for f in factors if not f.is_scalar)
        )
    elif extra.dims == node.dims:
        yield apply("⊙", node, extra)


def _over(extra: Expression, node: Expression) -> Iterator[Expression]:
    if node.operation == "negative":
        yield from (apply("negative", own) for own in _over(extra, node.operands[0]))
    elif node.operation == "/" and not _has_factor(node.operands[0], extra) and extra.is_scalar:
        yield from (apply("/", node.operands[0], bottom) for bottom in _times(extra, node.operands[1]))
    elif extra.is_scalar and not _has_factor(node, extra) and node.operation != "/":
        yield apply("/", node, extra)


def _squared(node: Expression) -> Iterator[Expression]:
    if node.is_scalar and node.operation in ("symbol", "norm", *_SUMS):
        yield apply("^", node, _TWO)


def _with_term(sign: str, extra: Expression, node: Expression) -> Iterator[Expression]:
    is_like = _coefficient(extra)[1] in (_coefficient(term)[1] for term in _terms(node))  # as in 2 x + x
    if extra.dims == node.dims and not is_like:
        yield apply(sign, node, extra)


def _scaled(node: Expression, by: float) -> Iterator[Expression]:
    if node.operation in ("negative", "/"):
        yield from (apply(node.operation, top, *node.operands[1:]) for top in _scaled(node.operands[0], by))
        return
    coefficient, rest = _coefficient(node)
    if (scaled := coefficient * by) == 1 and rest:
        yield multiplied(*rest)
    elif scaled.is_integer() or not coefficient.is_integer():
        yield multiplied(number(f"{scaled:.10g}"), *rest)


def _without_a_part(node: Expression) -> Iterator[Expression]:
    parts = node.operands[:1] if node.operation in (*_SUMS, *ENTRYWISE) else without_a_factor(node)
    return (part for part in parts if part.operation != "number")


def _terms(node: Expression) -> list[Expression]:
    if node.operation not in (*_SUMS, "negative"):
        return [node]
    return [term for operand in node.operands for term in _terms(operand)]


def _coefficient(node: Expression) -> tuple[float, list[Expression]]:
    """The number that a term begins with, and its other factors."""
    first, *rest = factors_of(node)
    return (float(first.text), rest) if first.operation == "number" else (1.0, [first, *rest])
