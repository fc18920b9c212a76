"""Work out which statements a name needs, and in which order to run them."""

import builtins
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator

from .history import History, Version
from .statements import Statement

END = 1 << 60  # the position from which a graded function sees the file

Bindings = dict[str, Version | None]


class Slice:
    """The statements that one name needs.

    A statement reads the values that names have at its own position. A function's body reads
    those at the position of whoever calls it, and for a graded call that is the end of the file.
    """

    def __init__(
        self, history: History, name: str, given: Collection[str], skipped: Collection[tuple[str, Statement]]
    ) -> None:
        self._history, self._given, self._skipped = history, given, skipped
        self.inputs: dict[Statement, Bindings] = {}  # in an order in which they can run
        self._carried: dict[Statement, set[str]] = {}  # what functions within its values may read
        self.finals: Bindings = {}
        # Depth first without recursion, since a chain of statements can be long.
        stack = [self._resolve([name], None, self.finals)]
        while stack:
            if statement := next(stack[-1], None):
                stack.append(self._add(statement))
            else:
                stack.pop()

    def in_order(self) -> Iterator[Statement]:
        """The file's order, except that what is used above its definition comes forward."""
        seen: set[Statement] = set()
        stack = [(statement, False) for statement in sorted(self.inputs, key=lambda each: -each.position)]
        while stack:
            statement, ready = stack.pop()
            if ready:
                yield statement
            elif statement not in seen:
                seen.add(statement)
                stack.append((statement, True))
                needed = [version.statement for version in self.inputs[statement].values() if version]
                stack += [(each, False) for each in sorted(needed, key=lambda each: -each.position)]

    def names(self) -> set[str]:
        """Every global that is read on the way."""
        return set().union(*(statement.uses[0] | statement.uses[1] for statement in self.inputs))

    def _add(self, statement: Statement) -> Iterator[Statement]:
        now, later, _ = statement.uses
        inputs = self.inputs.setdefault(statement, {})
        self._carried[statement] = carried = set(later)
        if now:
            yield from self._resolve(now, statement, inputs)
            for name in now:
                if version := inputs.get(name):
                    carried |= self._carried[version.statement]
                    if name in version.statement.defines:
                        carried.add(name)  # an instance or a subclass gains the methods added later

    def _resolve(
        self, names: Iterable[str], reader: Statement | None, found: Bindings
    ) -> Iterator[Statement]:
        """Fill `found` with what a reader sees, yielding each statement that has to be added first."""
        pending = sorted(names)
        followed = set()
        while pending:
            name = pending.pop()
            if name in found or name in self._given:
                continue
            found[name] = version = self.version(name, reader)
            if version:
                if version.statement not in self.inputs:
                    yield version.statement
                if version.statement not in followed:
                    followed.add(version.statement)
                    pending += sorted(self._carried[version.statement])

    def version(self, name: str, reader: Statement | None) -> Version | None:
        versions = self._history.versions(name)
        position = reader.position if reader else END
        above = bisect_left(versions, position, key=lambda version: version.position)
        if reader and versions and above == 0 and not hasattr(builtins, name):
            # Nothing above binds it. Cells get moved, so look below, though never at the reader itself.
            own = [index for index, version in enumerate(versions) if version.statement is reader]
            above = own[0] if own else len(versions)
        for index in range(above - 1, -1, -1):
            if (name, versions[index].statement) not in self._skipped:
                return versions[index]
        return None
