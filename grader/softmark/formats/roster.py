"""The class list, and finding in it the student whom a download or an answer sheet means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import SoftmarkError
from .tables import Row, Table, header_key, read_table

# The headings that each field goes by, the most telling first.
HEADINGS = {
    "id": (
        *("SIS User ID", "student id", "SID", "ID number", "student number", "student no", "student no."),
        *("matriculation number", "matrikelnummer", "ID-Nummer", "OrgDefinedId", "id", "user id"),
    ),
    "login": ("SIS Login ID", "username", "login", "login id", "netid", "user", "github", "github username"),
    "email": (
        "email",
        "email address",
        "student email",
        "mail",
        "E-Mail-Adresse",
        "adresse de courriel",
        "dirección de correo",
    ),
    "name": ("name", "full name", "student name", "vollständiger name", "nom complet", "nombre completo"),
    "first": ("first name", "given name", "forename", "first", "vorname", "prénom", "nombre"),
    "last": (
        "last name",
        "surname",
        "family name",
        "last",
        "nachname",
        "nom de famille",
        "nom",
        "apellido(s)",
    ),
    "student": ("student", "students"),
    "group": ("group", "team", "group name", "team name"),
    "participant": ("identifier",),
    "role": ("role",),
}
STAFF = {"instructor", "ta", "teacher", "reader", "grader", "observer", "designer", "noneditingteacher"}


@dataclass(frozen=True)
class Student:
    id: str  # what records and reports call the student
    name: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""  # Canvas's own user id, which its downloads carry
    group: str = ""  # work handed in under a group's name goes to every member


def read_roster(path: Path) -> list[Student]:
    """Read a plain list, or the export of Canvas, Moodle or Gradescope.

    A student's id is the first there is of: id, `student`, login, email, Canvas id, name.
    """
    table = read_table(path, [name for names in HEADINGS.values() for name in names], header_optional=True)
    found: dict[str, tuple[Student, Row]] = {}
    for row, student in students_in(table if table.header else _as_list(table)):
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
            raise table.error(
                row, f"a spreadsheet rounded this id to {student.id}. Format its column as text."
            )
        earlier, place = found.setdefault(_plain(student.id), (student, row))
        if earlier != student or (place != row and student.id == student.name and " " in student.id):
            raise table.error(
                row,
                f"{student.id!r} is also on line {place.line}. Give each student one row and their own id.",
            )
    if not found:
        raise SoftmarkError(f"{path}: there are no students in it. List one on each row.")
    return [student for student, _ in found.values()]


def students_in(table: Table) -> Iterator[tuple[Row, Student]]:
    """The rows that are students: not staff, nor Canvas's rows of points and its Test Student."""
    columns = {field: table.column(*names) for field, names in HEADINGS.items()}
    columns["canvas"] = None
    if canvas := is_canvas(table):
        columns |= {"canvas": table.column("ID"), "id": table.column("SIS User ID")}
        columns |= {"name": columns["student"], "student": None}
    if table.column("Bestwertung") is not None:  # a German worksheet's `ID` lasts for one assignment
        columns["id"] = table.column("ID-Nummer", "Matrikelnummer")
    for row in table.rows:
        cell = {field: _tidy(row[column]) for field, column in columns.items()}
        name = cell["name"] or f"{cell['first']} {cell['last']}".strip()
        if header_key(cell["role"]) in STAFF or not any(map(str.isalnum, "".join(row.cells))):
            continue
        if canvas and (not cell["canvas"] or is_test_student(name)):
            continue
        known = cell["id"] or cell["student"] or cell["login"] or cell["email"] or cell["canvas"] or name
        if not (known := known or cell["participant"]):
            raise table.error(row, "this row has no id, email or name. Fill one in, or remove the row.")
        name = name or (cell["student"] if cell["id"] else "")
        yield row, Student(known, name, cell["email"], cell["login"], cell["canvas"], cell["group"])


