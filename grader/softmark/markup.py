"""Markdown with LaTeX maths, turned into HTML that needs no script and no network."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from math_core import LatexError, LatexToMathML

from .errors import SoftmarkError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CONVERTER = LatexToMathML(fancy_error=False)
# A class's papers differ in little but their numbers and formulas, and Markdown is slow to parse. So those
# are cut out, the skeleton that is left is rendered once, and they are put back into its HTML.
_VARYING = re.compile(r"(\$\$[^$\n\r]*[^$\n\r\\]\$\$|\$[^$\n\r]*[^$\n\r\\]\$|[0-9]+(?:\.[0-9]+)*)")
_SLOT = re.compile(r"(<math[^>]*><mi>x</mi></math>|0)")
# Where a digit or a dollar may mean something else: code, links, entities, escapes and numbered lists.
_IRREGULAR = re.compile(r"[`~<&\\\r]|\][(:]|^[-+*>\s]*0[.)]|^[-+*> ]*(    |\t)|\$\$\$", re.MULTILINE)


def to_html(markdown: str) -> str:
    """Render course text. Raw HTML in it stays text."""
    return _render(markdown, inline=False)


def to_inline_html(markdown: str) -> str:
    return _render(markdown, inline=True)


def to_mathml(latex: str, display: bool = False) -> str:
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise SoftmarkError(f"The formula ${latex}$ cannot be rendered: {error}") from None


@lru_cache(maxsize=2048)
def _render(markdown: str, inline: bool) -> str:
    pieces = _VARYING.split(markdown)
    cut = pieces[1::2]
    pieces[1::2] = ["$$x$$" if text[:2] == "$$" else "$x$" if text[0] == "$" else "0" for text in cut]
    skeleton = "".join(pieces)
    is_plain = "$" not in "".join(pieces[::2]) and not ("|" in skeleton and "|" in "".join(cut))
    html = list(_skeleton_html(skeleton, inline)) if is_plain else []
    if len(html) != len(pieces):
        return _parse(markdown, inline)
    html[1::2] = [
        text if slot == "0" else to_mathml(text.strip("$").strip(), display="block" in slot)
        for slot, text in zip(html[1::2], cut)
    ]
    return "".join(html)


@lru_cache(maxsize=4096)
def _skeleton_html(skeleton: str, inline: bool) -> tuple[str, ...]:
    return () if _IRREGULAR.search(skeleton) else tuple(_SLOT.split(_parse(skeleton, inline)))


def _parse(markdown: str, inline: bool) -> str:
    return _parser().renderInline(markdown) if inline else _parser().render(markdown)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        return to_mathml(latex, options["display_mode"])

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    return markdown.use(dollarmath_plugin, renderer=formula, allow_labels=False, double_inline=True)
