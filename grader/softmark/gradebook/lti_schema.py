"""The gradebook's tables for signing in elsewhere, and for an LMS. A change here needs a migration."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Table, Text

from .columns import Moment, UserText, metadata

# Somebody as an LMS or an OpenID provider knows them. The sign-in with the same digest says who that is.
accounts = Table(
    "accounts",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("method", Text, nullable=False),
    Column("issuer", UserText, nullable=False),
    Column("subject", UserText, nullable=False),
    Column("name", UserText, nullable=False),
    Column("email", UserText, nullable=False),
    Column("login", UserText, nullable=False),
    Column("number", UserText, nullable=False),
    Column("seen", Moment, nullable=False),
)

# What works only once, and has been used: a launch, or an address for registering.
nonces = Table(
    "nonces",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("expires", Moment, nullable=False),
)

lti_platforms = Table(
    "lti_platforms",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("issuer", UserText, nullable=False),
    Column("client_id", UserText, nullable=False),
    Column("auth_url", UserText, nullable=False),
    Column("token_url", UserText, nullable=False),
    Column("keys_url", UserText, nullable=False),
    Column("audience", UserText, nullable=False),
)

lti_courses = Table(
    "lti_courses",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("platform", Integer, ForeignKey("lti_platforms.id"), nullable=False),
    Column("deployment", UserText, nullable=False),
    Column("context", UserText, nullable=False),
    Column("title", UserText, nullable=False),
    Column("asked_by", UserText, nullable=False),
    Column("members_url", UserText, nullable=False),
    Column("columns_url", UserText, nullable=False),
    Column("linked", Boolean, nullable=False),  # until an instructor agrees, it has only asked
    Column("fetch_due", Moment),
    Column("fetch_fault", UserText, nullable=False),
    Column("send_due", Moment),
    Column("send_fault", UserText, nullable=False),
    Column("outages", Integer, nullable=False),  # in a row
)

lti_members = Table(
    "lti_members",
    metadata,
    Column("account", Text, ForeignKey("accounts.digest"), primary_key=True),
    Column("course", Integer, ForeignKey("lti_courses.id"), primary_key=True),
    Column("role", Text, nullable=False),
)

# Columns of the LMS's gradebook, which LTI calls line items.
lti_columns = Table(
    "lti_columns",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("course", Integer, ForeignKey("lti_courses.id")),  # none while that is unlinked
    Column("url", UserText, nullable=False),
    Column("target", UserText, nullable=False),  # the name that the LMS holds, which no renaming reaches
    Column("assessment", UserText, nullable=False),
    Column("is_ours", Boolean, nullable=False),
    Column("doubt", UserText, nullable=False),
    Column("due", Moment),
    Column("home", UserText),  # the issuer and context of the course that it was unlinked from
)

# The outbox: the last score that was sent for each cell of a column, and what became of it.
lti_scores = Table(
    "lti_scores",
    metadata,
    Column("column_id", Integer, ForeignKey("lti_columns.id"), primary_key=True),
    Column("account", Text, ForeignKey("accounts.digest"), primary_key=True),
    Column("points", Double),
    Column("out_of", Double, nullable=False),
    Column("comment", UserText, nullable=False),
    Column("acknowledged", Boolean, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("due", Moment),
    Column("fault", UserText, nullable=False),
)
