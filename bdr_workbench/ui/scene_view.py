"""A pyqtgraph view that shows a scene."""

import html
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsItem

from bdr_workbench.model.numbers import digits_to_tell_apart, short_number
from bdr_workbench.model.view import Point, Window
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.scene import Axis, Canvas, Figure, Layer, Scene
from bdr_workbench.scenes.style import Theme
from bdr_workbench.ui.scene_painter import ScenePainter

_AXIS_WIDTH = 62


class _NumberAxis(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        """pyqtgraph's own give every tick the same text far from zero."""
        rounded = [value if abs(value) > spacing * 1e-6 else 0.0 for value in values]
        return [short_number(value, digits_to_tell_apart(value, spacing) + 1) for value in rounded]


class _SceneItem(pg.GraphicsObject):  # type: ignore[misc]
    """Fills its view box with a scene."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._box = box
        self._scene: Scene | None = None
        self._guides: Sequence[Layer] = ()

    def show_scene(self, scene: Scene, guides: Sequence[Layer]) -> None:
        self._scene, self._guides = scene, guides
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        if (scene := self._scene) is None:
            return
        ratio = painter.device().devicePixelRatioF()
        area = painter.transform().mapRect(self.boundingRect())
        size = round(area.width() * ratio), round(area.height() * ratio)
        corner = round(area.left() * ratio), round(area.top() * ratio)
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio).translate(*corner))
        painter.setClipRect(0, 0, *size, Qt.ClipOperation.IntersectClip)
        limits = Window(scene.x.limits, scene.y.limits)
        ScenePainter(painter, limits, size, ratio, scene.theme).draw((*scene.layers, *self._guides))


class SceneView(pg.PlotWidget):  # type: ignore[misc]
    canvas_changed = Signal()

    def __init__(self) -> None:
        axes = {side: _NumberAxis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.setAcceptDrops(False)  # so that a dropped file reaches the window
        self.viewport().setAcceptDrops(False)
        self.shown: Scene | None = None
        self.figure: Figure | None = None  # what an export of this view draws
        self._axes: dict[str, Any] = axes
        self._box = self.getPlotItem().getViewBox()
        self._box.setMouseEnabled(False, False)
        self._box.disableAutoRange()
        self._item = _SceneItem(self._box)
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(6, 4, 14, 4)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(
                maxTickLevel=0, maxTextLevel=0, tickAlpha=255, hideOverlappingLabels=False
            )
            axis.setTickDensity(1.6)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        axes["left"].setWidth(_AXIS_WIDTH)
        axes["bottom"].setHeight(2 * self.fontMetrics().height() + 12)
        self._box.sigResized.connect(self._resized)

    def canvas(self, theme: Theme) -> Canvas:
        ratio, area = self.devicePixelRatioF(), self._box.rect()
        width, height = round(area.width() * ratio), round(area.height() * ratio)
        return Canvas(max(width, 8), max(height, 8), theme, ratio)

    def show_scene(self, scene: Scene, guides: Sequence[Layer] = ()) -> None:
        old, self.shown = self.shown, scene
        self._item.show_scene(scene, guides)
        if scene.diagram != bool(old and old.diagram):
            for side in self._axes:
                self.getPlotItem().showAxis(side, not scene.diagram)
        recoloured = old is None or old.theme != scene.theme
        if recoloured:
            self.setBackground(scene.theme.paper)
        if old is None or (old.x.limits, old.y.limits) != (scene.x.limits, scene.y.limits):
            self._box.setRange(xRange=scene.x.limits, yRange=scene.y.limits, padding=0)
        for side, axis, before in (
            ("bottom", scene.x, old and old.x),
            ("left", scene.y, old and old.y),
        ):
            if recoloured or not before or (axis.label, axis.ticks) != (before.label, before.ticks):
                self._style_axis(self._axes[side], axis, scene.theme)

    def widest_tick(self) -> int:
        """The room that the upright axis needs for its title and its ticks."""
        assert self.shown
        axis, item, metrics = self.shown.y, self._axes["left"], self.fontMetrics()
        if axis.ticks is None:
            spacing, values = item.tickValues(*axis.limits, max(self._box.height(), 100))[0]
            texts = item.tickStrings(values, 1, spacing)
        else:
            texts = [text for _, text in axis.ticks]
        widest = max(map(metrics.horizontalAdvance, texts), default=0)
        return int(max(_AXIS_WIDTH, -(-(widest + metrics.height() + 14) // 12) * 12))

    def set_axis_width(self, width: int) -> None:
        if self._axes["left"].fixedWidth != width:
            self._axes["left"].setWidth(width)

    def plot_area(self) -> QRectF:
        return QRectF(self._box.mapRectToScene(self._box.rect()))

    def to_data(self, position: QPointF) -> Point:
        assert self.shown
        area, (x0, x1), (y0, y1) = self.plot_area(), self.shown.x.limits, self.shown.y.limits
        across = (position.x() - area.left()) / area.width()
        up = (area.bottom() - position.y()) / area.height()
        return x0 + across * (x1 - x0), y0 + up * (y1 - y0)

    def to_widget(self, point: Point) -> QPointF:
        assert self.shown
        area, (x0, x1), (y0, y1) = self.plot_area(), self.shown.x.limits, self.shown.y.limits
        return QPointF(
            area.left() + (point[0] - x0) / (x1 - x0) * area.width(),
            area.bottom() - (point[1] - y0) / (y1 - y0) * area.height(),
        )

    def _resized(self) -> None:
        self._item.prepareGeometryChange()
        self.canvas_changed.emit()

    @staticmethod
    def _style_axis(item: Any, axis: Axis, theme: Theme) -> None:
        item.setPen(pg.mkPen(theme.faint_ink, width=1, style=Qt.PenStyle.SolidLine))
        item.setTextPen(theme.faint_ink)
        item.setLabel(html.escape(shortened(axis.label, 70)), color=theme.ink)
        item.resizeEvent()  # pyqtgraph centres a title only then
        item.setTicks(None if axis.ticks is None else [list(axis.ticks)])
