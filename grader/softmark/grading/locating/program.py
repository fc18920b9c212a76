"""The functions that an answer runs, each with its syntax tree, and the means to run another tree instead."""

import __future__

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ...loaders.steps import Passage
from .patterns import ROOTS, Sort, changed, fill, parsed, place_at, placed

MAX_FUNCTIONS, MAX_NODES = 30, 5000  # in one answer; what lies beyond is left as it is
MAX_SIGHTINGS, MAX_NUMBERS = 300, 64  # of one expression, and of one value
UNEDITED = -1  # in place of an edit's number
_SEE, _PLUG = "_softmark_see", "_softmark_plug"
_NOT_WATCHED = ("func", "pattern", "decorator_list", "returns", "annotation", "format_spec")


class Routine(NamedTuple):
    """A function or a method. The functions within it are part of its tree."""

    function: Any
    passage: Passage
    tree: ast.FunctionDef
    size: int  # in nodes

    def holds(self, label: str, line: int) -> bool:
        code = self.function.__code__
        return bool(code.co_filename == label and code.co_firstlineno <= line <= (self.tree.end_lineno or 0))

    def compiled(self, tree: ast.FunctionDef | None = None) -> CodeType:
        code, definition = self.function.__code__, tree or self.tree
        outer: Any = definition
        if code.co_freevars:  # as a method that calls super() has
            outer = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass").body[0]
            outer.body = [definition]
        flags = __future__.annotations.compiler_flag
        new = compile(ast.Module([outer], []), code.co_filename, "exec", flags, True)
        for _ in range(2 if code.co_freevars else 1):
            new = [inner for inner in new.co_consts if isinstance(inner, CodeType)][-1]
        return new

    @contextmanager
    def running(self, code: CodeType) -> Iterator[None]:
        own, self.function.__code__ = self.function.__code__, code
        try:
            yield
        finally:
            self.function.__code__ = own


class Socket:
    """A routine that is compiled once, with one statement's expression left to be plugged in."""

    def __init__(self, routine: Routine, statement: ast.stmt) -> None:
        self._routine, self._statement, self._field = routine, statement, ROOTS[type(statement)]
        own = getattr(statement, self._field)
        # The expression stays, so that an inner function still gets the variables that it names.
        setattr(
            statement, self._field, placed(fill(parsed(f"{_PLUG}() if 1 else A"), {"A": own}), own.lineno)
        )
        try:
            self._code = routine.compiled()
        finally:
            setattr(statement, self._field, own)

    def plugged(self) -> AbstractContextManager[None]:
        """Run with the expression that the statement has now."""
        expression = ast.Expression(getattr(self._statement, self._field))
        code = compile(expression, self._code.co_filename, "eval", dont_inherit=True)
        names = self._routine.function.__globals__
        names[_PLUG] = lambda: eval(code, {**names, **sys._getframe(1).f_locals}, {})
        return self._routine.running(self._code)


def routines(answer: object, source_of: Callable[[str], Passage | None]) -> list[Routine]:
    """`answer` and what it refers to, as far as `source_of` knows their files."""
    found: list[Routine] = []
    pending, seen = [answer], set()
    for value in pending:
        if id(value) in seen or len(found) == MAX_FUNCTIONS:
            continue
        seen.add(id(value))
        if isinstance(value, type):
            pending += [member for base in value.__mro__[:-1] for member in vars(base).values()]
        elif isinstance(value, (staticmethod, classmethod)):
            pending.append(value.__func__)
        elif isinstance(value, FunctionType):
            pending += filter(None, [vars(value).get("__wrapped__")])
            if passage := source_of(value.__code__.co_filename):
                pending += _referred_to(value)
                found += _routine(value, passage, MAX_NODES - sum(routine.size for routine in found))
    return found


def _routine(function: FunctionType, passage: Passage, room: int) -> Iterator[Routine]:
    code = function.__code__
    with suppress(SyntaxError):
        tree = _definitions(passage.text).get((code.co_name, code.co_firstlineno))
        if tree and (size := sum(1 for _ in ast.walk(tree))) <= room:
            yield Routine(function, passage, tree, size)


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    functions = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
    return {(f.name, f.decorator_list[0].lineno if f.decorator_list else f.lineno): f for f in functions}


