"""The project's file, and whether there is work that it does not hold."""

from pathlib import Path

from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import save_project
from bdr_workbench.model.project import Gaze, Project


class Saving:
    def __init__(self, state: State) -> None:
        self._state = state
        self._kept = state.project
        self._path: Path | None = None

    @property
    def path(self) -> Path | None:
        """None also once undo has gone back to other data, which must not replace the file."""
        same = self._state.project.source.table.name == self._kept.source.table.name
        return self._path if same else None

    @property
    def modified(self) -> bool:
        return self._state.project.looking(Gaze()) != self._kept.looking(Gaze())

    def opened(self, project: Project, path: Path | None) -> None:
        self._kept, self._path = project, path

    def save(self, path: Path) -> None:
        if self._state.fit_pending:
            raise InputError("The classes are still being estimated. Save when that is done.")
        save_project(self._state.project, path)
        self.opened(self._state.project, path)
        self._state.announce()
