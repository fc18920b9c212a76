"""Grade submitted code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ..course import Course
from ..grading.batch import grade_all
from ..grading.tasks import prepare_key
from ..results import Report
from ..submission.files import find_entries

Place = str | PathLike[str]
Progress = Callable[[int, int], None]  # how many are done, of how many


@dataclass(frozen=True)
class Batch:
    reports: Sequence[Report]  # by student
    notes: Sequence[str] = ()  # for staff


def grade(
    course: Course,
    assignment: str,
    paths: Place | Sequence[Place],
    *,
    out: Place | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    record: bool = True,
    progress: Progress | None = None,
) -> Batch:
    """Grade files, folders and zips on all cores. `out` gets the pages and scores.csv."""
    places = [Path(path) for path in ([paths] if isinstance(paths, (str, PathLike)) else paths)]
    key = prepare_key(course.assignment(assignment), course.secret)
    entries = find_entries(places, assignment)
    if out is not None:
        Path(out).mkdir(parents=True, exist_ok=True)  # fail now, not after the grading
    reports = []
    for _, report in grade_all(key, (entry.read() for entry in entries), len(entries), sandbox, jobs):
        reports.append(report)
        if progress:
            progress(len(reports), len(entries))
    batch = Batch(sorted(reports, key=lambda report: report.student))
    if out is not None:
        from ..reports.folder import write_reports

        write_reports(Path(out), key.assignment.settings.title, batch.reports, batch.notes)
    return batch
