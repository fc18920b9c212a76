"""Grade one submission."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..course import Assignment
from ..loaders.cells import TooMuch, UnreadableWork
from ..loaders.findings import Findings
from ..model.report import Fingerprint, Item, Report, Verdict
from ..model.submission import Submission
from ..sandbox.data import DataFiles
from ..sandbox.parents import Libraries, Parents
from ..sandbox.process import Killed, Launcher, Stopped
from ..values import TooLarge
from ..wording import listing
from .cases import Function, Outcome
from .comparing.compare import is_right
from .feedback.diagnosis import Diagnosis, by_group, diagnose, limit_message
from .locating.locator import Locator
from .reader import READER, brief_of, read_fingerprint, read_upload
from .scoring import TEST_SECONDS, GroupResult, grade_groups, score, verdict_of
from .session import WORKER_MODULE, Session, stop_outcome
from .tasks import Key, Task
from .variables.solution import runtime_of

RANDOM_WORKER = f"{__package__}.random_worker"
_IN_PLACE = "It changes an argument in place, so the caller's data changes too. Work on a copy."


def libraries_of(assignment: Assignment) -> Libraries:
    entry = RANDOM_WORKER if assignment.draws_numbers else WORKER_MODULE
    return Libraries(entry, READER[0], tuple(assignment.packages.named))


def open_launcher(assignment: Assignment, sandbox: bool, parents: Parents | None = None) -> Launcher:
    files = DataFiles(assignment.files, assignment.hidden_files)
    needs = (assignment.settings.limits.memory_mb, assignment.packages.named, READER, files)
    if not sandbox:
        from ..sandbox.plain import PlainLauncher

        return PlainLauncher(WORKER_MODULE, *needs)
    from ..sandbox.forked import open_sandbox

    return open_sandbox(libraries_of(assignment).entry, *needs, parents)


class _Run(NamedTuple):
    findings: Findings
    task: Task
    substitutes: Mapping[str, Function]


class Judge:
    def __init__(self, key: Key, launcher: Launcher) -> None:
        self.key = key
        self._brief = brief_of(key.assignment)
        self.runtime = runtime_of(key.assignment, launcher)
        self._locator = Locator(key, self.runtime, self._apart)
        self._notebooks = None
        if key.notebook_tests:
            from .notebook_judge import NotebookJudge

            self._notebooks = NotebookJudge(key.assignment, key.notebook_tests, self.runtime)

    def grade(self, submission: Submission) -> Report:
        """Whatever the submission holds, this returns a report."""
        assignment, isolation, problem = self.key.assignment, self.runtime.launcher.isolation, None
        from_file: dict[str, Item] = {}
        try:
            try:
                items, found = self._grade(submission, from_file := self._from_file(submission))
            except Killed:
                items, found = self._grade(submission, from_file := self._from_file(submission))
        except UnreadableWork as error:
            problem = None if from_file else str(error)
            found = None if isinstance(error, TooMuch) else Fingerprint({})
            items = [
                from_file.get(name) or Item(name, 0.0, most, Verdict.MISSING, str(error))
                for name, most in self.key.points.items()
            ]
        except Exception as error:
            return self.key.failed(submission.student, isolation, error)
        return Report(submission.student, assignment.name, tuple(items), isolation, problem, None, found)

    def locate(self, submission: Submission, report: Report) -> Report:
        """The same scores, with a pointer to each faulty line that can be found."""
        items = {item.name: item for item in report.items}
        items |= self._locator.items(
            items, partial(read_upload, self.runtime.launcher, submission, self._brief)
        )
        return replace(report, items=tuple(items.values()))

    def _from_file(self, submission: Submission) -> dict[str, Item]:
        if not self.key.assignment.settings.predictions:
            return {}
        from .prediction_judge import grade_predictions

        return grade_predictions(self.key, self.runtime, submission)

    def _grade(
        self, submission: Submission, from_file: Mapping[str, Item]
    ) -> tuple[list[Item], Fingerprint | None]:
        read = partial(read_upload, self.runtime.launcher, submission, self._brief)
        key = self.key
        items = dict(from_file)
        if self._notebooks:
            items |= self._notebooks.grade(submission)
            if not key.tasks and not key.solution.scored:
                found = read_fingerprint(
                    self.runtime.launcher, submission, key.assignment, self._brief.starter
                )
                return [items[name] for name in key.points], found
        findings = read(as_main=not key.tasks)
        if key.tasks:
            items |= self._items(submission, findings)
        if key.solution.scored:
            from .variables.judge import grade_variables

            whole = findings if findings.as_main else read(as_main=True)
            items |= grade_variables(self.runtime, whole, key.assignment, key.solution)
        first, *rest = (items[name] for name in key.points)
        first = replace(first, message=f"{first.message}\n{findings.choice}".strip())
        return [first, *rest], Fingerprint(findings.forms or {})

    def _items(self, submission: Submission, findings: Findings) -> dict[str, Item]:
        tasks = [task for task in self.key.tasks if not task.reads_predictions]
        items = {task.name: item for task in tasks if (item := _on_paper(task, findings))}
        untested = [task for task in tasks if not task.tests and task.name not in items]
        items |= self._assess(findings, untested, {})
        tested = [task for task in tasks if task.name not in items]
        items |= self._assess_apart([_Run(findings, task, {}) for task in tested])
        again = self._second_chances(submission, findings, tasks, items)
        # Only the results that stand are explained.
        items |= self._feedback(findings, [task for task in untested if task.name not in again], {}, items)
        for task in (task for task in tested if task.name not in again):
            items[task.name] = self._explain_apart(findings, task, {}, items[task.name])
        return items | again

    def _second_chances(
        self, submission: Submission, findings: Findings, tasks: Sequence[Task], first: Mapping[str, Item]
    ) -> dict[str, Item]:
        """One error is charged once: run a task again, with the judge answering for its broken prerequisites.

        A task is left out if its first result stands.
        """
        failed = {name for name, item in first.items() if item.verdict is not Verdict.PASSED}
        runs = []
        for task in (task for task in tasks if task.drawer and task.name in failed):
            outline, own = findings.outlines[task.name], findings
            broken = [name for name in outline.calls if name in failed]
            if broken and first[task.name].verdict is not Verdict.MISSING:
                if outline.obstacle:  # which may lie in the prerequisites
                    with suppress(TooMuch):
                        own = read_upload(self.runtime.launcher, submission, self._brief, broken)
                references = {name: self.key.assignment.exercises[name].reference for name in broken}
                runs.append(_Run(own, task, references))
        second = {run.task.name: item for run in runs if (item := _on_paper(run.task, run.findings))}
        second |= self._assess_apart([run for run in runs if run.task.name not in second])
        again = {}
        for own, task, substitutes in runs:
            if (second[task.name].score or 0) >= (first[task.name].score or 0):
                item = self._explain_apart(own, task, substitutes, second[task.name])
                names = listing([*substitutes])
                note = f"Graded with a correct {names} in place of yours, so that you are not charged twice."
                again[task.name] = replace(item, message=f"{item.message}\n{note}".strip())
        return again

    def _assess_apart(self, runs: Sequence[_Run]) -> dict[str, Item]:
        """Tests and prerequisites run course code on the student's values, so they need limits too.

        A fork is dear, so the runs share one, with the limits of a single run. If they pass those, each gets
        its own. Each has a fresh worker either way.
        """

        def assess(some: Sequence[_Run]) -> dict[str, Item]:
            items: dict[str, Item] = {}
            for findings, task, substitutes in some:
                items |= self._assess(findings, [task], substitutes)
            return items

        if not runs:
            return {}
        seconds = self.runtime.seconds + 1 + TEST_SECONDS * all(run.task.tests for run in runs)
        try:
            return self._apart(partial(assess, runs), seconds)
        except Stopped as error:
            if len(runs) > 1:
                return {name: item for run in runs for name, item in self._assess_apart([run]).items()}
            task, outcome = runs[0].task, stop_outcome(error)
            message = limit_message(outcome, self.runtime)
            return {task.name: Item(task.name, 0.0, task.points, verdict_of(outcome), message)}

    def _explain_apart(
        self, findings: Findings, task: Task, substitutes: Mapping[str, Function], item: Item
    ) -> Item:
        if _needs_feedback(item):  # in a fork of its own, so that explaining never costs a mark
            item = replace(item, message=self._hidden_only(item) or _IN_PLACE)
            if task.has_practice:
                _ = task.practice  # drawn here, so that it outlives the fork
                with suppress(Stopped):
                    job = partial(self._feedback, findings, [task], substitutes, {task.name: item})
                    item = self._apart(job, 2 * self.runtime.seconds + 1)[task.name]
        return item

    def _apart(self, job: Callable[[], dict[str, Item]], seconds: float) -> dict[str, Item]:
        from ..sandbox.bounded import bounded

        try:
            return bounded(job, dict[str, Item], seconds, self.runtime.memory_mb)
        except Stopped:
            self.runtime.launcher.spawn().close()  # ends the worker that the fork left behind
            raise

    def _assess(
        self, findings: Findings, tasks: Sequence[Task], substitutes: Mapping[str, Function]
    ) -> dict[str, Item]:
        with closing(Session(self.runtime, findings, substitutes)) as session:
            return {task.name: self._examine(session, task, tasks[at:]) for at, task in enumerate(tasks, 1)}

    def _feedback(
        self,
        findings: Findings,
        tasks: Sequence[Task],
        substitutes: Mapping[str, Function],
        items: dict[str, Item],
    ) -> dict[str, Item]:
        """A worker can remember hidden inputs, so all that is shown comes from a fresh one."""
        failed = [task for task in tasks if _needs_feedback(items[task.name])]
        with closing(Session(self.runtime, findings, substitutes)) as session:
            return {task.name: self._explain(session, task, items[task.name]) for task in failed}

    def _examine(self, session: Session, task: Task, following: Sequence[Task]) -> Item:
        session.begin(self.runtime.seconds)
        results, outcomes = [], []
        if task.drawer:
            then = [(other.drawer.contract, other.hidden) for other in following if other.drawer]
            outcomes = session.run(task.drawer.contract, task.hidden, then=then)
            results = grade_groups(task.drawer.contract, task.hidden, outcomes)
        for test in task.tests:
            assert self.key.suite
            error = None
            if not session.stop:
                with session.guarded():
                    error = self.key.suite.run(test, partial(session.rpc.request, "load"), self.key.stream)
                if not session.stop and (measured := self.key.suite.measured_item(test, error)):
                    return measured
            results.append(
                GroupResult(test.title, verdict_of(session.stop or _outcome_of(error)), test.points)
            )
        changed = task.changes_arguments(outcomes, in_tests=session.rpc.arguments_changed)
        return score(task.name, task.points, results, changed)

    def _explain(self, session: Session, task: Task, item: Item) -> Item:
        assert task.drawer
        # It has had its full time once already; a quarter is enough to show where it sticks.
        session.begin(self.runtime.seconds * (0.25 if item.verdict is Verdict.TIMEOUT else 2))
        stepwise = item.verdict is not Verdict.WRONG
        found = diagnose(session, task.drawer.contract, task.practice, stepwise)
        unseen = self._hidden_only(item) if all(found.right) or not found.message else ""
        return replace(
            item,
            message="\n".join(filter(None, [unseen, found.message])) or _IN_PLACE,
            mistake=found.mistake,
            example=found.example,
            hard_coded=self._is_hard_coded(session, task, found),
            behaviour=found.behaviour,
        )

    def _hidden_only(self, item: Item) -> str:
        """All that may be said of a failure that no practice case shows."""
        failed = next((group.name for group in item.groups if not group.passed), None)
        if failed is None:
            return ""
        how = "raises an exception" if item.verdict is Verdict.RAISED else "fails"
        limit = limit_message(Outcome(item.verdict.value), self.runtime)
        return f"It {how} on the hidden check “{failed}”. {limit}".strip()

    def _is_hard_coded(self, session: Session, task: Task, found: Diagnosis) -> bool:
        if not task.drawer or found.mistake or session.stop or 2 * sum(found.right) >= len(found.right):
            return False
        contract, wrong = task.drawer.contract, 0
        for cases in by_group(task.public):  # an honest slip is cleared by the first group
            outcomes = session.run(contract, [cases])
            wrong += sum(not is_right(outcome, case, contract) for case, outcome in zip(cases, outcomes))
            if 10 * wrong > len(task.public):
                return False
        return True


def _on_paper(task: Task, findings: Findings) -> Item | None:
    """The item, if it is settled before any code runs."""
    if task.drawer and (obstacle := findings.outlines[task.name].obstacle):
        return Item(task.name, 0.0, task.points, Verdict(obstacle.verdict), obstacle.message)
    if findings.no_answer:
        return Item(task.name, 0.0, task.points, Verdict.MISSING, findings.no_answer)
    return None


def _needs_feedback(item: Item) -> bool:
    return bool(item.groups) and item.verdict is not Verdict.PASSED


def _outcome_of(error: BaseException | None) -> Outcome | None:
    if error is None:
        return None
    if isinstance(error, (MemoryError, TooLarge)):
        return Outcome("over_limit")
    return Outcome("raised" if hasattr(error, "from_remote") else "returned")
