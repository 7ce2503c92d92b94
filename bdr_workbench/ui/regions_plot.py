"""The main plot's gestures: pan, zoom, probe, select, and move the section line."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QRubberBand

from bdr_workbench.controller import Controller
from bdr_workbench.model.explanation import probe_position
from bdr_workbench.model.project import Point, Window
from bdr_workbench.scenes.densities import lane_depth
from bdr_workbench.ui.scene_view import SceneView

_HANDLE_REACH, _LINE_REACH, _ROW_REACH, _CLICK_SLOP = 12, 4, 7, 4  # pixels
_ZOOM_PER_NOTCH = 0.85
_KEY_STEP = 12  # pixels
_MODIFIER = Qt.KeyboardModifier
_ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


@dataclass(eq=False)
class _Drag:
    start: QPointF
    window: Window
    section: tuple[Point, Point]
    move: Callable[["_Drag", QPointF], None]
    ends: tuple[bool, bool] = (False, False)  # which ends of the section line move
    began: bool = field(default=False)


class RegionsPlot(SceneView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._drag: _Drag | None = None
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.shown is None:
            return
        analysis, position = self._controller.analysis, event.position()
        ends = self._ends_at(position)
        move = self._move_section if any(ends) else self._pan
        if event.modifiers() & _MODIFIER.ShiftModifier:
            move = self._stretch_band
        if self.plot_area().contains(position):
            self._drag = _Drag(position, analysis.window, analysis.section, move, ends)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._controller.view.set_window(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None:
            over_line = self.shown is not None and any(self._ends_at(event.position()))
            shape = Qt.CursorShape.SizeAllCursor if over_line else Qt.CursorShape.CrossCursor
            self.viewport().setCursor(shape)
        elif drag.began or (event.position() - drag.start).manhattanLength() > _CLICK_SLOP:
            drag.began = True
            drag.move(drag, event.position() - drag.start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and not drag.began:
            reach = np.abs(self._data_shift(QPointF(_ROW_REACH, _ROW_REACH)))
            self._controller.view.click(self._on_plane(drag.start), (reach[0], reach[1]))
        elif drag and self._band.isVisible():
            self._band.hide()
            xs, ys = zip(self._on_plane(drag.start), self._on_plane(event.position()), strict=True)
            self._controller.view.select_within(Window((min(xs), max(xs)), (min(ys), max(ys))))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.shown and not self._drag:
            self._zoom(event.position(), event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, view = Qt.Key(event.key()), self._controller.view
        if key == Qt.Key.Key_Escape:
            self._escape()
        elif key in _ZOOM_KEYS:
            self._zoom(self.plot_area().center(), _ZOOM_KEYS[key])
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_0):
            view.set_window(None)
        elif key in _ARROWS:
            self._step(_ARROWS[key] * _KEY_STEP, event.modifiers())
        else:
            event.ignore()

    def _escape(self) -> None:
        drag, self._drag = self._drag, None
        self._band.hide()
        if drag is None:
            self._controller.view.select(np.array([], dtype=np.intp))
        elif drag.move == self._pan:
            self._controller.view.set_window(drag.window)
        else:
            self._controller.abandon(drag)

    def _step(self, shift: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        analysis = self._controller.analysis
        ends = bool(modifiers & _MODIFIER.ControlModifier), bool(modifiers & _MODIFIER.AltModifier)
        drag = _Drag(QPointF(), analysis.window, analysis.section, self._pan, ends)
        if any(ends):
            self._move_section(drag, shift)
        elif modifiers & _MODIFIER.ShiftModifier:
            x, y = np.nan_to_num(probe_position(analysis) + self._data_shift(shift)).tolist()
            self._controller.view.probe_point((x, y))
        else:
            self._pan(drag, shift * -3)

    def _pan(self, drag: _Drag, shift: QPointF) -> None:
        dx, dy = self._data_shift(shift).tolist()
        self._controller.view.set_window(drag.window.moved(-dx, -dy))

    def _zoom(self, position: QPointF, notches: float) -> None:
        window = self._controller.analysis.window
        self._controller.view.set_window(
            window.zoomed(self.to_data(position), _ZOOM_PER_NOTCH**notches)
        )

    def _move_section(self, drag: _Drag, shift: QPointF) -> None:
        moved = np.array(drag.section) + np.outer(drag.ends, self._data_shift(shift))
        (x0, y0), (x1, y1) = moved.tolist()
        self._controller.view.set_section((x0, y0), (x1, y1), drag)

    def _stretch_band(self, drag: _Drag, shift: QPointF) -> None:
        self._band.setGeometry(QRectF(drag.start, drag.start + shift).normalized().toRect())
        self._band.show()

    def _ends_at(self, position: QPointF) -> tuple[bool, bool]:
        """Which ends of the section line a drag from here would move."""
        analysis = self._controller.analysis
        if len(analysis.plane.axes) == 1:
            return False, False
        start, end = map(self.to_widget, analysis.section)
        to_start, to_end = QLineF(start, position).length(), QLineF(end, position).length()
        if min(to_start, to_end) <= _HANDLE_REACH:
            return to_start <= to_end, to_start > to_end
        along, offset, length = end - start, position - start, QLineF(start, end).length()
        aside = abs(along.x() * offset.y() - along.y() * offset.x())
        on_line = max(to_start, to_end) < length and aside <= _LINE_REACH * length
        return on_line, on_line

    def _data_shift(self, shift: QPointF) -> np.ndarray:
        """A distance in pixels as one on the plane, whose second axis for one feature is lanes."""
        corner = self.plot_area().bottomLeft()
        return np.subtract(self._on_plane(corner + shift), self._on_plane(corner))

    def _on_plane(self, position: QPointF) -> Point:
        x, y = self.to_data(position)
        single = len(self._controller.analysis.plane.axes) == 1
        return x, y / lane_depth(self.shown) if single and self.shown else y
