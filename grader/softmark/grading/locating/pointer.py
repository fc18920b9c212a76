"""Put what the search found into words. The judge and the students' kit both use this."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...model.report import Item, Verdict
from ..cases import Contract
from ..feedback.diagnosis import ON_A_GROUP, Practice
from ..session import Session
from .remote import RemoteTrials
from .rules import KINDS
from .search import Found, Search
from .survey import Survey, Trail
from .suspects import Line

# These only stop a call that sticks inside a library, where steps are not counted.
SECONDS, SECONDS_OF_EDITS = 3.0, 0.8
UNKNOWN = "unknown"  # the kind of a fault that no edit mends
# These tell of a slip on the line that raises them, whereas most errors may only be its consequence.
_LOCAL_ERRORS = ("NameError", "AttributeError", "UnboundLocalError", "ZeroDivisionError")


class Pointer(NamedTuple):
    sentences: Sequence[str]
    line: int | None = None
    fault: str | None = None
    repair: str | None = None
    mistake: str | None = None


def needs_locating(item: Item) -> bool:
    """Whether a practice case shows a fault that no known mistake accounts for."""
    only_in_place = item.verdict is Verdict.WRONG and item.groups and all(g.passed for g in item.groups)
    return bool(item.behaviour or only_in_place) and not item.hard_coded


def located(item: Item, session: Session, contract: Contract, practice: Practice) -> Item:
    """The item, with a pointer if one is found.

    `session` must never have seen a hidden case, and is closed, since edited code may have left anything.
    """
    pointer = None
    session.begin(SECONDS)
    with session.guarded():
        if not session.stop:
            trials = RemoteTrials(session, contract, practice.cases)
            if (survey := Survey(trials, contract, practice, item.verdict is Verdict.TIMEOUT)).failing:
                trail = survey.trail(survey.probe())
                # With a known mistake, the wrong values lead back to that one, and mislead about any other.
                pointer = None if item.mistake else _right_up_to(survey, trail, trials)
                session.allow(SECONDS_OF_EDITS)
                found = Search(survey, is_named=bool(item.mistake)).run(trail)
                if found and _outweighs(found, trail.stray) and not _cheats(found, contract):
                    pointer = _mended(found, trials, item.mistake)
                    if found.is_whole and len(found.repairs) == 1:  # so it is not two slips
                        kept = [line for line in item.message.splitlines() if not line.startswith(ON_A_GROUP)]
                        item = replace(item, message="\n".join(kept), mistake=None)
    session.close()
    if not pointer:
        return item
    return replace(
        item,
        message="\n".join(
            filter(None, [item.message, *(s for s in pointer.sentences if s not in item.message)])
        ),
        mistake=item.mistake or pointer.mistake,
        line=pointer.line,
        fault=pointer.fault,
        repair=pointer.repair,
    )


def _mended(found: Found, trials: RemoteTrials, named: str | None) -> Pointer:
    edits = [repair.edit for repair in found.repairs]
    quotes = [trials.quote(edit.line) for edit in edits]
    advice = [KINDS[edit.kind] for edit in edits]
    if not found.is_whole:
        sentences = [f"A small change to one line mends a part of this: {advice[0]}.", quotes[0][1]]
        if not found.mistake:
            sentences.append("More is wrong than that.")
        elif found.mistake.name == named:
            sentences.append("Then only the mistake above is left.")
        else:
            sentences.append(f"Then one more mistake is left. {found.mistake.hint}")
    elif len({edit.line for edit in edits}) == 1:
        how = "A small change" if len(edits) == 1 else "Two small changes"
        advised = ", and ".join(dict.fromkeys(advice))
        sentences = [f"{how} to one line would pass every practice case: {advised}.", quotes[0][1]]
        if found.others:
            places = " or ".join(_place(trials.quote(line)[1]) for line in found.others)
            sentences.append(f"A change at {places} could make up for it instead.")
    else:
        sentences = [f"Small changes to two lines would pass every practice case. First, {advice[0]}."]
        again = ", here too" if advice[0] == advice[1] else ""
        sentences += [quotes[0][1], f"Then {advice[1]}{again}.", quotes[1][1]]
    repair = "\n".join(repair.text for repair in found.repairs)
    return Pointer(sentences, quotes[0][0], edits[0].kind, repair, found.mistake and found.mistake.name)


def _outweighs(found: Found, stray: Line | None) -> bool:
    """Edits that leave the first wrong value as it is, and only add to what follows, make up for the slip."""
    edits = [repair.edit for repair in found.repairs]
    if not stray or stray in [*(edit.line for edit in edits), *found.others]:
        return True
    return not all(edit.adds for edit in edits) or (len(edits) == 1 and edits[0].line < stray)


def _cheats(found: Found, contract: Contract) -> bool:
    """An edit that calls a forbidden function may well hide the slip."""
    return any(f"{name}(" in repair.text for name in contract.forbid for repair in found.repairs)


def _right_up_to(survey: Survey, trail: Trail, trials: RemoteTrials) -> Pointer | None:
    """A pointer, if one of the lines between the last right values and the result stands out."""

    def at(line: Line, *sentences: str) -> Pointer:
        number, quote = trials.quote(line)
        return Pointer([*sentences, quote], number, UNKNOWN)

    outcome, (ran, raised_at) = survey.before[trail.case].outcome, survey.coverage[trail.case]
    if raised_at and outcome.error in _LOCAL_ERRORS:
        return at(raised_at)
    if outcome.kind == "timeout":
        return None
    is_misshapen = survey.is_misshapen(outcome, trail.case)
    # A line that only hands values on may give them the wrong shape, but seldom a wrong value.
    suspects = [own for own in trail.suspects if own.works] or trail.suspects * (
        is_misshapen or survey.is_short_and_straight()
    )
    working = list(dict.fromkeys((own.routine, own.line) for own in suspects))
    # A wrong value that is built on positions or counts, which cannot be compared, may have them to blame.
    strays = any(own.strays for own in trail.suspects)
    is_first = not strays or bool(suspects and suspects[0].strays and not is_misshapen)
    if len(working) == 1 and working[0] in ran and is_first and survey.is_short_and_straight():
        lead = "No other line looks wrong." if trail.any_is_right else "One line does the work."
        return at(working[0], f"{lead} Check this one, and what it is given.")
    only_failing = [line for line in working if survey.runs_only_in_failures(line)]
    if len(only_failing) == 1 and outcome.kind == "returned":
        return at(only_failing[0], "One line runs in every practice case that fails, and in no other.")
    if not trail.stray or is_misshapen:
        return None
    place = _place(trials.quote(trail.stray)[1])
    advice = "Unless that is just your own way of working, print values from there backwards."
    return Pointer([f"The first value that our own solutions never work out comes from {place}. {advice}"])


def _place(quote: str) -> str:
    return quote.removeprefix("At ").partition(": `")[0].rstrip(".")
