"""List a folder or a zip in the same way, and read one student's part of it when asked."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ..errors import SoftmarkError
from ..loaders.files import CODE, MAX_BYTES, is_junk, printable_name, read_files, read_within_limits
from ..loaders.zips import MB, Zip

MAX_MEMBERS = 500_000
GLANCE_BYTES, GLANCE_FILES = 4 * MB, 50


class UnreadableZip(SoftmarkError):
    """A zip whose files cannot even be listed."""


@dataclass(frozen=True, slots=True)
class Node:
    """A file or a folder: on disk, or inside the zip at `path`."""

    name: str
    path: Path
    is_folder: bool
    members: tuple[str, ...] | None = None  # in the zip: the file itself, or all that lie under the folder
    prefix: str = ""  # in the zip: what the names of a folder's members start with

    @classmethod
    def on_disk(cls, path: Path) -> "Node":
        return cls(printable_name(path.name), path, path.is_dir())

    @classmethod
    def inside(cls, path: Path) -> "Node":
        """A zip, seen as a folder."""
        try:
            members = _open(path).members
        except SoftmarkError as error:
            raise UnreadableZip(f"{error} If it is a download, fetch it again.") from None
        return cls(path.stem, path, True, tuple(name for name in members if not is_junk(name)))

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")

    @property
    def may_be_work(self) -> bool:
        return self.is_folder or self.name.lower().endswith((*CODE, ".zip"))

    def children(self) -> list["Node"]:
        if self.members is None:
            names = sorted(os.listdir(self.path))
            return [Node.on_disk(self.path / name) for name in names if not is_junk(name)]
        under: dict[tuple[str, str], list[str]] = defaultdict(list)
        for member in self.members:
            name, slash, _ = member.removeprefix(self.prefix).partition("/")
            under[name, slash].append(member)
        return [
            Node(name, self.path, bool(slash), tuple(members), self.prefix + name + slash)
            for (name, slash), members in sorted(under.items())
        ]

    def called(self, name: str | None) -> "Node":
        """A file under the name that its student gave it, before an LMS added its own."""
        return replace(self, name=name) if name else self

    def read_bytes(self, limit: int) -> bytes:
        if self.members is not None:
            return _open(self.path).read(self.members[0], limit)
        if self.path.stat().st_size > limit:
            raise SoftmarkError(f"{self.path} is larger than {limit // MB} MB.")
        return self.path.read_bytes()

    def code(self, limit: int) -> bytes:
        """Up to `limit` bytes of its code files, run together."""
        if self.members is None:
            found = (data for name, data in self.read_files().items() if name.lower().endswith(CODE))
            return b"\n".join(found)[:limit]
        archive, code = _open(self.path), b""
        for member in [member for member in self.members if member.lower().endswith(CODE)][:GLANCE_FILES]:
            with suppress(SoftmarkError):
                code += archive.read(member, limit - len(code))
        return code

    def read_files(self) -> dict[str, bytes]:
        if self.members is None:
            return {
                name if self.is_folder else self.name: data for name, data in read_files(self.path).items()
            }
        archive = _open(self.path)
        members = {member.removeprefix(self.prefix) or self.name: member for member in self.members}
        sizes = {name: archive.members[member].file_size for name, member in members.items()}
        return read_within_limits(sizes, lambda name: archive.read(members[name], sizes[name]))


def mostly_named(spelling: re.Pattern[str], nodes: Sequence[Node]) -> bool:
    """One oddly named file must not change how a whole class is read, in either direction."""
    fits = [bool(spelling.fullmatch(node.name)) for node in nodes]
    return sum(fits) > sum(node.may_be_work for node, fit in zip(nodes, fits) if not fit)


def defined_names(nodes: Sequence[Node]) -> set[str]:
    """The functions, classes and top-level variables in one student's code, at a glance.

    This runs unconfined, so it takes a bounded number of bytes, parses nothing, and opens no inner zip.
    """
    code = b""
    for node in nodes[:GLANCE_FILES]:
        with suppress(SoftmarkError):
            code += node.code(GLANCE_BYTES - len(code))
    code = re.sub(rb'"image/png": ?"[\w+/=]*', b"", code)  # saved plots are most of a lab, and slow to search
    found = re.findall(
        rb'(?:def|class) +(\w+)|(?:^|"|\\n)(\w+) *=', code, re.M
    )  # a notebook's lines are quoted
    return {(defined or assigned).decode() for defined, assigned in found}


def read_all(nodes: Sequence[Node]) -> dict[str, bytes]:
    """One student's files. A report or data set that is too large is left out, and costs nothing."""
    found: dict[str, bytes] = {}
    room = MAX_BYTES
    for node in sorted(nodes, key=lambda node: not node.may_be_work):
        try:
            read = node.read_files()
            if (size := sum(map(len, read.values()))) > room:
                raise SoftmarkError(f"The files come to more than {MAX_BYTES // MB} MB. Leave out data sets.")
        except SoftmarkError:
            if node.may_be_work or not found:
                raise
            continue
        room -= size
        folder = f"{len(found)}/" if found.keys() & read.keys() else ""  # neither file may hide the other
        found |= {folder + name: data for name, data in read.items()}
    return found


def _open(path: Path) -> Zip:
    """A zip is indexed once in each process, not once for each student. Forks must not share its offset."""
    status = path.stat()
    return _indexed(path, os.getpid(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=16)
def _indexed(path: Path, *_identity: int) -> Zip:
    return Zip(path, path.name, MAX_MEMBERS)
