"""A result that keeps up with its inputs, for as long as someone asks for it."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.progress import Progress

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """A new subject drops the running job. New inputs let it finish, so figures keep arriving."""

    def __init__(self, state: State, text: str) -> None:
        self.value: Value | None = None  # it may be of an earlier subject
        self.problem: InputError | None = None
        self.seconds = 0.0  # of processor time, for the last value
        self.worker = Worker(state.post, self._announce)
        self._state, self._text, self._asking = state, text, False
        self._asked: tuple[object, object] = (None, None)
        self._answered: tuple[object, object] = (None, None)

    @property
    def pending(self) -> bool:
        return self._answered != self._asked or self._state.fit_pending

    def is_about(self, subject: object) -> bool:
        return self._answered[0] == subject

    def ask(
        self,
        subject: object,
        inputs: object,
        work: Callable[[Progress], Value],
        quick: bool = False,
        patient: bool = False,
    ) -> None:
        """Work on a new subject, and `patient` work, first waits for the inputs to rest."""
        wanted, is_new = (subject, inputs), subject != self._asked[0]
        if wanted == self._asked or self._state.fit_pending:
            return
        if not is_new and self.worker.activity and not quick:
            return

        def timed(progress: Progress) -> tuple[Value, float]:
            start = time.thread_time()
            return work(progress), time.thread_time() - start

        def done(result: tuple[Value, float]) -> None:
            (self.value, self.seconds), self.problem, self._answered = result, None, wanted
            self._announce()

        def failed(error: Exception) -> None:
            self.value, self._answered = None, wanted
            self.problem = error if isinstance(error, InputError) else None
            self._announce()
            if self.problem is None:
                self._state.report(error)

        self._asked, self._asking = wanted, True
        try:
            self.worker.submit(
                self._text, timed, done, failed, at_once=quick, rests=is_new or patient
            )
        finally:
            self._asking = False

    def drop(self) -> None:
        """Stop work that nobody is looking at."""
        if self.worker.activity:
            self.worker.cancel()
            self._asked = (None, None)

    def forget(self) -> None:
        self.worker.cancel()
        self.value, self._asked, self._answered = None, (None, None), (None, None)

    def _announce(self) -> None:
        # Whoever is asking reads the answer next, and must not be called back in the middle.
        if not self._asking:
            self._state.announce()
