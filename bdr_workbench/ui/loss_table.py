"""The loss matrix as a table that can be typed in, scrubbed and pasted into."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QLocale, QModelIndex, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QScrollArea

from bdr_workbench.controller import Controller
from bdr_workbench.controller.loss_edits import stepped
from bdr_workbench.ui.grid_view import MATRIX, GridView

_PIXELS_PER_STEP = 5
_STEP_KEYS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


@dataclass(eq=False)
class _Scrub:
    row: int
    column: int
    value: float
    start: QPointF
    began: bool = False


class LossTable(GridView):
    def __init__(self, controller: Controller, attempt: Callable[..., bool]) -> None:
        super().__init__(**MATRIX)
        self._controller, self._attempt = controller, attempt
        self._scrub: _Scrub | None = None
        self._turned = 0  # eighths of a degree that have not yet made a notch

    def paste(self) -> None:
        ranges = list(self.selectionModel().selection())  # type: ignore[call-overload]
        row = min((part.top() for part in ranges), default=0)
        column = min((part.left() for part in ranges), default=0)
        text, decimal_comma = QGuiApplication.clipboard().text(), QLocale().decimalPoint() == ","
        self._attempt(self._controller.loss.paste, row, column, text, decimal_comma)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if (
            index.isValid()
            and event.button() == Qt.MouseButton.LeftButton
            and not event.modifiers()
        ):
            self._scrub = _Scrub(index.row(), index.column(), self._value(index), event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        scrub = self._scrub
        if scrub is None:
            if event.modifiers():
                super().mouseMoveEvent(event)
            return
        shift = event.position() - scrub.start
        steps = int((shift.x() - shift.y()) / _PIXELS_PER_STEP)
        if scrub.began or shift.manhattanLength() > 2 * _PIXELS_PER_STEP:
            scrub.began = True
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
            value = stepped(scrub.value, steps)
            self._attempt(self._controller.loss.set_cell, scrub.row, scrub.column, value, scrub)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_scrub()
        super().mouseReleaseEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Where the table or its column scrolls, the wheel scrubs only the current cell."""
        index = self.indexAt(event.position().toPoint())
        scrolls = any(
            area.isAncestorOf(self.viewport()) and area.verticalScrollBar().maximum()
            for area in (self, *self.window().findChildren(QScrollArea))
        )
        if (
            not index.isValid()
            or not event.angleDelta().y()
            or (scrolls and not (self.hasFocus() and index == self.currentIndex()))
        ):
            super().wheelEvent(event)
            return
        self._turned += event.angleDelta().y()
        notches = int(self._turned / 120)
        self._turned -= 120 * notches
        self._step(index, notches)
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif key == Qt.Key.Key_Escape and self._scrub:
            self._controller.abandon(self._scrub)
            self._end_scrub()
        elif key in _STEP_KEYS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._step(self.currentIndex(), _STEP_KEYS[key])
        else:
            super().keyPressEvent(event)

    def _step(self, index: QModelIndex, steps: int) -> None:
        if index.isValid() and steps:
            cell = index.row(), index.column()
            value = stepped(self._value(index), steps)
            self._attempt(self._controller.loss.set_cell, *cell, value, ("step", cell))

    def _value(self, index: QModelIndex) -> float:
        return self._controller.analysis.loss.cells[index.row()][index.column()]

    def _end_scrub(self) -> None:
        self._scrub = None
        self.viewport().unsetCursor()
