"""The gradebook's tables. A change here needs a migration, and REVISION must name the last one."""

import sqlalchemy as sql
from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from . import lti_schema  # noqa: F401  (it adds its tables)
from .columns import Moment, Tuples, UserText
from .columns import metadata as metadata

REVISION = "0004"


students = Table(
    "students",
    metadata,
    Column("id", UserText, primary_key=True),
    Column("name", UserText, nullable=False),
    Column("email", UserText, nullable=False),
    Column("login", UserText, nullable=False),
    Column("canvas_id", UserText, nullable=False),
    Column("group", UserText, nullable=False),
    # enrolled; dropped; unlisted: seen while there was no roster; or invited: known only from a quiz paper
    Column("standing", Text, nullable=False),
)

# Stored once, however many students or attempts share them.
contents = Table(
    "contents",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("files", LargeBinary, nullable=False),
)

submissions = Table(
    "submissions",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("assessment", UserText, nullable=False),
    Column("student", UserText, nullable=False),
    Column("digest", Text, ForeignKey("contents.digest"), nullable=False),
    Column("submitted", Moment),
    Column("stated", Boolean, nullable=False),  # whether that time is staff's word, not a system's
    Column("late", Boolean),  # the LMS's verdict
    Column("serial", sql.BigInteger),  # the LMS's upload number
    Column("feedback_name", UserText),
    Column("received", Moment, nullable=False),
    Column("never_lowers", Boolean, nullable=False),
    Column("uploader", UserText),  # the name of whoever handed it in for their group
    Column("answers", Tuples),  # each written item, with the digest of its answer
    Column("result", Integer),  # the one in force; none while the submission waits
    Index("submissions_by_assessment", "assessment", "student"),
    Index("submissions_by_student", "student"),
    Index("submissions_by_result", "assessment", "result"),
)

# Rows here and in `decisions` are only ever added.
results = Table(
    "results",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("submission", Integer, ForeignKey("submissions.id"), nullable=False),
    Column("key_version", Text, nullable=False),
    Column("secret_fingerprint", Text, nullable=False),
    Column("score", Double, nullable=False),
    Column("max_score", Double, nullable=False),
    Column("graded", Moment, nullable=False),
    Column("blank", Boolean, nullable=False),
    Column("final_score", Double),
    Column("report", LargeBinary, nullable=False),
    Index("results_by_submission", "submission"),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("assessment", UserText, nullable=False),
    Column("student", UserText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("part", UserText, nullable=False),
    Column("points", Double),
    Column("percent", Double),
    Column("days", Integer),
    Column("until", Moment),
    Column("withdrawn", Boolean, nullable=False),
    Column("reason", UserText, nullable=False),
    Column("author", UserText, nullable=False),
    Column("made", Moment, nullable=False),
    Column("answer", Text),
    Column("lines", Tuples),
    Column("draft", Boolean, nullable=False),
    Column("on_screen", Boolean, nullable=False),
    Index("decisions_by_assessment", "assessment"),
    Index("decisions_by_student", "student"),
)

# Written answers, as they were found in submissions. Equal ones are stored once.
answers = Table(
    "answers",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# An answer that a marker has open, so that no other is given it.
claims = Table(
    "claims",
    metadata,
    Column("assessment", UserText, nullable=False),
    Column("item", UserText, nullable=False),
    Column("answer", UserText, nullable=False),
    Column("marker", UserText, nullable=False),
    Column("until", Moment, nullable=False),
)

# The last row for an assessment says whether students see its draft marks.
publications = Table(
    "publications",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("assessment", UserText, nullable=False),
    Column("published", Boolean, nullable=False),
    Column("author", UserText, nullable=False),
    Column("made", Moment, nullable=False),
)

regrade_requests = Table(
    "regrade_requests",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("assessment", UserText, nullable=False),
    Column("student", UserText, nullable=False),
    Column("item", UserText, nullable=False),
    Column("submission", Integer),  # the one that counted at the time
    Column("text", UserText, nullable=False),
    Column("made", Moment, nullable=False),
    Column("reply", UserText),
    Column("replied_by", UserText),
    Column("replied", Moment),
    Index("regrade_requests_by_student", "student"),
)

# A paper is drawn once and kept, so that it is marked as it was issued, whatever is edited later.
papers = Table(
    "papers",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("assessment", UserText, nullable=False),
    Column("student", UserText, nullable=False),  # empty for a form
    Column("drawn_for", UserText, nullable=False),  # their id at the time
    Column("form", Text, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("label", Text, nullable=False),  # printed on the paper, and carried by the answers to it
    Column("void", UserText, nullable=False),  # its void questions, with spaces between them
    Column("retired", Moment),  # when fresh papers took its place
    Column("content", LargeBinary, nullable=False),
    Index("papers_by_student", "student", "assessment"),
    Index("papers_by_seat", "assessment", "drawn_for"),
    Index("papers_by_void", "assessment", "retired", "void"),
    Index("papers_by_label", "assessment", "label"),
)

users = Table(
    "users",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("role", Text, nullable=False),
    Column("student", UserText),
    Column("name", UserText),  # of a member of staff
)

# Secrets and sessions are kept as digests, so a copy of the gradebook signs nobody in.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("user", Integer, ForeignKey("users.id"), nullable=False),
    Column("method", Text, nullable=False),
    Column("made", Moment, nullable=False),
    Column("revoked", Moment),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("sign_in", Text, nullable=False),
    Column("made", Moment, nullable=False),
)

sittings = Table(
    "sittings",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("assessment", UserText, nullable=False),
    Column("student", UserText, nullable=False),
    Column("drawn_for", UserText, nullable=False),  # their id at the time, under which the paper is stored
    Column("number", Integer, nullable=False),
    Column("started", Moment, nullable=False),
    Column("answers", LargeBinary, nullable=False),
    Column("saved", Moment, nullable=False),
    Column("ended", Moment),
    Column("submission", Integer),
    Index("sittings_by_student", "student"),
    Index("sittings_by_submission", "submission"),
)

extra_time = Table(
    "extra_time",
    metadata,
    Column("student", UserText, nullable=False),
    Column("percent", Integer, nullable=False),
)

practice = Table(
    "practice",
    metadata,
    Column("student", UserText, nullable=False),
    Column("question", UserText, nullable=False),
    Column("variant", Text, nullable=False),
    Column("solved", Boolean, nullable=False),
    Index("practice_by_student", "student"),
)

# Alembic's own table, so that a new or current gradebook opens without importing Alembic.
version = Table("alembic_version", sql.MetaData(), Column("version_num", Text, primary_key=True))
