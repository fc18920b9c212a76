"""Read a typed choice: the options' letters, or their own text."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

from ..markup.plaintext import to_text
from .arithmetic import Unreadable
from .variant import LETTERS, Part, Value

Words = tuple[str, ...]
_BETWEEN = {*",;&+/.()[]{}", "AND", "OPTION", "OPTIONS", "ONLY"}
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "′": "'", "≤": "<=", "≥": ">=", "×": "X"})


def read_options(part: Part, typed: str) -> Value:
    words, letters = _words(typed), LETTERS[: len(part.options)]
    named = [word for word in words if word not in _BETWEEN]
    chosen = {letters.find(letter) for letter in "".join(named)}
    # Lone letters mean the options so lettered, whatever any option says. A word such as "bad" may not.
    are_letters = -1 not in chosen and all(len(word) == 1 for word in named)
    if not (are_letters and (part.kind == "choices" or len(named) == 1)):
        chosen = _spelt(words, part.options) or chosen
    if -1 in chosen and words == ("NONE",) and part.kind == "choices":
        return ()
    if not chosen or -1 in chosen:
        raise Unreadable(f"it is not among the letters A to {letters[-1]}")
    if part.kind == "choice" and len(chosen) > 1:
        raise Unreadable("it names several options, where one was asked for")
    return tuple(sorted(map(float, chosen)))


def _spelt(words: Words, options: tuple[str, ...]) -> set[int]:
    """The options that `words` list, the longest first; none if a word is left over."""
    spellings, chosen = _spellings(options), set[int]()
    while words:
        spelling = max((one for one in spellings if words[: len(one)] == one), key=len, default=())
        if not spelling and words[0] not in _BETWEEN:
            return set()
        if len(meant := spellings.get(spelling, set())) > 1:
            raise Unreadable("it could be more than one option; give the letter")
        chosen |= meant
        words = words[len(spelling) or 1 :]
    return chosen


@lru_cache(maxsize=256)
def _spellings(options: tuple[str, ...]) -> dict[Words, set[int]]:
    spellings = defaultdict(set)
    shown = [_words(to_text(option)) for option in options]
    for index, (letter, option, words) in enumerate(zip(LETTERS, options, shown)):
        for text in (words, _words(option)):
            # A form's export gives "B. The option".
            for spelling in (text, *((letter, mark, *text) for mark in ".):"), ("(", letter, ")", *text)):
                spellings[spelling].add(index)
        if len(words) == 2 and words[0].isalpha() and all(other[:1] == words[:1] for other in shown):
            spellings[words[1:]].add(index)  # 3 for "Position 3"
    return {spelling: meant for spelling, meant in spellings.items() if spelling}


def _words(text: str) -> Words:
    """Alike for s2, s_2, $s_{2}$ and s₂."""
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).upper().strip().rstrip(".")
    return tuple(re.findall(r"[^\W\d_]+|\d*\.\d+|\d+|[^\s$_^{}`]", text))
