"""Keep a worked solution back for as long as anyone could hand it in."""

from collections.abc import Iterator
from datetime import datetime, timezone

from ...course import Assignment, Course
from ...course.dates import show
from ...errors import SoftmarkError
from ...gradebook.assessments import Assessment, find_assessment
from ...gradebook.location import has_gradebook


def check_solution_may_go(course: Course, assignment: Assignment) -> None:
    """Work with no dates and no extension holds nothing back."""
    now = datetime.now(timezone.utc)
    for other, exercise in answered_by(course, assignment):
        assessment = find_assessment(course, other)
        policy = assessment.policy
        usual = policy.due and policy.closes(policy.due)
        closes = _closes(course, assessment) if has_gradebook(course) else usual
        if closes and now <= closes:
            state = f"is open until {show(closes, course.zone)}"
            state += " for a student with an extension" * (closes != usual)
            state += ", late days included" * (policy.closes(now) > now)
        elif policy.release and now < policy.release:
            state = f"does not open until {show(policy.release, course.zone)}"
        else:
            continue
        shared = f" also asks for {exercise}, and" * (other != assignment.name)
        raise SoftmarkError(f"{other}{shared} {state}. Release the solution once it has closed.")


def answered_by(course: Course, assignment: Assignment) -> Iterator[tuple[str, str]]:
    """The assignment itself, then each other one that sets an exercise in its solution."""
    yield assignment.name, ""
    for other in course.assignments:
        for exercise, topic in other.topics.items() if other is not assignment else ():
            if topic in (assignment.name, assignment.topics.get(exercise)):
                yield other.name, exercise
                break


def _closes(course: Course, assessment: Assessment) -> datetime | None:
    from ...gradebook.book import Gradebook

    with Gradebook(course) as book:
        promised = (extension.until for extension in book.extensions(assessment) if extension.until)
        return book.closes(assessment) or max(promised, default=None)
