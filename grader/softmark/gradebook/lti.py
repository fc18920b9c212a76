"""Registered platforms, their courses, the members and columns of those, and what was sent there."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

import sqlalchemy as sql

from ..model.lti import Column, LmsCourse, Platform, Score, Sent
from ..model.user import Role
from .database import Store, batches, next_id
from .lti_schema import lti_columns, lti_courses, lti_members, lti_platforms, lti_scores

_CELL = (lti_scores.c.column_id == sql.bindparam("cell_column")) & (
    lti_scores.c.account == sql.bindparam("cell_account")
)
_UPDATE_SCORE, _INSERT_SCORE = lti_scores.update().where(_CELL), lti_scores.insert()
_COLUMNS = sql.select(*(lti_columns.c[name] for name in Column._fields)).order_by(lti_columns.c.id)
_IS_LINKED = lti_columns.c.course.is_not(None)
_UNREAD = {"is_ours": False, "doubt": "", "due": None}


class Lti(Store):
    def platforms(self) -> list[Platform]:
        return [Platform(**row._asdict()) for row in self._rows(lti_platforms)]

    def add_platform(self, platform: Platform) -> None:
        """It replaces any with the same issuer and client id, and keeps that one's courses."""
        same = (lti_platforms.c.issuer == platform.issuer) & (lti_platforms.c.client_id == platform.client_id)
        with self._database.writing() as connection:
            if known := connection.scalar(sql.select(lti_platforms.c.id).where(same)):
                connection.execute(lti_platforms.update().where(same), platform._asdict() | {"id": known})
            else:
                number = next_id(connection, lti_platforms)
                connection.execute(lti_platforms.insert(), platform._asdict() | {"id": number})

    def remove_platform(self, number: int) -> None:
        self._database.change(lti_platforms.delete().where(lti_platforms.c.id == number))

    # Courses

    def courses(self) -> list[LmsCourse]:
        return [LmsCourse(**row._asdict()) for row in self._rows(lti_courses)]

    def add_course(self, course: LmsCourse) -> None:
        with self._database.writing() as connection:
            number = next_id(connection, lti_courses)
            connection.execute(lti_courses.insert(), course._asdict() | {"id": number})

    def change_course(self, number: int, **values: object) -> None:
        self._database.change(lti_courses.update().where(lti_courses.c.id == number), **values)

    def link_course(self, number: int) -> None:
        with self._database.writing() as connection:
            self.change_course(number, linked=True)
            former = lti_columns.update().where(lti_columns.c.home == _home(number))
            connection.execute(former.values(course=number, home=None))

    def remove_course(self, number: int) -> None:
        """What was sent to its columns is remembered, to be corrected if the course comes back."""
        with self._database.writing() as connection:
            own = lti_columns.update().where(lti_columns.c.course == number)
            connection.execute(own.values(course=None, home=_home(number), **_UNREAD))
            connection.execute(lti_members.delete().where(lti_members.c.course == number))
            connection.execute(lti_courses.delete().where(lti_courses.c.id == number))

    def members(self, account: str | None = None) -> dict[str, dict[int, Role]]:
        """For each account, or for one, its role in each course that it is in."""
        statement = sql.select(lti_members)
        found: dict[str, dict[int, Role]] = defaultdict(dict)
        for row in self._database.rows(statement.filter_by(account=account) if account else statement):
            found[row.account][row.course] = row.role
        return found

    def set_members(self, course: int, roles: Mapping[str, Role | None]) -> None:
        """By account. None takes it out of the course."""
        with self._database.writing() as connection:
            for batch in batches(roles):
                theirs = (lti_members.c.course == course) & lti_members.c.account.in_(batch)
                connection.execute(lti_members.delete().where(theirs))
                if rows := [{"account": who, "role": roles[who]} for who in batch if roles[who]]:
                    connection.execute(lti_members.insert().values(course=course), rows)

    # Columns

    def columns(self) -> list[Column]:
        return [Column(*row) for row in self._database.rows(_COLUMNS.where(_IS_LINKED))]

    def column_at(self, course: int, url: str) -> Column | None:
        own = (column for column in self.columns() if column.course == course)
        return next((column for column in own if _place(column.url) == _place(url)), None)

    def set_column(self, course: int, url: str, target: str) -> None:
        values = {"course": course, "url": url, "target": target, "assessment": target}
        with self._database.writing() as connection:
            if not (known := self.column_at(course, url)):
                number = next_id(connection, lti_columns)
                connection.execute(lti_columns.insert(), values | _UNREAD | {"id": number})
            elif known.target != target:
                connection.execute(lti_columns.update().where(lti_columns.c.id == known.id), values)

    def change_column(self, column: Column, **values: object) -> None:
        self._database.change(lti_columns.update().where(_is(column)), **values)

    def take_column(self, column: Column) -> None:
        """Whatever its cells hold, each that we have filled before is filled again."""
        with self._database.writing() as connection:
            self.change_column(column, is_ours=True)
            own = lti_scores.update().where(lti_scores.c.column_id == column.id)
            connection.execute(own, {"acknowledged": False, "tries": 0})

    def keep_columns(self, course: int, urls: Collection[str]) -> None:
        """Forget the course's other columns."""
        kept = set(map(_place, urls))
        with self._database.writing() as connection:
            for column in self.columns():
                if column.course == course and _place(column.url) not in kept:
                    connection.execute(lti_scores.delete().where(lti_scores.c.column_id == column.id))
                    connection.execute(lti_columns.delete().where(lti_columns.c.id == column.id))

    # The outbox

    def sent(self, columns: Sequence[Column] | None = None) -> dict[tuple[int, str], Sent]:
        """By column and account."""
        statement = lti_scores.select()
        if columns is not None:
            statement = statement.where(lti_scores.c.column_id.in_([column.id for column in columns]))
        return {
            (column, account): Sent(Score(points, out_of, comment), *outcome)
            for column, account, points, out_of, comment, *outcome in self._database.rows(statement)
        }

    def failing(self) -> dict[str, int]:
        """For each assessment, how many of its marks the LMS has been sent and has not taken."""
        name, scores = lti_columns.c.assessment, lti_scores.c
        statement = sql.select(name, sql.func.count()).where(scores.column_id == lti_columns.c.id, _IS_LINKED)
        return dict(self._database.rows(statement.where(~scores.acknowledged).group_by(name)))

    def record(self, column: Column, account: str, sent: Sent) -> bool:
        """False if the column is not ours to write to, as when it has gone meanwhile."""
        row = sent._asdict() | sent.score._asdict()
        del row["score"]
        with self._database.writing() as connection:
            if not connection.scalar(sql.select(lti_columns.c.is_ours).where(_is(column))):
                return False
            cell = {"cell_column": column.id, "cell_account": account}
            if not connection.execute(_UPDATE_SCORE, row | cell).rowcount:
                connection.execute(_INSERT_SCORE, row | {"column_id": column.id, "account": account})
            return True

    def end_waits(self, *, doubt: bool) -> None:
        """Whatever waits to be tried again is due now. With `doubt`, so is all that was acknowledged."""
        with self._database.writing() as connection:
            connection.execute(lti_courses.update(), {"fetch_due": None, "send_due": None})
            for table in (lti_columns, lti_scores):
                connection.execute(table.update(), {"due": None})
            if doubt:
                connection.execute(lti_scores.update(), {"acknowledged": False, "tries": 0})

    def _rows(self, table: sql.Table) -> Sequence[Any]:
        return self._database.rows(table.select().order_by(table.c.id))


def _is(column: Column) -> sql.ColumnElement[bool]:
    """Numbers are used again."""
    own = lti_columns.c
    return (own.id == column.id) & (own.course == column.course) & (own.url == column.url)


def _home(course: int) -> sql.ScalarSelect[str]:
    """A name for a course that outlasts its link, and its LMS's registration."""
    name = lti_platforms.c.issuer + " " + lti_courses.c.context
    own = sql.select(name).where(lti_courses.c.id == course, lti_platforms.c.id == lti_courses.c.platform)
    return own.scalar_subquery()


def _place(url: str) -> tuple[str, str]:
    """One Canvas has several host names, and may give a column's address under any of them."""
    parts = urlsplit(url)
    return parts.path, parts.query
