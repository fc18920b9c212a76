"""Markdown with LaTeX maths, turned into HTML that needs no script and no network."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from math_core import LatexError, LatexToMathML

from .errors import SoftmarkError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CONVERTER = LatexToMathML(fancy_error=False)


# A class's papers share most of their prompts, options and hints.
@lru_cache(maxsize=2048)
def to_html(markdown: str) -> str:
    """Render course text. Raw HTML in it stays text."""
    return _renderer().render(markdown)


@lru_cache(maxsize=2048)
def to_inline_html(markdown: str) -> str:
    return _renderer().renderInline(markdown)


def to_mathml(latex: str, display: bool = False) -> str:
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise SoftmarkError(f"The formula ${latex}$ cannot be rendered: {error}") from None


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        return to_mathml(latex, options["display_mode"])

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    return markdown.use(dollarmath_plugin, renderer=formula, allow_labels=False, double_inline=True)