def names_in(code: CodeType) -> list[str]:
    inner = (name for part in code.co_consts if isinstance(part, CodeType) for name in names_in(part))
    return [*code.co_names, *inner]


def _referred_to(function: FunctionType) -> list[object]:
    names = names_in(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [vars(value) for value in values if isinstance(value, ModuleType) and value is not np]
    return values + [module[name] for module in modules for name in names if name in module]


class Watch:
    """Notes what each expression gives, while it is `on`."""

    def __init__(self, watched: list[Routine]) -> None:
        self._routines = watched
        self.nodes: list[ast.expr] = []
        self._codes = [routine.compiled(self._wrapped(routine.tree)) for routine in watched]
        self._numbers = {node: number for number, node in enumerate(self.nodes)}

    @contextmanager
    def on(self, most: int = MAX_NUMBERS) -> Iterator[None]:
        """`most` is how many numbers to take from one value."""
        self._most = most
        self.sorts: dict[ast.AST, Sort] = {}  # in the order in which they were first worked out
        self.sightings: list[tuple[ast.expr, list[float]]] = []  # in order of time
        self._counts = [0] * len(self.nodes)
        own = [routine.function.__code__ for routine in self._routines]
        for routine, code in zip(self._routines, self._codes):
            routine.function.__code__, routine.function.__globals__[_SEE] = code, self._see
        try:
            yield
        finally:
            for routine, code in zip(self._routines, own):
                routine.function.__code__ = code

    def runs_of(self, statement: ast.stmt) -> int:
        number = self._numbers.get(getattr(statement, ROOTS[type(statement)]))
        return MAX_SIGHTINGS if number is None else self._counts[number]

    def _see(self, number: int, value: object) -> object:
        if (count := self._counts[number]) < MAX_SIGHTINGS:
            self._counts[number] += 1
            if not count:
                self.sorts[self.nodes[number]] = sort_of(value)
            if self._most and (numbers := numbers_in(value, self._most)):
                self.sightings.append((self.nodes[number], numbers))
        return value

    def _wrapped(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self._wrapped(part) for part in node]
        if (
            not isinstance(node, ast.AST)
            or not node._fields
            or isinstance(node, (ast.arguments, ast.JoinedStr))
        ):
            return node
        fields = {
            name: self._wrapped(part) for name, part in ast.iter_fields(node) if name not in _NOT_WATCHED
        }
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            fields["func"] = changed(node.func, value=self._wrapped(node.func.value))
        copy = changed(node, **fields)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or not is_read or isinstance(node, (ast.Slice, ast.Starred)):
            return copy
        self.nodes.append(node)
        place = place_at(node.lineno)
        number = ast.Constant(len(self.nodes) - 1, **place)
        return ast.Call(ast.Name(_SEE, ast.Load(), **place), [number, copy], [], **place)


def sort_of(value: object) -> Sort:
    if isinstance(value, (list, tuple)):
        return Sort("sequence")
    if isinstance(value, (np.ndarray, np.generic)):
        kinds = {"b": "bool", "i": "int", "u": "int", "f": "float"}
        return Sort(kinds.get(value.dtype.kind, "other"), value.shape)
    return Sort(type(value).__name__ if type(value) in (bool, int, float) else "other")


def ends(values: Iterable[Any]) -> list[float]:
    """The first and the last real number of each value. This is quicker than `numbers_in`."""
    found: list[Any] = []
    for value in values:
        for part in (value[0], value[-1]) if type(value) in (list, tuple) and value else (value,):
            found += (part.item(0), part.item(-1)) if type(part) is np.ndarray and part.size else (part,)
    return [number for number in found if isinstance(number, float)]


def numbers_in(value: object, most: int = MAX_NUMBERS) -> list[float]:
    """Some of the real numbers that a value holds, from all over it, and always the last."""
    if isinstance(value, float):
        return [float(value)]
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return list(value.ravel()[:: -(value.size // most + 1)].tolist())
    if isinstance(value, (list, tuple)) and most > 1:
        parts = value[:: -(len(value) // most + 1)]
        return [number for part in parts for number in numbers_in(part, max(most // max(len(parts), 2), 1))]
    return []
