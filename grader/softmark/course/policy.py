"""The dates and rules of one assignment or quiz, with what it leaves out taken from the course."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time, tzinfo
from pathlib import Path

from ..errors import SoftmarkError
from .dates import days_after, parse_deadline, parse_moment
from .settings import Counts, CourseSettings, Late, Scheduled
from .yamlfile import line_of


@dataclass(frozen=True)
class Policy:
    zone: tzinfo
    release: datetime | None
    due: datetime | None
    late: Late
    counts: Counts
    grace_days: int  # the term's allowance, or 0 if none may be spent here

    def is_released(self, now: datetime) -> bool:
        return self.release is None or now >= self.release

    def closes(self, due: datetime) -> datetime:
        """The last moment at which work that is due at `due` is taken."""
        days, rate = self.late.max_days, self.late.percent_per_day
        if days is None:  # for as long as it could earn anything
            days = self.grace_days + math.ceil(100 / rate) - 1 if rate else 0
        return days_after(due, days, self.zone)


def read_policy(course: CourseSettings, zone: tzinfo, own: Scheduled, file: Path) -> Policy:
    def moment(text: str | None, parse: Callable[[str], datetime]) -> datetime | None:
        try:
            return parse(text) if text else None
        except SoftmarkError as error:
            raise SoftmarkError(f"{line_of(file, text or '')}: {error}") from None

    release = moment(own.release, lambda text: parse_moment(text, zone, day_means=time()))
    due = moment(own.due, lambda text: parse_deadline(text, zone))
    if release and due and release > due:
        raise SoftmarkError(f"{line_of(file, 'due')}: this is before `release`. Correct one of the two.")
    late = own.late or course.late
    grace_days = course.grace_days if late.use_grace_days and late.percent_per_day else 0
    return Policy(zone, release, due, late, own.counts or course.counts, grace_days)
