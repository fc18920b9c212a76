"""A student's code, ready to be inspected and loaded one graded name at a time."""

import ast
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from . import checks
from .explain import explain, quoted, syntax_message
from .history import History
from .imports import Importer
from .modules import LazyModule
from .slicing import Slice
from .source import Source
from .statements import Statement, import_statement, parse

_MAIN = ""  # the graded file's key among the student's modules


class Problem(NamedTuple):
    """Why an exercise cannot be run at all."""

    verdict: str  # "missing", "raised" or "wrong"
    message: str


class Program:
    """`packages` can be imported besides the standard library; `helpers` are the course's public modules."""

    def __init__(self, source: Source, packages: Sequence[str], helpers: Mapping[str, str]) -> None:
        self._source = source
        self._own = {name: text for name, text in source.modules.items() if name not in (*helpers, *packages)}
        self._importer = Importer(packages, helpers, self._own_module)
        self._modules: dict[str, LazyModule] = {}
        self._parsing: set[str] = set()
        self._main = self._module(_MAIN)

    def problem(
        self,
        name: str,
        parameters: Sequence[str] | None,
        forbid: Sequence[str],
        substituted: Collection[str] = (),
    ) -> Problem | None:
        """What is wrong with a name, as far as can be told without running anything."""
        substituted = set(substituted) - {name}
        statement = self._definition(self._main, name)
        if statement is None or statement.is_stub:
            return self._absent(name, is_stub=statement is not None)
        slices = list(self._slices(name, substituted))
        suspect = any(self._may_be_blocked(each) for needed in slices for each in needed.inputs)
        if suspect and (message := self._blocked(name, substituted)):
            return Problem("raised", message)
        if parameters is not None and (message := checks.wrong_parameters(statement, name, parameters)):
            return Problem("missing", message)
        for shortcut in forbid:
            if any(_uses(needed, shortcut) for needed in slices):
                return Problem("wrong", f"`{shortcut}` is not allowed in `{name}`. Write that step yourself.")
        return None

    def remarks(self, name: str, parameters: Sequence[str]) -> list[str]:
        """Things that are allowed, but that may explain why a function fails."""
        statements = self._main.history.statements
        written = [each for each in statements if name in each.defines and not each.is_stub]
        remarks = []
        if len(written) > 1 and not self._source.notebook:  # in a notebook, redefining is the way to work
            place = written[-1].passage.place(written[-1].line)
            remarks.append(f"`{name}` is defined {len(written)} times. The last one, at {place}, counts.")
        if written and isinstance(node := written[-1].node, ast.FunctionDef):
            own = [argument.arg for argument in node.args.args]
            if own != list(parameters) and sorted(own) == sorted(parameters):
                remarks.append(
                    f"Your parameters are out of order. It is called as `{name}({', '.join(parameters)})`."
                )
        return remarks

    def reaches(self, name: str) -> set[str]:
        """The globals that a name reads, directly or not, and defined or not."""
        return self._main.slice(name).names()

    def load(self, name: str, substitutes: Mapping[str, Callable[..., Any]] | None = None) -> object:
        """Run what a name needs and return its value. `substitutes` replace the student's definitions."""
        return self._main.load(name, substitutes or {})

    def helper(self, module_name: str) -> ModuleType:
        return self._importer.helper(module_name)

    def explain(self, error: BaseException) -> str:
        """An exception in a few lines, placed in the student's own code."""
        return explain(error, self._modules.values(), self._source.cells)

    def _module(self, name: str) -> LazyModule:
        if name not in self._modules:
            self._parsing.add(name)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # such as an invalid escape in a docstring's LaTeX
                if name == _MAIN:
                    parsed = parse(self._source.cells, self._source.notebook)
                else:
                    parsed = parse([self._own[name]], False, f"`{name}.py`, ")
            statements = [part for statement in parsed for part in self._unstarred(statement)]
            history = History(statements, self._source.graded)
            self._modules[name] = LazyModule(
                f"submission.{name}".rstrip("."), history, self._importer.builtins
            )
            self._parsing.remove(name)
        return self._modules[name]

    def _own_module(self, name: str) -> ModuleType | None:
        return self._module(name).module if name in self._own else None

    def _unstarred(self, statement: Statement) -> Iterator[Statement]:
        """Spell out `from tools import *` for the student's own module, so that it too can be sliced."""
        if statement.is_star:
            for node in ast.walk(statement.node):
                for bound, _, module in checks.imported(node):
                    if bound == "*" and module in self._own and module not in self._parsing:
                        names = [name for name in self._module(module).history.binders if name[0] not in "_*"]
                        yield from (import_statement(statement, module, name) for name in names)
        yield statement

    def _origin(self, path: str) -> tuple[LazyModule, str] | None:
        """The student's own module, and the name in it, that a dotted name stands for."""
        module, _, rest = path.partition(".")
        return (self._module(module), rest.partition(".")[0]) if rest and module in self._own else None

    def _definition(self, module: LazyModule, name: str) -> Statement | None:
        """The statement that last binds a name, followed through imports of the student's modules."""
        seen = set()
        while (module, name) not in seen:
            seen.add((module, name))
            binders = [
                each.statement for each in module.history.versions(name) if name in each.statement.binds
            ]
            if not binders:
                return None
            paths = (
                [path for _, path, _ in checks.imported(binders[-1].node)]
                if binders[-1].kind == "import"
                else []
            )
            if not (paths and (origin := self._origin(paths[0]))):
                return binders[-1]
            module, name = origin
        return None

    def _absent(self, name: str, is_stub: bool) -> Problem:
        source = self._source
        if lost := checks.lost_by_colab(name, source.cells):
            return Problem("missing", lost)
        if is_stub:
            return Problem(
                "missing", f"`{name}` is not written yet: it still only raises `NotImplementedError`."
            )
        return Problem(
            "missing", checks.not_defined(name, self._main.history.statements, source.graded, source.name)
        )

    def _slices(self, name: str, substituted: Collection[str]) -> Iterator[Slice]:
        """What a name needs from the graded file, and from the student's other modules."""
        pending, seen = [(self._main, name)], {(self._main, name)}
        while pending:
            module, name = pending.pop()
            yield (needed := module.slice(name, substituted if module is self._main else ()))
            for path in checks.dotted_names(needed.inputs) if self._own else ():
                if (origin := self._origin(path)) and origin not in seen:
                    seen.add(origin)
                    pending.append(origin)

    def _may_be_blocked(self, statement: Statement) -> bool:
        return not all(map(self._importer.allows, statement.uses.imports)) or statement.error is not None

    def _blocked(self, name: str, substituted: Collection[str]) -> str | None:
        """A syntax error or a refused import that no call can avoid. The others show if they are met."""
        pending, seen = [(self._main, name)], {(self._main, each) for each in substituted}
        while pending:
            module, name = key = pending.pop()
            if key in seen:
                continue
            seen.add(key)
            binders = [each for each in module.history.versions(name) if name in each.statement.binds]
            written = [each.statement for each in binders if not each.wraps and not each.statement.is_stub]
            # A failed assignment or import gives way to an earlier value, so it blocks nothing.
            if not written or (len(written) > 1 and name not in written[-1].defines):
                continue
            statement = written[-1]
            if statement.error:
                return syntax_message(statement, name, written[:-1])
            visible = statement.uses.names
            for node in checks.certain_nodes(statement):
                if isinstance(node, ast.Name) and node.id in visible:
                    pending.append((module, node.id))
                for _, path, package in checks.imported(node):
                    if package in self._own:
                        pending += filter(None, [self._origin(path)])
                    elif not self._importer.allows(package):
                        place = quoted(statement.passage, getattr(node, "lineno", 1))
                        return f"{self._importer.refusal(package)}\n{place}"
        return None


def _uses(needed: Slice, shortcut: str) -> bool:
    word = shortcut.rpartition(".")[2]
    if not any(word in statement.passage.text for statement in needed.inputs):
        return False
    return any(checks.is_forbidden(used, shortcut) for used in checks.dotted_names(needed.inputs))
