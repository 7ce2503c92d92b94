"""The loss panel: the table, its presets, extra actions and files."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from bdr_workbench.controller import Controller
from bdr_workbench.controller.loss_edits import PRESETS
from bdr_workbench.model.numbers import exact_number, short_number
from bdr_workbench.phrases import listed, shortened
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.style import blend
from bdr_workbench.ui.file_dialogs import choose_files, choose_target
from bdr_workbench.ui.grid_view import Cell, Grid
from bdr_workbench.ui.loss_table import LossTable
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import (
    Label,
    Notice,
    Panel,
    column,
    described,
    heading,
    menu_button,
    menu_text,
    row,
    tip,
)

_HINT = "Type a cost or inf, or drag or scroll on a cell."
_CSV = {"csv": "CSV files (*.csv)"}


class LossPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "lossPanel")
        self.table = described(
            LossTable(controller, self.attempt), "Loss matrix", _HINT, "lossTable"
        )
        self.table.grid_model.edited = partial(self.attempt_in_cell, controller.loss.type_cell)
        self.table.horizontalHeader().sectionDoubleClicked.connect(self._rename_column)
        self.problem.setObjectName("lossProblem")
        self._unused = Notice("caution")
        self._unused.setObjectName("unusedActions")

        presets, menu = menu_button("Presets", "Fill the table with a common loss", "lossPresets")
        for key, preset in PRESETS.items():
            action = menu.addAction(
                preset.title, partial(self.attempt, controller.loss.apply_preset, key)
            )
            action.setToolTip(tip(preset.description))
        description = "Add, rename or remove an extra action such as reject"
        actions, self._actions = menu_button("Actions", description, "lossActions")
        self._actions.aboutToShow.connect(self._list_actions)
        more, menu = menu_button("Table", "Transpose, copy, paste, load or save", "lossMore")
        menu.addAction("Transpose", partial(self.attempt, controller.loss.transpose))
        menu.addAction("Copy", self._copy)
        menu.addAction("Paste", self.table.paste)
        menu.addSeparator()
        menu.addAction("Load CSV…", self._load)
        menu.addAction("Save as CSV…", self._save)

        titles = row(Label("true class ↓", "faint"), None, Label("decide →", "faint"), None)
        hint = Label(_HINT, "faint", wrap=True)
        self.setLayout(
            column(
                row(heading("Loss"), None, presets, actions, more, spacing=0),
                column(titles, self.table, spacing=0),
                hint,
                self.problem,
                self._unused,
                spacing=4,
            )
        )

    def refresh(self) -> None:
        analysis, theme = self.controller.analysis, self.theme
        self.setEnabled(not self.controller.classes_pending)
        if self.differs("unused", analysis.loss, analysis.fitted, (analysis.priors > 0).tolist()):
            unused = analysis.unused_actions
            verb = "is" if len(unused) == 1 else "are"
            reason = "whatever is observed, another action does at least as well."
            self._unused.say(f"{listed(unused)} {verb} never chosen: {reason}" if unused else "")
        if not self.differs("table", analysis.loss, analysis.data, theme):
            return
        loss, colours = analysis.loss, chrome(theme)
        largest = float(np.abs(loss.values[np.isfinite(loss.values)]).max(initial=0)) or 1.0

        def cell(row: int, column: int) -> Cell:
            value = loss.cells[row][column]
            weight = 0.9 if value == np.inf else round(0.45 * (abs(value) / largest) ** 0.7, 2)
            return Cell(
                short_number(value, 4),
                exact_number(value),
                blend(theme.paper, colours.cost if value > 0 else colours.gain, weight),
                frame=colours.danger if (row, column) == self.refused else None,
            )

        actions = looks(analysis, loss.actions, theme)
        digits = len(short_number(largest, 4))
        self.table.show_grid(Grid(actions[: len(loss.classes)], actions, cell, theme, digits))

    def _list_actions(self) -> None:
        loss = self.controller.loss
        self._actions.clear()
        self._actions.addAction(
            "Add an action, such as reject", partial(self.attempt, loss.add_action)
        )
        for name in self.controller.analysis.loss.extra_actions:
            shown = menu_text(shortened(name, 40))
            self._actions.addSeparator()
            self._actions.addAction(f"Rename “{shown}”…", partial(self._rename, name))
            self._actions.addAction(
                f"Remove “{shown}”", partial(self.attempt, loss.remove_action, name)
            )

    def _rename_column(self, column: int) -> None:
        loss = self.controller.analysis.loss
        if column >= len(loss.classes):
            self._rename(loss.actions[column])

    def _rename(self, name: str) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename the action")
        dialog.setLabelText("New name")
        dialog.setTextValue(name)
        dialog.resize(360, dialog.sizeHint().height())
        dialog.textValueSelected.connect(
            partial(self.attempt, self.controller.loss.rename_action, name)
        )
        dialog.open()

    def _copy(self) -> None:
        self.table.selectAll()
        self.table.copy()

    def _load(self) -> None:
        load = self.controller.loss.load
        choose_files(self, "Load a loss", lambda paths: self.attempt(load, paths[0]), many=False)

    def _save(self) -> None:
        save = partial(self.attempt, self.controller.loss.save)
        choose_target(self, "Save the loss", "loss", _CSV, save)
