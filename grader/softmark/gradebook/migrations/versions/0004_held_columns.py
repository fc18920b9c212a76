"""An LMS's column is read before marks go there, and is remembered while its course is unlinked."""

import sqlalchemy as sql
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    if any(own["name"] == "is_ours" for own in sql.inspect(op.get_bind()).get_columns("lti_columns")):
        return  # a few builds before this revision made these changes as part of 0003
    with op.batch_alter_table("lti_columns") as columns:  # SQLite can drop NOT NULL only by copying the table
        columns.alter_column("course", existing_type=sql.Integer, nullable=True)
        columns.add_column(sql.Column("is_ours", sql.Boolean, nullable=False, server_default=sql.false()))
        columns.add_column(sql.Column("doubt", sql.Text, nullable=False, server_default=""))
        columns.add_column(sql.Column("due", sql.DateTime))
        columns.add_column(sql.Column("home", sql.Text))
    # Even a score that was never acknowledged may be in its cell.
    op.execute("UPDATE lti_columns SET is_ours = true WHERE id IN (SELECT column_id FROM lti_scores)")
