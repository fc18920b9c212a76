"""Write a file so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SoftmarkError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole.

    A `private` one can be read only by its owner, from its first byte.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(0o600 if private else 0o666)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise SoftmarkError(f"{path}: cannot be written ({error.strerror}).") from None
    finally:
        draft.unlink(missing_ok=True)
