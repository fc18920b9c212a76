"""Grade submissions in a pool of judge processes. The command, the portal and Dask's workers all use this.

A job starts in one of a few slots. Where there is a background, a job that runs long gives its slot up and
goes on there at low priority. If the background is full too, it is put off until there is room.
A server's search for faulty lines starts only when there is nothing else to do.
"""

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from threading import Condition, Lock, Thread
from typing import Any, NamedTuple

from ...course.assignment import Assignment
from ...course.secret import fingerprint
from ...errors import SoftmarkError
from ...model.attempt import Graded, KeyVersion
from ...model.report import Report
from ...model.submission import Submission
from ...sandbox.libraries import can_fork
from ..variables.solution import Solution
from .judge_process import BOTH, Job, Judging, Stages
from .pacing import RUNS_LONG

MAX_SLOTS, BACKGROUND_SLOTS = 8, 4  # of a server's runner
LARGE_BATCH = 50  # in which every judge is likely to meet a failure of most exercises
_DIED = "the judge's process died"
_starting = Lock()  # a fork must not inherit the far end of another judge's pipe


class _Request(NamedTuple):
    assignment: Assignment
    fetch: Callable[[], Submission]
    future: Future[Graded]
    stages: Stages


class Runner:
    """Its processes start with the first submission, and end when it is closed."""

    def __init__(
        self, slots: int, *, sandbox: bool = True, background: int = 0, in_server: bool = False
    ) -> None:
        """A server has threads, so its judges are not forked from it, and it grades nothing itself."""
        self._most, self._background, self._in_server = slots, background, in_server
        self._judging = Judging(sandbox, paced=background > 0)
        self._jobs: dict[str, Job] = {}  # the latest of each assignment
        self._change = Condition()
        # Both are by whether the job is in the background.
        self._waiting: dict[bool, deque[_Request]] = {False: deque(), True: deque()}
        self._later: deque[_Request] = deque()
        self._room = {False: slots, True: background}
        self._processes: list[tuple[_Process, Thread]] = []
        self._closed = False

    @classmethod
    def for_portal(cls) -> "Runner":
        return cls(min(available_cores(), MAX_SLOTS), background=BACKGROUND_SLOTS, in_server=True)

    def prepare(self, assignment: Assignment, secret: str) -> None:
        job = self._jobs[assignment.name] = Job(assignment.root, assignment.name, assignment.version, secret)
        if not self._in_server:
            self._judging.key(job, assignment)

    def expect(self, count: int) -> int:
        if not (self._processes or self._in_server):
            self._room[False] = min(self._most, count)
            for job in self._jobs.values() if count >= LARGE_BATCH and can_fork() else ():
                with suppress(SoftmarkError):  # it comes up again for the work that needs those cases
                    self._judging.draw_practice(job)
        return self._most + 1 if self._in_server else 4 * self._most

    def submit(
        self, assignment: Assignment, secret: str, fetch: Callable[[], Submission], stages: Stages = BOTH
    ) -> Future[Graded]:
        if not stages.scored:  # that comes later, and would bring back a key that has been corrected since
            self.prepare(assignment, secret)
        future: Future[Graded] = Future()
        with self._change:
            if self._processes or self._in_server or self._room[False] > 1:
                self.start()
                queue = self._later if stages.scored else self._waiting[False]
                queue.append(_Request(assignment, fetch, future, stages))
                self._change.notify()
                return future
        graded = self._judging.grade(self._jobs[assignment.name], fetch(), stages=stages)
        assert graded, "only a paced job is put off"
        future.set_result(graded)
        return future

    def start(self) -> None:
        """Start the judges. A server's get ready for whatever has been prepared, and this waits for them."""
        with self._change:
            if self._processes or self._closed:
                return
            forking = "fork" if can_fork() and not self._in_server else "forkserver"
            method = forking if sys.platform == "linux" else "spawn"
            judging = self._judging if method == "fork" else self._judging.without_keys()
            if method == "fork":
                self._judging.before_forking()
            else:
                self._judging.close()
            processes = [_Process(judging, method, core) for core in self._cores(sum(self._room.values()))]
            for job in list(self._jobs.values()) if self._in_server else ():
                _get_ready(processes, job)
            self._processes = [(p, Thread(target=self._serve, args=(p,), daemon=True)) for p in processes]
            for _, thread in self._processes:
                thread.start()

    def _cores(self, judges: int) -> Sequence[int | None]:
        """A judge and its sandbox take turns. On a core of their own they keep its caches, and wake no other.

        That is only for a batch that fills every core, since a spare one would be of no use to them.
        """
        if sys.platform == "linux" and not self._in_server and judges == available_cores():
            return sorted(os.sched_getaffinity(0))
        return [None] * judges

    def close(self) -> None:
        with self._change:
            self._closed = True
            self._change.notify_all()
        for process, _ in self._processes:
            process.stop()
        for process, thread in self._processes:
            thread.join()
            process.join()
        for waiting in (*self._waiting.values(), self._later):
            while waiting:
                waiting.pop().future.set_exception(SoftmarkError("Grading was stopped."))
        self._judging.close()

    def _serve(self, process: "_Process") -> None:
        while request := self._take(process):
            try:
                outcome = self._grade(process, request)
            except Exception as error:  # such as a gradebook that cannot be read: the runner lives on
                outcome = error
            with self._change:
                self._room[process.background] += 1
                if outcome is None:
                    self._waiting[True].append(request)
                self._change.notify_all()
            if isinstance(outcome, Exception):
                request.future.set_exception(outcome)
            elif outcome:
                request.future.set_result(outcome)

    def _take(self, process: "_Process") -> _Request | None:
        with self._change:
            while not self._closed:
                for background, waiting in self._waiting.items():
                    if waiting and self._room[background]:
                        self._room[background] -= 1
                        process.background = background
                        return waiting.popleft()
                if (
                    self._later
                    and self._room[False] == self._most
                    and self._room[True] > self._background // 2
                ):
                    self._room[True] -= 1
                    process.background = True
                    return self._later.popleft()
                self._change.wait()
        return None

    def _grade(self, process: "_Process", request: _Request) -> Graded | Exception | None:
        """A judge that dies is replaced, and tries once more."""

        def may_go_on() -> bool:
            with self._change:
                if self._room[True]:
                    self._room[True] -= 1
                    self._room[False] += 1
                    process.background = True
                    self._change.notify()
                return process.background

        submission, assignment = request.fetch(), request.assignment
        for _ in range(2):
            process.send(job := self._jobs[assignment.name], submission, request.stages)
            if (outcome := process.reply(may_go_on)) != _DIED:
                return outcome
        return died_on(job, assignment, submission)


