"""Where a course's gradebook is. Asking imports no database library."""

import os

from ..course import Course

VARIABLE = "SOFTMARK_DATABASE"
FILE_NAME = "gradebook.sqlite"


def server_url(course: Course) -> str | None:
    return os.environ.get(VARIABLE, "").strip() or course.settings.database or None


def has_gradebook(course: Course) -> bool:
    return bool(server_url(course)) or (course.state_path / FILE_NAME).exists()
