"""The project's file, and whether there is work that it does not hold."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakSet

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import save_project
from bdr_workbench.model.project import Project
from bdr_workbench.model.source import Source
from bdr_workbench.model.view import Gaze

_QUICK_CELLS = 50_000  # a table this small is saved within a frame or two


class Saving:
    def __init__(self, state: State) -> None:
        self.saver = Worker(state.post, state.announce)
        self._state = state
        self._kept: Project | None = state.project  # None when no file holds the work
        self._path: Path | None = None
        self._strangers: WeakSet[Source] = WeakSet()  # the data of projects opened before

    @property
    def path(self) -> Path | None:
        """None also once undo has gone back to another project, which must not replace the file."""
        source, kept = self._state.project.source, self._kept
        same = kept and source.table.name == kept.source.table.name
        return self._path if same and source not in self._strangers else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._state.project.source.table.name

    @property
    def modified(self) -> bool:
        kept = self._kept
        return kept is None or self._state.project.looking(Gaze()) != kept.looking(Gaze())

    @property
    def cells(self) -> int:
        table = self._state.project.source.table
        return len(table) * len(table.columns)

    def opened(self, project: Project | None, path: Path | None) -> None:
        """Called before the project takes the place of the present one."""
        past = [self._state.project, *(step.project for step in self._state.history.past)]
        self._kept, self._path = project, path
        self._strangers = WeakSet(each.source for each in past)

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        if self._state.fit_pending:
            raise InputError("The classes are still being estimated. Save when that is done.")
        if self.saver.activity:
            raise InputError("The project is still being saved. Save again when that is done.")
        project, strangers = self._state.project, self._strangers

        def saved(_: None) -> None:
            if self._strangers is strangers:  # nothing else was opened in the meantime
                later = WeakSet(step.project.source for step in self._state.history.future)
                if project.source in strangers:  # after undo, it is the later ones that are strange
                    strangers.update(later)
                    strangers.discard(project.source)
                self._kept, self._path = project, path
            self._state.announce()
            then()

        def failed(error: Exception) -> None:
            self._state.announce()
            self._state.report(error)

        self.saver.submit(
            f"Saving {path.name}",
            lambda progress: save_project(project, path, progress),
            saved,
            failed,
            at_once=self.cells <= _QUICK_CELLS,
        )
