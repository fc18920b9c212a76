"""From attempts, decisions and policy to final marks. Nothing here reads a clock or a database."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timezone

from ..course.dates import days_after, days_late
from ..course.policy import Policy
from .assessments import Assessment
from .records import Attempt, Decision, FinalMark, Kind, Status

_NEVER = datetime.max.replace(tzinfo=timezone.utc)


def term_marks(
    student: str,
    assessments: Iterable[Assessment],
    attempts: Sequence[Attempt],
    decisions: Sequence[Decision],
) -> Iterator[FinalMark]:
    """One student's marks, in the order of the deadlines, which is how grace days are spent."""
    spent = 0
    for assessment in sorted(assessments, key=lambda one: (one.policy.due or _NEVER, one.name)):
        mark = _mark(
            student,
            assessment,
            [one for one in attempts if one.assessment == assessment.name],
            tuple(_rescaled(one, assessment) for one in decisions if one.assessment == assessment.name),
            max(0, assessment.policy.grace_days - spent),
        )
        spent += mark.grace_days
        yield mark


def personal_due(policy: Policy, extension: Decision | None) -> datetime | None:
    """An extension never brings a deadline forward, nor makes one where there is none."""
    if not (policy.due and extension):
        return policy.due
    return max(policy.due, extension.until or days_after(policy.due, extension.days or 0, policy.zone))


def in_order(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Oldest first. One with no time is taken to follow those that were stored before it."""
    if all(one.serial for one in attempts):
        return sorted(attempts, key=lambda one: (one.serial, one.id))
    ranked, latest = [], 0.0
    for one in attempts:
        moment = one.submitted.timestamp() if one.submitted else latest
        latest = max(latest, moment)
        ranked.append((moment, one.id, one))
    return [one for *_, one in sorted(ranked)]


def _rescaled(decision: Decision, assessment: Assessment) -> Decision:
    """A staff mark, with its points out of what its part is worth today."""
    if decision.kind is Kind.STAFF_MARK and decision.part in assessment.staff_marked:
        return replace(decision, points=decision.worth(assessment.staff_marked[decision.part]))
    return decision


def _mark(
    student: str, assessment: Assessment, attempts: list[Attempt], decisions: tuple[Decision, ...], grace: int
) -> FinalMark:
    decided = {(one.kind, one.part): one for one in decisions}
    extension = decided.get((Kind.EXTENSION, ""))
    parts = [decided.get((Kind.STAFF_MARK, part)) for part in assessment.staff_marked]
    by_staff = sum(part.points or 0 for part in parts if part)
    mark = FinalMark(
        student,
        assessment.name,
        Status.MISSING,
        None,
        assessment.max_score,
        due=personal_due(assessment.policy, extension),
        decisions=decisions,
    )
    kept = in_order([one for one in attempts if (Kind.DISCARD, str(one.id)) not in decided])
    # Handing in the same files again is no new attempt, so it cannot make work late.
    kept = [one for last, one in zip([None, *kept], kept) if not last or last.digest != one.digest]
    if kept:
        options = [_outcome(mark, assessment, one, by_staff, extension is not None, grace) for one in kept]
        mark = _counted(options, assessment.policy)
    elif any(parts) or assessment.kind == "staff":  # which nobody hands in, so it cannot be missing
        mark = replace(mark, status=Status.GRADED, score=round(by_staff, 4), earned=round(by_staff, 4))
    if mark.status is Status.GRADED and not all(parts):
        mark = replace(mark, status=Status.UNMARKED, score=None)
    if (Kind.EXCUSE, "") in decided:
        return replace(mark, status=Status.EXCUSED, score=None, grace_days=0, penalty=0)
    if override := decided.get((Kind.OVERRIDE, "")):
        score = override.worth(mark.max_score)
        return replace(mark, status=Status.OVERRIDDEN, score=score, grace_days=0, penalty=0)
    return mark


def _outcome(
    blank: FinalMark, assessment: Assessment, attempt: Attempt, by_staff: float, extended: bool, grace: int
) -> FinalMark:
    """The mark if this attempt were the one to count."""
    policy, result = assessment.policy, attempt.result
    if attempt.submitted and blank.due:
        days = days_late(attempt.submitted, blank.due, policy.zone)
    else:  # the LMS does not say how late, so the doubt goes to the student
        days = int(bool(attempt.late) and not extended)
    mark = replace(blank, attempt=attempt, days_late=days, status=Status.WAITING)
    if result:
        max_score = round(result.max_score + sum(assessment.staff_marked.values()), 4)
        mark = replace(mark, earned=round(result.score + by_staff, 4), max_score=max_score)
    graced = min(days, grace)
    penalty = (days - graced) * policy.late.percent_per_day
    if penalty >= 100 or (policy.late.max_days is not None and days > policy.late.max_days):
        return replace(mark, status=Status.TOO_LATE, score=0.0, penalty=100)
    if mark.earned is None:
        return replace(mark, grace_days=graced, penalty=penalty)
    score = round(mark.earned * (100 - penalty) / 100, 4)
    return replace(mark, status=Status.GRADED, score=score, grace_days=graced, penalty=penalty)


def _counted(options: list[FinalMark], policy: Policy) -> FinalMark:
    accepted = [one for one in options if one.status is not Status.TOO_LATE]
    if not accepted or policy.counts == "latest":
        return (accepted or options)[-1]
    waiting = [one for one in accepted if one.status is Status.WAITING]
    # Of equals, the first spends fewest grace days.
    return waiting[-1] if waiting else max(accepted, key=share)


def share(mark: FinalMark) -> float:
    return round((mark.score or 0) / (mark.max_score or 1), 9)


def total(row: Sequence[FinalMark]) -> tuple[float, float]:
    """Points so far, and out of how many. Work that is excused or not yet marked counts in neither."""
    counted = [mark for mark in row if mark.score is not None or mark.status is Status.MISSING]
    score, max_score = sum(mark.score or 0 for mark in counted), sum(mark.max_score for mark in counted)
    return round(score, 4), round(max_score, 4)
