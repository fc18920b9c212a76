"""The output folder: a page and a record for each student, and the class page and scores for staff."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from statistics import fmean, median

import msgspec

from ..filenames import safe_filenames
from ..model.report import Report
from ..outputs import Output
from ..tables.table import write_csv
from .formats.record import to_dict
from .pages import environment, render


class ReportFolder:
    """Make it before anything is graded or recorded: it refuses a folder that holds anything in the way."""

    def __init__(self, out: Path, work: str, *, force: bool = False) -> None:
        self._output = Output(out, f"the reports of {work}", force=force)
        self._output.claim("index.html", "scores.csv", "students/*.html", "students/*.json")

    def write(self, title: str, reports: Sequence[Report], notes: Sequence[str] = ()) -> None:
        """`notes` are for staff. Only what is under students/ is safe to hand back."""
        with self._output as output:
            _write(output, title, reports, notes)


def _write(output: Output, title: str, reports: Sequence[Report], notes: Sequence[str]) -> None:
    stems = safe_filenames(report.student for report in reports)
    # Most of a class's items are equal to others, and need drawing only once.
    card = lru_cache(1024)(vars(environment().get_template("feedback.html").module)["card"].__call__)
    for report in reports:
        stem, record = stems[report.student], msgspec.json.encode(to_dict(report))
        page = render("report.html", report=report, card=card)
        output.write(f"students/{stem}.html", page.encode(errors="replace"))
        output.write(f"students/{stem}.json", msgspec.json.format(record) + b"\n")

    names = list(dict.fromkeys(item.name for report in reports for item in report.items))
    write_csv(output.draft("scores.csv"), ["student", "score", "max_score", *names], _rows(reports, names))
    scores = [score for report in reports if (score := report.score) is not None]
    mistakes = Counter(
        (item.name, item.mistake) for report in reports for item in report.items if item.mistake
    )
    environment().get_template("class.html").stream(
        title=title,
        reports=reports,
        names=names,
        stems=stems,
        cells=lambda report: map({item.name: item for item in report.items}.get, names),
        notes=[*notes, *_staff_notes(reports)],
        mean=fmean(scores) if scores else None,
        median=median(scores) if scores else None,
        mistakes=mistakes.most_common(10),
        repairs=[(report.student, item) for report in reports for item in report.items if item.repair],
    ).dump(str(output.draft("index.html")), errors="replace")


def _staff_notes(reports: Sequence[Report]) -> Iterator[str]:
    if names := dict.fromkeys(item.name for report in reports for item in report.items if item.in_worker):
        yield f"The tests of {', '.join(names)} run beside the student's code, which could tamper with them."
    for report in reports:
        if report.grader_error:
            yield f"{report.student} has no score, because the grader failed: {report.grader_error}"
        if report.problem:
            yield f"{report.student} is unreadable: {report.problem}"
        if suspects := [item.name for item in report.items if item.hard_coded]:
            yield f"{report.student} may have hard-coded the public answers of {', '.join(suspects)}."


def _rows(reports: Iterable[Report], names: list[str]) -> Iterable[list[str | float | None]]:
    for report in reports:
        scores = {item.name: item.score for item in report.items}
        yield [report.student, report.score, report.max_score, *map(scores.get, names)]
