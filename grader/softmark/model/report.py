"""The result record. Every report, page, export and gradebook row is made from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import lru_cache
from operator import attrgetter


class Verdict(str, Enum):
    PASSED = "passed"
    WRONG = "wrong"
    RAISED = "raised"
    TIMEOUT = "timeout"
    OVER_LIMIT = "over_limit"
    MISSING = "missing"
    UNREADABLE = "unreadable"  # a typed answer that could not be read
    GRADER_ERROR = "grader_error"  # our fault, so never a zero
    MARKED = "marked"  # by staff
    UNMARKED = "unmarked"  # it is for staff to mark

    def __str__(self) -> str:
        return self.value


class State(Enum):
    """Only an item that is scored has a score."""

    SCORED = "scored"
    WAITS_FOR_STAFF = "waits for staff"
    FAILED_IN_GRADER = "failed in the grader"


_UNSCORED = {Verdict.UNMARKED: State.WAITS_FOR_STAFF, Verdict.GRADER_ERROR: State.FAILED_IN_GRADER}

# A value laid out for display: lines of (text, differs) pieces.
Marked = tuple[tuple[tuple[str, bool], ...], ...]


@dataclass(frozen=True)
class Example:
    """A small failing call. It never comes from a hidden case."""

    call: str  # Python that can be pasted and run
    expected: Marked
    actual: Marked
    printed: str = ""  # the start of what the call printed


@dataclass(frozen=True)
class Group:
    """How one named group of cases, or one hidden test, went."""

    name: str
    passed: bool


@dataclass(frozen=True)
class Measurement:
    """A metric on held-out rows. Students see its value on one half of them, and the other gives the mark."""

    title: str
    shown: float
    higher_is_better: bool
    # For staff only:
    held_back: float
    final_score: float  # the item's, once the work has closed

    @property
    def merit(self) -> float:
        return self.shown if self.higher_is_better else -self.shown


@dataclass(frozen=True, slots=True)
class Item:
    """One exercise, one part of a quiz question, or one part that staff mark."""

    name: str
    score: float | None
    max_score: float
    verdict: Verdict
    message: str = ""  # plain text; `backticks` mark code
    mistake: str | None = None  # the known mistake's name
    groups: tuple[Group, ...] = ()
    example: Example | None = None
    line: int | None = None  # the faulty one, in the student's file or cell
    fault: str | None = None  # the kind of slip on that line, as in "axis"
    measurement: Measurement | None = None
    # For staff only:
    repair: str | None = None  # the faulty line, mended
    in_worker: bool = False  # its tests ran beside the student's code, which could tamper with them
    hard_coded: bool = False  # right on the public cases and on little else
    behaviour: str | None = None  # equal for students who fail in the same way

    @property
    def state(self) -> State:
        return _UNSCORED.get(self.verdict, State.SCORED)

    def __reduce__(self) -> tuple[type["Item"], tuple[object, ...]]:
        """A dataclass with slots would look up its fields for every item that is pickled."""
        return Item, _FIELDS_OF(self)


_FIELDS_OF = attrgetter(*(one.name for one in fields(Item)))


@dataclass(frozen=True)
class Fingerprint:
    """What copies are found by, so that no submission has to be read again."""

    forms: dict[str, str]  # for each function, the digests of its statements, with spaces between them
    version: int = 1  # raise it if any statement's digest changes, and older work is read again

    @property
    def is_current(self) -> bool:
        return self.version == Fingerprint.version


@dataclass(frozen=True)
class Deal:
    """What a quiz paper is compared with others by, so that no paper has to be read again."""

    seat: tuple[str, str, int]
    draws: dict[str, tuple[int, ...]]  # each question's first random choices


@dataclass(frozen=True)
class Report:
    """One student's result for one assignment or quiz."""

    student: str
    assignment: str
    items: tuple[Item, ...]
    isolation: str | None = None  # "landlock", "chroot" or "none"; None for a quiz, where no code runs
    problem: str | None = None  # why the submission as a whole could not be read
    grader_error: str | None = None  # for staff only: why grading itself failed
    # For insights only:
    fingerprint: Fingerprint | None = field(default=None, compare=False, repr=False)
    deal: Deal | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of_failure(
        cls,
        student: str,
        assignment: str,
        points: Mapping[str, float],
        cause: str,
        isolation: str | None = None,
    ) -> "Report":
        """The report when grading itself broke. The cause may quote hidden data, so only staff see it."""
        message = "The grader failed on this submission. That is not a zero: staff have to grade it again."
        items = tuple(Item(name, None, most, Verdict.GRADER_ERROR, message) for name, most in points.items())
        return cls(student, assignment, items, isolation, grader_error=cause)

    @property
    def failed(self) -> bool:
        return Verdict.GRADER_ERROR in [item.verdict for item in self.items]

    @property
    def score(self) -> float | None:
        """The points of the items that are scored. A report that failed has none."""
        return None if self.failed else round(sum(item.score or 0 for item in self.items), 4)

    @property
    def final_score(self) -> float | None:
        """What takes the place of `score` once the work has closed, if any item is scored by a metric."""
        if not any(item.measurement for item in self.items):
            return None
        scores = (item.measurement.final_score if item.measurement else item.score for item in self.items)
        return round(sum(score or 0 for score in scores), 4)

    @property
    def is_blank(self) -> bool:
        """Whether the submission held no answer at all, as with a PDF or the untouched stub."""
        return all(item.verdict is Verdict.MISSING for item in self.items)

    @property
    def max_score(self) -> float:
        return round(sum(item.max_score for item in self.items), 4)


def compact(report: Report) -> Report:
    """The same report, sharing its items with earlier ones. A class repeats itself a lot."""
    return replace(report, items=tuple(map(_shared, report.items)))


@lru_cache(maxsize=4096)
def _shared(item: Item) -> Item:
    return item
