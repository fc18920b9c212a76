"""Where a course's gradebook is. Asking imports no database library."""

import os
from pathlib import Path

from ..course import Course

VARIABLE = "SOFTMARK_DATABASE"
FILE_NAME = "gradebook.sqlite"


def server_url(course: Course) -> str | None:
    return os.environ.get(VARIABLE, "").strip() or course.settings.database or None


def local_file(course: Course) -> Path:
    return course.root / ".softmark" / FILE_NAME


def has_gradebook(course: Course) -> bool:
    return bool(server_url(course)) or local_file(course).exists()
