"""The class list. A student who drops keeps every record, and gets them back on returning."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import count

import sqlalchemy as sql

from ..model.matcher import Matcher, NoMatch
from ..model.student import Student, folded, is_anonymous, loose_id
from ..tables.samples import is_sample, sample_class
from .database import Store, batches
from .schema import metadata, students

ENROLLED, DROPPED, UNLISTED, INVITED = "enrolled", "dropped", "unlisted", "invited"
NEVER_ENROLLED = (UNLISTED, INVITED)


@dataclass(frozen=True)
class RosterChange:
    added: list[Student]
    dropped: list[Student]
    renamed: dict[str, str]  # ids whose records now belong to another id
    enrolled: int
    unlisted: list[str]  # have records from before there was a roster, and fit nobody on it
    ungrouped: list[str]  # had a group, and now have none
    moved: dict[str, tuple[str, str]]  # their old group, which may be none, and their new one


class Roster(Store):
    def enrolled(self) -> list[Student]:
        """Empty when the course has no roster."""
        return self._having(ENROLLED)

    def left_out(self) -> list[Student]:
        """Those who have records from before there was a roster, and fit nobody on it."""
        unlisted = self._having(UNLISTED) if self.enrolled() else []
        return [student for student in unlisted if not is_anonymous(student)]

    def anonymous(self) -> list[Student]:
        """Those whose work came with their names hidden."""
        return list(filter(is_anonymous, self._having(UNLISTED)))

    def members(self) -> list[Student]:
        """The class: the roster or, without one, whoever has handed something in."""
        return self.enrolled() or self._having(UNLISTED)

    def marked(self) -> list[Student]:
        """The class, and the anonymous: they are on no roster, but their LMS knows who they are."""
        return [*enrolled, *self.anonymous()] if (enrolled := self.enrolled()) else self._having(UNLISTED)

    def groups(self) -> dict[str, str]:
        """By id, for those who have one."""
        own = students.c
        return dict(self._database.rows(sql.select(own.id, own.group).where(own.group != "")))

    def everyone(self) -> list[Student]:
        return self._having(ENROLLED, DROPPED, *NEVER_ENROLLED)

    def named(self, ids: Sequence[str]) -> list[Student]:
        """Those of a few ids that are on record."""
        with self._database.reading() as connection:
            return [student for student, _ in _read(connection, students.c.id.in_(ids)).values()]

    def update(
        self, listed: Sequence[Student], *, drop_others: bool = True, has_groups: bool = False
    ) -> RosterChange:
        """Enrol `listed`. Whoever was known under another id, as in a download, keeps their records.

        With `has_groups`, one who is listed with no group leaves theirs.
        """
        with self._database.writing() as connection:
            if any(student.id not in sample_class() or student.name or student.email for student in listed):
                self.set_samples_aside(listed)
            before = _read(connection)
            now = {student.id: student for student in listed}
            renamed = _renamed(before, now)
            for old, new in list(renamed.items()):
                # A spreadsheet changes letter case and drops zeros: the id that we have is the right one.
                if before[old][1] != UNLISTED and loose_id(old) == loose_id(new):
                    now[old] = replace(now.pop(renamed.pop(old)), id=old)
            earlier = {renamed.get(key, key): known for key, known in before.items()}
            earlier |= {key: known for key, known in before.items() if key not in renamed}
            was_in = {key for key, (_, standing) in earlier.items() if standing == ENROLLED}
            after = earlier | {key: (earlier[key][0], DROPPED) for key in was_in if drop_others}
            for key, student in now.items():
                known = earlier[key][0] if key in earlier else student
                group = student.group if has_groups or student.group else known.group
                after[key] = (replace(_merged(known, student), group=group), ENROLLED)
            _write(connection, list(after.values()), before)
            _move_records(connection, renamed)
        groups = {key: (earlier[key][0].group, after[key][0].group) for key in now if key in earlier}
        return RosterChange(
            [student for key, student in now.items() if key not in was_in],
            [after[key][0] for key in sorted(was_in) if after[key][1] == DROPPED],
            renamed,
            sum(standing == ENROLLED for _, standing in after.values()),
            sorted(key for key, (_, standing) in after.items() if standing == UNLISTED),
            [key for key, (old, new) in groups.items() if old and not new],
            {key: (old, new) for key, (old, new) in groups.items() if new not in ("", old)},
        )

    def set_enrolled(self, ids: Iterable[str], enrolled: bool) -> None:
        """Enrol or drop students who are on record. Unlike `update`, it never takes one for another."""
        for batch in batches(ids):
            theirs = students.update().where(students.c.id.in_(batch))
            self._database.change(theirs, standing=ENROLLED if enrolled else DROPPED)

    def merge(self, renamed: Mapping[str, str]) -> None:
        """Move all the records of each id to another."""
        with self._database.writing() as connection:
            _move_records(connection, renamed)

    def set_samples_aside(self, seen: Sequence[Student]) -> None:
        """Drop, under another id, each of the sample class whose records a real student would inherit."""
        with self._database.writing() as connection:
            known = _read(connection, students.c.id.in_(sample_class()))
            if not (samples := [student for student, _ in known.values() if is_sample(student)]):
                return
            real = Matcher(student for student in seen if not is_sample(student))
            still_listed = {student.id for student in seen if is_sample(student)}
            taken = _read(connection)
            for sample in samples:
                if sample.id not in still_listed and real.identify(replace(sample, name="")) != NoMatch():
                    aside = next(new for n in count(1) if (new := f"{sample.id} (sample {n})") not in taken)
                    _write(connection, [(Student(aside), DROPPED)], {})
                    _move_records(connection, {sample.id: aside})

    def recognise(self, seen: Sequence[Student]) -> dict[str, Student]:
        """With no roster: by id, those of `seen` who are on record under another, as `Ada` is under `ada`."""
        return {} if self.enrolled() else _recognised(self._having(*NEVER_ENROLLED), seen)

    def as_known(self, seen: Sequence[Student]) -> list[Student]:
        """The same students, each under the id that is on record, unless their login would then be lost."""
        everyone = self.everyone()
        logins = {student.id: folded(student.login) for student in everyone}
        known = _recognised(everyone, seen).items()
        kept = {key: who for key, who in known if not who.login or logins[who.id] in ("", folded(who.login))}
        return [kept.get(student.id, student) for student in seen]

    def invite(self, seen: Sequence[Student]) -> None:
        """Note whom quiz papers are for. That does not make them members of the class."""
        with self._database.writing() as connection:
            known = _read(connection)
            pairs = ((student, *known.get(student.id, (student, INVITED))) for student in seen)
            _write(connection, [(_merged(new, old), standing) for new, old, standing in pairs], known)

    def remember(self, seen: Sequence[Student]) -> None:
        """Note students whom no roster lists, and whatever more a later download says about them."""
        for batch in batches(seen):
            with self._database.writing() as connection:
                known, after = _read(connection, students.c.id.in_([student.id for student in batch])), {}
                for student in batch:
                    old, standing = known.get(student.id, (student, UNLISTED))
                    merged = _merged(student, old), UNLISTED
                    if standing in NEVER_ENROLLED and merged != known.get(student.id):
                        after[student.id] = merged
                _write(connection, list(after.values()), known)

    def _having(self, *standings: str) -> list[Student]:
        with self._database.reading() as connection:
            found = _read(connection, students.c.standing.in_(standings))
        return [found[key][0] for key in sorted(found, key=lambda key: (key.casefold(), key))]


Known = dict[str, tuple[Student, str]]  # by id, with their standing


def _read(connection: sql.Connection, *conditions: sql.ColumnElement[bool]) -> Known:
    rows = connection.execute(sql.select(students).where(*conditions))
    return {fields[0]: (Student(*fields), standing) for *fields, standing in rows.all()}


def _write(connection: sql.Connection, after: Sequence[tuple[Student, str]], before: Known) -> None:
    rows = [vars(student) | {"standing": standing} for student, standing in after]
    if new := [row for row in rows if row["id"] not in before]:
        connection.execute(students.insert(), new)
    if old := [row | {"known": row["id"]} for row in rows if row["id"] in before]:
        connection.execute(students.update().where(students.c.id == sql.bindparam("known")), old)


def _renamed(before: Known, now: dict[str, Student]) -> dict[str, str]:
    """For each id that the list lacks, the one listed student who is surely the same person."""
    matcher = Matcher(now.values())
    found: dict[str, tuple[str, str | None]] = {}  # with a mark that only rivals for the new id share
    for key, (student, standing) in before.items():
        if key in now:
            continue
        match = matcher.identify(replace(student, name=""))
        if standing not in NEVER_ENROLLED:
            # A newcomer may share the name of someone who dropped, so no name is trusted.
            if isinstance(match, Student) and match.id not in before:
                found[key] = match.id, None
        elif isinstance(match, Student):  # downloads may know one student by several ids
            found[key] = match.id, key
        elif isinstance(match := matcher.identify(student), Student):
            found[key] = match.id, f"named {student.name.casefold()}"
    claims = Counter(found.values())
    return {old: claim[0] for old, claim in found.items() if claims[claim] == 1}


def _recognised(on_record: Sequence[Student], seen: Sequence[Student]) -> dict[str, Student]:
    ids = {student.id for student in on_record}
    new = [student for student in seen if student.id not in ids]
    if not on_record or not new:
        return {}
    matcher = Matcher(on_record)
    matches = ((student, matcher.identify(replace(student, name=""))) for student in new)
    found = {
        student.id: replace(student, id=known.id)
        for student, known in matches
        if isinstance(known, Student) and not _told_apart(student, known)
    }
    # Two who hand in side by side are two people, however alike their ids.
    claims = Counter(found[key].id if key in found else key for key in {student.id for student in seen})
    return {key: student for key, student in found.items() if claims[student.id] == 1}


def _told_apart(first: Student, second: Student) -> bool:
    pairs = ((first.email, second.email), (first.canvas_id, second.canvas_id))
    return any(mine and theirs and mine.casefold() != theirs.casefold() for mine, theirs in pairs)


def _merged(old: Student, new: Student) -> Student:
    """A plainer list does not erase what an earlier one said. The group is always that of `new`."""
    kept = [field.name for field in fields(Student) if field.name != "group" and not getattr(new, field.name)]
    return replace(new, **{name: getattr(old, name) for name in kept})


def _move_records(connection: sql.Connection, renamed: Mapping[str, str]) -> None:
    if not renamed:
        return
    pairs = [{"old": old, "student": new} for old, new in renamed.items()]
    for table in metadata.tables.values():
        if "student" in table.c:
            connection.execute(table.update().where(table.c.student == sql.bindparam("old")), pairs)
    connection.execute(students.delete().where(students.c.id == sql.bindparam("old")), pairs)
