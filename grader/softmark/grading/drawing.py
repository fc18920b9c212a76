"""Draw an exercise's cases and work out their answers with the reference."""

import copy
import inspect
import math
from collections.abc import Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any

import numpy as np

from ..course import Exercise
from ..course.code import blamed, defined_at
from ..course.exercise import CaseGroup
from ..course.secret import derive_seed
from ..values import MAX_BYTES, Opaque, encode
from .cases import (
    Case,
    Contract,
    attempt_copy,
    changed_since,
    describe_helper,
    driven,
    states_of,
    with_arguments,
)
from .comparing.compare import Tolerance, differences
from .feedback.diagnosis import KnownMistake, Practice

# Hidden cases are drawn with the course's secret as the stream. These two need no secret.
PUBLIC, PRACTICE = "public", "practice"
_MAX_CASE_BYTES = MAX_BYTES // 2 - (2 << 20)  # so that twice as many practice cases fit in one message
# The size and the decimals of each try at a case with round numbers, in order of preference.
_ROUND_TRIES = [(1, 0), (1, 0), (1, 0), (1, 1), (2, 0), (2, 0), (2, 1), (3, 0), (3, 1), (4, 1), (4, 2)]


class Drawer:
    def __init__(self, exercise: Exercise, root: Path) -> None:
        self.exercise, self._root = exercise, root
        with blamed(root, f"reading the exercise {exercise.name}"):
            self.contract = _contract(exercise)
        called = inspect.signature(driven(exercise.reference, exercise.driver)).parameters
        names = self.contract.argument_names
        self._required = sum(called[name].default is inspect.Parameter.empty for name in names)

    def cases(self, stream: str, rounds: int = 1) -> list[Case]:
        cases = []
        for group in self.exercise.groups:
            rng = np.random.default_rng(derive_seed(stream, self.exercise.name, group.name))
            doing = f"drawing the cases {group.name!r} of {self.exercise.name}"
            with blamed(self._root, doing, defined_at(group.draw)):
                sizes = (size for size in range(1, group.count + 1) for _ in range(rounds))
                cases += [self.case(group, rng, size) for size in sizes]
                if sum(len(case.request) + len(case.answer) for case in cases) > rounds * _MAX_CASE_BYTES:
                    raise ValueError(
                        f"the exercise's arguments and answers pass {_MAX_CASE_BYTES >> 20} MB in all. "
                        "Draw fewer or smaller cases"
                    )
        return cases

    def practice(self, stream: str) -> Practice:
        cases = self.cases(stream, rounds=2)
        mistakes = [
            KnownMistake(
                known.name, known.hint, [attempt_copy(known.function, c, self.contract) for c in cases]
            )
            for known in self.exercise.mistakes
        ]
        groups = {group.name: group for group in self.exercise.groups}
        # Each round case is drawn once, when it is first asked for.
        rounded = {name: tee(self._round_cases(group, stream))[0] for name, group in groups.items()}
        return Practice(cases, mistakes, lambda name: tee(rounded[name])[1])

    def case(self, group: CaseGroup, rng: np.random.Generator, size: int) -> Case:
        drawn = group.draw(rng, size)
        arguments = drawn if isinstance(drawn, tuple) else (drawn,)
        if drawn is None or len(arguments) < self._required:
            names = ", ".join(self.contract.argument_names)
            raise TypeError(f"the cases must return the arguments as a tuple: `return {names}`")
        given = copy.deepcopy(arguments)
        before = states_of(given)
        with np.errstate(all="ignore"):
            answer = driven(self.exercise.reference, self.contract.driver)(*given)
        changed = changed_since(before, given)
        if answer is None and changed:
            raise TypeError('the reference changes an argument and returns None: set in_place="required"')
        if answer is None:
            raise TypeError("the reference returns None, so it may lack a `return`")
        case = Case(group.name, arguments, encode(answer), changed)
        _ = case.request  # the arguments must be able to travel
        _check_answer(case.expected)
        if judged_by := self.exercise.judged_by:  # later, its exceptions are put down to the student's answer
            with np.errstate(all="ignore"):
                judged_by(case.expected, *arguments)
        return case

    def _round_cases(self, group: CaseGroup, stream: str) -> Iterator[Case]:
        """Rounding the draws, not the arguments, keeps whatever the generator builds (such as sums of 1).

        It does invite ties and singular systems, so a case is kept only if a nudge leaves its answer alone.
        """
        steady = Tolerance(1e-4, 1e-5)
        for number, (size, decimals) in enumerate(_ROUND_TRIES):
            seed = derive_seed(stream, self.exercise.name, group.name, "round", number)
            try:
                with np.errstate(all="ignore"):
                    if group.count == 1:
                        group.draw(rng := _Rounding(seed, decimals, 0.0), 1)
                        if rng.bit_generator.state == np.random.PCG64(seed).state:
                            return  # it draws nothing, so its one case is all that there is
                    case, *nudged = (
                        self.case(group, _Rounding(seed, decimals, nudge), min(size, group.count))
                        for nudge in (0.0, 1e-8, -1e-8)
                    )
            except Exception:  # the generator relied on draws being distinct
                continue
            if not any(next(differences(other.expected, case.expected, steady), None) for other in nudged):
                yield case


