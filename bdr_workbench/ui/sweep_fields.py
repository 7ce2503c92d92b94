"""The fields of a form that say which loss or prior to sweep, and how far."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from bdr_workbench.controller import Controller
from bdr_workbench.model.numbers import exact_number
from bdr_workbench.model.sweeping import Sweep, sweep_targets, sweep_title
from bdr_workbench.ui.widgets import Choice, described


class SweepFields:
    """They edit the project's own sweep, the one that the window plays."""

    def __init__(self, controller: Controller, changed: Callable[[], None]) -> None:
        self._controller, self._changed = controller, changed
        self._target = described(Choice(self._choose), "Sweep", "What changes", "figureSweep")
        self._ends = [
            described(QLineEdit(), name, f"Its {which} value", f"figure{name}")
            for name, which in (("From", "first"), ("To", "last"))
        ]
        for end in self._ends:
            end.editingFinished.connect(changed)
        self.fields = (self._target, *self._ends)
        self._show_range()

    def offer(self) -> None:
        sweep, targets = self._controller.contrast.sweep, sweep_targets(self._controller.analysis)
        entries = [(each, sweep_title(*each)) for each in targets]
        self._target.offer(entries, (sweep.truth, sweep.action))

    def sweep(self) -> Sweep:
        if any(end.isModified() for end in self._ends):
            self._controller.contrast.type_sweep_range(*(end.text() for end in self._ends))
        return self._controller.contrast.sweep

    def _choose(self, target: tuple[str, str | None]) -> None:
        self._controller.contrast.choose_sweep(*target)
        self._show_range()
        self._changed()

    def _show_range(self) -> None:
        sweep = self._controller.contrast.sweep
        for field, value in zip(self._ends, (sweep.start, sweep.end), strict=True):
            field.setText(exact_number(value))
