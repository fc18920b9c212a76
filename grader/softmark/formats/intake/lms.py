"""Split the downloads of Canvas and Moodle, which say in each name whose work it is."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo

from ..feedback import SUFFIXES
from ..moodle import Participant, numbered
from ..roster import Student
from .records import Parcel, Sender
from .storage import Node
from .times import parse_time

# okaforada_LATE_4821_90317_hw2.ipynb, LATE_anon_x7Kq2_90317_hw2.py, okaforada_4821_text.html
CANVAS = re.compile(
    r"(?:(?P<anonymous>(?:LATE_)?anon_(?P<code>[A-Za-z0-9]{5}))|(?P<name>[^\s.]*?)_(?P<late>LATE_)?(?P<user>\d+))"
    r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
# Ada Okafor_5512_assignsubmission_file, which is a folder, or is followed by _hw2.ipynb
MOODLE = re.compile(
    r"(?P<name>.*?)_(?:(?P<number>\d+)_)?assignsubmission_[a-z]+_?(?P<file>.*)",
    re.DOTALL,
)


def is_canvas(nodes: Sequence[Node]) -> bool:
    """In Canvas a number has one owner, which is not so in `ada_2026_10_hw.py` and `ben_2026_10_hw.py`."""
    found = [parts for node in nodes if (parts := CANVAS.fullmatch(node.name))]
    users = {(parts["user"], parts["name"]) for parts in found if parts["user"]}
    return _most(CANVAS, nodes) and len(dict(users)) == len(users)


def is_moodle(nodes: Sequence[Node]) -> bool:
    return _most(MOODLE, nodes)


def _most(spelling: re.Pattern[str], nodes: Sequence[Node]) -> bool:
    """One oddly named file must not change how a whole class is read, in either direction."""
    fits = [bool(spelling.fullmatch(node.name)) for node in nodes]
    return sum(fits) > sum(node.may_be_work for node, fit in zip(nodes, fits) if not fit)


def canvas_parcels(nodes: Sequence[Node]) -> list[Parcel]:
    parcels: dict[str, Parcel] = {}
    replies: dict[str, tuple[int, str]] = {}
    for node in nodes:
        if not (parts := CANVAS.fullmatch(node.name)):
            continue
        label = f"anon_{parts['code']}" if parts["anonymous"] else f"{parts['name']}_{parts['user']}"
        known = Student("", parts["name"] or "", canvas_id=parts["user"] or "")
        late = bool(parts["late"]) or node.name.startswith("LATE_")
        parcel = parcels.setdefault(label, Parcel([Sender(label, known)], [], late=late))
        parcel.nodes.append(node.called(parts["file"]))
        if parts["upload"]:
            # Canvas takes back a file whose name has the numbers of a student and of their upload.
            suffix = next((one for one in SUFFIXES if node.name.lower().endswith(one)), ".html")
            reply = (*SUFFIXES, ".html").index(suffix), f"{node.name[: parts.start('file')]}feedback{suffix}"
            replies[label] = min(reply, replies.get(label, reply))
            parcel.senders = [Sender(label, known, replies[label][1])]
            parcel.serial = max(parcel.serial or 0, int(parts["upload"]))
    return list(parcels.values())


def moodle_parcels(nodes: Sequence[Node], worksheet: Sequence[Participant], zone: tzinfo) -> list[Parcel]:
    """The names hold no id, and no time. The grading worksheet, if there is one, supplies both."""
    owned: dict[tuple[str, str], list[Node]] = {}
    for node in nodes:
        if parts := MOODLE.fullmatch(node.name):
            owned.setdefault((parts["name"], parts["number"] or ""), []).append(node.called(parts["file"]))
    by_number = {one.number: one for one in worksheet}
    groups: dict[str, list[Participant]] = {}
    for one in worksheet:
        groups.setdefault(_letters(one.student.group), []).append(one)
    # Without a roster a name serves as the id, unless it is shared or hidden.
    names = Counter([one.student.name for one in worksheet] or [name for name, _ in owned])

    def label(known: Student, number: str) -> str:
        unique = known.name not in ("", "Participant") and names[known.name] == 1
        return known.name if unique else numbered(known.name, number)

    parcels = []
    for (name, number), own in owned.items():
        # A group's number may equal a participant's, so the name must agree too.
        members = groups.get(_letters(name), []) if _letters(name) else []
        person = by_number.get(number)
        if person and not members and _letters(person.student.name) in _letters(name):
            members = [person]
        # Moodle goes by the download's number, even a group's. Before 4.1 it needs the last `_`.
        folder = re.sub(r"[^\w '-]|_", "", name) + f"_{number}_assignsubmission_file_"
        people = [(one.student, one.number) for one in members] or [(Student("", name), number)]
        senders = [
            Sender(label(*one), one[0], f"{folder}/feedback.html" if number else None) for one in people
        ]
        times = [time for one in members if (time := parse_time(one.submitted, zone))]
        parcels.append(Parcel(senders, own, max(times, default=None)))
    return parcels


def _letters(name: str) -> str:
    """Moodle drops from a name whatever a file name cannot hold."""
    return "".join(filter(str.isalnum, name))
