"""The edits that drop, move or add a whole statement."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from .patterns import Sort, changed, fill, parsed

Block = list[ast.stmt]
Proposal = tuple[int, int, str, Callable[[], Block]]  # the line, the rank, the kind, and the new block
_LOOPS = (ast.For, ast.While)


def block_edits(
    holder: ast.AST, block: Block, variables: Sequence[str], ran: Callable[[ast.stmt], bool]
) -> Iterator[Proposal]:
    for at, statement in enumerate(block):
        if ran(statement) and not _is_remark(statement):
            before, after = block[:at], block[at + 1 :]
            for line, rank, kind, new in _in_place_of(statement, variables):
                yield line, rank, kind, partial(_joined, before, new, after)
            if after:
                for line, rank, kind, new in _in_place_of_two(statement, after[0]):
                    yield line, rank, kind, partial(_joined, before, new, after[1:])
            loop = next((later for later in after if isinstance(later, _LOOPS)), None)
            if loop and isinstance(
                statement, (ast.Assign, ast.AugAssign)
            ):  # it is meant to start afresh in each round
                inside = [changed(loop, body=[statement, *loop.body]) if s is loop else s for s in after]
                yield statement.lineno, 0, "placement", partial(_joined, before, inside, [])
            for later in range(2, min(len(after), 4) + 1):
                moved = [*after[:later], statement, *after[later:]]
                yield statement.lineno, 2, "placement", partial(_joined, before, moved, [])
    last = next((statement for statement in reversed(block) if not _is_remark(statement)), block[-1])
    if isinstance(holder, ast.FunctionDef) and not isinstance(last, ast.Return) and ran(last):
        lengths = (f"len({argument.arg})" for argument in holder.args.args)
        for value in ("0", "False", "True", *variables, *lengths):
            ending = [fill(parsed(f"return {value}"), {})]
            yield last.end_lineno or last.lineno, 1, "return", partial(_joined, block, ending, [])


def missing_updates(
    loop: ast.stmt, holder: ast.AST, block: Block, sorts: Mapping[str, Sort]
) -> Iterator[Proposal]:
    """End a block within a loop by renewing a variable that the block reads and never sets."""
    if isinstance(block[-1], (ast.Return, ast.Break, ast.Continue)):
        return
    heading = [holder.test] if isinstance(holder, (ast.If, ast.While)) else []
    reads = [node for part in (*heading, *block) for node in ast.walk(part) if isinstance(node, ast.Name)]
    first_read = {name.id: name.lineno for name in sorted(reads, key=lambda name: -name.lineno)}
    renewed, settled = _set_in([loop]), _set_in([*block, getattr(loop, "target", ast.Pass())])
    for stale in sorted((first_read.keys() & sorts.keys()) - settled):
        if stale in renewed:  # by another branch
            updates = ["= 1"] * (sorts[stale] == Sort("int"))
        else:
            updates = [f"= {new}" for new in sorted(renewed) if sorts.get(new) == sorts[stale]]
            updates += ["+= 1"] * (sorts[stale] == Sort("int"))
        is_tested = any(stale in _names(test) for test in heading)  # as the best value so far is
        for update in updates:
            yield first_read[stale], 2 - is_tested, "stale", partial(_with_last, block, f"{stale} {update}")


def _with_last(block: Block, statement: str) -> Block:
    return [*block, fill(parsed(statement), {})]


def _set_in(trees: Sequence[ast.AST]) -> set[str]:
    names = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _is_remark(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _joined(before: Block, middle: Block, after: Block) -> Block:
    return [*before, *middle, *after] or [ast.Pass()]


def _in_place_of(statement: ast.stmt, variables: Sequence[str]) -> Iterator[tuple[int, int, str, Block]]:
    line = statement.lineno
    yield line, 1, "extra step", []
    match statement:
        case ast.Break():
            yield line, 0, "condition", [ast.Continue()]
        case ast.Continue():
            yield line, 0, "condition", [ast.Break()]
        case ast.Return(value=ast.Constant()):  # outside a loop, these do not compile
            yield line, 1, "return", [ast.Continue()]
            yield line, 1, "return", [ast.Break()]
        case ast.Expr(value=ast.Call(func=ast.Attribute(items, "pop"), args=[at])) | ast.Delete(
            [ast.Subscript(items, at)]
        ):
            for blank in ("A[B] = np.inf", "A[B] = -np.inf"):
                yield line, 1, "update", [fill(parsed(blank), {"A": items, "B": at})]
        case ast.AugAssign(ast.Subscript(array, at), ast.Add(), value):  # which counts a repeated index once
            adding = fill(parsed("np.add.at(A, B, C)"), {"A": array, "B": at, "C": value})
            yield line, 1, "update", [ast.Expr(adding)]
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            yield line, 0, "return", [ast.Return(value)]
        case ast.Expr(value=value):
            yield line, 0, "return", [ast.Return(value)]
            for name in filter(_names(value).__contains__, variables):
                yield line, 0, "update", [ast.Assign([ast.Name(name, ast.Store())], value)]
        case ast.If(body=body, orelse=orelse):
            yield line, 1, "condition", body
            yield line, 1, "condition", [changed(statement, test=ast.UnaryOp(ast.Not(), statement.test))]
            if orelse:
                yield orelse[0].lineno, 1, "extra step", [changed(statement, orelse=[])]
                yield orelse[0].lineno, 1, "placement", [changed(statement, orelse=[]), *orelse]
            else:
                yield line, 2, "condition", [ast.While(statement.test, body, [])]
    if isinstance(statement, (*_LOOPS, ast.If)) and len(body := statement.body) > 1:
        yield body[-1].lineno, 0, "placement", [changed(statement, body=body[:-1]), body[-1]]
        yield body[0].lineno, 0, "placement", [body[0], changed(statement, body=body[1:])]
    if isinstance(statement, _LOOPS):
        *rest, last = statement.body
        if isinstance(last, ast.If) and (otherwise := _branches(last)[-1].orelse):  # it gives up at once
            loop = changed(statement, body=[*rest, _without_else(last)])
            yield otherwise[0].lineno, 0, "placement", [loop, *otherwise]
    if isinstance(statement, ast.For) and isinstance(first := statement.body[0], ast.If):
        for branch in _branches(first):  # a test for no items, which is made only for each item
            if _names(branch.test).isdisjoint(_names(statement.target)):
                yield branch.lineno, 0, "placement", [changed(branch, orelse=[]), statement]


def _branches(choice: ast.If) -> list[ast.If]:
    """An `if` and its `elif`s."""
    match choice.orelse:
        case [ast.If() as inner]:
            return [choice, *_branches(inner)]
    return [choice]


def _without_else(choice: ast.If) -> Any:
    return changed(choice, orelse=[_without_else(inner) for inner in _branches(choice)[1:2]])


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _in_place_of_two(first: Any, second: ast.stmt) -> Iterator[tuple[int, int, str, Block]]:
    if not isinstance(second, ast.Return):
        yield first.lineno, 1, "placement", [second, first]
    if isinstance(first, (*_LOOPS, ast.If)):
        yield second.lineno, 1, "placement", [changed(first, body=[*first.body, second])]
