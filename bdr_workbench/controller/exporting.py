"""Taking the work away."""

from pathlib import Path

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import save_figure


class Exporting:
    def __init__(self, state: State) -> None:
        self._state = state
        self.workers: tuple[Worker, ...] = ()

    def figure(self, figure: str, path: Path) -> None:
        if self._state.fit_pending:
            raise InputError("The classes are still being estimated. Export when that is done.")
        save_figure(self._state.analysis, figure, path)
