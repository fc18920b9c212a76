"""What softmark knows of an LMS that it is part of, through LTI."""

from datetime import datetime
from typing import NamedTuple

KEY_FILE = "lti-key.pem"  # beside the course's secret, since the gradebook must hold none
PRACTICE = "practice:"  # starts the target of a link to a practice topic; any other target names work


class Platform(NamedTuple):
    """One registration of the portal in an LMS."""

    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    keys_url: str
    audience: str = ""  # of requests for tokens, if that is not `token_url`
    id: int = 0


class LmsCourse(NamedTuple):
    platform: int
    deployment: str
    context: str  # the LMS's id for the course
    title: str
    asked_by: str
    members_url: str
    columns_url: str
    linked: bool = False
    fetch_due: datetime | None = None
    fetch_fault: str = ""
    send_due: datetime | None = None
    send_fault: str = ""
    outages: int = 0
    id: int = 0


class Column(NamedTuple):
    """A column of the LMS's gradebook."""

    id: int
    course: int
    url: str
    target: str
    assessment: str
    is_ours: bool  # until then no mark goes there, since it may hold somebody else's
    doubt: str  # why it was not taken for ours when it was last read
    due: datetime | None  # to be read again

    @property
    def hold(self) -> str:
        """Why its marks wait for an instructor, if they do."""
        return "" if self.is_ours else self.doubt


class Score(NamedTuple):
    """What a cell of a column is to show."""

    points: float | None  # None empties it
    out_of: float
    comment: str = ""


class Sent(NamedTuple):
    """Until the LMS acknowledges it, the cell may hold this score or any earlier one."""

    score: Score
    acknowledged: bool
    tries: int
    due: datetime | None = None  # for the next try
    fault: str = ""


class Choice(NamedTuple):
    """Something that the LMS can link to."""

    target: str
    title: str
    heading: str
    points: float  # 0 if it has no mark
