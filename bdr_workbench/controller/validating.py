"""Judging the rule on rows that it was not fitted to."""

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker


class Validating:
    def __init__(self, state: State) -> None:
        self._state = state
        self.workers: tuple[Worker, ...] = ()
