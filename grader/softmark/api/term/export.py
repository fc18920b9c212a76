"""Marks out: a plain table, the LMS's own file filled in, or a zip of feedback pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from os import PathLike
from pathlib import Path

from ...course import Course
from ...errors import SoftmarkError, did_you_mean
from ...formats.canvas import fill_gradebook
from ...formats.moodle import fill_worksheet
from ...formats.tables import Cell, write_csv
from ...formats.upload import Filled, Mark
from ...gradebook.book import Gradebook
from ...gradebook.explain import STATUSES, explain
from ...gradebook.marks import total
from ...gradebook.records import FinalMark, Status
from ...wording import some
from .feedback import write_feedback
from .marks import Marks, marks_in

TARGETS = ("csv", "canvas", "moodle", "feedback")


@dataclass(frozen=True)
class Exported:
    written: int  # rows of a plain table, marks in an LMS's file, or pages
    notes: list[str]


def export(
    course: Course,
    to: str,
    out: str | PathLike[str],
    names: Sequence[str] = (),
    *,
    download: str | PathLike[str] | None = None,
    columns: Sequence[str] = (),
    missing_as_zero: bool = False,
) -> Exported:
    """Write the final marks for `names`; by default, for whatever has any.

    download: Canvas's gradebook or Moodle's grading worksheet, to be filled in.
    columns: Canvas's name or number for each of `names`, where it is not the title.
    missing_as_zero: give 0 to whoever has handed in nothing and no longer may.
    """
    if to not in TARGETS:
        raise SoftmarkError(f"Marks cannot be exported to {to!r}.{did_you_mean(to, TARGETS)}")
    if (to in ("canvas", "moodle")) != (download is not None):
        raise SoftmarkError(
            "--from goes with --to canvas and --to moodle, and both need it. It is the gradebook that Canvas "
            "exports, or the grading worksheet that Moodle does."
        )
    if Path(out).is_dir():
        raise SoftmarkError(f"{out} is a folder. Name the file to write.")
    suffix = ".zip" if to == "feedback" else ".csv"
    if Path(out).suffix.lower() in {".csv", ".zip", ".xlsx", ".xls", ".ods", ".html", ".pdf"} - {suffix}:
        raise SoftmarkError(f"{out} would not open, as --to {to} writes a {suffix} file. Name it so.")
    with Gradebook(course) as book:
        marks = marks_in(book, names)
        if to in ("moodle", "feedback") and len(marks.assessments) > 1:
            choices = ", ".join(one.name for one in marks.assessments)
            raise SoftmarkError(f"A {to} export holds one assignment or quiz. Choose one of: {choices}.")
        if columns and (to != "canvas" or len(columns) != len(marks.assessments)):
            raise SoftmarkError("--column is for Canvas. Give one for each assignment or quiz that you name.")
        if missing_as_zero:
            _zero_missing(marks)
        out = Path(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        if to == "feedback":
            filled = write_feedback(book, marks.assessments[0], [row[0] for row in marks.rows.values()], out)
        elif download is None:
            filled = _write_table(marks, out)
        elif to == "moodle":
            filled = fill_worksheet(
                Path(download), out, {who: _for_lms(row[0]) for who, row in marks.rows.items()}
            )
        else:
            filled = _fill_canvas(marks, Path(download), out, columns)
    notes = list(marks.notes)
    if unplaced := ", ".join(student.id for student in filled.unplaced):
        notes.append(f"No row of {download} is surely theirs, so these marks were left out: {unplaced}.")
    return Exported(filled.written, [*notes, *filled.notes, *_without_marks(marks)])


def _zero_missing(marks: Marks) -> None:
    now = datetime.now(timezone.utc)
    for row in marks.rows.values():
        for at, (mark, assessment) in enumerate(zip(row, marks.assessments)):
            if mark.status is Status.MISSING and not (mark.due and now <= assessment.policy.closes(mark.due)):
                row[at] = replace(mark, score=0.0)


def _without_marks(marks: Marks) -> Iterator[str]:
    for at, assessment in enumerate(marks.assessments):
        for status in (Status.MISSING, Status.WAITING, Status.UNMARKED):
            found = [
                row[at] for row in marks.rows.values() if row[at].status is status and row[at].score is None
            ]
            if found:
                who = some([mark.student for mark in found])
                yield f"{assessment.name} has no mark for {who}: {STATUSES[status]}."


def _write_table(marks: Marks, out: Path) -> Filled:
    def cells(row: Sequence[FinalMark]) -> Iterator[Cell]:
        yield from ("EX" if mark.status is Status.EXCUSED else mark.score for mark in row)
        yield from total(row)
        yield "; ".join(f"{mark.assessment}: {why}" for mark in row if (why := explain(mark)))

    header = [
        "student",
        "name",
        "email",
        *(one.name for one in marks.assessments),
        "total",
        "out_of",
        "notes",
    ]
    write_csv(out, header, ([who.id, who.name, who.email, *cells(row)] for who, row in marks.rows.items()))
    return Filled(len(marks.rows))


def _fill_canvas(marks: Marks, download: Path, out: Path, columns: Sequence[str]) -> Filled:
    titles = list(columns) or [one.title for one in marks.assessments]
    if twice := [title for title in titles if titles.count(title) > 1]:
        raise SoftmarkError(
            f"Two marks would go in the column {twice[0]!r}. "
            "Give them different titles, or name their columns with `softmark export --column`."
        )
    by_title = {
        title: {who: _for_lms(row[at]) for who, row in marks.rows.items()} for at, title in enumerate(titles)
    }
    return fill_gradebook(download, out, by_title)


def _for_lms(mark: FinalMark) -> Mark:
    comments = dict.fromkeys([explain(mark), *(one.reason for one in mark.staff_marks)])
    return Mark(mark.score, mark.max_score, mark.status is Status.EXCUSED, "; ".join(filter(None, comments)))
