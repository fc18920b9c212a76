"""`softmark quiz ...`"""

from pathlib import Path

import click

from .base import FILE, course_option, main, open_course


@main.group()
@course_option
def quiz() -> None:
    """Preview, practise, issue and mark randomized quizzes."""


@quiz.command()
@click.argument("names", metavar="QUESTION...", nargs=-1, required=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The first variant's seed.")
@click.option("--count", type=click.IntRange(min=1), default=1, help="Variants of each question.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each variant.")
@click.option("--html", type=FILE, metavar="FILE", help="Write one page, with the figures.")
@click.option("--no-key", is_flag=True, help="Leave the answers off that page, as on a student's.")
@course_option
def preview(
    names: tuple[str, ...], seed: int, count: int, as_json: bool, html: Path | None, no_key: bool
) -> None:
    """Show variants of questions, or of whole topics, with their keys."""
    import json

    from ..api.quizzes import preview_questions
    from ..reports import quiz_text

    if (html and as_json) or (no_key and not html):
        raise click.UsageError("--html goes without --json, and --no-key needs --html.")
    variants = preview_questions(open_course(), names, seed, count)
    if html:
        from ..reports.quiz_pages import preview_page

        page = preview_page(variants, solved=not no_key)
        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_text(page, encoding="utf-8")
        click.echo(f"Open {html}")
        return
    for each, variant in variants:
        if as_json:
            click.echo(json.dumps({"seed": each, **quiz_text.as_record(variant)}))
        else:
            click.secho(f"{variant.question}, seed {each}", bold=True)
            click.echo(f"\n{quiz_text.with_key(variant)}\n")
