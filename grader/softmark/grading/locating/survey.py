"""What a wrong answer does on the practice cases, as it is and with an edit."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile
from math import isclose
from typing import NamedTuple

from ..cases import Contract, Outcome
from ..comparing.compare import Path, behaves_alike, is_right
from ..feedback.diagnosis import KnownMistake, Practice, by_group
from ..scoring import wrongly_changed
from .landmarks import Landmarks
from .nearness import MISSHAPEN, wrong_parts
from .program import UNEDITED, ends
from .remote import Candidate, RemoteTrials, Result
from .suspects import Line, Suspect

# In steps. The counts are fixed, so that the same file gets the same words on a busy machine.
SURVEY, TO_FIND_A_FAILURE, LONGEST_CALL, AT_MOST = 15_000, 200_000, 40_000, 500_000
COMPARISON = 60  # steps, for one result that is new
NUMBERS = 12  # that are compared of one value


class Trail(NamedTuple):
    """The way back from a wrong result to the last right values."""

    case: int
    numbers: set[float]  # that the code worked out
    suspects: list[Suspect]
    any_is_right: bool

    @property
    def stray(self) -> Line | None:
        """The line that first gives a value which no right answer has, unless a doubtful one precedes it."""
        for suspect in self.suspects:
            if suspect.strays and suspect.works:
                return suspect.routine, suspect.line
            if suspect.works and not suspect.is_unchecked:
                return None
        return None


class Survey:
    """A case goes by its position among the practice cases."""

    def __init__(
        self, trials: RemoteTrials, contract: Contract, practice: Practice, may_be_endless: bool
    ) -> None:
        self.trials, self._contract, self._practice, self._cases = trials, contract, practice, practice.cases
        self.landmarks = cache(lambda case: Landmarks(practice.landmarks(case), practice.cases[case]))
        self._verdicts: dict[tuple[int, bytes], bool] = {}
        self._wrong_parts: dict[tuple[int, bytes], dict[Path, float]] = {}
        self._minds_changes = False
        self.before: dict[int, Result] = {}  # the code as it is, on as many cases as can be afforded
        sizes = [size for group in by_group(self._cases) for size in range(len(group))]
        waiting = sorted(
            range(len(sizes)), key=lambda case: sizes[case] // 4
        )  # each group's small ones first
        while waiting and trials.spent < (SURVEY if self._failures() else TO_FIND_A_FAILURE):
            for result in trials.attempt([(UNEDITED, case, LONGEST_CALL) for case in waiting], SURVEY // 2):
                case = waiting.pop(0)
                if result.outcome.kind != "timeout" or may_be_endless:  # else merely too long to try edits on
                    self.before[case] = result
        self._minds_changes = not self._failures()
        self.failing = self._failures()
        self.passing = sorted(self.before.keys() - self.failing)
        self.coverage = trials.coverage(list(self.before))

    def _failures(self) -> list[int]:
        return sorted(case for case, was in self.before.items() if not self.passes(was.outcome, case))

    def probe(self) -> int:
        """A small failure. In the smallest, much is right by chance, so a cheap later one is better."""
        group = [case for case in self.group_of(self.failing[0]) if case in self.failing]
        least = min(self.before[case].steps for case in group)
        return [case for case in group if self.before[case].steps <= 1.5 * least + 50][:3][-1]

    def group_of(self, case: int) -> list[int]:
        return [at for at, other in enumerate(self._cases) if other.group == self._cases[case].group]

    def order(self, probe: int) -> list[int]:
        """Every case: the probe and its group, then what passed before, then the rest."""
        return list(dict.fromkeys([probe, *self.group_of(probe), *self.passing, *range(len(self._cases))]))

    def limit(self, case: int) -> int:
        """The steps after which an edit is taken to have made an endless loop."""
        was = self.before.get(case)
        return 3 * was.steps + 1500 if was and was.outcome.kind != "timeout" else 6000

    def runs_only_in_failures(self, line: Line) -> bool:
        ran = sorted(case for case, (lines, _) in self.coverage.items() if line in lines)
        return ran == self.failing and bool(self.passing)

    def is_short_and_straight(self) -> bool:
        """In longer code, or code with branches, a line that looks harmless may well be the fault."""
        first, *others = (lines for lines, _ in self.coverage.values())
        return len(first) <= 3 and all(lines == first for lines in others)

    def trail(self, case: int) -> Trail:
        numbers = self.trials.observe(case, 8 * self.limit(case), NUMBERS)
        return Trail(case, set(numbers), *self.trials.suspects(self.landmarks(case).classify(numbers)))

    def count(self, edit: Candidate, cases: Sequence[int], holds: Callable[[Outcome, int], bool]) -> int:
        """On how many cases in a row its outcome holds. The more there are, the more are tried at once."""
        count = 0
        while count < len(cases) and self.trials.spent < AT_MOST:
            some, slack = cases[count : 2 * count + 2], LONGEST_CALL if count else 10_000
            results = self.trials.attempt([(edit.number, at, self.limit(at) + slack) for at in some], 3000)
            held = len(list(takewhile(bool, map(holds, (result.outcome for result in results), some))))
            count += held
            if held < len(results):
                break
        return count

    def passes(self, outcome: Outcome, case: int) -> bool:
        if outcome.kind != "returned":
            return False
        if self._minds_changes and wrongly_changed(self._contract, self._cases, [outcome]):
            return False
        if (case, outcome.value) not in self._verdicts:
            self.trials.spent += COMPARISON
            self._verdicts[case, outcome.value] = is_right(outcome, self._cases[case], self._contract)
        return self._verdicts[case, outcome.value]

    def wrong_parts(self, outcome: Outcome, case: int) -> dict[Path, float]:
        if (case, outcome.value) not in self._wrong_parts:
            self.trials.spent += COMPARISON
            self._wrong_parts[case, outcome.value] = wrong_parts(outcome, self._cases[case], self._contract)
        return self._wrong_parts[case, outcome.value]

    def is_misshapen(self, outcome: Outcome, case: int) -> bool:
        """Whether more is wrong with it than its numbers."""
        return max(self.wrong_parts(outcome, case).values(), default=0) >= MISSHAPEN

    def behaves_like(self, known: KnownMistake, outcome: Outcome, case: int) -> bool:
        return behaves_alike(outcome, known.outcomes[case], self._cases[case], self._contract)

    def known_on(self, outcome: Outcome, case: int) -> list[KnownMistake]:
        """The known mistakes that return the same."""

        def is_near(theirs: Outcome) -> bool:  # a glance, which rules most of them out
            pairs = zip(ends([outcome.result]), ends([theirs.result]))
            return all(isclose(*pair, rel_tol=0.01, abs_tol=1e-5) for pair in pairs)

        return [
            known
            for known in self._practice.mistakes
            if outcome.kind == known.outcomes[case].kind == "returned"
            and is_near(known.outcomes[case])
            and self.behaves_like(known, outcome, case)
        ]
