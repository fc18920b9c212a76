"""Whatever gets a mark: an assignment, a quiz, or work that only staff mark."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ..course import Course
from ..course.policy import Policy
from ..course.settings import Scheduled
from ..course.yamlfile import line_of, read_yaml
from ..errors import SoftmarkError, did_you_mean

QUIZ = "quiz:"  # a quiz and an assignment may share a name


@dataclass(frozen=True)
class Assessment:
    name: str  # as the records have it: `trees`, `quiz:midterm`
    kind: Literal["assignment", "quiz", "staff"]
    title: str
    policy: Policy
    points: float  # that softmark gives
    staff_marked: Mapping[str, float]

    @property
    def max_score(self) -> float:
        return round(self.points + sum(self.staff_marked.values()), 4)


def find_assessment(course: Course, name: str) -> Assessment:
    """A quiz needs its `quiz:` only when something else has its name."""
    settings = course.settings
    if name in settings.assignments:
        assignment = course.assignment(name)
        own, points = assignment.settings, sum(assignment.points.values())
        policy = course.policy(own, assignment.folder / "assignment.yaml")
        return Assessment(name, "assignment", own.title, policy, points, own.staff_marked)
    if name in settings.staff_marked:
        policy = replace(course.policy(Scheduled(), course.root / "course.yaml"), grace_days=0)
        return Assessment(name, "staff", name, policy, 0, {name: settings.staff_marked[name]})
    names = _names(course)
    if QUIZ + name.removeprefix(QUIZ) not in names:
        fix = did_you_mean(name, names) or " `softmark list` shows them."
        raise SoftmarkError(f"There is no assignment, quiz or staff-marked work named {name!r}.{fix}")
    return _quiz(course, name.removeprefix(QUIZ))


def all_assessments(course: Course) -> list[Assessment]:
    return [find_assessment(course, name) for name in _names(course)]


def assessments_among(course: Course, names: Collection[str]) -> list[Assessment]:
    """Those of the records' `names` that the course still has, in its order. No other file is read."""
    return [find_assessment(course, name) for name in _names(course) if name in names]


def _names(course: Course) -> list[str]:
    from ..quiz import quiz_names

    settings = course.settings
    for name in settings.staff_marked:
        if name in settings.assignments or name.startswith(QUIZ):
            raise SoftmarkError(
                f"{line_of(course.root / 'course.yaml', 'staff_marked')}: {name!r} names an assignment or "
                "a quiz. To mark a part of one, put `staff_marked` in its own file."
            )
    return [*settings.assignments, *(QUIZ + name for name in quiz_names(course)), *settings.staff_marked]


def _quiz(course: Course, name: str) -> Assessment:
    from ..quiz.quizfile import QuizSettings

    file = course.root / "quizzes" / f"{name}.yaml"
    own = read_yaml(file, QuizSettings)
    points = sum(
        own.points if isinstance(entry, str) else entry.pick * (entry.points or own.points)
        for entry in own.questions
    )
    return Assessment(QUIZ + name, "quiz", own.title, course.policy(own, file), points, own.staff_marked)
