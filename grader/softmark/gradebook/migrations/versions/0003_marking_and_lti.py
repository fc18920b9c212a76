"""Written answers and their marking; signing in through an LMS or OpenID Connect, and sending marks back."""

import sqlalchemy as sql
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("submissions", sql.Column("uploader", sql.Text))
    op.add_column("results", sql.Column("final_score", sql.Double))
    _add_marking()
    _add_lti()


def _texts(*names: str) -> list[sql.Column[str]]:
    return [sql.Column(name, sql.Text, nullable=False) for name in names]


def _add_marking() -> None:
    op.add_column("submissions", sql.Column("answers", sql.Text))
    op.add_column("decisions", sql.Column("answer", sql.Text))
    op.add_column("decisions", sql.Column("lines", sql.Text))
    for flag in ("draft", "on_screen"):
        op.add_column("decisions", sql.Column(flag, sql.Boolean, nullable=False, server_default=sql.false()))
    op.create_table(
        "answers",
        sql.Column("digest", sql.Text, primary_key=True),
        sql.Column("content", sql.LargeBinary, nullable=False),
    )
    op.create_table(
        "claims",
        *_texts("assessment", "item", "answer", "marker"),
        sql.Column("until", sql.DateTime, nullable=False),
    )
    op.create_table(
        "publications",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        *_texts("assessment"),
        sql.Column("published", sql.Boolean, nullable=False),
        *_texts("author"),
        sql.Column("made", sql.DateTime, nullable=False),
    )
    op.create_table(
        "regrade_requests",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        *_texts("assessment", "student", "item"),
        sql.Column("submission", sql.Integer),
        *_texts("text"),
        sql.Column("made", sql.DateTime, nullable=False),
        sql.Column("reply", sql.Text),
        sql.Column("replied_by", sql.Text),
        sql.Column("replied", sql.DateTime),
        sql.Index("regrade_requests_by_student", "student"),
    )


def _add_lti() -> None:
    op.create_table(
        "accounts",
        sql.Column("digest", sql.Text, primary_key=True),
        *_texts("method", "issuer", "subject", "name", "email", "login", "number"),
        sql.Column("seen", sql.DateTime, nullable=False),
    )
    op.create_table(
        "nonces",
        sql.Column("digest", sql.Text, primary_key=True),
        sql.Column("expires", sql.DateTime, nullable=False),
    )
    op.create_table(
        "lti_platforms",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        *_texts("issuer", "client_id", "auth_url", "token_url", "keys_url", "audience"),
    )
    op.create_table(
        "lti_courses",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        sql.Column("platform", sql.Integer, sql.ForeignKey("lti_platforms.id"), nullable=False),
        *_texts("deployment", "context", "title", "asked_by", "members_url", "columns_url"),
        sql.Column("linked", sql.Boolean, nullable=False),
        sql.Column("fetch_due", sql.DateTime),
        *_texts("fetch_fault"),
        sql.Column("send_due", sql.DateTime),
        *_texts("send_fault"),
        sql.Column("outages", sql.Integer, nullable=False),
    )
    op.create_table(
        "lti_members",
        sql.Column("account", sql.Text, sql.ForeignKey("accounts.digest"), primary_key=True),
        sql.Column("course", sql.Integer, sql.ForeignKey("lti_courses.id"), primary_key=True),
        *_texts("role"),
    )
    op.create_table(
        "lti_columns",
        sql.Column("id", sql.Integer, primary_key=True, autoincrement=False),
        sql.Column("course", sql.Integer, sql.ForeignKey("lti_courses.id"), nullable=False),
        *_texts("url", "target", "assessment"),
    )
    op.create_table(
        "lti_scores",
        sql.Column("column_id", sql.Integer, sql.ForeignKey("lti_columns.id"), primary_key=True),
        sql.Column("account", sql.Text, sql.ForeignKey("accounts.digest"), primary_key=True),
        sql.Column("points", sql.Double),
        sql.Column("out_of", sql.Double, nullable=False),
        *_texts("comment"),
        sql.Column("acknowledged", sql.Boolean, nullable=False),
        sql.Column("tries", sql.Integer, nullable=False),
        sql.Column("due", sql.DateTime),
        *_texts("fault"),
    )
