"""What one of the runner's processes does: it keeps keys and sandboxes, and grades what it is sent."""

import gc
import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from ...course.assignment import Assignment
from ...course.folder import Course
from ...course.secret import fingerprint
from ...errors import SoftmarkError
from ...model.attempt import Graded, KeyVersion
from ...model.report import Report
from ...model.submission import Submission
from ...sandbox.libraries import after_fork
from ...sandbox.parents import Parents
from ...sandbox.process import Launcher
from ..judge import Judge, libraries_of, open_launcher
from ..tasks import Key, prepare_key
from ..variables.solution import NO_SOLUTION, Solution, solve
from .pacing import PacedLauncher


@dataclass(frozen=True)
class Job:
    """All that another process needs in order to judge an assignment."""

    root: Path
    assignment: str
    version: str
    secret: str = field(repr=False)
    solution: Solution | None = field(default=None, repr=False, compare=False)  # if another judge has run it


class Stages(NamedTuple):
    """Which of the work on a submission to do. A server gives the score first, and locates faults later."""

    scored: Report | None = None  # the report so far, if it has been graded already
    locates: bool = True


BOTH = Stages()


class Judging:
    """A forked process inherits the keys, so that expected values are computed once."""

    def __init__(self, sandbox: bool, paced: bool) -> None:
        self._sandbox, self._paced = sandbox, paced
        self._keys: dict[str, tuple[Job, Key]] = {}
        self._judges: dict[str, Judge] = {}
        self._launchers: dict[tuple[object, ...], Launcher] = {}
        self._parents = Parents()
        self._runner: Connection | None = None

    def without_keys(self) -> "Judging":
        """For a process that is not forked, and so must work them out itself."""
        return Judging(self._sandbox, self._paced)

    def before_forking(self) -> None:
        """A sandbox serves one process, but the forks can all make theirs from the same warm parents."""
        self._close_launchers()
        for _, key in self._keys.values() if self._sandbox else ():
            self._parents.start(libraries_of(key.assignment))

    def key(self, job: Job, assignment: Assignment | None = None) -> Key:
        name = job.assignment
        if name not in self._keys or self._keys[name][0] != job:
            assignment = assignment or Course(job.root).assignment(name)
            # It loads meanwhile. Packages would take too long to wait for, should there be nothing to grade.
            if self._sandbox and sys.platform == "linux" and not assignment.packages.named:
                self._parents.start(libraries_of(assignment))
            solution = job.solution or NO_SOLUTION
            if assignment.variables and not job.solution:
                solution = solve(assignment, self._launcher(assignment))
            self._keys[name] = job, prepare_key(assignment, job.secret, solution=solution)
            self._judges.pop(name, None)
        return self._keys[name][1]

    def draw_practice(self, job: Job) -> None:
        """Otherwise each exercise's practice cases wait for its first failure, in each judge."""
        _ = [task.practice for task in self.key(job).tasks if task.has_practice]

    def grade(
        self, job: Job, submission: Submission, background: bool = False, stages: Stages = BOTH
    ) -> Graded | None:
        """None if the job was put off."""
        judge = self._judge(job)
        launcher = judge.runtime.launcher

        def grade() -> Report:
            report = stages.scored or judge.grade(submission)
            return judge.locate(submission, report) if stages.locates else report

        report = launcher.run(grade, background) if isinstance(launcher, PacedLauncher) else grade()
        if report and report.failed:  # the sandbox may be what broke
            self.close()
        key = KeyVersion(judge.key.assignment.version, fingerprint(job.secret))
        return Graded(report, key) if report else None

    def serve(self, runner: Connection, core: int | None) -> None:
        """Answer each request with its result or its error, until the runner has gone."""
        self._runner = runner
        if core is not None:
            with suppress(OSError):  # the core may have been taken away since
                os.sched_setaffinity(0, [core])
        gc.freeze()  # a collection would copy every page that a fork shares
        after_fork()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, self._leave)
        Thread(target=_follow_parent, daemon=True).start()
        try:
            with suppress(EOFError, ConnectionError):
                while True:
                    runner.send(self._answer(*runner.recv()))
        finally:
            self.close()

    def close(self) -> None:
        self._close_launchers()
        self._parents.close()

    def _close_launchers(self) -> None:
        self._judges.clear()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def _answer(self, job: Job, submission: Submission | None, background: bool, stages: Stages) -> object:
        try:
            if submission:
                return self.grade(job, submission, background, stages)
            self._judge(job)
            self.draw_practice(job)
            gc.freeze()
            return self.key(job).solution
        except SoftmarkError as error:
            self.close()
            return error

    def _judge(self, job: Job) -> Judge:
        key = self.key(job)
        if job.assignment not in self._judges:
            launcher = self._launcher(key.assignment)
            paced = PacedLauncher(launcher, self._runner) if self._paced and self._runner else launcher
            self._judges[job.assignment] = Judge(key, paced)
        return self._judges[job.assignment]

    def _launcher(self, assignment: Assignment) -> Launcher:
        """Assignments with no data share one. One with data has its own, until that data changes."""
        settings, owner = assignment.settings, assignment.name if assignment.files else None
        needs = (owner, owner and assignment.version, settings.limits.memory_mb, libraries_of(assignment))
        if needs not in self._launchers:
            for stale in [other for other in self._launchers if owner and other[0] == owner]:
                self._launchers.pop(stale).close()
            self._launchers[needs] = open_launcher(assignment, self._sandbox, self._parents)
        return self._launchers[needs]

    def _leave(self, *_: object) -> None:
        """At once: an exception could be taken for the student's."""
        try:
            self.close()
        finally:
            os._exit(0)


def _follow_parent() -> None:
    """End when the parent does, even if it is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
