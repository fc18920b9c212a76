"""A gradebook that was linked to an LMS at revision 0003 opens whole."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sql
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

import softmark
from softmark.gradebook import migrations, schema
from softmark.model.lti import Column, Score, Sent

LINKED = [
    "accounts VALUES ('ada', 'lti', 'https://lms', 'u1', 'Ada', 'ada@x.edu', '', '', '2026-10-01 12:00:00')",
    "lti_platforms VALUES (1, 'https://lms', 'portal', 'https://a', 'https://t', 'https://k', '')",
    "lti_courses VALUES (1, 1, 'd', 'c', 'ML', 'T', 'https://m', 'https://c', true, NULL, '', NULL, '', 0)",
    "lti_members VALUES ('ada', 1, 'student')",
    "lti_columns VALUES (1, 1, 'https://c/1', 'old name', 'taken')",
    "lti_columns VALUES (2, 1, 'https://c/2', 'tried', 'tried')",
    "lti_columns VALUES (3, 1, 'https://c/3', 'empty', 'empty')",
    "lti_scores VALUES (1, 'ada', 7.5, 10, 'Late', true, 1, NULL, '')",
    "lti_scores VALUES (2, 'ada', 3, 4, '', false, 2, NULL, 'It took too long.')",
]
COLUMNS = [
    Column(1, 1, "https://c/1", "old name", "taken", True, "", None),
    Column(2, 1, "https://c/2", "tried", "tried", True, "", None),
    Column(3, 1, "https://c/3", "empty", "empty", False, "", None),
]
SENT = {
    (1, "ada"): Sent(Score(7.5, 10, "Late"), True, 1),
    (2, "ada"): Sent(Score(3, 4), False, 2, None, "It took too long."),
}


@contextmanager
def behind_softmarks_back():
    url = os.environ.get("SOFTMARK_DATABASE", "sqlite:///.softmark/gradebook.sqlite")
    engine = sql.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sql.NullPool)
    with engine.begin() as connection:
        yield connection


@pytest.fixture
def linked(enter, database):
    enter(database)
    with behind_softmarks_back() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0003")
        for row in LINKED:
            connection.exec_driver_sql(f"INSERT INTO {row}")


def test_a_column_that_was_sent_scores_is_ours_and_can_be_unlinked(linked):
    with softmark.Course().book as book:
        assert (book.lti.columns(), book.lti.sent()) == (COLUMNS, SENT)
        assert book.lti.members() == {"ada": {1: "student"}}
        with book.database.reading() as connection:
            context = MigrationContext.configure(connection, opts={"compare_type": True})
            assert compare_metadata(context, schema.metadata) == []
        (course,) = book.lti.courses()
        book.lti.remove_course(1)
        book.lti.add_course(course)
        book.lti.link_course(1)
        assert ([column.url for column in book.lti.columns()], book.lti.sent()) == (
            [column.url for column in COLUMNS],
            SENT,
        )


def test_a_gradebook_that_has_the_new_columns_under_the_old_number(linked):
    with softmark.Course().book as book:
        book.lti.change_column(COLUMNS[0], is_ours=False, doubt="It has other marks.")
        book.database.change(schema.version.update().values(version_num="0003"))
    with softmark.Course().book as book:
        assert [column.hold for column in book.lti.columns()] == ["It has other marks.", "", ""]
