"""Quiz questions as HTML. quiz_macros.html holds the macro that every page shares."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from ..markup import to_html, to_inline_html
from ..quiz.variant import LETTERS, Block, Variant
from .pages import environment


def preview_page(variants: Iterable[tuple[int, Variant]], solved: bool = True) -> str:
    """Variants, each with its seed, for their author to look at."""
    return _render("quiz_preview.html", variants=variants, solved=solved)


def add_quiz_filters(templates: Environment) -> Environment:
    """Give a Jinja environment what quiz_macros.html needs, besides the `markdown` filter."""
    templates.filters.update(blocks=_blocks, inline=lambda text: Markup(to_inline_html(text)))
    templates.globals.update(LETTERS=LETTERS)
    return templates


@cache
def _templates() -> Environment:
    return add_quiz_filters(environment())


def _render(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)


def _blocks(blocks: Iterable[Block]) -> Markup:
    return Markup("".join(to_html(b) if isinstance(b, str) else f"<figure>{b.svg}</figure>" for b in blocks))
