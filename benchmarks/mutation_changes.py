"""Every mechanical one-token change to a worked solution."""

import ast
import copy
from collections.abc import Collection, Iterator
from dataclasses import dataclass

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
NAME_PAIRS = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sum", "mean"),
    ("zeros", "ones"),
    ("floor", "ceil"),
    ("log", "log2"),
]
NAMES = {**dict(NAME_PAIRS), **{second: first for first, second in NAME_PAIRS}}


@dataclass(frozen=True)
class Mutant:
    definition: str  # the function or class that was changed
    line: str  # as it reads after the change
    exercises: frozenset[str]  # where it has to lose marks
    source: str


def mutants(solution: str, exercises: Collection[str]) -> Iterator[Mutant]:
    """A change to an exercise belongs to that exercise, and one to a helper to the exercises that call it.

    Each source leaves out what its exercises do not need, so marks lost by a dependant never count.
    """
    body = ast.parse(solution).body
    definitions = {node.name: node for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    imports = [ast.unparse(node) for node in body if isinstance(node, (ast.Import, ast.ImportFrom))]
    texts = {name: ast.unparse(node) for name, node in definitions.items()}
    calls = {
        name: {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} & definitions.keys()
        for name, node in definitions.items()
    }
    for name, definition in definitions.items():
        owners = frozenset(one for one in exercises if name in _reached({one}, calls, avoiding=exercises))
        needed = _reached(owners, calls)
        for changed in _variants(definition):
            text = ast.unparse(changed)
            line = next(new for old, new in zip(texts[name].splitlines(), text.splitlines()) if new != old)
            parts = [text if other == name else texts[other] for other in texts if other in needed]
            yield Mutant(name, line.strip(), owners, "\n\n".join([*imports, *parts]))


def _reached(starts: Collection[str], calls: dict[str, set[str]], avoiding: Collection[str] = ()) -> set[str]:
    reached, frontier = set(starts), list(starts)
    while frontier:
        new = calls[frontier.pop()] - reached - set(avoiding)
        reached |= new
        frontier += new
    return reached


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    """Each tree that differs from `node` in one token."""
    yield from _replacements(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            for changed in _variants(value):
                yield _with(node, field, changed)
        elif isinstance(value, list):
            for i, child in enumerate(value):
                for changed in _variants(child) if isinstance(child, ast.AST) else ():
                    yield _with(node, field, [*value[:i], changed, *value[i + 1 :]])


def _replacements(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value)):  # axes and indices too
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(value=float(value)):
            return [ast.Constant(value + 1), *([ast.Constant(0.0)] if value else [])]
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            return [operand]
        case ast.Attribute(attr=name) if name in NAMES:
            return [_with(node, "attr", NAMES[name])]
        case ast.Name(id="min" | "max" as name):
            return [_with(node, "id", NAMES[name])]
    return [operator() for operator in OPERATORS.get(type(node), [])]


def _with(node: ast.AST, field: str, value: object) -> ast.AST:
    changed = copy.copy(node)
    setattr(changed, field, value)
    return changed
