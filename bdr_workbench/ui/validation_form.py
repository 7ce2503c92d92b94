"""The controls that say how the rule is judged."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.folds import methods_for, plan_of, unit_count
from bdr_workbench.model.validation import MOST_SEED, Method
from bdr_workbench.ui.widgets import Choice, Label, Panel, column, described, row, spin_box

_METHODS: dict[Method, str] = {
    "folds": "folds",
    "leave-one-out": "leave-one-out",
    "hold-out": "a hold-out",
    "test": "the test rows",
    "training": "the training rows",
}


class MethodChoice(Choice):
    def __init__(self, panel: Panel, object_name: str) -> None:
        self._controller = panel.controller
        change = panel.controller.validation.set
        super().__init__(lambda each: panel.attempt(partial(change, "validation", method=each)), 13)
        described(
            self,
            "Validation",
            "Which rows judge the rule. Folds, leave-one-out and a hold-out fit it again without "
            "them; the training rows flatter it.",
            object_name,
        )

    def refresh(self) -> None:
        analysis = self._controller.analysis
        usable = methods_for(analysis)
        self.offer(
            [each for each in _METHODS.items() if each[0] in usable], plan_of(analysis).method
        )


class ValidationForm(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._method = MethodChoice(self, "validationMethod")
        self._folds = spin_box(2, 2, lambda count: self._set("folds", folds=count))
        self._share = spin_box(1, 99, lambda share: self._set("hold-out", held_share=share / 100))
        self._share.setSuffix("%")
        self._seed = spin_box(0, MOST_SEED, lambda seed: self._set("seed", seed=seed), "seed ")
        self._fold_by = Choice(
            lambda name: self.attempt(controller.validation.set_fold_by, name), 9
        )
        described(self._folds, "Folds", "How many folds the rows are dealt into", "foldCount")
        described(self._share, "Held out", "The share of each class that is held out", "heldShare")
        described(self._seed, "Seed", "Another seed deals the rows differently", "foldSeed")
        described(
            self._fold_by,
            "Keep together",
            "Rows that share this column's value, such as a speaker or a patient, stay in one "
            "fold. The column stops being a feature.",
            "foldBy",
        )
        for control, width in (
            (self._method, 160),
            (self._folds, 60),
            (self._seed, 90),
            (self._fold_by, 170),
        ):
            control.setMaximumWidth(width)
            control.setMinimumWidth(50)
        self._together = QWidget()
        self._together.setLayout(row(Label(" keep together"), self._fold_by))
        parts = self._method, self._folds, self._share, self._seed, self._together
        self.setLayout(column(row(Label("judge by"), *parts, None), self.problem))

    def refresh(self) -> None:
        analysis = self.controller.analysis
        plan, project = plan_of(analysis), analysis.project
        if not self.differs("controls", analysis.fitted, project.validation):
            return
        self._method.refresh()
        with QSignalBlocker(self._folds):
            self._folds.setMaximum(max(unit_count(analysis), 2))
        shuffled = plan.method in ("folds", "hold-out") and not analysis.data.order
        for box, value, shown in (
            (self._folds, plan.folds, plan.method == "folds"),
            (self._share, round(100 * plan.held_share), plan.method == "hold-out"),
            (self._seed, plan.seed, shuffled),
        ):
            with QSignalBlocker(box):
                box.setValue(value)
            box.setVisible(shown)
        names = [
            each.name for each in project.source.table.columns if each.name != project.roles.label
        ]
        self._fold_by.offer([(None, "(nothing)"), *((name, name) for name in names)], plan.fold_by)
        self._together.setVisible(plan.refits and bool(names))

    def _set(self, name: str, **changes: object) -> None:
        self.attempt(partial(self.controller.validation.set, name, **changes))
