"""Markdown with LaTeX maths, turned into HTML that needs no script and no network."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .errors import SoftmarkError


def to_html(markdown: str) -> str:
    """Render course text. Raw HTML in it stays text."""
    return _renderer().render(markdown)


def to_inline_html(markdown: str) -> str:
    return _renderer().renderInline(markdown)


@cache
def _renderer() -> MarkdownIt:
    converter = LatexToMathML()

    def to_mathml(latex: str, options: dict[str, Any]) -> str:
        try:
            return converter.convert_with_local_state(latex, displaystyle=options["display_mode"])
        except LatexError as error:
            raise SoftmarkError(f"The formula ${latex}$ cannot be rendered: {error}") from None

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    return markdown.use(dollarmath_plugin, renderer=to_mathml, allow_labels=False, double_inline=True)
