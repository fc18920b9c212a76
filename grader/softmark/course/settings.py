"""What course.yaml and assignment.yaml may say."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Positive = Annotated[float, Meta(gt=0, le=1e6)]
Days = Annotated[int, Meta(ge=0, le=1000)]
Counts = Literal["latest", "best"]  # which attempt makes the mark


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error, never a silent default."""


class Limits(Settings, frozen=True):
    """What one exercise may use, over all of its cases."""

    seconds: Positive = 2.0
    memory_mb: Annotated[int, Meta(ge=64, le=1_000_000)] = 512


class Late(Settings, frozen=True):
    """What lateness costs. A day that has begun counts whole."""

    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0  # of the points earned
    max_days: Days | None = None  # later work is not accepted, grace days or not
    use_grace_days: bool = True

    def __post_init__(self) -> None:
        if 0 < self.percent_per_day < 1:
            raise ValueError("`percent_per_day` is under 1%. For a tenth of the points, write 10, not 0.1.")


class Scheduled(Settings, frozen=True, kw_only=True):
    """What assignments and quizzes share. What is left out follows course.yaml."""

    release: str | None = None
    due: str | None = None
    late: Late | None = None
    counts: Counts | None = None
    staff_marked: dict[str, Positive] = {}  # parts that staff mark, and their points


class AssignmentSettings(Scheduled, frozen=True):
    title: str
    exercises: dict[str, Positive] = {}  # "name", or "topic.name" from another topic, and its points
    limits: Limits = Limits()
    packages: tuple[str, ...] = ()  # importable besides numpy and the standard library


class CourseSettings(Settings, frozen=True):
    title: str
    assignments: tuple[str, ...] = ()
    timezone: str = "UTC"
    late: Late = Late()
    grace_days: Days = 0  # late days that cost nothing, for each student over the whole term
    counts: Counts = "latest"
    staff_marked: dict[str, Positive] = {}  # work that only staff mark, and its points
    database: str | None = None  # a PostgreSQL URL
    secret_fingerprint: str | None = None
    version: Annotated[int, Meta(ge=1, le=1)] = 1  # of the course folder's format
