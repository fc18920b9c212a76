"""Work that no LMS named: files, folders, git clones, and a zip of them."""

import os
import re
from collections.abc import Sequence
from itertools import islice, takewhile
from pathlib import Path, PurePosixPath

from ...course import Assignment
from ...errors import SoftmarkError
from ...submission.files import CODE, find_entries
from ..roster import Student
from .records import Parcel, Sender
from .storage import Node


def is_class(nodes: Sequence[Node], assignment: Assignment) -> bool:
    """Whether a zip holds the work of several students, rather than one student's files."""
    if any(node.name.lower() == assignment.name.lower() + suffix for node in nodes for suffix in CODE):
        return False
    defines = re.compile(rf"(def|class) +({'|'.join(assignment.points)})\b".encode())

    def answers(node: Node) -> bool:
        try:
            return any(
                name.lower().endswith(".zip") or (name.lower().endswith(CODE) and defines.search(data))
                for name, data in node.read_files().items()
            )
        except SoftmarkError:
            return True

    return len(list(islice(filter(answers, nodes), 2))) == 2


def zipped_parcels(nodes: Sequence[Node]) -> list[Parcel]:
    """Each file or folder is a student, named by its stem."""
    owned: dict[str, list[Node]] = {}
    for node in nodes:
        owned.setdefault(_stem(node), []).append(node)
    return [Parcel([Sender(stem, Student(stem))], own) for stem, own in owned.items()]


def plain_parcels(paths: dict[Path, int], assignment: Assignment, together: bool) -> list[Parcel]:
    """`paths` have their positions. With `together`, ada.py and ada.ipynb are one handing-in."""
    positions = {path.resolve(): position for path, position in paths.items() if path.is_dir()}
    entries = find_entries(list(paths), assignment.name)
    clones = [entry.path.name for entry in entries if os.path.isdir(entry.path / ".git")]
    shared = _shared_start(clones)
    # Repositories are named like ml-trees-ada, and a student's own name may have hyphens too.
    prefix = re.compile(rf"(.*?\b{re.escape(assignment.name)}|{re.escape(shared)})-", re.IGNORECASE)
    parcels: dict[object, Parcel] = {}
    for entry in entries:
        node = Node.on_disk(entry.path)
        stem = _stem(node)
        found = prefix.match(stem) if node.is_folder else None
        known = Student(stem, name=stem[found.end() :] if found else "")
        position = positions.get(entry.path.parent, 0)
        key = (entry.path.parent, stem) if together else entry.path
        parcels.setdefault(key, Parcel([Sender(entry.student, known)], [], position=position)).nodes.append(
            node
        )
    return list(parcels.values())


def _shared_start(names: list[str]) -> str:
    """The hyphenated words that two or more names all start with."""
    columns = zip(*(name.split("-")[:-1] for name in names)) if len(names) > 1 else ()
    return "-".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _stem(node: Node) -> str:
    return node.name if node.is_folder else PurePosixPath(node.name).stem