def is_canvas(table: Table) -> bool:
    """Whether this is a Canvas gradebook, where `ID` is Canvas's own number."""
    return table.column("SIS Login ID") is not None and table.column("ID") is not None


def is_test_student(name: str) -> bool:
    """Whether a name from Canvas is that of the account with which staff try an assignment."""
    return "".join(filter(str.isalpha, name.casefold())) in ("studenttest", "teststudent")


def _tidy(cell: str) -> str:
    """Undo what pasting and data frames do: odd spaces, and 4821.0 for 4821."""
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(cell.split()))


def _as_list(table: Table) -> Table:
    """A file with no header must be one column, as nothing says what a second one would hold."""
    for row in table.rows:
        if any(row.cells[1:]):
            raise table.error(row, "several columns, but no header. Add a first row such as `id,name,email`.")
    return replace(table, header=("student",))


@dataclass(frozen=True)
class NoMatch:
    reason: str = "is not on the roster"  # completes a sentence that starts with what the student was called


class Matcher:
    """Finds exactly one student, or says why not."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._index: dict[tuple[str, str], dict[str, Student]] = defaultdict(dict)
        for student in students:
            name = student.name or (student.id if " " in student.id else "")
            ids = (student.id, student.email, student.login, student.canvas_id)
            keys = [("exact", student.id), ("canvas", student.canvas_id)]
            keys += [("id", _plain(known)) for known in ids]
            keys += [("loose", _loose(known)) for known in (*ids, student.email.partition("@")[0])]
            keys += [("loose", _words(name)), *(("joined", joined) for joined in _joined(name))]
            for key in keys:
                if key[1]:
                    self._index[key][student.id] = student

    def match(self, *labels: str, name: str = "", canvas_id: str = "") -> Student | NoMatch:
        """Find whom `labels` mean: each is an id, email, login or name of the same person.

        `name` is tried only when nothing else fits. `canvas_id` is compared with Canvas ids alone.
        """
        found = dict(self._index.get(("canvas", canvas_id), {}))
        for label in labels:
            found |= self._find(label.strip())
        if not found:
            found = self._find(name.strip())
            # A namesake with another Canvas id or another email is somebody else.
            email = any("@" in label for label in labels)
            found = {
                key: who
                for key, who in found.items()
                if not ((canvas_id and who.canvas_id) or (email and who.email))
            }
        if len(found) == 1:
            return next(iter(found.values()))
        if not found:
            return NoMatch()
        some = [student_id for student_id, _ in zip(found, range(5))]
        return NoMatch(f"could be {' or '.join(some)}{' or others' if len(found) > len(some) else ''}")

    def identify(self, listed: Student) -> Student | NoMatch:
        """Match someone whom an LMS lists, by all that it says of them."""
        return self.match(listed.id, listed.email, listed.login, name=listed.name, canvas_id=listed.canvas_id)

    def _find(self, label: str) -> dict[str, Student]:
        tiers = [
            [("exact", label)],
            [("id", _plain(label))],
            [("loose", _loose(label)), ("loose", _words(label)), ("joined", "".join(_split(label)))],
        ]
        for tier in tiers:
            if found := {key: who for entry in tier for key, who in self._index.get(entry, {}).items()}:
                return found
        return {}


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _loose(text: str) -> str:
    """Spreadsheets drop an id's leading zeros."""
    return _plain(text).lstrip("0") if text.isdigit() else _plain(text)


def _split(name: str) -> list[str]:
    """A name's words, without accents or apostrophes. An id such as `1-23` has none."""
    letters = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name).casefold())
    return re.findall(r"[^\s,._()-]+", letters) if any(map(str.isalpha, letters)) else []


def _words(name: str) -> str:
    return " ".join(sorted(_split(name)))


def _joined(name: str) -> set[str]:
    """The name run together, starting at each word: Canvas writes `okaforada`."""
    words = _split(name)[:12]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
