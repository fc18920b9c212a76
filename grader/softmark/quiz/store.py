"""What was issued, kept under the course's state folder: a file for each paper, and who they are for."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from ..course import Course
from ..errors import SoftmarkError, did_you_mean
from .papers import Paper, Seat

VERSION = 1
T = TypeVar("T")


class _Stored(Struct, Generic[T]):
    version: int
    content: T


class Person(Struct, frozen=True, omit_defaults=True):
    """What an answer sheet may call a student."""

    id: str
    name: str = ""
    email: str = ""
    login: str = ""


class PaperStore:
    def __init__(self, course: Course, quiz: str) -> None:
        self.folder = course.state / "quizzes" / quiz

    @staticmethod
    def issued_quizzes(course: Course) -> list[str]:
        return sorted(folder.name for folder in course.state.glob("quizzes/[!.]*"))

    def has(self, seat: Seat) -> bool:
        return self._file(seat).exists()

    def get(self, seat: Seat) -> Paper | None:
        return _read(self._file(seat), _Stored[Paper])

    def add(self, paper: Paper) -> Paper:
        """Store `paper`, unless its seat has one already, and return the one that counts."""
        file = self._file(paper.seat)
        draft = _draft(file, paper)
        try:
            os.link(draft, file)  # appears whole, and never replaces
        except FileExistsError:
            return self.get(paper.seat) or paper
        finally:
            draft.unlink()
        return paper

    def correct(self, paper: Paper) -> None:
        """Replace a paper's key. The paper as first issued stays beside it."""
        file = self._file(paper.seat)
        with suppress(FileExistsError):
            os.link(file, file.with_suffix(".first"))
        _draft(file, paper).replace(file)

    def papers(self) -> Iterator[Paper]:
        for file in sorted(self.folder.glob("papers/*.json")):
            if paper := _read(file, _Stored[Paper]):
                yield paper

    def require_asked(self, questions: Sequence[str]) -> None:
        asked = {name for paper in self.papers() for name in paper.questions} if questions else set()
        for name in questions:
            if name not in asked:
                raise SoftmarkError(
                    f"No paper of {self.folder.name} asks {name!r}.{did_you_mean(name, asked)}"
                )

    def people(self) -> list[Person]:
        return _read(self.folder / "people.json", _Stored[list[Person]]) or []

    def remember(self, people: list[Person]) -> None:
        everyone = {person.id: person for person in (*self.people(), *people)}
        file = self.folder / "people.json"
        _draft(file, list(everyone.values())).replace(file)

    def retire(self) -> Path:
        """Set everything aside, so that the quiz can be issued afresh. Returns where it went."""
        shelf = self.folder.parents[1] / "retired"
        shelf.mkdir(exist_ok=True)
        stamp = datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S.%f")
        return self.folder.rename(shelf / f"{self.folder.name}-{stamp}")

    def _file(self, seat: Seat) -> Path:
        digest = hashlib.sha256(repr((seat.student, seat.form, seat.attempt)).encode()).hexdigest()
        return self.folder / "papers" / f"{digest[:32]}.json"


def _draft(file: Path, content: object) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".draft", dir=file.parent)
    with open(handle, "wb") as draft:
        draft.write(msgspec.json.encode(_Stored(VERSION, content)))
    return Path(name)


def _read(file: Path, kind: type[_Stored[T]]) -> T | None:
    try:
        data = file.read_bytes()
        if (version := msgspec.json.decode(data, type=_Stored[msgspec.Raw]).version) != VERSION:
            raise SoftmarkError(f"{file}: stored in format {version}, not {VERSION}. Upgrade softmark.")
        return msgspec.json.decode(data, type=kind).content
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SoftmarkError(f"{file}: damaged ({error}). Restore it from a backup.") from None
