"""From each group's verdict to an exercise's score."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..model.report import Group, Item, Verdict
from .cases import Case, Contract, Outcome
from .comparing.compare import is_right

IN_PLACE_COST = 0.1
TEST_SECONDS = 10  # for the hidden tests' own work, which is no part of a student's time


class GroupResult(NamedTuple):
    group: str
    verdict: Verdict
    weight: float = 1.0


def grade_groups(
    contract: Contract, groups: Sequence[Sequence[Case]], outcomes: Sequence[Outcome]
) -> list[GroupResult]:
    """A group is all or nothing, and takes the verdict of its first failure."""
    results, start = [], 0
    for cases in groups:
        failed = None
        for case, outcome in zip(cases, outcomes[start : start + len(cases)]):
            if outcome is not case.right and not is_right(outcome, case, contract):
                failed = outcome
                break
        results.append(GroupResult(cases[0].group, verdict_of(failed)))
        start += len(cases)
    return results


def wrongly_changed(contract: Contract, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> set[int]:
    """The positions of arguments whose change costs marks: by default, any that the reference leaves."""
    changed = {index for outcome in outcomes for index in outcome.changed}
    if contract.in_place is None:
        return changed - {index for case in cases for index in case.changed}
    return changed if contract.in_place == "forbidden" else set()


def verdict_of(failed: Outcome | None) -> Verdict:
    if failed is None:
        return Verdict.PASSED
    return Verdict.WRONG if failed.kind == "returned" else Verdict(failed.kind)


def score(name: str, points: float, results: Sequence[GroupResult], changed_arguments: bool) -> Item:
    """The first group is the gate: the others count only once it passes."""
    return _scored(name, points, tuple(results), changed_arguments)


@lru_cache(maxsize=1024, typed=True)  # most of a class shares a few results
def _scored(name: str, points: float, results: tuple[GroupResult, ...], changed_arguments: bool) -> Item:
    groups = tuple(Group(result.group, result.verdict is Verdict.PASSED) for result in results)
    earned = sum(result.weight for result, group in zip(results, groups) if group.passed and groups[0].passed)
    share = earned / sum(result.weight for result in results) * (1 - IN_PLACE_COST * changed_arguments)
    otherwise = Verdict.WRONG if changed_arguments else Verdict.PASSED
    verdict = next((result.verdict for result in results if result.verdict is not Verdict.PASSED), otherwise)
    return Item(name, points if share == 1 else round(points * share, 4), points, verdict, groups=groups)
