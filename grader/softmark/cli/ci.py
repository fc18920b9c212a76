"""softmark ci"""

from pathlib import Path

import click

from .base import FILE, course_option, main, open_course

WORKFLOW_STEPS = """
Next:
  1. Copy what is in {out}/student, with the kit, into the students' template repository.
  2. Copy what is in {out}/staff into the course's private repository.
  3. There, list the students in ci/{assignment}-repositories.txt: `ada my-course/{assignment}-ada`.
  4. There, set two CI secrets: SOFTMARK_SECRET, the contents of .softmark/secret,
     and CLONE_TOKEN, a token that can read the students' repositories."""

GRADESCOPE_STEPS = """
Upload it under Configure Autograder, on Ubuntu 22.04, and set the autograder's points to {points:g}.
It holds the keys and the secret: keep it from students."""


@main.command()
@click.argument("service", type=click.Choice(["github", "gitlab", "gradescope"], case_sensitive=False))
@click.argument("assignment")
@click.option(
    "--out", type=FILE, required=True, help="A folder for the workflows, or the zip for Gradescope."
)
@course_option
def ci(service: str, assignment: str, out: Path) -> None:
    """Set up grading on GitHub, GitLab or Gradescope."""
    from ..api.ci import write_ci

    course = open_course()
    for path in write_ci(course, service, assignment, out):
        click.echo(f"Wrote {path}")
    steps = GRADESCOPE_STEPS if service == "gradescope" else WORKFLOW_STEPS
    click.echo(
        steps.format(
            out=out, assignment=assignment, points=sum(course.assignment(assignment).points.values())
        )
    )
