"""Read students' functions in forks that have limits, so that no file can stop the analysis."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

from ..course import Assignment
from ..errors import SoftmarkError
from ..sandbox.bounded import bounded
from ..sandbox.process import Stopped
from ..submission.files import Submission
from ..submission.source import Unreadable, read_source
from .fingerprints import Definition, Form, definitions, long_forms

BATCH, BATCH_BYTES = 50, 4 << 20  # submissions to a fork
SECONDS, MEMORY_MB = 2, 256  # for each fork
MAX_LISTING = 4000  # characters

_TOO_MUCH = (Stopped, SoftmarkError, RecursionError)
Forms = Iterator[tuple[str, list[Form] | None]]


def read_forms(assignment: Assignment, submissions: Iterable[Submission]) -> Forms:
    """Each student, with the forms of their long functions, or None if their code broke a limit."""
    batch: list[Submission] = []
    held = 0
    for submission in submissions:
        batch.append(submission)
        held += sum(map(len, submission.files.values()))
        if len(batch) == BATCH or held > BATCH_BYTES:
            yield from _read_batch(assignment, batch)
            batch, held = [], 0
    yield from _read_batch(assignment, batch)


def read_code(assignment: Assignment, submission: Submission, function: str) -> str:
    """The start of one function, to show. Empty if it is not a plain definition, or breaks a limit."""

    def job() -> str:
        found = _definitions(assignment, submission).get(function)
        return found.code[:MAX_LISTING].encode(errors="replace").decode() if found else ""

    try:
        return bounded(job, str, SECONDS, MEMORY_MB)
    except _TOO_MUCH:
        return ""


def _read_batch(assignment: Assignment, batch: Sequence[Submission]) -> Forms:
    """When a batch breaks a limit, each submission gets a fork of its own."""

    def forms(submission: Submission) -> list[Form] | None:
        try:
            return long_forms(_definitions(assignment, submission))
        except RecursionError:
            return None

    try:
        found = bounded(lambda: list(map(forms, batch)), list[list[Form] | None], SECONDS, MEMORY_MB)
        yield from zip((one.student for one in batch), found)
    except _TOO_MUCH:
        for one in batch:
            yield from _read_batch(assignment, [one]) if len(batch) > 1 else [(one.student, None)]


def _definitions(assignment: Assignment, submission: Submission) -> dict[str, Definition]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the parser's remarks on their code
            return definitions(read_source(submission, assignment.name, list(assignment.points)))
    except Unreadable:  # grading has reported it
        return {}
