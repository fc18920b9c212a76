"""The roster, and what staff decide about a student's work."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .base import FILE, main, open_term
from .output import say

if TYPE_CHECKING:
    from ..api.term import Term
    from ..model.mark import FinalMark


def decision(command: Callable[..., None]) -> Any:
    """What the commands that decide something share."""
    undo = click.option("--undo", is_flag=True, help="Withdraw it. The history keeps both steps.")
    reason = click.option("--reason", default="", help="Kept in the history. Students do not see it.")
    return main.command()(click.argument("name", metavar="WORK")(reason(undo(command))))


@main.command()
@click.argument("file", required=False, type=FILE)
@click.option("--add", is_flag=True, help="Enrol these students, and drop nobody.")
def roster(file: Path | None, add: bool) -> None:
    """Load the class list, or show it.

    FILE is a CSV or xlsx file, or an LMS's own export. Whoever it leaves out is dropped, and keeps their
    records in case they return.
    """
    if file is None:
        students = open_term().roster()
        say("  ".join(filter(None, (who.id, who.name, who.email, who.group))) for who in students)
        say([] if students else ["There is no roster. Load one with `softmark roster FILE`."], err=True)
        return
    change = open_term().set_roster(file, add=add)
    say([f"{change.enrolled} enrolled: {len(change.added)} added, {len(change.dropped)} dropped."])
    if len(change.added) < change.enrolled:
        say(f"Added {who.id} {who.name}".strip() for who in change.added)
    say(f"Dropped {who.id} {who.name}".strip() for who in change.dropped)
    say(f"Moved {who} from {old or 'no group'} to {new}." for who, (old, new) in change.moved.items())
    say([f"No longer in a group: {', '.join(change.ungrouped)}."] if change.ungrouped else [])
    say(f"The records of {old} are now those of {new}." for old, new in change.renamed.items())
    say(
        f"{who} has records but is not on the roster, so is left out of the marks." for who in change.unlisted
    )


@decision
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@click.option("--days", type=int, metavar="N", help="Days after the deadline, at the same time of day.")
@click.option("--until", metavar="DATE", help="The new deadline, in the course's time zone.")
def extend(undo: bool, days: int | None, until: str | None, **what: Any) -> None:
    """Give students a later deadline.

    WORK is an assignment or a quiz. Work that was already handed in is judged by the new deadline.
    """
    term = open_term()
    _show(
        term, term.withdraw(kind="extension", **what) if undo else term.extend(days=days, until=until, **what)
    )


@decision
@click.argument("student")
@click.argument("points", required=False)
@click.option("--extra-credit", is_flag=True, help="Allow more than the maximum.")
def override(name: str, student: str, points: str | None, undo: bool, **options: Any) -> None:
    """Set a student's final mark, with a reason.

    POINTS is a number, or a percentage such as 85%. No penalty or new attempt changes it. If the work's
    points change, it keeps its share of them.
    """
    if undo == (points is not None):
        raise click.UsageError("Give either POINTS or --undo.")
    term = open_term()
    if points is None:
        _show(term, term.withdraw(name, student, "override", reason=options["reason"]))
    else:
        _show(term, [term.override(name, student, points, **options)])


@decision
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
def excuse(undo: bool, **what: Any) -> None:
    """Leave a piece of work out of students' totals."""
    term = open_term()
    _show(term, term.withdraw(kind="excuse", **what) if undo else term.excuse(**what))


@decision
@click.argument("student")
@click.argument("attempt", type=int)
def discard(name: str, student: str, attempt: int, reason: str, undo: bool) -> None:
    """Stop one attempt from counting.

    ATTEMPT is its number in `softmark history STUDENT`.
    """
    term = open_term()
    if undo:
        _show(term, term.withdraw(name, student, "discard", part=str(attempt), reason=reason))
    else:
        _show(term, [term.discard(name, student, attempt, reason=reason)])


@main.command("import-marks")
@click.argument("name", metavar="WORK")
@click.argument("file", type=FILE)
@click.option("--force", is_flag=True, help="Give the same marks again to answers that have changed.")
def import_marks(name: str, file: Path, force: bool) -> None:
    """Take marks and comments that staff gave from a table.

    FILE has a column for the student, one for each part under `staff_marked`, and maybe `comment`.
    """
    say(open_term().import_marks(name, file, force=force))


@main.command()
@click.argument("name", metavar="WORK")
@click.option("--undo", is_flag=True, help="Hide them again.")
@click.option("--force", is_flag=True, help="Publish although some students can still hand in.")
def publish(name: str, undo: bool, force: bool) -> None:
    """Let students see the marks that staff gave in the portal.

    They see the rubric lines and comments too, and each later change at once.
    """
    say([open_term().publish(name, undo=undo, force=force)])


def _show(term: "Term", marks: Iterable["FinalMark"]) -> None:
    from ..render.term_text import mark_line

    say(f"{mark.student}, {mark_line(mark, term.zone)}" for mark in marks)
