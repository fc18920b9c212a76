"""Write users' files without destroying any.

A command replaces a file only if softmark wrote it for the same purpose and nobody has edited it since.
A hidden record beside the files says so. It moves with them, and needs neither a course nor a gradebook.
"""

import glob
import hashlib
import json
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from .errors import OptionError, SoftmarkError

RECORD = ".softmark-written.json"


class Output:
    """The files that one command writes under `folder`. They appear when its `with` block ends, or none does.

    purpose: what they are, in words that can follow "holds", such as "the reports of tour".
    recognises: whether a file that is not on record is softmark's own all the same.
    """

    def __init__(
        self,
        folder: Path,
        purpose: str,
        *,
        force: bool = False,
        recognises: Callable[[Path], bool] | None = None,
    ) -> None:
        self.folder, self._purpose, self._force, self._recognises = folder, purpose, force, recognises
        self._record = _read_record(folder)
        # A class has thousands of files, for which paths as text are several times quicker.
        self._drafts: dict[str, str] = {}
        self._digests: dict[str, str] = {}  # of the drafts whose contents are known
        self._unwanted: set[str] = set()

    def claim(self, *patterns: str) -> None:
        """Refuse now, before any work is done, if a file that fits these globs may not be replaced.

        With `force`, those that are not for this purpose are removed, so that two purposes never mix.
        """
        nearest = next(place for place in (self.folder, *self.folder.parents) if place.exists())
        if not nearest.is_dir():
            raise SoftmarkError(f"{nearest} is a file, so nothing can be written in it. Name a folder.")
        if not os.access(nearest, os.W_OK):
            raise SoftmarkError(f"{self.folder}: cannot be written (Permission denied).")
        names = sorted(
            Path(name).as_posix() for pattern in patterns for name in glob.glob(pattern, root_dir=self.folder)
        )
        self.check(*names)
        own = {name for name, (purpose, _) in self._record.items() if purpose == self._purpose}
        self._unwanted |= set(names) - own

    def check(self, *names: str) -> None:
        """Refuse if any of these files is there and may not be replaced."""
        objections = [f"{self.folder / name} {why}" for name in names if (why := self._objection(name))]
        if objections:
            others = f" ({len(objections):,} files are in the way)" if len(objections) > 1 else ""
            raise OptionError(
                f"{objections[0]}{others}. Nothing was written. Move what is in the way, or force it.",
                flag="--force",
            )

    def draft(self, name: str, *, private: bool = False) -> Path:
        """An empty file that will become `name`. Only its owner can ever read a `private` one."""
        if name not in self._drafts:
            self.write(name, b"", private=private)
        self._digests.pop(name, None)
        return Path(self._drafts[name])

    def write(self, name: str, data: bytes, *, private: bool = False) -> None:
        with open(self._drafts[name], "wb") if name in self._drafts else self._new(name, private) as file:
            file.write(data)
        self._digests[name] = _digest_of([data])

    def _new(self, name: str, private: bool) -> BinaryIO:
        file = _new_draft(self._place(name), private)
        self._drafts[name] = file.name
        return file

    def _place(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def remove(self, name: str) -> None:
        """Unless it is written too."""
        self._unwanted.add(name)

    def __enter__(self) -> "Output":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        place = self.folder / next(iter(self._drafts)) if len(self._drafts) == 1 else self.folder
        try:
            if error is None:
                self._publish()
        except OSError as failure:
            error = failure
        finally:
            for draft in self._drafts.values():
                Path(draft).unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise _unwritable(place, error) from None

    def _publish(self) -> None:
        self._record = _read_record(self.folder)  # the work may have taken minutes
        self.check(*self._drafts.keys() | self._unwanted)
        record = {name: entry for name, entry in self._record.items() if name not in self._unwanted}
        for name, draft in self._drafts.items():
            record[name] = [self._purpose, self._digests.get(name) or _digest(Path(draft))]
        with replacing(self.folder / RECORD) as new_record:
            new_record.write_text(json.dumps(record, indent=0, sort_keys=True) + "\n", encoding="ascii")
            for name in self._unwanted - self._drafts.keys():
                (self.folder / name).unlink(missing_ok=True)
            for name, draft in self._drafts.items():
                os.replace(draft, self._place(name))
            self._drafts.clear()

    def _objection(self, name: str) -> str | None:
        if not os.path.exists(self._place(name)):
            return None
        path = self.folder / name
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise SoftmarkError(f"{path} is {kind}, so it cannot be written. Choose another name.")
        if self._force or not path.stat().st_size:
            return None
        if name not in self._record:
            if self._recognises and self._recognises(path):
                return None
            return "is there already, and softmark has no record of writing it"
        purpose, digest = self._record[name]
        if _digest(path) != digest:
            return "has been changed since softmark wrote it"
        return None if purpose == self._purpose else f"holds {purpose}, not {self._purpose}"


@contextmanager
def writing(
    path: Path,
    purpose: str,
    *,
    force: bool = False,
    private: bool = False,
    recognises: Callable[[Path], bool] | None = None,
) -> Iterator[Path]:
    """The draft of an `Output` of one file. If it may not be written, the block does not start."""
    with Output(path.parent, purpose, force=force, recognises=recognises) as output:
        output.check(path.name)
        yield output.draft(path.name, private=private)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A draft that takes the place of `path` once it is whole. The caller must know that nothing is lost."""
    draft = None
    try:
        with _new_draft(str(path), private) as file:
            draft = Path(file.name)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        if draft:
            draft.unlink(missing_ok=True)


def is_as_written(folder: Path, name: str) -> bool:
    """Whether softmark wrote this file under `folder`, and nobody has edited it."""
    entry = _read_record(folder).get(name)
    return entry is not None and entry[1] == _digest(folder / name)


def _new_draft(beside: str, private: bool) -> BinaryIO:
    if not os.path.isdir(folder := os.path.dirname(beside) or os.curdir):
        os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{secrets.token_hex(8)}.draft")
    return open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666))


def _unwritable(path: Path, error: OSError) -> SoftmarkError:
    return SoftmarkError(f"{path}: cannot be written ({error.strerror or error}).")


def _read_record(folder: Path) -> dict[str, list[str]]:
    """Each file's purpose and digest. A record that is missing or damaged vouches for nothing."""
    try:
        entries = json.loads((folder / RECORD).read_bytes()).items()
        return {name: [purpose, digest] for name, (purpose, digest) in entries}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return _digest_of(iter(partial(file.read, 1 << 20), b""))


def _digest_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk.replace(b"\r", b""))  # git may change line endings, which is no edit
    return digest.hexdigest()[:32]
