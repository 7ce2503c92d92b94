"""The fields of a form that say which loss or prior to sweep, and how far."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import exact_number, parse_number
from bdr_workbench.model.sweeping import Sweep, sweep_targets, sweep_title
from bdr_workbench.ui.widgets import Choice, described


class SweepFields:
    def __init__(self, analysis: Analysis, changed: Callable[[], None]) -> None:
        self._analysis, self._changed = analysis, changed
        self._targets = sweep_targets(analysis)
        self._target = described(Choice(self._choose), "Sweep", "What changes", "figureSweep")
        self._ends = [
            described(QLineEdit(), name, f"Its {which} value", f"figure{name}")
            for name, which in (("From", "first"), ("To", "last"))
        ]
        for end in self._ends:
            end.textEdited.connect(lambda _: changed())
        self.fields = (self._target, *self._ends)
        sweep = getattr(analysis.project.view, "sweep", None)
        if not sweep or (sweep.truth, sweep.action) not in self._targets:
            sweep = Sweep.of(analysis, *self._targets[0])
        titles = [sweep_title(*target) for target in self._targets]
        self._target.offer(
            list(enumerate(titles)), self._targets.index((sweep.truth, sweep.action))
        )
        self._show(sweep)

    def sweep(self) -> Sweep:
        start, end = (parse_number(each.text()) for each in self._ends)
        return Sweep(*self._targets[self._target.currentIndex()], start, end)

    def _choose(self, place: int) -> None:
        self._show(Sweep.of(self._analysis, *self._targets[place]))
        self._changed()

    def _show(self, sweep: Sweep) -> None:
        for field, value in zip(self._ends, (sweep.start, sweep.end), strict=True):
            field.setText(exact_number(value))
