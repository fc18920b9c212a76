"""Start a course, keep its stubs fresh, prove it sound and release it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..course import Course, stub
from ..course.scaffold import create_course
from ..errors import SoftmarkError


def init(folder: str | PathLike[str], *, empty: bool = False) -> Course:
    """Copy the bundled course to `folder`, or start an empty one, with a new secret."""
    return create_course(Path(folder), empty)


def contents(course: Course) -> dict[str, Any]:
    """The assignments with their exercises, the quizzes and the questions."""
    from ..quiz import load_questions, quiz_names

    return {
        "assignments": [
            {
                "name": assignment.name,
                "title": assignment.settings.title,
                "exercises": list(assignment.exercises),
                "mistakes": sum(len(exercise.mistakes) for exercise in assignment.exercises.values()),
            }
            for assignment in course.assignments
        ],
        "quizzes": list(quiz_names(course)),
        "questions": [{"name": q.name, "topic": q.topic} for q in load_questions(course).values()],
    }


def build(course: Course, names: Sequence[str] = ()) -> list[Path]:
    """Write the stubs that are missing or stale, and return their paths."""
    assignments = [course.assignment(name) for name in names or course.settings.assignments]
    stale = [assignment for assignment in assignments if not stub.is_fresh(assignment)]
    for assignment in stale:
        stub.stub_file(assignment).write_text(stub.stub_text(assignment), encoding="utf-8", newline="\n")
    return [stub.stub_file(assignment) for assignment in stale]


def release(course: Course, assignment: str, out: str | PathLike[str], *, solutions: bool = False) -> Path:
    """Write the student kit to a folder, or to a zip if `out` ends in .zip."""
    from ..kit.release import kit_files, solution_files, zipped

    if solutions:
        from .term.deadlines import check_solution_may_go

        check_solution_may_go(course, course.assignment(assignment))
    files = (solution_files if solutions else kit_files)(course.assignment(assignment))
    out = Path(out)
    if out.suffix.lower() == ".zip":
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(zipped(assignment, files))
        return out
    if out.is_dir() and any(out.iterdir()) and not (out / "_checker").is_dir():
        raise SoftmarkError(f"{out} holds other files, which would go out with the kit. Choose a new folder.")
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    return out
