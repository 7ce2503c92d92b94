"""The controller: the state, with the user's intentions grouped by subject."""

from dataclasses import replace

from bdr_workbench.controller.class_edits import ClassEdits
from bdr_workbench.controller.contrasts import Contrasts
from bdr_workbench.controller.data_edits import DataEdits
from bdr_workbench.controller.drafts import Drafts
from bdr_workbench.controller.exporting import Exporting
from bdr_workbench.controller.grips import Grips
from bdr_workbench.controller.loss_edits import LossEdits
from bdr_workbench.controller.opening import Opening
from bdr_workbench.controller.paint_edits import PaintEdits
from bdr_workbench.controller.probing import Probing
from bdr_workbench.controller.problem_edits import ProblemEdits
from bdr_workbench.controller.row_browser import RowBrowser
from bdr_workbench.controller.saving import Saving
from bdr_workbench.controller.state import State
from bdr_workbench.controller.tools import Tools
from bdr_workbench.controller.validating import Validating
from bdr_workbench.controller.view_edits import ViewEdits
from bdr_workbench.controller.worker import Activity, Post, Worker
from bdr_workbench.datasets import load_example
from bdr_workbench.model.analysis import Results
from bdr_workbench.model.project import Project


class Controller(State):
    """Every method either takes effect or raises InputError and changes nothing."""

    def __init__(self, project: Project | None = None, post: Post | None = None) -> None:
        super().__init__(project or Project.of(load_example("iris")), post)
        self.file = Saving(self)
        self.open = Opening(self, self.file)
        self.problem = ProblemEdits(self)
        self.data = DataEdits(self)
        self.classes = ClassEdits(self)
        self.loss = LossEdits(self)
        self.view = ViewEdits(self)
        self.probe = Probing(self)
        self.tools = Tools(self)
        self.open.on_replaced.append(self.tools.put_down)
        self.grips = Grips(self, self.tools, self.view, self.probe)
        self.paint = PaintEdits(self, self.tools)
        self.contrast = Contrasts(self)
        self.drafts = Drafts(self)
        self.validation = Validating(self, self.probe)
        self.table = RowBrowser(self, self.validation)
        self.export = Exporting(self)

    @property
    def workers(self) -> tuple[Worker, ...]:
        own = self.open.loader, self.fitter, self.scorer, self.table.sorter, self.drafts.worker
        return *own, self.contrast.pinner, *self.export.workers, *self.validation.workers

    @property
    def activity(self) -> Activity | None:
        return next((worker.activity for worker in self.workers if worker.activity), None)

    @property
    def can_cancel(self) -> bool:
        return any(
            worker.activity for worker in (self.open.loader, self.fitter, *self.export.workers)
        )

    @property
    def results_as_seen(self) -> Results:
        """The latest results, with the probe where it is now."""
        return (
            self.results if self.results_pending else replace(self.results, analysis=self.analysis)
        )

    def set_notes(self, text: str) -> None:
        self.edit("notes", replace(self.project, notes=text), gesture="notes")

    def cancel(self) -> None:
        for worker in (self.open.loader, *self.export.workers):
            worker.cancel()
        self.cancel_fit()

    def shut_down(self) -> None:
        for worker in self.workers:
            worker.cancel()
