"""The Table tab: every judged row with its decision, posteriors and risk."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHeaderView

from bdr_workbench.controller import Controller
from bdr_workbench.model.row_table import DECISION, RowTable
from bdr_workbench.model.view import Selection
from bdr_workbench.scenes.style import blend
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import Choice, Label, Page, column, described, row

_FILTERS = {
    "all": "All rows",
    "errors": "Errors only",
    "held-out errors": "Held-out errors",
    "selected": "Selected rows",
}


class TableTab(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "tableTab")
        self._rows: RowTable | None = None
        self._own_selection: Selection | None = None
        self._filter = Choice(controller.table.set_filter, 12)
        described(self._filter, "Rows shown", "Which rows the table lists", "rowFilter")
        self._filter.setMaximumWidth(180)
        self._summary = Label(tone="faint", wrap=True)
        self._summary.setObjectName("rowSummary")
        self.view = described(GridView(), "Rows", "Select rows to see them in the plot", "rowTable")
        self.view.stretches = False
        self.view.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.view.selectionModel().selectionChanged.connect(self._selected)
        header = self.view.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.sectionPressed.disconnect()  # which would select a whole column
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(controller.table.sort_by)
        self._sort = Choice(controller.table.sort_by, 10)
        described(self._sort, "Sort by", "Sort the rows; clicking a heading does too", "rowSort")
        self._sort.setMaximumWidth(180)
        controls = row(Label("show"), self._filter, Label(" sort by"), self._sort)
        controls.addWidget(self._summary, 1)
        controls.setContentsMargins(14, 8, 10, 2)
        self.setLayout(column(controls, self.view))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        browser = self.controller.table
        rows, selection = browser.rows(), self.controller.analysis.view.gaze.selection
        pending = browser.pending
        if not self.differs("rows", rows, selection, self.theme, pending):
            return
        only, filters = browser.query.only, dict(_FILTERS)
        if only != "held-out errors" and not (rows and rows.is_validated):
            del filters["held-out errors"]
        self._filter.offer(list(filters.items()), only)
        if rows is None:
            self._summary.setText("updating…")
            return
        old, self._rows = self._rows, rows
        self._sort.offer(list(enumerate(rows.titles)), browser.query.column)
        self._summary.setText(" " + rows.summary + " · updating…" * pending)
        self.view.show_grid(self._grid(rows, selection))
        if self.differs("columns", rows.titles, rows.widest_text(DECISION)):
            self._size_columns(rows)
        if selection is not self._own_selection or old is not rows:
            with QSignalBlocker(self.view.selectionModel()):
                self.view.selectionModel().clearSelection()
        if selection is not self._own_selection:
            self._own_selection = selection
            first = rows.first_of(selection) if selection else None
            if first is not None:
                self.view.verticalScrollBar().setValue(max(first - 3, 0))

    def _grid(self, rows: RowTable, selection: Selection | None) -> Grid:
        theme, danger = self.theme, chrome(self.theme).danger
        marked = blend(theme.paper, theme.highlight, 0.5)

        def cell(row: int, column: int) -> Cell:
            wrong = column == DECISION and rows.is_wrong(row)
            fill = marked if selection and rows.table_row(row) in selection else None
            return Cell(*rows.text(row, column), fill, danger if wrong else None, bold=wrong)

        titles = list(rows.titles)
        titles[rows.query.column] += " ▼" if rows.query.descending else " ▲"
        return Grid(len(rows), titles, cell, theme)

    def _size_columns(self, rows: RowTable) -> None:
        advance = self.fontMetrics().horizontalAdvance
        for place, title in enumerate(rows.titles):
            sample = rows.widest_text(place)
            self.view.setColumnWidth(
                place, min(max(advance(title + " ▼"), advance(sample)) + 18, 220)
            )

    def _selected(self) -> None:
        ranges = list(self.view.selectionModel().selection())  # type: ignore[call-overload]
        if self._rows is None or self._rows.query.only == "selected":
            return
        places = [np.arange(part.top(), part.bottom() + 1) for part in ranges]
        chosen = self._rows.table_rows(np.concatenate([np.arange(0), *places]))
        # Set first, so that the refresh which follows knows the selection for the table's own.
        self._own_selection = Selection.of(chosen)
        self.controller.probe.set_selection(self._own_selection)
