"""`softmark insights`."""

from pathlib import Path

import click

from .base import FILE, course_option, main, open_course
from .output import say


@main.command()
@click.argument("names", nargs=-1, metavar="[WORK]...")
@click.option("--out", type=FILE, metavar="FILE", help="The page. Default: .softmark/insights.html.")
@course_option
def insights(names: tuple[str, ...], out: Path | None) -> None:
    """Chart the class's results, and say what to reteach.

    WORK is an assignment or a quiz. Default: all that has been graded. The page is for staff only.
    """
    from ..api.insights import class_insights

    course = open_course()
    out = out or course.state / "insights.html"  # it names students, so it stays out of version control
    lines = []
    for one in class_insights(course, names, out).assessments:
        lines.append(f"{one.name}: mean {one.distribution.mean:.0%} in a class of {one.students}.")
        lines += [f"  Reteach {m.item}: {m.name.replace('_', ' ')} ({m.share:.0%})." for m in one.reteach]
    say([*lines, f"Open {out}"])
