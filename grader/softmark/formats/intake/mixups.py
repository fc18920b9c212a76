"""Notice a download that belongs to another assignment, before it takes the place of anybody's marks."""

import re
from collections.abc import Sequence

from ...course import Assignment, Course
from ...submission.files import CODE
from .records import Entry

SAMPLE = 15
_DEFINITION = re.compile(rb"(?:def|class) +(\w+)")


def meant_for(course: Course, chosen: Assignment, entries: Sequence[Entry]) -> Assignment | None:
    """Another assignment that most of a class answers instead. One student's wrong file is their own slip."""
    sample = [_defined(entry) for entry in entries[:: len(entries) // SAMPLE + 1]]
    asked = set(chosen.points)
    astray = [names for names in sample if 2 * len(names & asked) < len(asked)]
    if len(sample) < 2 or 2 * len(astray) <= len(sample):
        return None

    def answering(other: Assignment) -> int:
        own = set(other.points)
        return sum(
            2 * len(names & own) > len(own) and len(names & own - asked) > len(names & asked - own)
            for names in astray
        )

    best = max(course.assignments, key=answering)
    return best if 2 * answering(best) > len(sample) else None


def _defined(entry: Entry) -> set[str]:
    code = (data for name, data in entry.read().files.items() if name.lower().endswith(CODE))
    return {name.decode() for data in code for name in _DEFINITION.findall(data)}
