"""Work that no LMS named: files, folders, git clones, and a zip of them."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, takewhile
from operator import attrgetter
from pathlib import Path, PurePosixPath

from ..course import Assignment
from ..course.starter import starter_files, starter_names
from ..errors import SoftmarkError
from ..loaders.files import CODE, is_junk, printable_name
from ..model.student import Student
from ..tables.samples import sample_author
from .listing import GLANCE_BYTES, Node, defined_names
from .uploads import Upload

SAMPLE = 30  # files or folders that are looked into
_BLANK = re.compile(rb"raise NotImplementedError|= \.\.\.")


def is_class(nodes: Sequence[Node], assignment: Assignment) -> bool:
    """Whether a zip's files look like the work of several students, rather than one student's."""
    if has_starter_name(nodes, assignment):
        return False

    asked = {name.partition(".")[0] for name in assignment.points}

    def answers(node: Node) -> bool:
        zipped = any(member.lower().endswith(".zip") for member in node.members or ())
        return zipped or not defined_names([node]).isdisjoint(asked)

    sample = list(filter(answers, [node for node in nodes if node.may_be_work][:SAMPLE]))
    # One student's modules answer different exercises, and two students' answer the same.
    modules = [defined_names([node]) & asked for node in sample if node.name.lower().endswith(".py")]
    are_parts = len(modules) == len(sample) and sum(map(len, modules)) == len(set().union(*modules))
    return len(sample) > 1 and not are_parts


def has_starter_name(nodes: Sequence[Node], assignment: Assignment) -> bool:
    return not starter_names(assignment).isdisjoint(node.name.lower() for node in nodes)


def stray_stubs(nodes: Sequence[Node], assignment: Assignment) -> list[Node]:
    """The blank starter files among a class's work. Beside `check.py`, they are part of a student's kit."""
    names = starter_names(assignment)
    starters = [node for node in nodes if node.name.lower() in names]
    others = [node for node in nodes if node not in starters]
    if not starters or any(node.name == "check.py" for node in others) or not is_class(others, assignment):
        return []
    with suppress(SoftmarkError):
        blanks = len(_BLANK.findall(b"\n".join(starter_files(assignment).values())))
        if blanks and all(len(_BLANK.findall(node.code(GLANCE_BYTES))) == blanks for node in starters):
            return starters
    return []


def holds_own_name(folder: Node, children: Sequence[Node]) -> bool:
    """As ben.zip holds ben.py."""
    own = {f"{_stem(folder)}{suffix}".casefold() for suffix in CODE}
    return any(child.name.casefold() in own for child in children)


def zipped_uploads(nodes: Sequence[Node]) -> list[Upload]:
    """Each file or folder is a student, named by its stem."""
    owned: dict[str, list[Node]] = {}
    for node in nodes:
        owned.setdefault(_stem(node), []).append(node)
    return [Upload(stem, Student(stem), tuple(own)) for stem, own in owned.items()]


def plain_uploads(paths: dict[Path, int], assignment: Assignment, together: bool) -> list[Upload]:
    """`paths` have their positions. With `together`, ada.py and ada.ipynb are one handing-in."""
    positions = {path.resolve(): position for path, position in paths.items() if path.is_dir()}
    stubs = [
        stub.path for path in positions for stub in stray_stubs(Node.on_disk(path).children(), assignment)
    ]
    submissions = find_submissions(list(paths), starter_names(assignment), stubs)
    clones = [path.name for path in submissions.values() if os.path.isdir(path / ".git")]
    shared = _shared_start(clones)
    # Repositories are named like ml-trees-ada, and a student's own name may have hyphens too.
    prefix = re.compile(rf"(.*?\b{re.escape(assignment.name)}|{re.escape(shared)})-", re.IGNORECASE)
    uploads: dict[object, Upload] = {}
    for student, path in submissions.items():
        node = Node.on_disk(path)
        stem = _stem(node)
        found = prefix.match(stem) if node.is_folder else None
        known = Student(stem, name=stem[found.end() :] if found else "")
        sample = sample_author(path)
        position = positions.get(path.parent, 0)
        key = (path.parent, stem) if together else path
        first = Upload(student, sample or known, (), position=position, is_sample=sample is not None)
        upload = uploads.get(key, first)
        uploads[key] = replace(upload, nodes=(*upload.nodes, node))
    return list(uploads.values())


def find_submissions(
    paths: Sequence[Path], kit: Collection[str], ignored: Collection[Path] = ()
) -> dict[str, Path]:
    """Each student's file or folder under these paths, sorted by their names, which all differ.

    A folder that holds one of the names in `kit` is one student's.
    """
    found: dict[Path, str] = {}
    for path in paths:
        try:
            found.update(_students(path, kit, ignored))
        except OSError as error:
            raise SoftmarkError(f"{path}: {error.strerror}. Check the path.") from error
    # Names are compared without case, because they become file names.
    names = {path: found[path] for path in sorted(found, key=attrgetter("parts"))}
    for depth in range(1, max((len(path.parts) for path in names), default=0) + 1):
        uses = Counter(name.casefold() for name in names.values())
        # Namesakes are told apart by their suffixes, and then by the folders that they lie in.
        for path in [path for path, name in names.items() if uses[name.casefold()] > 1]:
            names[path] = printable_name("-".join(path.parts[1:][-depth:]))
    owners, taken = {}, set()
    for path, name in names.items():
        name = name if uses[name.casefold()] < 2 else printable_name(path.name)
        spellings = chain([name], (f"{name} ({number})" for number in count(2)))
        student = next(spelling for spelling in spellings if spelling.casefold() not in taken)
        taken.add(student.casefold())
        owners[student] = path
    return {student: owners[student] for student in sorted(owners, key=str.casefold)}


def _students(given: Path, kit: Collection[str], ignored: Collection[Path]) -> dict[Path, str]:
    path = given.resolve(strict=True)
    if not path.is_dir():
        return {path: printable_name(given.stem)}
    with os.scandir(path) as scan:
        children = [child for child in scan if not is_junk(child.name) and path / child.name not in ignored]
    if not children:
        raise SoftmarkError(f"{given} holds no submissions. Give a file, a zip or a folder of them.")
    if any(child.name.lower() in kit for child in children):
        return {path: printable_name(path.name)}
    return {
        path / child.name: printable_name(child.name if child.is_dir() else Path(child.name).stem)
        for child in children
    }


def _shared_start(names: list[str]) -> str:
    """The hyphenated words that two or more names all start with."""
    columns = zip(*(name.split("-")[:-1] for name in names)) if len(names) > 1 else ()
    return "-".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _stem(node: Node) -> str:
    return node.name if node.is_folder else PurePosixPath(node.name).stem
