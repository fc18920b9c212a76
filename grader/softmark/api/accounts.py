"""Which user each account of an LMS or an OpenID provider is. Where that is in doubt, an instructor says."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from ..errors import SoftmarkError
from ..model.account import Account, Identifier, Refusal
from ..model.lti import LmsCourse
from ..model.matcher import Matcher, NoMatch
from ..model.student import Student
from ..model.user import Role, SignIn, User
from ..wording import unused
from .enrolment import find_student
from .records import Records

LEAST_FIRST: tuple[Role, ...] = ("student", "ta", "instructor")


class Listed(NamedTuple):
    account: Account
    sign_in: SignIn | None  # None until it is known who this is
    doubt: str = ""
    likely: Student | None = None


def list_accounts(course: Records) -> list[Listed]:
    owners, current = course.book.users.by_digest(), _current(course)
    waiting = _doubts(course, [known for known in current if known.digest not in owners])
    return [waiting.get(known) or Listed(known, owners.get(known.digest)) for known in current]


def _current(course: Records) -> list[Account]:
    """Those of OpenID, and those that are in a linked course."""
    members = course.book.lti.members()
    return [known for known in course.book.accounts.all() if known.method != "lti" or known.digest in members]


def assign_accounts(course: Records, people: Mapping[str, tuple[Role, str]]) -> list[User]:
    """For each account, give its role and, for a student, who they are. With no name, they are new.

    An account is named by its email, login, handle or digest. It is for all of them, or for none.
    """
    book, made = course.book, []
    with book.transaction():
        known, owners = book.accounts.all(), book.users.by_digest()
        for label, (role, who) in people.items():
            account = _find(known, label)
            book.users.detach([account.digest])
            if (was := owners.get(account.digest)) and not was.user.is_staff:
                _drop_if_theirs(course, account, was.user.id, role)
            if role != "student":
                _attach_staff(course, account, role)
            elif student := find_student(course, who) if who else _enrolled_before(course, account):
                book.users.attach(role, {account: student.id})
                book.roster.set_enrolled([student.id], True)
            else:
                _enrol_new(course, [account])
            made.append(account)
        _refuse_sharing(course, made)
        owners = book.users.by_digest()
    return [owners[account.digest].user for account in made]


def _drop_if_theirs(course: Records, account: Account, student: str, role: Role) -> None:
    """Drop the student who was made of this account, or who is a member of staff that the LMS took for one.

    One to whom it was matched by mistake stays.
    """
    theirs = [_enrolled_before(course, account)]
    if role != "student" and account.method == "lti":
        theirs += Identifier(course.book.roster.everyone()).sure([account], _taken(course, account)).values()
    if any(own and own.id == student for own in theirs):
        course.book.roster.set_enrolled([student], False)


def _enrolled_before(course: Records, account: Account) -> Student | None:
    """The student that was once made of this account. A second would part them from their work."""
    own_id, taken = re.compile(rf"{re.escape(_new_id(account))}( \(\d+\))?"), _taken(course, account)
    said = account.name, account.email, account.login
    alike = (one for one in course.book.roster.everyone() if (one.name, one.email, one.login) == said)
    return next((one for one in alike if own_id.fullmatch(one.id) and one.id not in taken), None)


def _refuse_sharing(course: Records, assigned: Sequence[Account]) -> None:
    """Two accounts in one system are two people, and each would get the other's work and marks."""
    owners = course.book.users.by_digest()
    working = [known for known in _current(course) if known.digest in owners]
    working = [known for known in working if not owners[known.digest].revoked]
    for account in assigned:
        user = owners[account.digest].user
        for other in working:
            if other != account and other[:2] == account[:2] and owners[other.digest].user == user:
                raise SoftmarkError(
                    f"{user.id} would have two accounts, {account.label} and {other.label}. Match the second "
                    "to somebody else first, or revoke it. Nothing was changed."
                )


