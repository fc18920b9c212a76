"""Prove a course sound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..course import Course
from ..errors import SoftmarkError, did_you_mean
from ..grading.judge import open_launcher
from ..grading.verify import has_solution, verify_assignment
from ..kit.release import handout_body
from ..sandbox.forked import NoSandbox

DEFAULT_SEEDS = 10


@dataclass(frozen=True)
class Verified:
    subject: str  # such as "assignment trees"
    failures: Sequence[str]  # each with its seed and its fix
    note: str = ""


def verify(course: Course, names: Sequence[str] = (), *, seeds: int = DEFAULT_SEEDS) -> Iterator[Verified]:
    """Check the named assignments, quizzes, questions and topics; by default, all of them."""
    assignments = course.settings.assignments
    for name in names:
        if name not in assignments:
            raise SoftmarkError(f"Nothing in the course is named {name!r}.{did_you_mean(name, assignments)}")
    for name in assignments:
        if name in names or not names:
            yield _assignment(course, name, seeds)


def _assignment(course: Course, name: str, seeds: int) -> Verified:
    assignment = course.assignment(name)
    handout_body(assignment)  # its maths renders and its figures exist
    notes = [] if has_solution(assignment) else ["no worked solution to try"]
    try:
        launcher = open_launcher(assignment, sandbox=True)
    except NoSandbox:  # this is all the owner's own code
        launcher = open_launcher(assignment, sandbox=False)
        notes.append("run without a sandbox, as this machine has none")
    failures = verify_assignment(assignment, course.secret, seeds, launcher)
    return Verified(f"assignment {name}", failures, "; ".join(notes))
