"""Small generic edits to the syntax tree of any function. Nothing here runs code.

for edit in edits(function):
    with edit.applied():
        text = ast.unparse(function)
"""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from operator import attrgetter
from typing import Any

from . import forms, rules
from .blocks import block_edits, missing_updates
from .forms import Make, Proposal
from .patterns import (
    ROOTS,
    Bindings,
    Rule,
    Sort,
    changed,
    fill,
    form_of,
    is_hole,
    match,
    name_of,
    parsed,
    parsed_rules,
    placed,
)

# Edits of the likely ranks are a tenth of them all, and often enough. The others can be listed later.
LIKELY, OTHERS, EVERY_RANK = (-1, 0), (1, 3), (-1, 3)  # each the first rank and the last
_SKIPPED = ("decorator_list", "returns", "annotation", "pattern")
_NO_VALUE = (ast.Slice, ast.Starred, ast.JoinedStr, ast.Lambda, ast.Constant, ast.GeneratorExp)
_WRAPS, _SCALINGS, _ALIASES, _ALL_REWRITES = map(
    parsed_rules, (rules.WRAPS, rules.SCALINGS, rules.ALIASES, rules.REWRITES)
)


def _rewrites_by_name(form: tuple[type, type]) -> dict[str | None, list[Rule]]:
    """The rules that may fit a node of this form, by its name. Under None are those for any other name."""
    own = [rule for rule in _ALL_REWRITES if form_of(rule.pattern) == form]
    names = [None if is_hole(getattr(r.pattern, "func", r.pattern)) else name_of(r.pattern) for r in own]
    return {name: [rule for rule, its in zip(own, names) if its in (name, None)] for name in {None, *names}}


_REWRITES = {form: _rewrites_by_name(form) for form in {form_of(rule.pattern) for rule in _ALL_REWRITES}}


@dataclass(frozen=True)
class Facts:
    """What a run of the function showed. It rules out the edits that make no sense, which are most."""

    sorts: Mapping[ast.AST, Sort] = field(default_factory=dict)
    variables: Mapping[str, Sort] = field(default_factory=dict)
    lines: Collection[int] | None = None  # those that ran


