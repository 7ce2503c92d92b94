"""The main plot's mouse and keys: pan, zoom, hover, probe, select, and drag what can be dragged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QRubberBand

from bdr_workbench.arrays import Floats
from bdr_workbench.controller import Controller
from bdr_workbench.controller.grips import Grip
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.probe import observation_at, probe_position
from bdr_workbench.model.view import Gaze, Point, Window
from bdr_workbench.scenes.densities import lane_depth
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.views import shows_plane
from bdr_workbench.ui.readout import Readout
from bdr_workbench.ui.scene_view import SceneView
from bdr_workbench.ui.symbols import brush_cursor

_ROW_REACH, _CLICK_SLOP, _KEY_STEP = 7, 4, 12  # pixels
_ZOOM_PER_NOTCH = 0.85
_MODIFIER, _KEY, _CURSOR = Qt.KeyboardModifier, Qt.Key, Qt.CursorShape
_ARROWS = {
    _KEY.Key_Left: (-1, 0),
    _KEY.Key_Right: (1, 0),
    _KEY.Key_Up: (0, 1),
    _KEY.Key_Down: (0, -1),
}
_ZOOM_KEYS = {_KEY.Key_Plus: 1, _KEY.Key_Equal: 1, _KEY.Key_Minus: -1}
_GRIP_CURSORS = {"mark": _CURSOR.SizeAllCursor, "upright": _CURSOR.SizeHorCursor}


@dataclass(eq=False)
class _Drag:
    start: QPointF
    pixel: Floats
    window: Window
    gaze: Gaze  # to go back to
    grip: Grip | None  # none pans, or selects
    selects: bool = False
    began: bool = False


class RegionsPlot(SceneView):
    def __init__(self, controller: Controller, attempt: Callable[..., bool]) -> None:
        super().__init__()
        self._controller, self._attempt = controller, attempt
        self._drag: _Drag | None = None
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self.readout = Readout(self.viewport())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def pixel(self) -> Floats:
        """The size of a pixel on the plane."""
        corner = self.plot_area().bottomLeft()
        return (
            np.subtract(self._on_plane(corner + QPointF(100, -100)), self._on_plane(corner)) / 100
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, controller = event.position(), self._controller
        if self._drag or not self._is_live() or not self.plot_area().contains(position):
            return
        self.readout.hide()
        drag = self._drag = _Drag(
            position, self.pixel, self._window(), controller.analysis.view.gaze, None
        )
        if event.button() == Qt.MouseButton.MiddleButton:
            drag.began = True
        elif event.button() != Qt.MouseButton.LeftButton:
            self._drag = None
        elif event.modifiers() & _MODIFIER.ShiftModifier:
            drag.selects = True
        elif controller.tools.held.tool != "paint":
            drag.grip = controller.grips.at(self._on_plane(position), drag.pixel)
        elif not self._attempt(self._put_brush_down, drag):
            self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._controller.tools.held.tool == "paint":
            self.mousePressEvent(event)
        else:
            self._controller.view.set_window(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None:
            self._hover(event.position())
            return
        moved = event.position() - drag.start
        drag.began |= moved.manhattanLength() > _CLICK_SLOP
        shift = drag.pixel * (moved.x(), -moved.y())
        if not drag.began:
            return
        if drag.grip:
            self._attempt(drag.grip.move, shift)
        elif drag.selects:
            self._band.setGeometry(QRectF(drag.start, event.position()).normalized().toRect())
            self._band.show()
        else:
            self._controller.view.set_window(drag.window.moved(*(-shift).tolist()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, probe = self._drag, None, self._controller.probe
        self._band.hide()
        if drag and not drag.began:
            across, up = (_ROW_REACH * drag.pixel).tolist()
            probe.click(self._on_plane(drag.start), (across, up))
        elif drag and drag.selects:
            xs, ys = zip(self._on_plane(drag.start), self._on_plane(event.position()), strict=True)
            if xs[0] != xs[1] and ys[0] != ys[1]:
                probe.select_within(Window((min(xs), max(xs)), (min(ys), max(ys))))

    def leaveEvent(self, event: QEvent) -> None:
        self.readout.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._is_live() and not self._drag:
            self._zoom(event.position(), event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, controller = _KEY(event.key()), self._controller
        if key == _KEY.Key_Escape:
            self._escape()
        elif key in (_KEY.Key_PageUp, _KEY.Key_PageDown):
            self._attempt(controller.probe.step, 1 if key == _KEY.Key_PageDown else -1, True)
        elif self._drag or not self._is_live():
            event.ignore()
        elif key in _ZOOM_KEYS:
            self._zoom(self.plot_area().center(), _ZOOM_KEYS[key])
        elif key in (_KEY.Key_Home, _KEY.Key_0):
            controller.view.set_window(None)
        elif key in _ARROWS:
            self._attempt(self._step, _KEY_STEP * self.pixel * _ARROWS[key], event.modifiers())
        elif key == _KEY.Key_Space and controller.tools.held.tool == "paint":
            self._attempt(self._stroke_from_probe, np.zeros(2))
        else:
            event.ignore()

    def _is_live(self) -> bool:
        return bool(
            self.shown and not self.shown.diagram and shows_plane(self._controller.analysis)
        )

    def _hover(self, position: QPointF) -> None:
        controller, cursor = self._controller, QCursor(_CURSOR.ArrowCursor)
        analysis, held = controller.analysis, controller.tools.held
        if not (self.shown and self._is_live() and self.plot_area().contains(position)):
            self.readout.hide()
        elif held.tool == "paint":
            self.readout.hide()
            radius = 0 if held.brush == "point" else held.radius
            cursor = brush_cursor(radius, self.shown.theme.ink, self.devicePixelRatioF())
        else:
            point, theme = self._on_plane(position), self.shown.theme
            grip = controller.grips.at(point, self.pixel)
            cursor = QCursor(_GRIP_CURSORS[grip.kind] if grip else _CURSOR.CrossCursor)
            why = explain(analysis, observation_at(analysis, point))
            self.readout.show_at(
                position.toPoint(), why, looks(analysis, analysis.loss.actions, theme), theme
            )
        self.viewport().setCursor(cursor)

    def _put_brush_down(self, drag: _Drag) -> None:
        drag.grip, drag.began = (
            self._controller.paint.stroke(self._on_plane(drag.start), drag.pixel),
            True,
        )
        drag.grip.move(np.zeros(2))

    def _escape(self) -> None:
        drag, self._drag = self._drag, None
        self._band.hide()
        if drag is None:
            self._controller.probe.clear()
        else:
            self._controller.abandon(drag.grip)
            self._controller.look(drag.gaze)

    def _step(self, shift: Floats, modifiers: Qt.KeyboardModifier) -> None:
        controller = self._controller
        grips, tool, name = controller.grips, controller.tools.held.tool, controller.tools.chosen
        ends = np.array(
            [bool(modifiers & key) for key in (_MODIFIER.ControlModifier, _MODIFIER.AltModifier)]
        )
        if modifiers & _MODIFIER.ShiftModifier or (tool == "paint" and not ends.any()):
            grips.probe().move(shift)
        elif tool == "paint":
            self._stroke_from_probe(shift)
        elif tool == "move" and not ends.any():
            grips.mean(name).move(shift)
        elif tool == "move":
            if ends.argmax() < len(grips.handles(self.pixel).get(name, ())):
                grips.handle(name, int(ends.argmax()), self.pixel).move(shift)
        elif ends.any():
            grips.section(ends).move(shift)
        else:
            controller.view.set_window(self._window().moved(*(3 * shift).tolist()))

    def _stroke_from_probe(self, shift: Floats) -> None:
        controller = self._controller
        x, y = np.nan_to_num(probe_position(controller.analysis)).tolist()
        stroke = controller.paint.stroke((x, y), self.pixel)
        stroke.move(np.zeros(2))
        stroke.move(shift)
        controller.probe.place((x + float(shift[0]), y + float(shift[1])))

    def _zoom(self, position: QPointF, notches: float) -> None:
        self.readout.hide()
        zoomed = self._window().zoomed(self.to_data(position), _ZOOM_PER_NOTCH**notches)
        self._controller.view.set_window(zoomed)

    def _window(self) -> Window:
        assert self.shown
        return Window(self.shown.x.limits, self.shown.y.limits)

    def _on_plane(self, position: QPointF) -> Point:
        """For one feature, the second coordinate is among the lanes."""
        x, y = self.to_data(position)
        single = len(self._controller.analysis.plane.axes) == 1
        return x, y / (lane_depth(self.shown) or 1.0) if single and self.shown else y
