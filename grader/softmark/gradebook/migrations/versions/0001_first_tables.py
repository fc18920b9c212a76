"""The first tables."""

import sqlalchemy as sql
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "students",
        sql.Column("id", sql.Text, primary_key=True),
        sql.Column("name", sql.Text, nullable=False),
        sql.Column("email", sql.Text, nullable=False),
        sql.Column("login", sql.Text, nullable=False),
        sql.Column("canvas_id", sql.Text, nullable=False),
        sql.Column("group", sql.Text, nullable=False),
        sql.Column("standing", sql.Text, nullable=False),
    )
    op.create_table(
        "contents",
        sql.Column("digest", sql.Text, primary_key=True),
        sql.Column("files", sql.LargeBinary, nullable=False),
    )
    op.create_table(
        "submissions",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        sql.Column("assessment", sql.Text, nullable=False),
        sql.Column("student", sql.Text, nullable=False),
        sql.Column("digest", sql.Text, sql.ForeignKey("contents.digest"), nullable=False),
        sql.Column("submitted", sql.DateTime),
        sql.Column("stated", sql.Boolean, nullable=False),
        sql.Column("late", sql.Boolean),
        sql.Column("serial", sql.BigInteger),
        sql.Column("feedback_name", sql.Text),
        sql.Column("received", sql.DateTime, nullable=False),
        sql.Column("result", sql.Integer),
        sql.Index("submissions_by_assessment", "assessment", "student"),
        sql.Index("submissions_by_student", "student"),
        sql.Index("submissions_by_result", "assessment", "result"),
    )
    op.create_table(
        "results",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        sql.Column("submission", sql.Integer, sql.ForeignKey("submissions.id"), nullable=False),
        sql.Column("key_version", sql.Text, nullable=False),
        sql.Column("secret_fingerprint", sql.Text, nullable=False),
        sql.Column("score", sql.Double, nullable=False),
        sql.Column("max_score", sql.Double, nullable=False),
        sql.Column("graded", sql.DateTime, nullable=False),
        sql.Column("report", sql.LargeBinary, nullable=False),
        sql.Index("results_by_submission", "submission"),
    )
    op.create_table(
        "decisions",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        sql.Column("assessment", sql.Text, nullable=False),
        sql.Column("student", sql.Text, nullable=False),
        sql.Column("kind", sql.Text, nullable=False),
        sql.Column("part", sql.Text, nullable=False),
        sql.Column("points", sql.Double),
        sql.Column("percent", sql.Double),
        sql.Column("days", sql.Integer),
        sql.Column("until", sql.DateTime),
        sql.Column("withdrawn", sql.Boolean, nullable=False),
        sql.Column("reason", sql.Text, nullable=False),
        sql.Column("author", sql.Text, nullable=False),
        sql.Column("made", sql.DateTime, nullable=False),
        sql.Index("decisions_by_assessment", "assessment"),
        sql.Index("decisions_by_student", "student"),
    )
    op.create_table(
        "links",
        sql.Column("digest", sql.Text, primary_key=True),
        sql.Column("role", sql.Text, nullable=False),
        sql.Column("student", sql.Text),
        sql.Column("staff", sql.Text),
        sql.Column("made", sql.DateTime, nullable=False),
    )
    op.create_table(
        "sessions",
        sql.Column("digest", sql.Text, primary_key=True),
        sql.Column("link", sql.Text, nullable=False),
        sql.Column("made", sql.DateTime, nullable=False),
    )
    op.create_table(
        "sittings",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        sql.Column("quiz", sql.Text, nullable=False),
        sql.Column("student", sql.Text, nullable=False),
        sql.Column("drawn_for", sql.Text, nullable=False),
        sql.Column("number", sql.Integer, nullable=False),
        sql.Column("started", sql.DateTime, nullable=False),
        sql.Column("answers", sql.LargeBinary, nullable=False),
        sql.Column("saved", sql.DateTime, nullable=False),
        sql.Column("ended", sql.DateTime),
        sql.Column("submission", sql.Integer),
        sql.Index("sittings_by_student", "student"),
        sql.Index("sittings_by_submission", "submission"),
    )
    op.create_table(
        "extra_time",
        sql.Column("student", sql.Text, nullable=False),
        sql.Column("percent", sql.Integer, nullable=False),
    )
    op.create_table(
        "practice",
        sql.Column("student", sql.Text, nullable=False),
        sql.Column("question", sql.Text, nullable=False),
        sql.Column("variant", sql.Text, nullable=False),
        sql.Column("solved", sql.Boolean, nullable=False),
        sql.Index("practice_by_student", "student"),
    )