class _Rounding(np.random.Generator):
    """Draws short decimals where the generator asks for real numbers."""

    def __init__(self, seed: int, decimals: int, nudge: float) -> None:
        super().__init__(np.random.PCG64(seed))
        self._decimals, self._nudge, self._draws = decimals, nudge, 0

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._round(super().normal(loc, scale, size), 2 * np.min(scale))

    def standard_normal(self, size: Any = None) -> Any:  # type: ignore[override]
        return self.normal(size=size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        drawn = super().uniform(low, high, size)
        rounded = self._round(drawn, np.min(np.subtract(high, low)) / 3)
        while not np.all(inside := (low < np.round(rounded, 7)) & (np.round(rounded, 7) < high)):
            again = self._round(super().uniform(low, high, size), np.min(np.subtract(high, low)) / 3)
            rounded = np.where(inside, rounded, again) if np.ndim(drawn) else again
        return rounded

    def random(self, size: Any = None) -> Any:  # type: ignore[override]
        return self.uniform(size=size)

    def _round(self, values: Any, spread: float) -> Any:
        self._draws += 1
        if self._draws > 500:
            raise RuntimeError("a redraw loop cannot be satisfied with round numbers")
        rounded = np.round(values, self._decimals - math.floor(math.log10(spread))) + 0.0
        rounded = rounded + self._nudge * min(spread, 1) * super().standard_normal(np.shape(values))
        return rounded if np.ndim(values) else float(rounded)


def _contract(exercise: Exercise) -> Contract:
    parameters = _positional(exercise.reference)
    encode([exercise.judged_by, exercise.driver], describe_helper)  # both must be able to travel
    return Contract(
        exercise.name,
        parameters,
        _positional(exercise.driver)[1:] if exercise.driver else parameters,
        exercise.forbid,
        exercise.uses,
        exercise.rtol,
        exercise.atol,
        exercise.judged_by,
        partial(with_arguments, names=parameters) if exercise.in_place == "required" else exercise.driver,
        exercise.in_place,
    )


def _positional(function: Any) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]


def _check_answer(answer: Any) -> None:
    if isinstance(answer, (list, tuple, dict)):
        for part in answer.values() if isinstance(answer, dict) else answer:
            _check_answer(part)
    elif isinstance(answer, Opaque):
        raise TypeError(f"the reference returns a {answer.type_name}, which is not plain data (use a driver)")
    elif isinstance(answer, (float, np.ndarray)) and np.any(answer != answer):
        raise ValueError("the reference returns NaN")
