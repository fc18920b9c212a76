"""What course.yaml and assignment.yaml may say."""

from typing import Annotated

from msgspec import Meta, Struct

Positive = Annotated[float, Meta(gt=0, le=1e6)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error, never a silent default."""


class Limits(Settings, frozen=True):
    """What one exercise may use, over all of its cases."""

    seconds: Positive = 2.0
    memory_mb: Annotated[int, Meta(ge=64, le=1_000_000)] = 512


class AssignmentSettings(Settings, frozen=True):
    title: str
    exercises: dict[str, Positive] = {}  # "name", or "topic.name" from another topic, and its points
    limits: Limits = Limits()
    packages: tuple[str, ...] = ()  # importable besides numpy and the standard library


class CourseSettings(Settings, frozen=True):
    title: str
    assignments: tuple[str, ...] = ()
    timezone: str = "UTC"
    secret_fingerprint: str | None = None
    version: Annotated[int, Meta(ge=1, le=1)] = 1  # of the course folder's format
