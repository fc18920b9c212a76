"""Match a syntax tree against a pattern that is written as Python, and fill a pattern in.

In a pattern, a name that is one capital letter is a hole, and the letter says which values may fill it.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

Bindings = dict[str, ast.AST]
# The field that holds a statement's main expression.
ROOTS: dict[type, str] = {
    **dict.fromkeys((ast.Assign, ast.AugAssign, ast.Return, ast.Expr), "value"),
    ast.If: "test",
    ast.While: "test",
    ast.For: "iter",
}


class Sort(NamedTuple):
    """What an expression was seen to give."""

    kind: str  # "bool", "int" or "float", for arrays too; "sequence"; or "other"
    shape: tuple[int, ...] = ()

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("int", "float")


_HOLES: dict[str, Callable[[Sort], bool]] = {
    **dict.fromkeys("ABCD", lambda sort: True),
    "X": lambda sort: sort.is_numeric,
    "F": lambda sort: sort.kind == "float",
    "I": lambda sort: sort == Sort("int"),
    "V": lambda sort: bool(sort.shape),
    "R": lambda sort: len(sort.shape) == 1,
    "M": lambda sort: len(sort.shape) > 1,
    "Z": lambda sort: sort.kind in ("int", "bool") and bool(sort.shape),
    "L": lambda sort: sort.kind == "sequence",
    "T": lambda sort: sort.kind == "bool",
}


@cache
def parsed(pattern: str) -> ast.AST:
    (statement,) = ast.parse(pattern).body
    return statement.value if isinstance(statement, ast.Expr) else statement


class Rule(NamedTuple):
    rank: int
    kind: str
    pattern: ast.AST
    replacements: list[tuple[ast.AST, str]]  # each with its hole that stands for a choice, if it has one


def parsed_rules(table: list[tuple[int, str, str, str]]) -> list[Rule]:
    def replacement(text: str) -> tuple[ast.AST, str]:
        return parsed(text), "".join(re.findall(r"\b[NSUKW]\b", text)[:1])

    return [
        Rule(rank, kind, parsed(pattern), list(map(replacement, replacements.split(" | "))))
        for rank, kind, pattern, replacements in table
    ]


def form_of(node: ast.AST) -> tuple[type, type]:
    """A pattern fits only a node of its own form."""
    return type(node), type(getattr(node, "op", None) or getattr(node, "ops", [None])[0])


def name_of(node: ast.AST) -> str | None:
    """The function that a node calls, or the attribute that it takes."""
    named = getattr(node, "func", node)
    return getattr(named, "attr", None) or getattr(named, "id", None)


def is_hole(node: object) -> bool:
    return isinstance(node, ast.Name) and len(node.id) == 1 and node.id.isupper()


def match(pattern: ast.AST, node: ast.AST, sorts: Mapping[ast.AST, Sort]) -> Bindings | None:
    """What fills each hole. An expression whose sort is not known fits any hole."""
    if isinstance(pattern, ast.Name):  # most patterns are one hole
        return {pattern.id: node} if node not in sorts or _HOLES[pattern.id](sorts[node]) else None
    found: Bindings = {}

    def fits(wanted: Any, given: Any) -> bool:
        if is_hole(wanted):
            if not isinstance(given, ast.expr) or (given in sorts and not _HOLES[wanted.id](sorts[given])):
                return False
            first = found.setdefault(wanted.id, given)
            return first is given or ast.unparse(first) == ast.unparse(given)
        if type(wanted) is not type(given):
            return False
        if isinstance(wanted, list):
            return len(wanted) == len(given) and all(map(fits, wanted, given))
        if isinstance(wanted, ast.AST):
            return all(fits(getattr(wanted, name), getattr(given, name)) for name in wanted._fields)
        return bool(wanted == given)

    return found if fits(pattern, node) else None


def fill(pattern: Any, bindings: Bindings) -> Any:
    """A new tree, which shares the nodes of `bindings`, and whose own nodes have no place yet."""
    if isinstance(pattern, list):
        return [fill(part, bindings) for part in pattern]
    if not getattr(pattern, "_fields", ()):
        return pattern
    if isinstance(pattern, ast.Name) and pattern.id in bindings:
        node = bindings[pattern.id]
        is_alike = type(getattr(node, "ctx", pattern.ctx)) is type(pattern.ctx)
        return node if is_alike else changed(node, ctx=pattern.ctx)
    return type(pattern)(**{name: fill(getattr(pattern, name), bindings) for name in pattern._fields})


def changed(node: Any, **fields: Any) -> Any:
    """A shallow copy of a node, with other values in some fields."""
    copy = ast.AST.__new__(type(node))
    vars(copy).update(vars(node), **fields, is_placed=False)
    return copy


def place_at(line: int) -> dict[str, Any]:
    return {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}


def placed(node: Any, line: int) -> Any:
    """Give a line to each node that has none, as the compiler demands."""
    if isinstance(node, list):
        for part in node:
            placed(part, line)
    elif getattr(node, "_fields", ()) or isinstance(node, ast.stmt):
        if vars(node).get("is_placed"):  # most of an edit is the student's own nodes
            return node
        node.is_placed = True
        if "lineno" in node._attributes and not hasattr(node, "lineno"):
            vars(node).update(place_at(line))
        for name in node._fields:
            placed(getattr(node, name, None), line)
    return node
