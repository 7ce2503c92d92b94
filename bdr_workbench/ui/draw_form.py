"""Drawing seeded rows from a typed problem."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.problem import MOST_DRAWN_ROWS
from bdr_workbench.ui.widgets import button, column, described, row, spin_box


class DrawForm(QWidget):
    def __init__(self, controller: Controller, attempt: Callable[..., bool]) -> None:
        super().__init__()
        self._controller, edits = controller, controller.problem
        rows = described(spin_box(2, MOST_DRAWN_ROWS), "Rows", "How many rows to draw", "drawCount")
        rows.setSuffix(" rows")
        rows.setValue(1000)
        self._rows = rows
        description = "The same seed draws the same rows"
        seed = described(spin_box(0, 9999, prefix="seed "), "Seed", description, "drawSeed")
        draw = button(
            "Draw",
            "Simulate rows from the typed parameters and the priors",
            lambda: attempt(edits.draw_rows, rows.value(), seed.value()),
            "drawRows",
        )
        draw.setProperty("framed", True)
        self._clear = button(
            "Clear", "Remove the drawn rows", partial(attempt, edits.clear_rows), "clearRows"
        )
        self._estimate = button(
            "Estimate from these rows",
            "Forget the typed parameters and estimate them from the drawn rows",
            partial(attempt, edits.estimate_from_rows),
            "estimateFromRows",
        )
        self.setLayout(
            column(row(rows, seed, draw), row(self._estimate, None, self._clear), spacing=2)
        )

    def refresh(self) -> None:
        project = self._controller.project
        self.setVisible(project.problem is not None and project.problem.kind != "posterior")
        if project.problem and len(project.source.table):
            self._rows.setValue(len(project.source.table))
        for each in (self._clear, self._estimate):
            each.setVisible(len(project.source.table) > 0)
