"""The controller: the state, with the user's intentions grouped by subject."""

from pathlib import Path

from bdr_workbench.controller.class_edits import ClassEdits
from bdr_workbench.controller.data_edits import DataEdits
from bdr_workbench.controller.drafts import Drafts
from bdr_workbench.controller.loss_edits import LossEdits
from bdr_workbench.controller.opening import Opening
from bdr_workbench.controller.row_browser import RowBrowser
from bdr_workbench.controller.state import State
from bdr_workbench.controller.view_edits import ViewEdits
from bdr_workbench.controller.worker import Activity, Post, Worker
from bdr_workbench.datasets import load_example
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import save_figure
from bdr_workbench.model.project import Project


class Controller(State):
    """Every method either takes effect or raises InputError and changes nothing."""

    def __init__(self, project: Project | None = None, post: Post | None = None) -> None:
        super().__init__(project or Project.of(load_example("iris")), post)
        self.open = Opening(self)
        self.data = DataEdits(self)
        self.classes = ClassEdits(self)
        self.loss = LossEdits(self)
        self.view = ViewEdits(self)
        self.table = RowBrowser(self)
        self.drafts = Drafts(self)

    @property
    def workers(self) -> tuple[Worker, ...]:
        return self.open.loader, self.fitter, self.scorer, self.table.sorter, self.drafts.worker

    @property
    def activity(self) -> Activity | None:
        return next((worker.activity for worker in self.workers if worker.activity), None)

    @property
    def can_cancel(self) -> bool:
        return bool(self.open.loader.activity or self.fitter.activity)

    def cancel(self) -> None:
        self.open.loader.cancel()
        self.cancel_fit()

    def shut_down(self) -> None:
        for worker in self.workers:
            worker.cancel()

    def export_figure(self, figure: str, path: Path) -> None:
        if self.fit_pending:
            raise InputError("The classes are still being estimated. Export when that is done.")
        save_figure(self.analysis, figure, path)
