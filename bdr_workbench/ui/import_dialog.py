"""The import view: a preview in which every guess about the files can be changed."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QTabWidget,
    QWidget,
)

from bdr_workbench import datasets
from bdr_workbench.controller.review import Review
from bdr_workbench.errors import InputError
from bdr_workbench.scenes.style import Theme, blend
from bdr_workbench.ui.file_dialogs import choose_files
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Notice,
    button_box,
    column,
    described,
    heading,
    row,
    scroll_area,
)

ROLE, KIND = 0, 1
_PREVIEW_ROWS = 200
_ROLES = {"label": "label", "feature": "feature", "aside": "set aside"}
_KINDS = {"numeric": "numbers", "categorical": "categories"}
_BUTTON = QDialogButtonBox.StandardButton


class _Ticks(QListWidget):
    """A choice of several values."""

    def __init__(self, chosen: Callable[[tuple[Any, ...]], object]) -> None:
        super().__init__()
        self._entries: list[tuple[Any, str]] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(lambda _: chosen(self._ticked()))

    def offer(self, entries: list[tuple[Any, str]], current: Any) -> None:
        self.blockSignals(True)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            for _, text in entries:
                self.addItem(QListWidgetItem(text))
        for place, (value, _) in enumerate(entries):
            ticked = value in (current or ())
            self.item(place).setCheckState(
                Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            )
        self.blockSignals(False)
        self.setFixedHeight(min(len(entries), 4) * self.sizeHintForRow(0) + 6)

    def _ticked(self) -> tuple[Any, ...]:
        states = (self.item(place).checkState() for place in range(self.count()))
        pairs = zip(self._entries, states, strict=True)
        return tuple(value for (value, _), state in pairs if state == Qt.CheckState.Checked)


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, review: Review, theme: Theme) -> None:
        super().__init__(parent)
        self.review, self._theme = review, theme
        self.setObjectName("importDialog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fields: dict[str, Choice | _Ticks] = {}
        self._form = QFormLayout(
            rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapAllRows, verticalSpacing=3
        )
        self._label = Choice(lambda name: self._attempt(review.set_role, name, "label"))
        described(self._label, "Label", "The column that holds each row's class", "importLabel")
        self._form.addRow(Label("Label"), self._label)
        self._markers = described(
            QLineEdit(placeholderText="such as -999"),
            "Also missing",
            "Values that stand for a missing one, between spaces",
            "importMarkers",
        )
        self._markers.editingFinished.connect(self._markers_typed)
        choices = QWidget()
        choices.setLayout(
            column(
                heading("How to read it"), self._form, Label("Also missing"), self._markers, None
            )
        )
        choices.setContentsMargins(0, 6, 6, 0)
        side = scroll_area(choices)
        side.setFixedWidth(250)

        self._columns = described(
            GridView(narrowest=104),
            "Columns as read",
            "Click a role or a kind to change it",
            "importColumns",
        )
        self._columns.clicked.connect(self._offer_change)
        self._columns.activated.connect(self._offer_change)
        self._menu = QMenu(self)
        self._raw = described(
            GridView(narrowest=90), "The file as it is", "The file's first rows", "importRaw"
        )
        self._part = Choice(lambda _: self._show_raw())
        described(self._part, "Part", "The file, sheet or variable to look at", "importPart")
        raw_page = QWidget()
        raw_page.setLayout(column(self._part, self._raw))
        self._tabs = QTabWidget()
        described(self._tabs.tabBar(), "Preview", "The table after or before it is read")
        self._tabs.addTab(self._columns, "As it will be read")
        self._tabs.addTab(raw_page, "As it is in the file")

        self._problem, self._doubts = Notice("danger"), Notice("caution")
        self._problem.setObjectName("importProblem")
        self._summary = Label(tone="faint")
        self._buttons = button_box(_BUTTON.Open | _BUTTON.Cancel | _BUTTON.Reset)
        self._buttons.button(_BUTTON.Reset).setText("Guess again")
        self._buttons.button(_BUTTON.Reset).clicked.connect(lambda: review.guess_again())
        if review.origin.paths:
            more = self._buttons.addButton("Add a file…", QDialogButtonBox.ButtonRole.ResetRole)
            described(
                more, "Add a file", "Read labels or more rows from another file", "importMore"
            )
            add = partial(self._attempt, review.add_files)
            more.clicked.connect(lambda: choose_files(self, "Add a file", add))
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        layout = column(
            self._problem,
            self._doubts,
            row(side, self._tabs),
            row(self._summary, None, self._buttons),
        )
        layout.setContentsMargins(14, 12, 14, 12)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize(min(1040, parent.width() - 60), min(640, parent.height() - 60))
        review.on_change.append(self._refresh)
        self.finished.connect(lambda _: review.close())
        self._refresh()

    def _markers_typed(self) -> None:
        if self._markers.isModified():
            self._markers.setModified(False)
            self._attempt(
                self.review.set_layout, "missing", (*self._markers.text().split(),) or None
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the field applies it, and does not also open the data unseen."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and self.focusWidget() is self._markers):
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        review = self.review
        names = ", ".join(path.name for path in review.origin.paths) or "the pasted table"
        self.setWindowTitle(f"Import {names}")
        self._buttons.button(_BUTTON.Open).setEnabled(review.can_open)
        if activity := review.reader.activity:
            done = f" {activity.fraction:.0%}" if activity.fraction else ""
            self._summary.setText(f"Reading…{done}")
            return
        self._summary.setText(review.summary)
        self._problem.say(review.problem)
        self._doubts.say(" ".join(doubt for doubt in review.doubts if doubt != review.problem))
        labels = datasets.label_candidates(review.table) if review.table else []
        label = review.roles.label if review.roles and review.table else None
        self._label.offer([(name, name) for name in dict.fromkeys([*labels, label]) if name], label)
        self._markers.setText(" ".join(review.origin.overrides.missing or ()))
        self._show_choices()
        parts = [(place, preview.name) for place, preview in enumerate(review.previews)]
        self._part.offer(parts, min(self._part.currentData() or 0, len(parts) - 1))
        self._part.setVisible(len(parts) > 1)
        self._show_raw()
        was_readable = self._tabs.isTabEnabled(0)
        self._tabs.setTabEnabled(0, review.table is not None)
        if review.table is not None:
            self._show_columns(review.table, review.roles)
            if not was_readable:
                self._tabs.setCurrentIndex(0)

    def _show_choices(self) -> None:
        offered = {choice.field: choice for choice in self.review.choices}
        for name, choice in offered.items():
            if name not in self._fields:
                report = partial(self._attempt, self.review.set_layout, name)
                made = _Ticks(report) if choice.multiple else Choice(report)
                self._fields[name] = described(made, choice.title, choice.title, f"import_{name}")
                self._form.addRow(Label(choice.title), made)
            entries: list[tuple[Any, str]] = [
                (option.value, option.text) for option in choice.options
            ]
            current = getattr(self.review.layout, name)
            if current is None and not choice.multiple:
                entries.insert(0, (None, "As guessed"))
            self._fields[name].offer(entries, current)
        for name, field in self._fields.items():
            self._form.setRowVisible(field, name in offered)

    def _show_columns(self, table: datasets.Table, roles: datasets.Roles | None) -> None:
        theme, colours = self._theme, chrome(self._theme)
        features = set(roles.features if roles else ())

        def cell(row: int, place: int) -> Cell:
            each = table.columns[place]
            is_label = roles is not None and each.name == roles.label
            role = "label" if is_label else "feature" if each.name in features else "aside"
            fill = blend(theme.paper, colours.accent, 0.12) if is_label else None
            ink = theme.faint_ink if role == "aside" else None
            if row > KIND:
                text = each.text(row - 2)
                return Cell(text or "missing", "", fill, ink if text else theme.faint_ink)
            kind = (
                roles.kind(each.name)
                if roles
                else "numeric"
                if each.levels is None
                else "categorical"
            )
            text = _ROLES[role] if row == ROLE else "classes" if is_label else _KINDS[kind]
            fixed = row == KIND and is_label
            shade = blend(colours.panel, colours.accent, 0.25 * is_label)
            return Cell(text if fixed else f"{text} ▾", text, shade, ink, bold=row == ROLE)

        rows = ["role", "kind", *map(str, range(1, min(len(table), _PREVIEW_ROWS) + 1))]
        self._columns.show_grid(Grid(rows, [each.name for each in table.columns], cell, theme))

    def _show_raw(self) -> None:
        if not self.review.previews:
            return
        preview = self.review.previews[self._part.currentData() or 0]

        def cell(row: int, place: int) -> Cell:
            cells = preview.rows[row]
            return (
                Cell(cells[place])
                if place < len(cells)
                else Cell("", fill=chrome(self._theme).panel)
            )

        width = max(map(len, preview.rows), default=0)
        columns = [str(place + 1) for place in range(width)]
        self._raw.show_grid(Grid(list(map(str, preview.row_numbers)), columns, cell, self._theme))

    def _offer_change(self, index: QModelIndex) -> None:
        if index.row() > KIND or self.review.table is None:
            return
        name = self.review.table.columns[index.column()].name
        is_role = index.row() == ROLE
        change = self.review.set_role if is_role else self.review.set_kind
        self._menu.clear()
        for value, text in (_ROLES if is_role else _KINDS).items():
            self._menu.addAction(text, partial(self._attempt, change, name, value))
        self._menu.popup(
            self._columns.viewport().mapToGlobal(self._columns.visualRect(index).bottomLeft())
        )

    def _attempt(self, intention: Callable[..., object], *arguments: object) -> None:
        try:
            intention(*arguments)
        except InputError as error:
            self._refresh()
            self._problem.say(str(error))
