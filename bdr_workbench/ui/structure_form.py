"""How rows hang together: several observations per decision, groups, or a sequence."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.project import MOST_OBSERVATIONS
from bdr_workbench.model.sequences import MOST_ORDER
from bdr_workbench.ui.widgets import Choice, Label, described, row, spin_box

_ROWS, _SEQUENCE = "rows", "sequence"
_GROUP = "group:"


class StructureForm(QWidget):
    def __init__(self, controller: Controller, attempt: Callable[..., bool]) -> None:
        super().__init__()
        self._controller, self._attempt = controller, attempt
        data = controller.data
        self._mode = described(
            Choice(self._chosen),
            "One decision per",
            "What gets one decision: a number of rows, the rows that share a column's value, or "
            "the next state of the label, predicted from its past.",
            "structureChoice",
        )
        self._count = described(
            spin_box(1, MOST_OBSERVATIONS, partial(attempt, data.set_observations), "n = "),
            "Observations per decision",
            "Observations per decision: this many rows of a class are decided together.",
            "observationCount",
        )
        self._order = described(
            spin_box(1, MOST_ORDER, partial(attempt, data.set_order), "order "),
            "Order",
            "How many past states the prediction may use",
            "sequenceOrder",
        )
        self.setLayout(row(Label("Decide"), self._mode, self._count, self._order))

    def refresh(self) -> None:
        project = self._controller.project
        structure, entries = project.structure, [(_ROWS, "per n rows")]
        if project.problem is None and not project.source.painted:
            entries.append((_SEQUENCE, "next state"))
            others = [c.name for c in project.source.table.columns if c.name != project.roles.label]
            entries += [(_GROUP + name, f"per value of {name}") for name in others]
        mode = _SEQUENCE if structure.order else _ROWS
        self._mode.offer(entries, mode if structure.group is None else _GROUP + structure.group)
        _show(self._count, structure.observations, not structure.order and structure.group is None)
        _show(self._order, structure.order, bool(structure.order))
        self.setVisible(project.problem is None or project.problem.kind == "densities")

    def _chosen(self, mode: str) -> None:
        data = self._controller.data
        if mode.startswith(_GROUP):
            self._attempt(data.set_group, mode.removeprefix(_GROUP))
        else:
            self._attempt(data.set_order if mode == _SEQUENCE else data.set_observations, 1)


def _show(box: QSpinBox, value: int, visible: bool) -> None:
    with QSignalBlocker(box):
        box.setValue(value)
    box.setVisible(visible)
