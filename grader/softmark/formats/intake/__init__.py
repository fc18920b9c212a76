"""From whatever was downloaded to one entry for each student. Nothing is extracted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timezone, tzinfo
from pathlib import Path

from ...course import Assignment
from ...errors import SoftmarkError
from ...submission.files import CODE
from ..moodle import Participant, read_worksheet
from ..roster import Student
from . import gradescope, lms, plain
from .matching import match_parcels
from .mixups import meant_for
from .pattern import compile_pattern, pattern_parcels
from .records import Entry, Intake, Parcel, Unmatched
from .storage import Node, UnreadableZip

__all__ = ["Entry", "Intake", "Unmatched", "collect", "meant_for"]

MAX_WRAPPERS = 5
WORKSHEETS = (".csv", ".tsv", ".xlsx")


def collect(
    paths: Sequence[Path],
    assignment: Assignment,
    roster: Sequence[Student] | None = None,
    pattern: str | None = None,
    zone: tzinfo = timezone.utc,
    *,
    groups: bool = False,
) -> Intake:
    """Find everyone's work in LMS downloads, zips, folders and files, and match it to the roster.

    A table among `paths` is the grading worksheet that goes with a Moodle download.
    zone: the course's, for times that state no offset.
    groups: whatever one member of a roster's group hands in counts for all of them.
    """
    for path in paths:
        if not path.exists():
            raise SoftmarkError(f"{path}: No such file or directory. Check the path.")
    tables = [path for path in paths if path.suffix.lower() in WORKSHEETS and path.is_file()]
    try:
        worksheet = [one for path in tables for one in read_worksheet(path)[1]]
    except SoftmarkError as error:
        raise SoftmarkError(f"{error} If this is a class list, load it with `softmark roster`.") from None
    splitter = _Splitter(compile_pattern(pattern) if pattern else None, worksheet, zone)
    given = [path for path in dict.fromkeys(paths) if path not in tables]
    if not given:
        raise SoftmarkError("There is nothing to grade. Name a file, a folder or a downloaded zip.")

    parcels: list[Parcel] = []
    others: dict[Path, int] = {}
    loose = []  # as `download/*` gives them
    for position, path in enumerate(given):
        node = Node.on_disk(path.resolve())
        if splitter.names(node):
            loose.append(node)
            continue
        try:
            found = splitter.open(node, assignment)
        except UnreadableZip:
            if len(given) == 1:
                raise
            found = None  # one student's damaged zip gets its own report, and stops nobody else
        if found is None:
            others[path] = position
        for parcel in found or []:
            parcel.position = position
            parcels.append(parcel)
    if (found := splitter.split(loose)) is None:
        others |= {node.path: 0 for node in loose}
    parcels += found or []
    if others and pattern:
        raise SoftmarkError(
            f"{next(iter(others))}: no name in it fits the pattern {pattern!r}. Correct the pattern."
        )
    if others:
        parcels += plain.plain_parcels(others, assignment, together=bool(roster))
    intake = match_parcels(parcels, roster or (), groups)
    intake.notes = splitter.notes
    return intake


@dataclass
class _Splitter:
    """Tells which kind of download a list of names is, and splits it."""

    pattern: re.Pattern[str] | None
    worksheet: list[Participant]
    zone: tzinfo
    notes: list[str] = field(default_factory=list)

    def names(self, node: Node) -> bool:
        """Whether this is itself one student's part of a download."""
        if self.pattern:  # a pattern as wide as `{student}_*` may fit the download's own name
            return node.name.lower().endswith(CODE) and bool(self.pattern.fullmatch(node.name))
        return lms.is_moodle([node]) or (not node.is_folder and lms.is_canvas([node]))

    def open(self, node: Node, assignment: Assignment) -> list[Parcel] | None:
        """None unless this folder or zip is a download, or a zip of a class."""
        zipped = not node.is_folder and node.name.lower().endswith(".zip")
        if not zipped and not node.is_folder:
            return None
        children: list[Node] = []
        for children in _levels(Node.inside(node.path) if zipped else node):
            if (parcels := self.split(children)) is not None:
                return parcels
        if zipped and not self.pattern and plain.is_class(children, assignment):
            return plain.zipped_parcels(children)
        return None

    def split(self, nodes: list[Node]) -> list[Parcel] | None:
        if self.pattern:
            parcels = pattern_parcels(nodes, self.pattern, self.zone)
        elif gradescope.is_gradescope(nodes):
            parcels = gradescope.gradescope_parcels(nodes)
        elif lms.is_moodle(nodes):
            parcels = lms.moodle_parcels(nodes, self.worksheet, self.zone)
        elif lms.is_canvas(nodes):
            parcels = lms.canvas_parcels(nodes)
        else:
            return None
        if not parcels:
            return None
        used = {(node.path, node.prefix) for parcel in parcels for node in parcel.nodes}
        self.notes += [
            f"{node.name} was not graded: the download does not say whose it is."
            for node in nodes
            if (node.path, node.prefix) not in used and node.may_be_work
        ]
        if self.worksheet and not any(parcel.submitted for parcel in parcels):
            self.notes.append(
                "The worksheet gave no submission times. Download it with Moodle set to English."
            )
        return parcels


def _levels(folder: Node) -> Iterator[list[Node]]:
    """What is in a folder, then what is in each lone folder that wraps the rest."""
    for _ in range(MAX_WRAPPERS):
        children = folder.children()
        yield children
        folders = [child for child in children if child.is_folder and not child.path.is_symlink()]
        if len(folders) != 1 or sum(child.may_be_work for child in children) != 1:
            return
        (folder,) = folders