@dataclass(eq=False, slots=True)
class Edit:
    line: int
    kind: str  # a key of `rules.KINDS`
    rank: int  # lower for a commoner slip
    holder: ast.AST
    field: str
    index: int | None
    make: Make
    root: ast.stmt | None = None  # the statement, if only its main expression changes
    adds: bool = False  # it wraps a value, and so may only make up for a slip elsewhere
    is_tried: bool = False

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Change the tree in place, and put it back afterwards."""
        old, new = getattr(self.holder, self.field), placed(self.make(), self.line)
        if self.index is not None:
            new = [*old[: self.index], new, *old[self.index + 1 :]]
        setattr(self.holder, self.field, new)
        try:
            yield
        finally:
            setattr(self.holder, self.field, old)


def edits(
    function: ast.FunctionDef, facts: Facts | None = None, ranks: Sequence[int] = EVERY_RANK
) -> list[Edit]:
    """The likeliest come first. Some do not compile, and some change nothing that matters."""
    first, last = ranks
    editor = _Editor(function, facts or Facts(), last)
    editor.visit(function, None)
    return sorted(
        (edit for edit in editor.found if first <= edit.rank <= last), key=attrgetter("rank", "adds")
    )


def difference(before: str, after: str) -> str:
    """Two texts of a function, as the lines that went and the lines that came."""
    old, new = before.splitlines(), after.splitlines()
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return "\n".join([*(f"- {line[4:]}" for line in old), *(f"+ {line[4:]}" for line in new)])


class _Editor:
    def __init__(self, function: ast.FunctionDef, facts: Facts, last_rank: int) -> None:
        self.facts, self._last_rank = facts, last_rank
        self.found: list[Edit] = []
        self._choices = cache(self._find_choices)
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self.parameters = [argument.arg for argument in function.args.args]
        self.bound_at = {node.arg: 0 for node in nodes if isinstance(node, ast.arg)}
        for name in sorted(names, key=lambda name: name.lineno):
            if isinstance(name.ctx, ast.Store) and name.id != "_":
                self.bound_at.setdefault(name.id, name.lineno)
        self.unused = self.bound_at.keys() - {name.id for name in names if isinstance(name.ctx, ast.Load)}
        reads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))
        targets = (getattr(node.targets[0], "id", "") for node in nodes if isinstance(node, ast.Assign))
        # To go round such a variable is to drop its step, so the line to blame is the one that sets it.
        self.steps = {name for name in targets if reads[name] == 1} - set(self.parameters)
        self.repeats = Counter((name.id, name.lineno) for name in names)
        self.neighbours = set(map(frozenset, pairwise(self.bound_at)))
        self.items = [getattr(node.target, "id", "") for node in nodes if isinstance(node, ast.For)]
        loops = (node for node in nodes if isinstance(node, (ast.For, ast.While)))
        self._loops = {part: loop for loop in loops for part in ast.walk(loop)}  # the innermost wins
        selves = (node for node in nodes if isinstance(node, ast.Attribute))
        self.members = sorted({n.attr for n in selves if getattr(n.value, "id", "") == "self"})

    def visit(self, holder: ast.AST, root: ast.stmt | None) -> None:
        for name, value in ast.iter_fields(holder):
            if name in _SKIPPED or isinstance(value, ast.arguments):
                continue
            if isinstance(holder, ast.stmt):
                root = holder if ROOTS.get(type(holder)) == name else None
            children = list(enumerate(value)) if isinstance(value, list) else [(None, value)]
            if children and isinstance(children[0][1], ast.stmt):
                for line, rank, kind, make in block_edits(holder, value, list(self.bound_at), self._ran):
                    self.found.append(Edit(line, kind, rank, holder, name, None, make))
                if (loop := self._loops.get(holder)) and self._last_rank > 0 and self._ran(value[-1]):
                    for line, rank, kind, make in missing_updates(loop, holder, value, self.facts.variables):
                        self.found.append(Edit(line, kind, rank, holder, name, None, make))
            for index, child in children:
                if not getattr(child, "_fields", ()) or isinstance(child, ast.JoinedStr):
                    continue
                if isinstance(child, ast.stmt) and (_is_inert(child) or not self._ran(child)):
                    continue
                if isinstance(child, (ast.expr, ast.stmt)):
                    for rank, kind, make in self._proposals(child, holder, name):
                        self.found.append(Edit(child.lineno, kind, rank, holder, name, index, make, root))
                if isinstance(child, ast.expr) and name != "func":
                    for rank, kind, make in self._wraps(child, holder, name):
                        self.found.append(
                            Edit(child.lineno, kind, rank, holder, name, index, make, root, kind != "copy")
                        )
                self.visit(child, root)

    def _ran(self, statement: ast.stmt) -> bool:
        lines = range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)
        return self.facts.lines is None or any(line in self.facts.lines for line in lines)

    def _proposals(self, node: ast.expr | ast.stmt, holder: ast.AST, place: str) -> Iterator[Proposal]:
        if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            if isinstance(node, ast.Tuple):
                yield from forms.swaps(node, "elts", "order")
            elif isinstance(node, ast.Name) and not isinstance(holder, (ast.Tuple, ast.For)):
                yield from ((rank + 1, kind, make) for rank, kind, make in self._variables(node))
            return
        if place == "func":
            yield from forms.functions(node)
            return
        if not (isinstance(node, ast.Assign) and isinstance(node.targets[0], (ast.Tuple, ast.List))):
            by_name = _REWRITES.get(form_of(node), {None: []})
            yield from self._by_rules(by_name.get(name_of(node), by_name[None]), node)
        yield from self._by_form(node, holder)

    def _wraps(self, node: ast.expr, holder: ast.AST, place: str) -> Iterator[Proposal]:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not is_read or isinstance(node, _NO_VALUE) or isinstance(holder, ast.Expr):
            return
        if isinstance(holder, ast.Attribute) and (holder.attr == "shape" or self._is_global(node)):
            return
        in_product = isinstance(holder, ast.BinOp) and not isinstance(holder.op, (ast.Add, ast.Sub))
        is_part = isinstance(holder, (ast.Attribute, ast.UnaryOp)) or (
            isinstance(holder, ast.Subscript) and place == "value"
        )
        is_name = isinstance(node, ast.Name)
        for rank, kind, make in self._by_rules(_WRAPS, node):
            yield rank + (is_part or (in_product and kind != "shape")), kind, make
        if not in_product and not is_part:
            is_whole = isinstance(holder, (ast.stmt, ast.Tuple))
            for rank, kind, make in self._by_rules(_SCALINGS, node):
                yield rank + (not is_whole and (is_name or rank == 0)), kind, make
        if is_name and (isinstance(holder, (ast.Assign, ast.For)) or forms.called(holder) == "append"):
            yield from self._by_rules(_ALIASES, node)

    def _is_global(self, node: ast.AST) -> bool:
        """Such as `np.linalg`."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id not in self.bound_at

    def _by_rules(self, table: list[Rule], node: ast.expr | ast.stmt) -> Iterator[Proposal]:
        for rank, kind, pattern, replacements in table:
            if rank > self._last_rank and not self.unused:  # nothing else lowers a rule's rank
                continue
            if (bindings := match(pattern, node, self.facts.sorts)) is None:
                continue
            for replacement, free in replacements:
                if not free:
                    yield rank, kind, partial(fill, replacement, bindings)
                for text in self._choices(free, node.lineno) if free else ():
                    more: Bindings = {free: parsed(text)}
                    yield (
                        (-1 if text in self.unused and rank < 3 else rank),
                        kind,
                        partial(_fill_afresh, replacement, bindings, more),
                    )

    def _find_choices(self, hole: str, line: int) -> list[str]:
        known = {name: self.facts.variables.get(name) for name, at in self.bound_at.items() if at < line}
        if not self.facts.variables:
            return [name for name in self.parameters if name != "self"]
        sorts = {name: sort for name, sort in known.items() if sort}
        if hole == "U":
            return [name for name, sort in sorts.items() if sort.is_numeric]
        if hole == "K":
            return [name for name, sort in sorts.items() if sort.kind == "int" and len(sort.shape) == 1]
        if hole == "W":
            return [name for name, sort in sorts.items() if sort.kind == "sequence" or len(sort.shape) == 1]
        if hole == "S":
            return [
                n
                for n, s in sorts.items()
                if s == Sort("float") and (n in self.parameters or n in self.unused)
            ]
        lengths = {}  # one spelling for each size
        for name in reversed(self.parameters):
            for axis, size in enumerate(sorts[name].shape if name in sorts else ()):
                lengths[size] = f"{name}.shape[{axis}]" if axis else f"len({name})"
        counts = [name for name, sort in sorts.items() if sort == Sort("int")]
        items = [n for n in self.items if n in sorts and (sorts[n].shape or sorts[n].kind == "sequence")]
        counts = [name for name in counts if name in self.parameters or name in self.unused]
        return [*counts, *lengths.values(), *(f"len({name})" for name in items)]

    def _by_form(self, node: ast.expr | ast.stmt, holder: ast.AST) -> Iterator[Proposal]:
        match node:
            case ast.Constant():
                yield from forms.constants(node, holder)
                own = Sort(type(node.value).__name__)
                for name, at in self.bound_at.items() if not isinstance(holder, ast.keyword) else ():
                    if at <= node.lineno and own.is_numeric and self.facts.variables.get(name) == own:
                        yield (
                            (0 if name in self.unused else 2),
                            "variable",
                            partial(ast.Name, name, ast.Load()),
                        )
            case ast.Name() if not (isinstance(holder, ast.Attribute) and node.id in ("np", "math", "self")):
                yield from self._variables(node, of_any_sort=isinstance(holder, ast.Return))
            case ast.Attribute(value=ast.Name(id="self")):
                for member in self.members:
                    if member != node.attr:
                        yield 1, "variable", partial(changed, node, attr=member)
            case ast.Call():
                yield from forms.calls(node)
                for name in sorted(self.unused) if forms.called(node).startswith("arg") else ():
                    yield (
                        0,
                        "index",
                        partial(fill, parsed("A[B]"), {"A": ast.Name(name, ast.Load()), "B": node}),
                    )
            case ast.BinOp():
                yield from forms.into_call(node)
            case ast.Tuple() | ast.List():
                is_index = isinstance(holder, ast.Subscript)
                yield from forms.swaps(node, "elts", "index" if is_index else "order")
                yield from forms.windows(node, self._choices("N", node.lineno)) if is_index else ()
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() as op], comparators=[ast.BoolOp(values=values)]):
                among = {"ops": [ast.In() if isinstance(op, ast.Eq) else ast.NotIn()]}
                yield (
                    0,
                    "comparison",
                    partial(changed, node, comparators=[ast.Tuple(values, ast.Load())], **among),
                )
            case ast.BoolOp(op=op, values=values):
                yield (
                    0,
                    "condition",
                    partial(changed, node, op=ast.Or() if type(op) is ast.And else ast.And()),
                )
                yield from forms.swaps(node, "values", "order")
                for rest in forms.without_each(values):
                    yield 0, "condition", partial(changed, node, values=rest * 2 if len(rest) < 2 else rest)
            case ast.Assign() | ast.AugAssign() | ast.Return() if node.value:
                yield from self._renamings(node, node.value)
                yield from forms.repeated_functions(node, node.value)
        if isinstance(holder, (ast.BinOp, ast.Call)) and self.facts.sorts.get(node) == Sort("int"):
            for count in self._choices("N", node.lineno) if not isinstance(node, ast.Constant) else ():
                if not count.isidentifier():
                    yield 1, "variable", partial(fill, parsed(count), {})
        if isinstance(node, (ast.BinOp, ast.Subscript, ast.Call)) and not isinstance(holder, ast.Expr):
            sort = self.facts.sorts.get(node)
            is_step = isinstance(holder, ast.Assign) and getattr(holder.targets[0], "id", "") in self.steps
            for name, at in self.bound_at.items():
                if (
                    sort
                    and sort.kind != "other"
                    and at < node.lineno
                    and self.facts.variables.get(name) == sort
                ):
                    is_count = forms.called(node) == "len" and name in self.parameters
                    is_likely = name in self.unused or is_step or is_count
                    rank = 1 if is_likely else 2 if isinstance(node, ast.Subscript) else 3
                    yield rank, "variable", partial(ast.Name, name, ast.Load())

    def _variables(self, node: ast.Name, of_any_sort: bool = False) -> Iterator[Proposal]:
        own = self.facts.sorts.get(node) or self.facts.variables.get(node.id)
        for name, at in self.bound_at.items():
            other = self.facts.variables.get(name)
            if name == node.id or at > node.lineno:
                continue
            is_twin = own and other and (own.kind, len(own.shape)) == (other.kind, len(other.shape))
            if is_twin and self.repeats[node.id, node.lineno] > 1 and {name, node.id} in self.neighbours:
                rank = 0  # a half of the line was copied, and `i` was not made `j`
            elif of_any_sort or not own or not other or own == other:
                rank = 1
            elif is_twin:
                rank = 1 if name in self.parameters else 2
            elif own.is_numeric and other.is_numeric and bool(own.shape) == bool(other.shape):
                rank = 3
            else:
                continue
            if node.id in self.steps and name not in self.unused and at < self.bound_at[node.id]:
                rank += 2
            is_likely = name in self.unused or (node.id not in self.bound_at and name in self.parameters)
            yield (0 if is_likely else rank), "variable", partial(changed, node, id=name)

    def _renamings(self, statement: ast.stmt, value: ast.expr) -> Iterator[Proposal]:
        """The same wrong variable, all along one line."""
        names = [node for node in ast.walk(value) if isinstance(node, ast.Name)]
        counts = Counter(name.id for name in names)
        for name in {name.id: name for name in names if counts[name.id] > 1}.values():
            for rank, kind, make in self._variables(name) if name.id not in ("np", "math", "self") else ():
                yield rank + 1, kind, partial(_renamed, statement, value, name.id, make)


def _fill_afresh(pattern: ast.AST, bindings: Bindings, more: Bindings) -> Any:
    return fill(pattern, bindings | {hole: fill(tree, {}) for hole, tree in more.items()})


def _renamed(statement: ast.stmt, value: ast.expr, name: str, make: Make) -> Any:
    return changed(statement, value=fill(value, {name: make()}))


def _is_inert(statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    is_remark = isinstance(value, ast.Constant) or (value is not None and forms.called(value) == "print")
    return is_remark or isinstance(statement, (ast.Assert, ast.Raise))
