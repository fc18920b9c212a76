"""A running portal's errands to the LMS: fetch each linked course's members and columns, and send marks."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from functools import lru_cache

from ..lms.lti.calls import CallFailed
from ..lms.lti.services import Services
from ..model.account import is_safe_address
from ..model.lti import PRACTICE, Column, LmsCourse, Sent
from ..wording import count
from .accounts import update_members
from .lti_outbox import Unsent, unsent_marks
from .records import Records

FETCH_EVERY, REFETCH_AFTER = 600, 60  # seconds
MAX_WAIT = 600  # seconds between tries
ROUND = 20  # seconds of sending, after which the marks are worked out afresh
PATIENCE = 3  # failures in a row, after which it is the LMS that has failed and not one mark
REST = 20  # times the CPU time that comparing took, so that an idle portal stays nearly idle
ROUNDING = 0.001  # of full marks, by which an LMS's copy of a mark may differ

_services = lru_cache(maxsize=32)(Services)  # each keeps its tokens and its connection


def sync_lms(course: Records, stopping: Callable[[], bool]) -> float:
    """One round, for one thread. Returns how many seconds should pass before the next."""
    store = course.book.lti
    services = {platform.id: _services(course.state, platform) for platform in store.platforms()}
    linked = [lms for lms in store.courses() if lms.linked and lms.platform in services]
    for lms in linked:
        if _is_due(lms.fetch_due) and not stopping():
            _fetch(course, lms, services[lms.platform])
    if not (ready := [lms for lms in linked if _is_due(lms.send_due)]):
        return 0
    began = time.thread_time()
    due = [mark for mark in unsent_marks(course) if not mark.tried or _is_due(mark.tried.due)]
    due = [mark for mark in due if mark.column.is_ours or _is_due(mark.column.due)]
    due.sort(key=lambda mark: mark.tried.tries if mark.tried else 0)  # so none that fails holds up the rest
    rest = REST * (time.thread_time() - began)
    for lms in ready:
        own = [mark for mark in due if mark.column.course == lms.id]
        _send(course, lms, services[lms.platform], [mark for mark in own if mark.column.is_ours], stopping)
        for column in {mark.column for mark in own if not mark.column.is_ours}:
            if not stopping():
                _read_column(course, column, services[lms.platform])
    return 0 if due else rest


def _fetch(course: Records, lms: LmsCourse, services: Services) -> None:
    faults = []
    for url, subject, fetch in [
        (lms.members_url, "roster", _members),
        (lms.columns_url, "columns", _columns),
    ]:
        try:
            if url:
                fetch(course, lms, services)
        except CallFailed as error:
            faults.append(f"Its {subject} could not be fetched. {error}")
    due = _after(REFETCH_AFTER if faults else FETCH_EVERY)
    course.book.lti.change_course(lms.id, fetch_fault=" ".join(faults), fetch_due=due)


def _members(course: Records, lms: LmsCourse, services: Services) -> None:
    members = services.members(lms.members_url)
    with course.book.transaction():
        if _is_still_linked(course, lms):
            update_members(course, lms, members, whole=True)


def _columns(course: Records, lms: LmsCourse, services: Services) -> None:
    """A launch says surely what a column is for, so this only adds those that nobody has opened yet."""
    store = course.book.lti
    before = {column.id for column in store.columns()}
    columns = {
        url: target for url, target in services.columns(lms.columns_url).items() if is_safe_address(url)
    }
    with course.book.transaction():
        if _is_still_linked(course, lms):
            meanwhile = [column.url for column in store.columns() if column.id not in before]
            store.keep_columns(lms.id, [*columns, *meanwhile])
            for url, target in columns.items():
                if target and not target.startswith(PRACTICE) and not store.column_at(lms.id, url):
                    store.set_column(lms.id, url, target)


def _is_still_linked(course: Records, lms: LmsCourse) -> bool:
    return any(other.linked and other[:3] == lms[:3] for other in course.book.lti.courses())


def _read_column(course: Records, column: Column, services: Services) -> None:
    """Just before its first mark would go. It is ours if it holds no mark but those that we sent."""
    store = course.book.lti
    try:
        marks = services.marks(column.url)
    except CallFailed as error:
        # Where no column may be read, one that takes marks shows that the course is this term's.
        siblings = (other for other in store.columns() if other.course == column.course)
        if error.is_forbidden and any(other.is_ours for other in siblings):
            store.change_column(column, is_ours=True)
        else:
            doubt = f"The marks in the LMS's column could not be read. {error}"
            wait = max(REFETCH_AFTER, min(error.retry_after, 3600))
            store.change_column(column, doubt=doubt, due=_after(wait))
        return
    sent = store.sent([column])
    if others := sum(not _explains(sent.get((column.id, who)), share) for who, share in marks.items()):
        doubt = f"The LMS's column holds {count(others, 'mark')} that this gradebook did not send."
        store.change_column(column, doubt=doubt, due=_after(FETCH_EVERY))
    else:
        store.change_column(column, is_ours=True)


def _explains(sent: Sent | None, share: float) -> bool:
    if not sent:
        return False
    if sent.tries and not sent.acknowledged:
        return True  # the cell may hold any earlier score
    points, out_of, _ = sent.score
    return points is not None and abs(points - share * out_of) <= ROUNDING * out_of


def _send(
    course: Records, lms: LmsCourse, services: Services, marks: list[Unsent], stopping: Callable[[], bool]
) -> None:
    store, ends = course.book.lti, time.monotonic() + ROUND
    outages, failures = lms.outages, 0
    for mark in marks:
        tries, digest = mark.tried.tries + 1 if mark.tried else 1, mark.account.digest
        if stopping() or time.monotonic() > ends:
            return
        # Recorded first: after a crash, the LMS may hold this score though it never said so.
        if not store.record(mark.column, digest, Sent(mark.score, False, tries)):
            return
        try:
            services.send(mark.column.url, mark.account.subject, mark.score)
        except CallFailed as error:
            store.record(mark.column, digest, Sent(mark.score, False, tries, _backoff(tries), str(error)))
            failures = failures + 1 if error.is_outage else 0
            if failures >= PATIENCE or error.status in (None, 429):
                due = max(_backoff(outages + 1), _after(min(error.retry_after, 3600)))
                store.change_course(lms.id, send_due=due, send_fault=str(error), outages=outages + 1)
                return
        else:
            store.record(mark.column, digest, Sent(mark.score, True, tries))
            if outages:
                store.change_course(lms.id, send_fault="", outages=0)
            outages = failures = 0


def _backoff(failures: int) -> datetime:
    """Two seconds at first, since Moodle takes one score a second for each cell."""
    return _after(min(2**failures, MAX_WAIT))


def _after(seconds: float) -> datetime:
    return datetime.now(timezone.utc) + timedelta(seconds=seconds)


def _is_due(moment: datetime | None) -> bool:
    return moment is None or moment <= datetime.now(timezone.utc)
