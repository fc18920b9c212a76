"""Answers that only softmark can mark. Elsewhere they become a choice, which needs a known mistake."""

from collections.abc import Iterator, Sequence
from typing import NoReturn

from .part import Part, Value


class OpenEnded(Part, frozen=True):
    is_exported_as_choice = True

    def export(self, accepted: Sequence[Value]) -> NoReturn:
        raise ValueError(f"{self.prompt!r} is exported as a choice, so it needs known mistakes")

    def faults(self, label: str) -> Iterator[str]:
        yield from super().faults(label)
        if not self.visible_mistakes:
            yield f"{label} has no known mistake, so it cannot be offered as a choice; give it mistakes=..."
