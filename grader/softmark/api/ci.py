"""Set up grading on GitHub, GitLab or Gradescope."""

from os import PathLike
from pathlib import Path

from ..course import Course
from ..errors import SoftmarkError, did_you_mean
from ..formats.ci import WORKFLOWS, gradescope_zip, workflow_files
from ..formats.drafts import replacing


def write_ci(course: Course, service: str, assignment: str, out: str | PathLike[str]) -> list[Path]:
    """Write the folder of workflows or, for Gradescope, the autograder zip. Returns the files written."""
    services = [*WORKFLOWS, "gradescope"]
    if service not in services:
        raise SoftmarkError(f"There is no CI service {service!r}.{did_you_mean(service, services)}")
    chosen, out = course.assignment(assignment), Path(out)
    _ = chosen.exercises  # a broken key should fail here, not on a student's first submission
    if service in WORKFLOWS:
        files = {out / name: data for name, data in workflow_files(course, chosen, service).items()}
    else:
        is_folder = out.is_dir() or not out.suffix
        files = {out / f"{assignment}-autograder.zip" if is_folder else out: gradescope_zip(course, chosen)}
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, private=service not in WORKFLOWS) as draft:  # the zip holds the secret
            draft.write_bytes(data)
    return list(files)
