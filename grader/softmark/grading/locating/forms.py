"""The edits to constants, calls and sequences, which no pattern can express."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from . import rules
from .patterns import changed, fill, name_of, parsed

Make = Callable[[], Any]
Proposal = tuple[int, str, Make]  # the rank, the kind, and how to make the new node


def called(node: ast.AST) -> str:
    return (name_of(node) or "") if isinstance(node, ast.Call) else ""


def without_each(items: list[Any]) -> list[list[Any]]:
    return [items[:at] + items[at + 1 :] for at in range(len(items))]


def swaps(node: ast.expr, name: str, kind: str) -> Iterator[Proposal]:
    items = getattr(node, name)
    for second in range(len(items) if len(items) < 9 else 0):
        for first in range(second):
            swapped = list(items)
            swapped[first], swapped[second] = items[second], items[first]
            yield (0 if second - first == 1 else 2), kind, partial(changed, node, **{name: swapped})


def constants(node: ast.Constant, holder: ast.AST) -> Iterator[Proposal]:
    value, kind = node.value, "constant"
    if isinstance(holder, ast.keyword) and holder.arg == "axis":
        kind = "axis"
    elif isinstance(holder, (ast.Subscript, ast.Slice)):
        kind = "index"
    if isinstance(value, bool):
        others: list[Any] = [not value]
    elif isinstance(value, (int, float)):
        others = [value + 1, value - 1, 0, 1, 2, -value]
        if kind == "constant":
            # A comparison with an infinity would only switch a branch off.
            starts = [0.5] if isinstance(holder, ast.Compare) else [0.5, float("-inf"), float("inf")]
            others += starts if abs(value) <= 1 or abs(value) > 99 else []
            others += [1e-9, -1e-9] if abs(value) < 0.01 else []
    else:
        return
    for at, other in enumerate(dict.fromkeys(others)):
        if other != value:
            yield (0 if at < 2 else 1), kind, partial(ast.Constant, other)


def functions(node: ast.AST) -> Iterator[Proposal]:
    name = name_of(node) or ""
    field = "attr" if isinstance(node, ast.Attribute) else "id"
    for other in _taken_for(name):
        yield 0, "function", partial(changed, node, **{field: other})
    if name in ("int", "round"):
        yield 0, "function", partial(fill, parsed("np.ceil"), {})


def repeated_functions(statement: ast.stmt, value: ast.expr) -> Iterator[Proposal]:
    """The same wrong function or type, all along one line."""
    for name, count in Counter(map(name_of, filter(_is_named, ast.walk(value)))).items():
        for other in _taken_for(name or "") if count > 1 else ():
            yield 1, "function", partial(_with_other_name, statement, value, name, other)


def _is_named(node: ast.AST) -> bool:
    return isinstance(node, (ast.Name, ast.Attribute))


def _with_other_name(statement: ast.stmt, value: ast.expr, name: str | None, other: str) -> Any:
    copy = fill(value, {})
    for node in filter(_is_named, ast.walk(copy)):
        if name_of(node) == name:
            setattr(node, "id" if isinstance(node, ast.Name) else "attr", other)
    return changed(statement, value=copy)


def _taken_for(name: str) -> dict[str, None]:
    others = (other for family in rules.CONFUSED if name in family for other in family if other != name)
    return dict.fromkeys(others)


def windows(index: ast.Tuple | ast.List, counts: list[str]) -> Iterator[Proposal]:
    """Move or resize a window along all of its axes, since a slip in one is copied to the next."""

    def made(count: str, lower: str, upper: str) -> Any:
        def edited(part: ast.expr) -> ast.expr:
            if not (isinstance(part, ast.Slice) and part.upper):
                return part
            holes = {"A": part.lower or ast.Constant(0), "B": part.upper, "N": fill(parsed(count), {})}
            return changed(part, lower=fill(parsed(lower), holes), upper=fill(parsed(upper), holes))

        return changed(index, elts=list(map(edited, index.elts)))

    if any(isinstance(part, ast.Slice) and part.upper for part in index.elts):
        for count in filter(str.isidentifier, counts):
            yield 1, "range", partial(made, count, "A + N", "B + N")
            yield 1, "range", partial(made, count, "A", "A + N")


def calls(node: ast.Call) -> Iterator[Proposal]:
    name = called(node)
    yield from swaps(node, "args", "order")
    for argument in node.args[:2]:
        yield (0 if len(node.args) == 1 else 1), "extra step", partial(changed, argument)
    if isinstance(node.func, ast.Attribute) and getattr(node.func.value, "id", "") not in ("np", "math"):
        yield 1, "extra step", partial(changed, node.func.value)
    for inner, around in _operands(node):
        if isinstance(inner, ast.BinOp):  # as in sum(a + b) for sum(a) + b
            yield 0, "brackets", partial(changed, inner, left=around(inner.left))
    if len(node.args) > 1:
        yield 1, "option", partial(changed, node, args=node.args[:-1])
    for keyword, rest in zip(node.keywords, without_each(node.keywords)):
        kind = {"axis": "axis", "keepdims": "axis", "dtype": "type"}.get(keyword.arg or "", "option")
        yield 0, kind, partial(changed, node, keywords=rest)
    for names, kind, options in rules.OPTIONS:
        for option in options if name in names else ():
            yield 0, kind, partial(_with_option, node, option)


def into_call(node: ast.BinOp) -> Iterator[Proposal]:
    for inner, around in _operands(node.left) if isinstance(node.left, ast.Call) else ():
        yield 0, "brackets", partial(around, changed(node, left=inner))


def _operands(call: ast.Call) -> Iterator[tuple[ast.expr, Callable[[ast.expr], Any]]]:
    """What a call works on, with the means to make it work on something else."""
    if isinstance(call.func, ast.Attribute) and isinstance(call.func.value, ast.BinOp):
        yield call.func.value, lambda new: changed(call, func=changed(call.func, value=new))
    elif call.args and called(call) != "len":
        yield call.args[0], lambda new: changed(call, args=[new, *call.args[1:]])


def _with_option(call: ast.Call, option: str) -> Any:
    added = fill(parsed(f"f({option})"), {}).keywords
    kept = [keyword for keyword in call.keywords if all(keyword.arg != new.arg for new in added)]
    return changed(call, keywords=kept + added)
