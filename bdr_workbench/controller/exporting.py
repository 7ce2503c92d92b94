"""Taking the work away. Each export runs in the background, on the project as it was asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import Plate, at_most, save_figure
from bdr_workbench.export.files import file_format, refuse_input
from bdr_workbench.export.parameters import save_parameters
from bdr_workbench.export.predictions import save_predictions, save_table
from bdr_workbench.export.report import save_report
from bdr_workbench.export.script import save_script
from bdr_workbench.export.tables import save_texts
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.sweeping import Sweep
from bdr_workbench.progress import Progress
from bdr_workbench.scenes.scene import Figure

if TYPE_CHECKING:
    from bdr_workbench.controller.controller import Controller

Subject = str | Figure  # a view's name, or a plot on screen


class Exporting:
    def __init__(self, state: "Controller") -> None:
        self.on_saved: list[Callable[[Path, Sequence[str]], None]] = []  # with notes on the file
        self.previewer = Worker(state.post, state.announce)
        self._state = state
        self._jobs: list[Worker] = []

    @property
    def workers(self) -> tuple[Worker, ...]:
        return (self._state.file.saver, *self._jobs, self.previewer)

    def set_style(self, figure: str, **changes: Any) -> None:
        project = self._state.project
        style = project.figure_style.changed(figure, **changes)
        self._state.edit("figure style", replace(project, figure_style=style), "figure style")

    def figure(self, subject: Subject, path: Path, sweep: Sweep | None = None) -> None:
        plate, style = self._plate(subject), self._state.project.figure_style
        self._save(path, partial(save_figure, plate, style, path, sweep))

    def picture(self, subject: Subject, done: Callable[[bytes], object]) -> None:
        """The figure as PNG, for the clipboard."""
        plate, style = self._plate(subject), self._state.project.figure_style
        self._start("Copying the figure", lambda _: plate.render(style, "png"), done)

    def preview(
        self,
        subject: Subject,
        sweep: Sweep | None,
        pixels: tuple[float, float],
        done: Callable[[bytes], object],
        refused: Callable[[str], object],
    ) -> None:
        """The figure as a PNG of about this size; of a sweep, its middle frame."""
        plate, style = self._plate(subject), at_most(self._state.project.figure_style, *pixels)

        def work(_: Progress) -> bytes:
            if sweep:
                return plate.frame(plate.page(style, swept=True), sweep, 0.5)
            return plate.render(style, "png")

        def failed(error: Exception) -> None:
            refused(str(error)) if isinstance(error, InputError) else self._state.report(error)

        self.previewer.submit("Drawing the preview", work, self._then(done), self._then(failed))

    def predictions(self, paths: Sequence[Path], output: Path) -> None:
        file_format(output, "Predictions", ["csv"])
        self._save(output, partial(save_predictions, self._settled(), paths, output))

    def data(self, path: Path) -> None:
        """The rows as they now stand, whether read, drawn or painted."""
        file_format(path, "The data", ["csv"])
        table = self._state.project.source.table
        self._save(path, lambda progress: save_table(table, path))

    def table(self, lines: Iterable[Sequence[str]], count: int, path: Path) -> None:
        file_format(path, "A table", ["csv"])
        self._save(path, partial(save_texts, lines, count, path))

    def parameters(self, path: Path) -> None:
        self._save(path, partial(save_parameters, self._settled(), path))

    def report(self, path: Path) -> None:
        self._save(path, partial(save_report, self._settled(), path))

    def script(self, path: Path) -> None:
        self._save(path, partial(save_script, self._settled(), path))

    def _settled(self) -> Analysis:
        if self._state.fit_pending:
            raise InputError("The classes are still being estimated. Export when that is done.")
        return self._state.analysis

    def _plate(self, subject: Subject) -> Plate:
        if isinstance(subject, str):
            return Plate.of(self._settled(), subject)
        return Plate(subject.name, self._settled(), (subject,))

    def _save(self, path: Path, save: Callable[..., Sequence[str] | None]) -> None:
        # Painted data has left its file behind, but that is still the user's original.
        history = self._state.history
        projects = [history.present, *(step.project for step in history.past + history.future)]
        refuse_input(path, {file for project in projects for file in project.source.files})

        def saved(notes: Sequence[str] | None) -> None:
            for listener in self.on_saved:
                listener(path, notes or ())

        self._start(f"Exporting {path.name}", lambda progress: save(progress=progress), saved)

    def _start(
        self, text: str, work: Callable[[Progress], Any], done: Callable[[Any], object]
    ) -> None:
        """On a worker of its own, because a later export must not take an earlier one's place."""
        worker = Worker(self._state.post, self._state.announce)
        self._jobs = [*(job for job in self._jobs if job.running or job.activity), worker]
        worker.submit(text, work, self._then(done), self._then(self._state.report))

    def _then(self, call: Callable[[Any], object]) -> Callable[[Any], None]:
        def conclude(outcome: object) -> None:
            self._state.announce()
            call(outcome)

        return conclude
