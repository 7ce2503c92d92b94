"""One card of the Mathematics tab, with its buttons for copying."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from bdr_workbench.errors import InputError
from bdr_workbench.formulas.card import Block, Card, Formula, Table, Text
from bdr_workbench.formulas.copying import FORMATS, copied, formats_of, latex_of
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.style import LIGHT, Theme, region_colour
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.math_formula import FormulaView
from bdr_workbench.ui.widgets import Label, Notice, button, column, described, row, scaled_font

_WHOLE_ROWS, _SCROLLING_ROWS = 30, 10  # a table longer than the first shows the second at a time


class CardView(QWidget):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card, self._theme = card, LIGHT
        self.setObjectName(f"{card.key}Card")
        self.setAccessibleName(card.title)
        title = Label(card.title, wrap=True)
        title.setFont(scaled_font(title.font(), 1.15, bold=True))
        self._idea, self._problem = Label(wrap=True), Notice("danger")
        self._buttons = {
            form: button(
                form, f"Copy “{card.title}” as {form}", partial(self._copy, form), card.key + form
            )
            for form in FORMATS
        }
        head = row(title, Label("copy as", "faint"), *self._buttons.values(), spacing=2)
        head.setStretch(0, 1)
        self._body = column(spacing=6)
        self._parts: list[tuple[object, QWidget]] = []
        layout = column(head, self._problem, self._idea, self._body)
        layout.setContentsMargins(16, 10, 16, 14)
        self.setLayout(layout)

    def show_card(self, card: Card, analysis: Analysis, theme: Theme) -> None:
        if theme != self._theme:
            self.update()
        self.card, self._theme = card, theme
        self._idea.setText(card.idea)
        self._problem.say("")
        for form, each in self._buttons.items():
            each.setEnabled(form in formats_of(card))
        spare, self._parts = self._parts, []
        for place, block in enumerate(card.blocks):
            kind = _kind(block)
            found = next((part for part in spare if part[0] == kind), None)
            if found:
                spare.remove(found)
            widget = found[1] if found else self._make(block)
            self._parts.append((kind, widget))
            self._fill(widget, block, analysis)
            if self._body.indexOf(widget) != place:
                self._body.removeWidget(widget)
                self._body.insertWidget(place, widget)
                widget.show()
        for _, widget in spare:
            widget.setParent(None)
            widget.deleteLater()

    def focus_stops(self) -> list[QWidget]:
        tables = [widget for _, widget in self._parts if isinstance(widget, GridView)]
        return [*self._buttons.values(), *tables]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self._theme.rule))
            painter.setBrush(QColor(self._theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _make(self, block: Block) -> QWidget:
        if isinstance(block, Formula):
            return FormulaView()
        if isinstance(block, Table):
            view = GridView(most_rows=_most_rows(block), narrowest=16)
            name = f"Numbers of “{self.card.title}”"
            return described(
                view, name, "Ctrl+C copies the selected cells", f"{self.card.key}Table"
            )
        label = Label(tone="" if block.role == "verdict" else "faint", wrap=True)
        label.setFont(scaled_font(label.font(), 1.0, bold=block.role == "verdict"))
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return label

    def _fill(self, widget: QWidget, block: Block, analysis: Analysis) -> None:
        if isinstance(widget, FormulaView) and isinstance(block, Formula):
            widget.show_formula(block, self._theme.ink, latex_of(block))
        elif isinstance(widget, GridView) and isinstance(block, Table):
            widget.show_grid(_grid(block, analysis, self._theme))
        elif isinstance(widget, Label) and isinstance(block, Text):
            widget.setText(block.words)

    def _copy(self, form: str) -> None:
        try:
            QGuiApplication.clipboard().setText(copied(self.card, form))
        except InputError as error:
            self._problem.say(str(error))
            return
        if isinstance(window := self.window(), QMainWindow):
            window.statusBar().showMessage(f"Copied “{self.card.title}” as {form}.", 4000)


def _most_rows(table: Table) -> int:
    return _WHOLE_ROWS if len(table.rows) <= _WHOLE_ROWS else _SCROLLING_ROWS


def _kind(block: Block) -> object:
    """Blocks of one kind can take over each other's widget."""
    if isinstance(block, Table):
        return _most_rows(block)
    return block.role if isinstance(block, Text) else Formula


def _grid(table: Table, analysis: Analysis, theme: Theme) -> Grid:
    marks = looks(analysis, tuple(table.rows), theme) if table.of_actions else ()

    def cell(row: int, column: int) -> Cell:
        entry, wins = table.entry(row, column), row == table.winner
        fill = region_colour(marks[row], theme) if wins else None
        return Cell(entry.text, entry.exact, fill, bold=wins)

    numbered = [
        look if look.name == str(index) else replace(look, name=f"{index}: {look.name}")
        for index, look in enumerate(marks)
    ]
    return Grid(numbered or table.rows, [heading for heading, _ in table.columns], cell, theme)