def revoke_account(course: Records, label: str) -> User:
    """It is signed out, and stays out until it is assigned again."""
    with course.book.transaction():
        account = _find(course.book.accounts.all(), label)
        if not (owner := course.book.users.by_digest().get(account.digest)):
            raise SoftmarkError(f"{account.label} is nobody yet, so cannot sign in anyway.")
        course.book.users.attach(owner.user.role, {account: owner.user.id}, datetime.now(timezone.utc))
    return owner.user


def sign_in_with_openid(course: Records, claims: Mapping[str, object]) -> tuple[User, str]:
    """The user and a session, for the verified claims of an ID token. Only the roster's students get in."""
    settings, book = course.settings.openid, course.book
    name, email = (" ".join(str(claims.get(claim) or "").split())[:200] for claim in ("name", "email"))
    vouched = claims.get("email_verified", settings and settings.trust_emails) in (True, "true")
    if email and not vouched:
        name, email = f"{name or 'Somebody'}, who claims to be {email}", ""
    account = Account("openid", str(claims["iss"]), str(claims["sub"]), name, email)
    with book.transaction():
        book.accounts.remember([account])
        if not book.users.admitted(account.digest) and account.digest not in book.users.by_digest():
            _attach_the_sure(course, [account])
    return admitted(course, account), book.users.open_session(account.digest)


def admitted(course: Records, account: Account) -> User:
    if user := course.book.users.admitted(account.digest):
        return user
    if not (owner := course.book.users.by_digest().get(account.digest)):
        raise Refusal(
            f"You are {account.label}, and it is not certain who that is on this course's roster. Ask an "
            "instructor to match your account, on the portal's Accounts page, and then try again."
        )
    cause = (
        "An instructor has revoked your account" if owner.revoked else "You have been taken off the roster"
    )
    raise Refusal(f"{cause}. If that is a mistake, tell the course staff.")


def update_members(course: Records, lms: LmsCourse, listed: Mapping[Account, Role], *, whole: bool) -> None:
    """Take in an LMS's word on a launcher, or on its `whole` course.

    Only a change in that word changes anything here, so whatever an instructor has decided since stands.
    """
    book = course.book
    roles: dict[str, Role | None] = {account.digest: role for account, role in listed.items()}
    with book.transaction():
        book.accounts.remember(listed)
        before = book.lti.members(None if whole else next(iter(roles)))
        roles = dict.fromkeys(before) | roles
        changes = {digest: role for digest, role in roles.items() if before[digest].get(lms.id) != role}
        if not (whole or changes) and book.users.admitted(next(iter(roles))):
            return
        book.lti.set_members(lms.id, changes)
        after = book.lti.members()
        now = {digest: _least(after[digest].values()) for digest in roles}
        _follow(course, {d: role for d, role in now.items() if role != _least(before[d].values())}, after)
        owners = book.users.by_digest()
        unknown = {account: now[account.digest] for account in listed if account.digest not in owners}
        for account, role in unknown.items():
            if role and role != "student":
                _attach_staff(course, account, role)
        _place_students(course, [account for account, role in unknown.items() if role == "student"])


def _least(roles: Collection[Role]) -> Role | None:
    """A student of one linked course must not see the keys as staff of another."""
    return min(roles, key=LEAST_FIRST.index, default=None)


def _follow(
    course: Records, roles: Mapping[str, Role | None], members: Mapping[str, Mapping[int, Role]]
) -> None:
    """Act on new roles. An account that is detached here is then placed afresh."""
    book = course.book
    owners = book.users.by_digest()
    students = {digest: own.user.id for digest, own in owners.items() if not own.user.is_staff}
    staying = {who for digest, who in students.items() if "student" in members.get(digest, {}).values()}
    changed = {students[digest] for digest in roles if digest in students}
    book.roster.set_enrolled(changed & staying, True)
    book.roster.set_enrolled(changed - staying, False)
    book.users.detach(
        digest
        for digest, role in roles.items()
        if digest in owners and not owners[digest].revoked
        if digest not in students or role in ("ta", "instructor")
    )


