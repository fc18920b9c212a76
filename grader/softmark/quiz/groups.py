"""A quiz as an LMS runs it: groups of ready-made variants, and each student gets one from each group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..course.secret import derive_seed
from .answers import Part, Value
from .answers.forms import Export
from .draws import Draws
from .multiple_choice import as_multiple_choice
from .pools import graded_variant
from .questions import Question
from .quizfile import Quiz, Slot
from .variant import Variant

MAX_ROUTES = 48  # ways of rounding or not rounding the earlier parts that are followed at once


@dataclass(frozen=True)
class Keyed:
    """A variant with every answer that must count, since an LMS cannot follow a student's own."""

    name: str
    variant: Variant
    accepted: list[list[Value]]  # for each part, the exact answer first
    question: Question
    seed: int

    def exports(self) -> list[Export]:
        markable = as_multiple_choice(self.question, self.variant, self.seed, every=False)
        return [part.export(accepted) for part, accepted in zip(markable.parts, self.accepted)]


@dataclass(frozen=True)
class QuestionGroup:
    questions: list[Question]
    slot: Slot
    seed: int
    secret: str = field(repr=False)

    @property
    def title(self) -> str:
        names = [question.name for question in self.questions]
        return " or ".join(names) if len(names) <= 3 else f"{names[0]} or one of {len(names) - 1} others"

    def variants(self, count: int) -> Iterator[Keyed]:
        """`count` of each question. A larger count begins with the same ones."""
        for question in self.questions:
            first = derive_seed(self.seed, question.name)
            for number in range(1, count + 1):
                variant = graded_variant(question, self.secret, seed := derive_seed(first, number))
                if self.slot.multiple_choice:
                    variant = as_multiple_choice(question, variant, seed)
                yield Keyed(
                    f"{question.name} {number}", variant, _accepted(question, variant), question, seed
                )


def deal_groups(quiz: Quiz, secret: str, attempt: int = 1) -> list[QuestionGroup]:
    """A group for each pick. Groups are drawn from independently, so no question may be in two."""
    seed = derive_seed(secret, "export", quiz.name, attempt)
    rng = Draws.seeded(seed)
    pools = [rng.shuffled(slot.questions) for slot in quiz.slots]
    groups = [[QuestionGroup([], slot, seed, secret) for _ in range(slot.pick)] for slot in quiz.slots]
    dealt: set[str] = set()
    for _ in range(max(map(len, pools))):
        for index in quiz.filling_order:
            left = (question for question in pools[index] if question.name not in dealt)
            for group, question in zip(groups[index], left):
                group.questions.append(question)
                dealt.add(question.name)
    return [group for picks in groups for group in picks]


def _accepted(question: Question, variant: Variant) -> list[list[Value]]:
    """What a student may reach who goes on from each earlier part, either as written or unrounded."""
    accepted = [list(part.accepted) for part in variant.parts]
    routes: list[tuple[dict[int, Value], Sequence[Part]]] = [({}, variant.parts)]
    for index, part in enumerate(variant.parts):
        for given, reached in list(routes):
            answer = reached[index].answer
            if answer not in accepted[index] and part.allowing(answer):
                accepted[index].append(answer)
            for written in dict.fromkeys(part.roundings(answer)) if index + 1 < len(accepted) else ():
                onward = {**given, index: written}
                again = question.parts_after(variant, onward) if len(routes) < MAX_ROUTES else ()
                if len(again) == len(reached) and _answers(again[index + 1 :]) != _answers(
                    reached[index + 1 :]
                ):
                    routes.append((onward, again))
    return accepted


def _answers(parts: Sequence[Part]) -> list[Value]:
    return [part.answer for part in parts]
