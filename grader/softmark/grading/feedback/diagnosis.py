"""Explain a failure from cases that students may see. The judge and the student kit both use this."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple

from ...model.report import Example
from ...wording import listing
from ..cases import Case, Contract, Outcome
from ..comparing.compare import behaves_alike, fault, is_right
from ..scoring import wrongly_changed
from ..session import Runtime, Session
from .example import make_example
from .symptoms import Trial, describe_failure

ON_A_GROUP = "On “"  # opens a hint that only some of the groups bear out
_KEEPS_STATE = (
    "A call that is right by itself goes wrong after other calls, so something is kept from one call to the "
    "next. Look for a list, a dict or an array in a default argument, a global variable or a class "
    "attribute, and for random numbers."
)


class KnownMistake(NamedTuple):
    name: str
    hint: str
    outcomes: Sequence[Outcome]  # on the practice cases


@dataclass(frozen=True)
class Practice:
    cases: Sequence[Case]  # group by group, smallest first
    mistakes: Sequence[KnownMistake]
    round_cases: Callable[[str], Iterable[Case]]  # a group's cases with short numbers, for display
    # By a case's position: the numbers that right answers work out on it, where those are known.
    landmarks: Callable[[int], Sequence[float] | None] = field(default=lambda case: None)


@dataclass(frozen=True)
class Diagnosis:
    outcomes: Sequence[Outcome]
    right: Sequence[bool]
    message: str = ""
    mistake: str | None = None
    example: Example | None = None
    is_explained: bool = True  # known mistakes account for every failure

    @property
    def behaviour(self) -> str | None:
        """Equal for submissions that fail the same practice cases and show the same smallest call."""
        shown = self.example and (self.example.call, self.example.actual)
        evidence = (self.right, [outcome.error for outcome in self.outcomes], shown)
        return None if self.is_explained else hashlib.sha256(ascii(evidence).encode()).hexdigest()[:12]


def diagnose(session: Session, contract: Contract, practice: Practice, stepwise: bool) -> Diagnosis:
    """`session` must never have seen a hidden case. `stepwise` finds the very call that stops the worker."""
    cases = practice.cases
    outcomes = session.run(
        contract, [[case] for case in cases] if stepwise else by_group(cases), detailed=True
    )
    trials = list(zip(cases, outcomes))
    right = [is_right(outcome, case, contract) for case, outcome in trials]
    in_place = _in_place(contract, cases, outcomes)
    if all(right):
        return Diagnosis(outcomes, right, in_place)

    failing = [trial for trial, passed in zip(trials, right) if not passed]
    shown = _smallest(session, contract, practice, failing[0])
    stopped = shown[1] is session.stop
    groups = list(dict.fromkeys(case.group for case, _ in failing))
    sentences = [limit_message(shown[1], session.runtime)]
    if mistake := name_mistake(contract, practice, outcomes):
        named = dict.fromkeys(groups, mistake)
        sentences += [mistake.hint, shown[1].detail if shown[1].kind == "raised" else ""]
    elif named := _name_by_group(contract, practice, outcomes, groups):
        hints = {known.hint: group for group, known in reversed(named.items())}
        sentences += [f"{ON_A_GROUP}{group}”: {hint}" for hint, group in reversed(hints.items())]
    elif _passes_alone(session, contract, shown[0]):
        return Diagnosis(outcomes, right, "\n".join(filter(None, [_KEEPS_STATE, in_place])))
    else:
        sentences += [describe_failure(contract, shown, trials)]
        if len(groups) == 1 < len({case.group for case in cases}) and not session.stop:
            sentences += [f"It is right except on “{shown[0].group}”."]
    remarks = session.findings.outlines[contract.name].remarks
    example = None if stopped and not stepwise else make_example(contract, *shown)
    message = "\n".join(filter(None, [*sentences, *remarks, in_place]))
    first = next((known.name for known in named.values()), None)
    return Diagnosis(outcomes, right, message, first, example, len(named) == len(groups))


def by_group(cases: Sequence[Case]) -> list[list[Case]]:
    return [list(group) for _, group in groupby(cases, lambda case: case.group)]


def name_mistake(contract: Contract, practice: Practice, outcomes: Sequence[Outcome]) -> KnownMistake | None:
    """The one known mistake that behaves like this on every practice case, if there is just one."""
    matches = [known for known in practice.mistakes if _matches(contract, practice.cases, outcomes, known)]
    return matches[0] if len(matches) == 1 else None


def _name_by_group(
    contract: Contract, practice: Practice, outcomes: Sequence[Outcome], groups: Sequence[str]
) -> dict[str, KnownMistake]:
    """Two slips may each show in a group of its own. One group is little evidence, so more is asked of it."""
    named = {}
    passed = [at for at, case in enumerate(practice.cases) if is_right(outcomes[at], case, contract)]
    for group in groups:
        own = [at for at, case in enumerate(practice.cases) if case.group == group]
        matches = [
            known
            for known in practice.mistakes
            if all(
                behaves_alike(outcomes[at], known.outcomes[at], practice.cases[at], contract) for at in own
            )
            # A second slip spoils more cases, but mends none.
            and all(is_right(known.outcomes[at], practice.cases[at], contract) for at in passed)
        ]
        wrong = [outcomes[at] for at in own if at not in passed]
        if len(matches) == 1 and len({outcome.value for outcome in wrong if outcome.kind == "returned"}) > 2:
            named[group] = matches[0]
        else:  # an unlisted slip may behave like a known one on the special cases that follow
            break
    return named


def _matches(
    contract: Contract, cases: Sequence[Case], outcomes: Sequence[Outcome], known: KnownMistake
) -> bool:
    if not all(behaves_alike(*trial, contract) for trial in zip(outcomes, known.outcomes, cases)):
        return False
    # A shared wrong value is evidence enough. Without one, the exceptions must be the same ones.
    pairs = zip(cases, known.outcomes)
    return all(map(_same_exception, outcomes, known.outcomes)) or any(
        theirs.kind == "returned" and not is_right(theirs, case, contract) for case, theirs in pairs
    )


def _same_exception(ours: Outcome, theirs: Outcome) -> bool:
    """The type says little, as most are a ValueError, so the messages must open with the same words."""
    our_words, their_words = (re.findall(r"[A-Za-z]+", outcome.detail) for outcome in (ours, theirs))
    opening = " ".join(their_words[:4])
    return ours.error == theirs.error and (theirs.kind != "raised" or opening in " ".join(our_words))


def limit_message(outcome: Outcome, runtime: Runtime) -> str:
    """Fixed text, so it may follow a hidden call too."""
    if outcome.kind == "timeout":
        return (
            f"It ran out of time: this exercise's calls may take {runtime.seconds:g} s in all. "
            "Look for a loop that never ends."
        )
    if outcome.kind == "over_limit":
        return f"It needed more than {runtime.memory_mb} MB of memory, or wrote or returned too much data."
    return ""


def _in_place(contract: Contract, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> str:
    changed = wrongly_changed(contract, cases, outcomes)
    names = [name for index, name in enumerate(contract.argument_names) if index in changed]
    if not names:
        return ""
    return (
        f"It changes its argument {listing(names)} in place, so the caller's data changes too. "
        "Work on a copy, and beware of `+=` and `-=` on arrays."
    )


def _smallest(session: Session, contract: Contract, practice: Practice, first: Trial) -> Trial:
    """The first case with round numbers that fails in the same way, or else `first`."""
    wanted, untried = _symptom(contract, first), iter(practice.round_cases(first[0].group))
    for some in (2, None):  # they are slow to draw, and one of the first two usually does
        cases = [] if session.stop else list(islice(untried, some))
        for trial in zip(cases, session.run(contract, by_group(cases), detailed=True)):
            if _symptom(contract, trial) == wanted:
                return trial
    return first


def _passes_alone(session: Session, contract: Contract, case: Case) -> bool:
    """Whether the call is right in a worker that has made no other, as it would be when pasted."""
    if session.stop:
        return False
    session.close()
    session.begin(session.runtime.seconds)
    return is_right(session.run(contract, [[case]])[0], case, contract)


def _symptom(contract: Contract, trial: Trial) -> object:
    case, outcome = trial
    if outcome.kind != "returned":
        return outcome.kind, outcome.error
    difference = fault(outcome.result, case.expected, case, contract)
    return difference and difference.kind
