"""Search for one edit, or two, that make a wrong answer right on every practice case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ..cases import Outcome
from ..feedback.diagnosis import KnownMistake
from .edits import EVERY_RANK, LIKELY, OTHERS
from .program import UNEDITED, ends
from .remote import Candidate, Repair, Result
from .survey import SURVEY, Survey, Trail
from .suspects import Line

# In steps. The search is brief once there is something to tell.
BRIEFLY, IN_ALL, ONE_TIER, OTHER_LINES = 60_000, 400_000, 90_000, 10_000
BATCH = 24  # edits in one request
MAX_LINES = 3  # that are each shown to have a repair
# The gain that makes an edit worth building on, after each tier. At 2, it has plainly mended something.
LEAST_GAIN = (2, 1.25, 0.5, 0, 0)
_ARITHMETIC = ("sign", "factor", "term", "power")


class Found(NamedTuple):
    """What the edits showed."""

    repairs: Sequence[Repair]  # to be made together
    others: Sequence[Line] = ()  # where one edit would do as well
    is_whole: bool = True  # with the repairs, it passes every practice case
    mistake: KnownMistake | None = None  # what is left after them, if that is a known one


class Tried(NamedTuple):
    edit: Candidate
    result: Result
    passed: int  # how many cases it passes, in order, before it fails one


@dataclass
class Scan:
    """The edits that fit one failing case, each with its tier, and what came of those that were tried."""

    trail: Trail
    stray: Line | None  # the first line to give a value that no right answer has
    place: Callable[[Candidate], tuple[int, ...]]  # an edit's tier, and then its turn within that
    waiting: list[tuple[int, Candidate]] = field(default_factory=list)
    is_listed: bool = False  # in full, and not only the likely edits
    tried: list[Tried] = field(default_factory=list)  # and yet to be weighed as leads
    gains: dict[object, tuple[float, Tried]] = field(default_factory=dict)  # by what the edit does


class Search:
    def __init__(self, survey: Survey, is_named: bool) -> None:
        """`is_named` says that a known mistake accounts for a part of the failure already."""
        self._survey, self._trials, self._budget = survey, survey.trials, BRIEFLY if is_named else IN_ALL

    def run(self, trail: Trail) -> Found | None:
        """`trail` is the last that was followed. After each tier, the best lead so far is built on."""
        scan = self._scan(trail, self._survey.before[trail.case].outcome)
        self._list(scan, LIKELY)
        partly, followed = None, set[Candidate]()
        for tier, least in enumerate(LEAST_GAIN):
            if tier > (scan.stray is None):  # which the other edits can reach
                self._list(scan, OTHERS)
            if whole := self._advance(scan, tier):
                return Found([self._trials.repair(whole[0])], [edit.line for edit in whole[1:]])
            leads = [lead for gain, lead in self._leads(scan) if gain > least and lead.edit not in followed]
            if leads:  # to follow one replaces the observations that they are listed from
                self._list(scan, OTHERS)
            for lead in leads[:3]:
                if partly := partly or self._in_part(lead, trail.case):
                    self._budget = BRIEFLY
            if leads and self._trials.spent < self._budget - SURVEY:
                followed.add(leads[0].edit)
                if repairs := self._build_on(leads[0], trail.case):
                    return Found(repairs)
            if self._trials.spent > self._budget:
                break
        return partly

    def _scan(self, trail: Trail, outcome: Outcome) -> Scan:
        stray = next(((own.routine, own.line) for own in trail.suspects if own.strays), None)
        is_misshapen = self._survey.is_misshapen(outcome, trail.case)
        # Where every number is right, the slip is in which are chosen, and the trail stops too soon.
        is_misplaced = trail.any_is_right and not is_misshapen and all(s.is_unchecked for s in trail.suspects)
        is_lost = is_misplaced or not trail.suspects

        def place(edit: Candidate) -> tuple[int, ...]:
            is_idle = (is_misshapen or is_misplaced) and edit.adds and edit.kind in _ARITHMETIC
            is_aside = not (edit.is_live or is_lost or edit.kind == "copy")
            rank = max(edit.rank + is_idle + is_aside, 0)
            then = edit.line[0], edit.rank, edit.number
            if edit.line == stray and not (edit.adds and rank):  # of which there are too many to favour
                return rank, (0 if rank > 1 else 2) + edit.adds, *then
            return rank + 1, 4 if edit.adds else 1 + (edit.kind == "placement"), *then

        return Scan(trail, stray, place)

    def _list(self, scan: Scan, ranks: tuple[int, int]) -> None:
        """Add the edits of these ranks to those that wait."""
        if not scan.is_listed:
            edits = [*(edit for _, edit in scan.waiting), *self._trials.edits(ranks)]
            scan.waiting = [(place[0], edit) for place, edit in sorted(zip(map(scan.place, edits), edits))]
            scan.is_listed = ranks != LIKELY

    def _advance(self, scan: Scan, tier: int) -> list[Candidate]:
        """Try the edits up to a tier. Of those that mend it, the likeliest to undo the slip comes first."""
        survey, trials = self._survey, self._trials
        probe, *rest = survey.order(scan.trail.case)
        whole: dict[Line, Tried] = {}
        until, limit = min(trials.spent + ONE_TIER, self._budget), survey.limit(probe)
        while trials.spent < until and len(whole) < MAX_LINES and scan.stray not in whole:
            if not (batch := [edit for at, edit in scan.waiting[:BATCH] if at <= tier]):
                break
            results = trials.attempt([(edit.number, probe, limit) for edit in batch], until - trials.spent)
            reached, scan.waiting = scan.waiting[len(results) - 1][0], scan.waiting[len(results) :]
            for edit, result in zip(batch, results):
                is_hopeful = edit.line not in whole and survey.passes(result.outcome, probe)
                scan.tried.append(
                    Tried(edit, result, is_hopeful and 1 + survey.count(edit, rest, survey.passes))
                )
                if scan.tried[-1].passed > len(rest):
                    whole[edit.line] = scan.tried[-1]
            if whole:  # it may only make up for a slip on another line
                tier, until = reached, min(until, trials.spent + OTHER_LINES)
                scan.waiting = [pair for pair in scan.waiting if pair[1].line not in whole]

        def doubt(trial: Tried) -> tuple[int, ...]:
            edit, right = trial.edit, survey.landmarks(probe).count(trial.result.marks)
            return -right, edit.adds, edit.kind == "placement", -edit.line[1]

        return [trial.edit for trial in sorted(whole.values(), key=doubt)]

    def _leads(self, scan: Scan) -> list[tuple[float, Tried]]:
        """The edits that bring it nearer, each with its gain, and the most promising first."""
        survey, probe = self._survey, scan.trail.case
        was, count = survey.before[probe], survey.landmarks(probe).count
        distance, before = sum(survey.wrong_parts(was.outcome, probe).values()), count(was.marks)
        group, every = len(survey.group_of(probe)), len(survey.order(probe))
        weight = 1 if was.outcome.kind == "returned" else 0.2  # many an edit ends an exception
        while scan.tried:
            edit, (outcome, _, marks), passed = trial = scan.tried.pop(0)
            gain: float = min(count(marks) - before, 3)
            if gain > 0:  # to drop a term may leave a right number, but not one that is new
                gain = 1.3 * min(gain, count(set(marks) - scan.trail.numbers))
            alike = gain, outcome.value, passed, passed and edit.line
            if alike in scan.gains or outcome.kind == "timeout":
                continue
            is_telling = bool(outcome.kind == "returned" and ends([outcome.result]))  # a label may be luck
            if passed:
                gain = max(gain, 0) + (2 if is_telling or passed >= group else 0.3) + passed / every
            elif outcome.kind == "returned" and outcome.value != was.outcome.value:
                gain += weight * (distance - sum(survey.wrong_parts(outcome, probe).values()))
                gain += 2 * bool(gain > -0.5 and is_telling and survey.known_on(outcome, probe))
            scan.gains[alike] = gain - 0.1 * (edit.rank + edit.adds), trial
        return sorted(scan.gains.values(), key=lambda pair: -pair[0])

    def _build_on(self, lead: Tried, probe: int) -> list[Repair]:
        """An edit that mends what the lead leaves, after the lead itself if that is needed.

        One that only fills the hole that the lead made shows no second slip.
        """
        survey, trials, order = self._survey, self._trials, self._survey.order(probe)
        case = order[lead.passed]
        (left,) = trials.attempt([(lead.edit.number, case, survey.limit(case))], 0)
        trials.keep(lead.edit.number)
        self._list(scan := self._scan(survey.trail(case), left.outcome), EVERY_RANK)
        whole = self._advance(scan, 3)
        second = trials.repair(whole[0]) if whole else None
        trials.keep(UNEDITED)
        if not second:
            return []
        # An edit that moves the lead's line takes the lead with it, and then reads otherwise.
        if (
            survey.count(second.edit, order, survey.passes) == len(order)
            and trials.repair(second.edit) == second
        ):
            return [second]
        first = trials.repair(lead.edit)
        leaves_a_hole = first.drops and lead.edit.kind in ("extra step", "condition")
        return [] if leaves_a_hole and second.edit.kind in ("return", "placement") else [first, second]

    def _in_part(self, lead: Tried, probe: int) -> Found | None:
        """An edit is worth telling of by itself if what is left is a known mistake, or lies elsewhere."""
        survey, edit, repair = self._survey, lead.edit, partial(self._trials.repair, lead.edit)
        order, own = survey.order(probe), survey.group_of(probe)
        passed, rest = order[: lead.passed], order[lead.passed :]
        for known in survey.known_on(lead.result.outcome, probe):
            # Taking code out, or moving it, can make a known mistake that the student never made.
            if edit.kind in ("update", "condition", "constant", "placement") or repair().drops:
                break
            spoils = not all(survey.passes(known.outcomes[case], case) for case in [*passed, *survey.passing])
            if not spoils and survey.count(edit, rest, partial(survey.behaves_like, known)) == len(rest):
                return Found([repair()], is_whole=False, mistake=known)
        if edit.kind == "missing step":  # such as sorting, which would hide any slip in a sort
            return None
        was, now = (survey.wrong_parts(r.outcome, probe).keys() for r in (survey.before[probe], lead.result))

        def mends(outcome: Outcome, case: int) -> bool:
            return {(), *(was - now)}.isdisjoint(survey.wrong_parts(outcome, case))

        mends_a_group = lead.passed >= len({*own, *survey.passing})
        if mends_a_group or (now and now < was and survey.count(edit, own, mends) == len(own)):
            return Found([repair()], is_whole=False)
        return None
