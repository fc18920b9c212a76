"""An answer with many right values. A function in the question's code judges it, and the key is one example.

A paper cannot store a function, so it stores the function's verdicts on some trial answers. Today's function
may mark the paper only while it gives the same verdicts.
"""

import random
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations_with_replacement, permutations
from typing import Any

from msgspec.structs import replace

from ...markup.plaintext import to_text
from ..printing import rounded
from .array import Count
from .forms import Control, Floats
from .formula import Formula
from .formulas.printing import to_plain
from .labels import IN_DOUBT, has_unknown_labels
from .number import Number
from .open_ended import OpenEnded
from .part import Mistake, Part, Value

Judge = Callable[[Any], str | None]  # says why an answer fails, in Markdown; None if it does not
TRIALS = 48
MAX_SHUFFLED = 5  # entries, of which every order is tried


class _Failed(str):
    """The error that the judge raised, in place of its verdict."""


class Judged(OpenEnded, frozen=True, tag="judged", dict=True, kw_only=True):
    answer: Floats | str
    mistakes: tuple[Mistake[Floats | str], ...] = ()
    form: Number | Count | Formula  # asks for the example itself, and does the reading and the showing
    verdicts: str = ""  # 1 for each of the trials that passes, and 0 for each other

    key_label = "One answer"
    rule = "Accept any answer that does what was asked. All or nothing."

    def judged_by(self, judge: Judge, is_recorded: bool) -> "Judged":
        self.__dict__["judge"] = judge
        if not is_recorded:
            return self
        if reason := self._why_not(self.answer):
            raise ValueError(f"the judge fails the example {self.key}: {reason}")
        return replace(self, verdicts=self._verdicts_on(self)).judged_by(judge, is_recorded=False)

    @property
    def can_mark(self) -> bool:
        return "judge" in self.__dict__

    def with_code_of(self, today: Part) -> Part:
        if isinstance(today, Judged) and today._judges_like(self):
            return replace(self).judged_by(today.__dict__["judge"], is_recorded=False)
        return self

    def has_answer_of(self, other: Part) -> bool:
        return isinstance(other, Judged) and self.answer == other.answer and self._judges_like(other)

    def _judges_like(self, issued: "Judged") -> bool:
        return type(self.form) is type(issued.form) and self._verdicts_on(issued) == issued.verdicts

    def _verdicts_on(self, issued: "Judged") -> str:
        return "".join("0" if self._why_not(trial) else "1" for trial in issued._trials())

    def _trials(self) -> Iterator[Value]:
        """The example, the known mistakes, and answers at all distances from the example."""
        yield from (self.answer, *(mistake.value for mistake in self.mistakes))
        if isinstance(self.form, Formula):
            names = [symbol.name for symbol in self.form.symbols[:4]]
            for term in (*names, *map(" * ".join, combinations_with_replacement(names, 2))):
                yield from (term, *(f"({self.answer}) {change} * {term}" for change in ("+ 0.1", "- 1")))
            return
        uniform = random.Random(0).random
        for trial in range(TRIALS):
            reach = 2.0 ** (trial % 8 - 4)
            moved = (x + (abs(x) or 1) * reach * (2 * uniform() - 1) for x in self.form.answer)
            yield tuple(round(x, self.form.places) for x in moved)

    def _why_not(self, value: Value) -> str:
        if unfit := self.form.why_unfit(value):
            return f"{unfit.capitalize()}."
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                reason = self.__dict__["judge"](self.form.for_question(value))
        except Exception as error:  # an answer can lead anywhere, such as to an overflow
            return _Failed(f"{type(error).__name__}: {error}")
        if reason is not None and not (isinstance(reason, str) and reason):
            raise ValueError(f"a judge returns why an answer fails, or None if it passes, and not {reason!r}")
        return reason or ""

    def _read(self, typed: str, decimal_comma: bool) -> Value:
        return self.form.read(typed, decimal_comma)

    def doubt(self, typed: str, value: Value) -> str | None:
        if isinstance(self._why_not(value), _Failed):
            return "the question could not check it"
        if isinstance(self.form, Formula):
            return self.form.doubt_if(value, lambda rival: self.accepts(to_plain(rival)))
        if not has_unknown_labels(typed, self.prompt, len(value)):
            return None
        return IN_DOUBT if len(value) > MAX_SHUFFLED or any(map(self.accepts, permutations(value))) else None

    def matches(self, value: Value, target: Value) -> bool:
        return self.form.matches(value, target)

    def accepts(self, value: Value) -> bool:
        return not self._why_not(value)

    def rejects(self, value: Value) -> bool:
        """Whether the judge fails it as an option shows it, and not by raising an error."""
        if not isinstance(self.form, Formula):
            value = tuple(rounded(x, self.form.places) for x in value)
        return bool(reason := self._why_not(value)) and not isinstance(reason, _Failed)

    @property
    def visible_mistakes(self) -> list[Mistake[Value]]:
        return [m for m, verdict in zip(self.mistakes, self.verdicts[1:]) if verdict == "0"]

    def advice(self, value: Value) -> str:
        return to_text(self._why_not(value))

    def why_not_carried(self, value: Value, is_known: bool) -> str:
        return self.form.why_not_carried(value, is_known)

    def seems_invented(self, value: Value) -> bool:
        """Any answer at all fails in some way, so a failing one shows no attempt."""
        return True

    def shows_work(self, value: Value, slips: Iterable[tuple[Part, Value]]) -> bool:
        return self.form.shows_work(value, slips)

    def allowing(self, value: Value) -> Part:
        return self

    def written(self, value: Value, spare: int = 0) -> str:
        return self.form.written(value, spare)

    def typeset(self, value: Value) -> str:
        return self.form.typeset(value)

    def caution(self, value: Value) -> str:
        return self.form.caution(value)

    def option(self, value: Value) -> str:
        return self.form.option(value)

    def for_question(self, value: Value) -> Any:
        return self.form.for_question(value)

    @property
    def plain_answer(self) -> object:
        return self.form.plain_answer

    @property
    def precision(self) -> str:
        return self.form.wanted

    @property
    def instruction(self) -> str:
        how = self.form.instruction.removeprefix(self.form.precision)
        return f"{self.precision}{how} Many answers are right."

    @property
    def control(self) -> Control:
        return self.form.control

    def faults(self, label: str) -> Iterator[str]:
        yield from super().faults(label)
        if "0" not in self.verdicts:
            yield f"the judge of {label} passes every answer that was tried"
        for trial in self._trials():
            if isinstance(reason := self._why_not(trial), _Failed):
                yield f"the judge of {label} raises {reason} for some answers"
