"""Slow work off the main thread, where only the latest request matters."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from bdr_workbench.errors import Cancelled
from bdr_workbench.progress import Progress, checkpoint, unwatched

Post = Callable[[Callable[[], None]], None]  # has the main thread call its argument
Result = TypeVar("Result")

_REPORT_INTERVAL, _REST, _IDLE = 0.05, 0.08, 1.0  # seconds


@dataclass(frozen=True)
class Activity:
    text: str
    fraction: float | None = None


@dataclass(frozen=True)
class _Job:
    generation: int
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    rests: bool


class Worker:
    """Runs one job at a time. A newer job takes the place of a waiting one.

    With no `post` there is no thread, and every job runs as it is submitted.
    """

    def __init__(self, post: Post | None, changed: Callable[[], None]) -> None:
        self.activity: Activity | None = None
        self._post, self._changed = post, changed
        self._generation = 0
        self._lock = threading.Condition()
        self._waiting: _Job | None = None
        self._running = self._has_thread = False

    @property
    def running(self) -> bool:
        """Whether a thread is at work, if only on a job that nobody waits for."""
        return self._running

    def submit(
        self,
        text: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None],
        at_once: bool = False,
        rests: bool = False,
    ) -> None:
        """A job that `rests` lets some frames of a drag pass first, and is dropped more cheaply."""
        self.cancel()
        job = _Job(self._generation, work, done, failed, rests)
        if at_once or self._post is None:
            self._attempt(job, unwatched)()
            return
        self.activity = Activity(text)
        with self._lock:
            self._waiting = job
            self._lock.notify()
            if not self._has_thread:
                self._has_thread = True
                # A daemon, so that closing the program never waits for a job.
                threading.Thread(target=self._serve, args=(self._post,), daemon=True).start()
        self._changed()

    def cancel(self) -> None:
        self._generation += 1
        self.activity = None
        with self._lock:
            self._waiting = None

    def _serve(self, post: Post) -> None:
        while job := self._take():
            if job.rests:
                time.sleep(_REST)
                if job.generation != self._generation:
                    continue
            checkpoint.set(partial(self._check, job))
            conclusion = self._attempt(job, self._reporter(job, post))
            if job.generation == self._generation:
                post(partial(self._conclude, job, conclusion))

    def _take(self) -> _Job | None:
        with self._lock:
            self._running = False
            # Starting a thread would hold up each frame of a drag, so this one waits for more.
            self._lock.wait_for(lambda: self._waiting, _IDLE)
            job, self._waiting = self._waiting, None
            self._running = self._has_thread = job is not None
        return job

    @staticmethod
    def _attempt(job: _Job, progress: Progress) -> Callable[[], None]:
        try:
            return partial(job.done, job.work(progress))
        except Exception as error:
            return partial(job.failed, error)

    def _check(self, job: _Job) -> None:
        if job.generation != self._generation:
            raise Cancelled

    def _reporter(self, job: _Job, post: Post) -> Progress:
        reported = 0.0

        def report(fraction: float, text: str) -> None:
            nonlocal reported
            self._check(job)
            if time.monotonic() - reported > _REPORT_INTERVAL:
                reported = time.monotonic()
                post(partial(self._advance, job, Activity(text, fraction)))

        return report

    def _advance(self, job: _Job, activity: Activity) -> None:
        if job.generation == self._generation:
            self.activity = activity
            self._changed()

    def _conclude(self, job: _Job, conclusion: Callable[[], None]) -> None:
        if job.generation == self._generation:
            self.activity = None
            conclusion()
