"""Which statements the graded functions need, and whether leaving out the rest is sure to change nothing.

It is sure when all that they need is definitions, imports and constants, which no other code rebinds or
alters. Nothing is guessed: in any other case the submission is run whole.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from .bytecode import declared_globals, nested, sets_attributes
from .statements import Statement
from .steps import MAIN
from .syntax import attribute_owners, decorators, passed_names

_BY_TEXT = re.compile(r"(?<![\w.])(?:exec|eval|globals|vars)\(|__dict__|__globals__|sys\.modules")
_BY_TEXT_WORDS = ("exec(", "eval(", "globals", "vars(", "__dict__", "sys.modules")  # far quicker to find
_SETS_FROM_WITHIN = re.compile(r"global|:=")  # in a comprehension, `:=` sets a global too
_CALL = re.compile(r"(?<![\w.])(\w+)\(")


class File:
    """One of the student's modules. Unless it is run `as_main`, two kinds of leftover are dropped."""

    def __init__(self, statements: list[Statement], as_main: bool = False) -> None:
        self.statements: list[Statement] = []
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            if statement.guard is not (not as_main) and not self._is_stub_below_answer(statement):
                statement.position = len(self.statements)
                self.statements.append(statement)
                for name in statement.binds:
                    self.binders[name].append(statement)

    def _is_stub_below_answer(self, statement: Statement) -> bool:
        above = ((name, binder) for name in statement.defines for binder in self.binders.get(name, ()))
        return statement.is_stub and any(
            name in binder.defines and not binder.is_stub for name, binder in above
        )

    def answers(self, name: str) -> list[Statement]:
        """The binders of a function's name, less those that plainly reuse it for a result or an import."""
        found: list[Statement] = []
        written = False
        for binder in self.binders.get(name, ()):
            if name in binder.defines or not found or _may_give_function(binder, name, written):
                found.append(binder)
                written |= name in binder.defines and not binder.is_stub
        return found

    @cached_property
    def everywhere(self) -> list[Statement]:
        """The statements that bear on every name."""
        return [statement for statement in self.statements if statement.is_star or statement.is_setting]


def _may_give_function(binder: Statement, name: str, written: bool) -> bool:
    value = getattr(binder.node, "value", None)
    if isinstance(value, ast.Call):
        return name in passed_names(value) or not (written or name in binder.uses.now)
    return not written or isinstance(value, (ast.Name, ast.Attribute, ast.Lambda))


class Slice:
    """The statements that bind some names of the main file, and all that those read.

    on_paper: follow only what `File.answers` gives, so that a leftover is never held against an answer.
    """

    def __init__(
        self,
        files: Mapping[str, File],
        names: Iterable[str],
        given: Collection[str] = (),
        on_paper: bool = False,
    ) -> None:
        self._files, self._on_paper = files, on_paper
        self.statements: dict[str, set[Statement]] = {module: set() for module in files}
        self.names: dict[str, set[str]] = {module: set() for module in files}
        self._words: set[str] = set()
        pending = [(module, name) for name in names for module in files]  # a star import may bring it
        for module, file in files.items():
            pending += [read for statement in file.everywhere for read in self._add(module, statement)]
        while pending:
            module, name = pending.pop()
            if name not in self.names[module]:
                self.names[module].add(name)
                for binder in () if name in given else self._binders(files[module], name):
                    pending += self._add(module, binder)

    def _binders(self, file: File, name: str) -> Sequence[Statement]:
        return file.answers(name) if self._on_paper else file.binders.get(name, ())

    def _add(self, module: str, statement: Statement) -> Iterator[tuple[str, str]]:
        """Take a statement in, and yield the names that it may read, with their modules."""
        if statement in self.statements[module]:
            return
        self.statements[module].add(statement)
        yield from ((module, name) for name in statement.uses.names)
        if len(self._files) > 1:  # any attribute or imported name may be one of another module's
            words = {word for code in nested(statement.code) for word in code.co_names} - self._words
            self._words |= words
            for other, file in self._files.items():
                every = "getattr" in words and not self._on_paper
                wanted = file.binders.keys() if every else words & file.binders.keys()
                yield from ((other, name) for name in wanted if other != MAIN)

    def in_order(self, module: str) -> list[Statement]:
        return sorted(self.statements[module], key=lambda statement: statement.position)

    def called(self, module: str) -> set[str]:
        """The global names that are bound other than by one definition, and that a function here calls."""
        binders = self._files[module].binders
        reused = {
            name for name in self.names[module] if any(b.kind == "other" for b in binders.get(name, ()))
        }
        texts = {
            statement.passage.text for statement in self.statements[module] if reused and statement.uses.later
        }
        return reused.intersection(_CALL.findall("\n".join(texts)))

    def is_sure(self) -> bool:
        needed = [(self._files[module], step) for module, steps in self.statements.items() for step in steps]
        if not all(
            step.is_setting or (step.is_inert and _is_plainly_decorated(file, step)) for file, step in needed
        ):
            return False
        every = [statement for file in self._files.values() for statement in file.statements]
        if all(step.kind == "import" or (step.is_plain_def and step.is_inert) for step in every):
            return not _works_by_text(step for _, step in needed)  # nothing else would run
        if _works_by_text(every):
            return False
        names = set[str]().union(*self.names.values())
        declaring = (statement for statement in every if _SETS_FROM_WITHIN.search(statement.passage.text))
        return all(names.isdisjoint(declared_globals(s.code)) for s in declaring) and not self._altered(
            every, names
        )

    def _altered(self, every: Sequence[Statement], names: set[str]) -> bool:
        """Whether any code may set an attribute of a function, a class or a module that is needed."""
        owners = {
            owner for step in every if _may_set_attributes(step) for owner in attribute_owners(step.node)
        }
        bound = {name for name in names if any(name in file.binders for file in self._files.values())}
        if owners & bound or owners & {"", "cls"}:
            return True
        if not owners - {"self"}:
            return False
        needed = (step for steps in self.statements.values() for step in steps)
        shared = {name for step in needed if _binds_namespace(step) for name in step.binds}
        return any(shared & passed_names(step.node) for step in every)


def _works_by_text(statements: Iterable[Statement]) -> bool:
    """Whether they may reach a name through a string."""
    text = "\n".join({statement.passage.text for statement in statements})
    return any(word in text for word in _BY_TEXT_WORDS) and bool(_BY_TEXT.search(text))


def _binds_namespace(statement: Statement) -> bool:
    """Whether it may give a module or a class, rather than a plain function or number."""
    if statement.kind == "definition":
        return not statement.is_plain_def and isinstance(statement.node, ast.ClassDef)
    return statement.kind == "import" or bool(statement.uses.now or statement.uses.imports)


def _is_plainly_decorated(file: File, statement: Statement) -> bool:
    """A library's decorator only wraps. The student's own may do anything."""
    names = decorators(statement.node) if "@" in statement.passage.text and not statement.is_plain_def else ()
    return all(binder.kind == "import" for name in names for binder in file.binders.get(name, ()))


def _may_set_attributes(statement: Statement) -> bool:
    return any(
        sets_attributes(code) or {"setattr", "delattr"} & {*code.co_names} for code in nested(statement.code)
    )
