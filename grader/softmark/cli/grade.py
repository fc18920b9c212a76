"""`softmark grade`."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .base import FILE, Failure, course_option, main, open_course

if TYPE_CHECKING:
    from ..results import Report

FORMATS = ["text", "json", "junit", "github", "gradescope", "classroom50"]

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Grade on this Dask scheduler's workers."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use. Default: one per core."
)
sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run the code unconfined. Only for code that you trust."
)


@main.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, required=True, type=FILE, metavar="PATH...")
@click.option("--out", type=FILE, metavar="DIR", help="Write the pages and scores.csv here.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="What to print.")
@click.option(
    "--fail-under", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit 1 if any score is lower."
)
@click.option("--pattern", help="How the download names each student's work: 'hw2_{student}_{time}'.")
@click.option(
    "--submitted", metavar="TIME", help="When the work was handed in, if the download does not say."
)
@click.option("--groups", is_flag=True, help="Count one member's work for their whole group on the roster.")
@jobs_option
@scheduler_option
@click.option("--no-record", is_flag=True, help="Leave the gradebook as it is.")
@sandbox_option
@course_option
def grade(
    assignment: str,
    paths: tuple[Path, ...],
    out: Path | None,
    form: str,
    fail_under: float | None,
    pattern: str | None,
    submitted: str | None,
    groups: bool,
    jobs: int | None,
    scheduler: str | None,
    no_record: bool,
    no_sandbox: bool,
) -> None:
    """Grade LMS downloads, .py files, notebooks, folders and zips.

    In a folder, each file or subfolder is one student. The work and its results go into the gradebook.
    """
    from ..api.grading import grade

    with progress_bar("Grading") as progress:
        batch = grade(
            open_course(),
            assignment,
            paths,
            out=out,
            jobs=jobs,
            scheduler=scheduler,
            sandbox=not no_sandbox,
            record=not no_record,
            pattern=pattern,
            groups=groups,
            submitted=submitted,
            progress=progress,
        )
    _print(batch.reports, form)
    from ..formats.results import log_line

    say(filter(None, [batch.recorded, *batch.notes]), err=True)
    if out:
        click.echo(f"Open {out / 'index.html'}", err=True)
    if broken := [report for report in batch.reports if report.grader_error]:
        first = f"{broken[0].student}: {broken[0].grader_error}"
        raise Failure(log_line(f"The grader failed on {len(broken)} of {len(batch.reports)}. {first}"))
    if fail_under is not None:
        sys.exit(any(100 * (r.score or 0) < fail_under * r.max_score - 1e-9 for r in batch.reports))


def say(lines: Iterable[str], err: bool = False) -> None:
    """Print lines that may hold a student's text."""
    from ..formats.results import log_line

    click.echo("".join(f"{log_line(line)}\n" for line in lines), nl=False, err=err)


def _print(reports: Sequence["Report"], form: str) -> None:
    if form == "text":
        from ..reports.terminal import print_reports

        print_reports(reports)
    elif form == "json":
        from ..reports.record import to_dict

        # A CI runner obeys "##[" anywhere in a line; the escape reads back as the same text.
        click.echo(json.dumps([to_dict(report) for report in reports], indent=2).replace("##[", "##\\u005b"))
    else:
        from ..formats.results import append_step_summary, render

        click.echo(render(form, reports), nl=False)
        if form == "github":
            append_step_summary(reports)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No refresh thread and no redirection, since the graders are forks of this process.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, refresh=not done % (total // 100 + 1)
        )