def _place_students(course: Records, unknown: Sequence[Account]) -> None:
    if unknown:
        sure = _attach_the_sure(course, unknown)
        course.book.roster.set_enrolled([student.id for student in sure.values()], True)
        rest = [account for account in unknown if account not in sure]
        doubted = _doubts(course, rest)
        _enrol_new(course, [account for account in rest if account not in doubted])


def _attach_the_sure(course: Records, unknown: Sequence[Account]) -> dict[Account, Student]:
    """They are all of one issuer."""
    book = course.book
    owners, members = book.users.by_digest(), book.lti.members()
    rivals = [
        known for known in book.accounts.all() if known.digest in members and known.digest not in owners
    ]
    claimants = list(dict.fromkeys([*unknown, *(rivals if unknown[0].method == "lti" else ())]))
    sure = Identifier(book.roster.everyone()).sure(claimants, _taken(course, unknown[0]))
    sure = {account: sure[account] for account in unknown if account in sure}
    book.users.attach("student", {account: student.id for account, student in sure.items()})
    return sure


def _doubts(course: Records, unknown: Iterable[Account]) -> dict[Account, Listed]:
    """Those who might be somebody on the roster, by any likeness at all."""
    everyone, found = course.book.roster.everyone(), {}
    identifier, free = Identifier(everyone), dict[tuple[str, str], tuple[list[Student], Matcher]]()
    for account in unknown:
        if account[:2] not in free:
            taken = _taken(course, account)
            others = [student for student in everyone if student.id not in taken]
            free[account[:2]] = others, Matcher(others)
        others, matcher = free[account[:2]]
        like = matcher.match(account.number, account.email, account.login, account.name)
        likely = like if isinstance(like, Student) else None
        if exact := sorted(student.id for student in identifier.candidates(account)):
            found[account] = Listed(account, None, f"could be {' or '.join(exact)}", likely)
        elif like != NoMatch():
            doubt = f"could be {like.id}" if isinstance(like, Student) else like.reason
            found[account] = Listed(account, None, doubt, likely)
        elif others and not (account.email or account.login or account.number or account.name):
            found[account] = Listed(account, None, "could be anybody, as no name or address was given")
    return found


def _taken(course: Records, like: Account) -> set[str]:
    """The students who have an account from the same issuer."""
    owners = course.book.users.by_digest()
    same = (known.digest for known in course.book.accounts.all() if known[:2] == like[:2])
    return {owners[digest].user.id for digest in same if digest in owners}


def _enrol_new(course: Records, strangers: Sequence[Account]) -> None:
    taken, new = {student.id for student in course.book.roster.everyone()}, {}
    for account in strangers:
        own = unused(_new_id(account), taken)
        new[account] = Student(own, account.name, account.email, account.login)
        taken.add(own)
    course.book.roster.remember(list(new.values()))
    course.book.roster.set_enrolled([student.id for student in new.values()], True)
    course.book.users.attach("student", {account: student.id for account, student in new.items()})


def _new_id(account: Account) -> str:
    return account.number or account.login or account.email or account.subject


def _attach_staff(course: Records, account: Account, role: Role) -> None:
    """Staff are known by name, so a namesake must not become one of them."""
    others = course.book.users.by_digest().values()
    taken = {other.user.id for other in others if other.user.is_staff and other.digest != account.digest}
    course.book.users.attach(role, {account: unused(account.label, taken, "{} {}")})


def _find(known: Sequence[Account], label: str) -> Account:
    wanted = label.strip().lower()
    found = [a for a in known if wanted and wanted in (a.handle.lower(), a.login.lower(), a.digest)]
    if len(found) != 1:
        cause = "More than one account has" if found else "No account that has been seen has"
        raise SoftmarkError(f"{cause} the email or login {label!r}. The portal's Accounts page lists them.")
    return found[0]