class Staged(NamedTuple):
    """A runner that does only some stages of the work."""

    runner: Runner
    stages: Stages

    def prepare(self, assignment: Assignment, secret: str) -> None:
        self.runner.prepare(assignment, secret)

    def submit(self, assignment: Assignment, secret: str, fetch: Callable[[], Submission]) -> Future[Graded]:
        return self.runner.submit(assignment, secret, fetch, self.stages)

    def expect(self, count: int) -> int:
        return self.runner.expect(count)


class _Process:
    """The runner's end of one judge's process."""

    def __init__(self, judging: Judging, start_method: str, core: int | None) -> None:
        self._judging, self._core, self._stopped, self.background = judging, core, False, False
        self._context: Any = multiprocessing.get_context(start_method)
        if start_method == "forkserver":
            self._context.set_forkserver_preload([Judging.__module__])
        self._start()

    def send(self, job: Job, submission: Submission | None, stages: Stages = BOTH) -> None:
        if not self._process.is_alive() and not self._stopped:
            self.join()
            self._start()
        with suppress(ConnectionError):  # `reply` finds that it has gone
            self._pipe.send((job, submission, self.background, stages))

    def reply(self, may_go_on: Callable[[], bool]) -> Any:
        try:
            while (reply := self._pipe.recv()) == RUNS_LONG:
                self._pipe.send(may_go_on())
        except (EOFError, ConnectionError):
            self.join()
            return _DIED
        return reply

    def stop(self) -> None:
        self._stopped = True
        self._process.terminate()

    def join(self) -> None:
        self._process.join()

    def _start(self) -> None:
        with _starting:
            self._pipe: Connection
            self._pipe, theirs = self._context.Pipe()
            with theirs:
                self._process = self._context.Process(
                    target=self._judging.serve, args=(theirs, self._core), daemon=True
                )
                self._process.start()


def _get_ready(processes: list[_Process], job: Job) -> None:
    """The first judge runs the assignment's solution for them all."""
    first, *others = processes
    first.send(job, None)
    if isinstance(reply := first.reply(lambda: False), Solution):
        for process in others:
            process.send(replace(job, solution=reply), None)
        for process in others:
            process.reply(lambda: False)


def died_on(job: Job, assignment: Assignment, submission: Submission) -> Graded:
    report = Report.of_failure(submission.student, job.assignment, assignment.points, _DIED)
    return Graded(report, KeyVersion(job.version, fingerprint(job.secret)))


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
