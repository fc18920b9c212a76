"""Write a file so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SoftmarkError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        if path.exists():  # a private file stays private, even while it is being written
            draft.touch(path.stat().st_mode & 0o777 | 0o200)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise SoftmarkError(f"{path}: cannot be written ({error.strerror}).") from None
    finally:
        draft.unlink(missing_ok=True)
