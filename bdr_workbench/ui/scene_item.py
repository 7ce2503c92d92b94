"""A scene's layers, painted inside a pyqtgraph view."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QTransform

from bdr_workbench.arrays import Floats
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import Bands, Layer, Line, Markers, Scene, Steady, Text
from bdr_workbench.ui.symbols import colour, sprite

_FAR = 1e6  # pixels; Qt's rasteriser overflows on coordinates much beyond this
_ANCHORS = {"left": (4, 0.0), "centre": (0, 0.5), "right": (-4, 1.0)}


class SceneItem(pg.GraphicsObject):  # type: ignore[misc]
    """Fills its view box. It works in device pixels, so markers and regions stay crisp."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._box = box
        self._scene: Scene | None = None
        self._guides: Sequence[Layer] = ()
        self._size, self._ratio = (1, 1), 1.0
        self._steady: tuple[object, QImage] | None = None
        self._regions: tuple[RegionMap, Any] | None = None

    def show_scene(self, scene: Scene, guides: Sequence[Layer]) -> None:
        self._scene, self._guides = scene, guides
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._scene is None:
            return
        self._ratio = painter.device().devicePixelRatioF()
        area = painter.transform().mapRect(self.boundingRect())
        self._size = round(area.width() * self._ratio), round(area.height() * self._ratio)
        corner = round(area.left() * self._ratio), round(area.top() * self._ratio)
        painter.setTransform(
            QTransform.fromScale(1 / self._ratio, 1 / self._ratio).translate(*corner)
        )
        painter.setClipRect(0, 0, *self._size, Qt.ClipOperation.IntersectClip)
        for layer in (*self._scene.layers, *self._guides):
            self._draw(painter, layer)

    def _pixels(self, points: Floats) -> Floats:
        assert self._scene
        (left, right), (bottom, top) = self._scene.x.limits, self._scene.y.limits
        scale = self._size[0] / (right - left), self._size[1] / (bottom - top)
        return np.asarray((points - (left, top)) * scale)

    def _draw(self, painter: QPainter, layer: Layer) -> None:
        match layer:
            case RegionMap():
                self._draw_regions(painter, layer)
            case Steady():
                painter.drawImage(0, 0, self._picture_of(layer))
            case Markers():
                self._draw_markers(painter, layer)
            case Line():
                self._draw_line(painter, layer)
            case Bands(edges, colours, (bottom, top)):
                xs = (
                    self._pixels(np.column_stack([edges, edges]))[:, 0]
                    .clip(-1, _FAR)
                    .round()
                    .tolist()
                )
                upper, lower = (
                    self._pixels(np.array([[0, top], [0, bottom]]))[:, 1].round().tolist()
                )
                for left, right, fill in zip(xs, xs[1:], colours, strict=False):
                    painter.fillRect(QRectF(left, upper, right - left, lower - upper), colour(fill))
            case Text():
                self._draw_text(painter, layer)

    def _draw_regions(self, painter: QPainter, regions: RegionMap) -> None:
        if self._regions is None or self._regions[0] is not regions:
            self._regions = (regions, regions.pixels(self._ratio))
        pixels = self._regions[1]
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
        left, right, bottom, top = regions.extent
        (x0, y0), (x1, y1) = self._pixels(np.array([[left, bottom], [right, top]])).round().tolist()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, x1 - x0 > 1.1 * image.width()
        )
        painter.translate(x0, y0)
        painter.scale(1, -1)
        painter.drawImage(QRectF(0, 0, x1 - x0, y0 - y1), image)
        painter.restore()

    def _picture_of(self, steady: Steady) -> QImage:
        assert self._scene
        key = (steady, self._size, self._scene.x.limits, self._scene.y.limits)
        if self._steady is None or self._steady[0] != key:
            image = QImage(*self._size, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as painter:
                for layer in steady.layers:
                    self._draw(painter, layer)
            self._steady = (key, image)
        return self._steady[1]

    def _draw_markers(self, painter: QPainter, markers: Markers) -> None:
        stamp = sprite(
            markers.symbol,
            markers.size,
            markers.fill,
            markers.edge,
            markers.edge_width,
            self._ratio,
        )
        corners = np.floor(self._pixels(markers.points)) - stamp.width() // 2
        visible = ((corners > -stamp.width()) & (corners < self._size)).all(axis=1)
        draw = painter.drawImage
        for x, y in corners[visible].astype(int).tolist():
            draw(x, y, stamp)

    def _draw_line(self, painter: QPainter, line: Line) -> None:
        points = self._pixels(line.points)
        if len(points) == 2:
            points = _within_reach(points, max(self._size))
        pen = QPen(colour(line.colour), line.width * self._ratio, c=Qt.PenCapStyle.FlatCap)
        if line.dashed:
            pen.setDashPattern([4, 3])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.drawPolyline(pg.functions.arrayToQPolygonF(*points.clip(-_FAR, _FAR).T))

    def _draw_text(self, painter: QPainter, text: Text) -> None:
        x, y = (self._pixels(np.array(text.at)).clip(-_FAR, _FAR) / self._ratio).tolist()
        metrics, (gap, share) = painter.fontMetrics(), _ANCHORS[text.anchor]
        painter.save()
        painter.scale(self._ratio, self._ratio)
        painter.setPen(colour(text.colour))
        left = x + gap - share * metrics.horizontalAdvance(text.text)
        painter.drawText(QPointF(left + 0.5, y + metrics.capHeight() / 2 + 0.5), text.text)
        painter.restore()


def _within_reach(ends: Floats, size: int) -> Floats:
    """The part of a segment near the view; zoomed far in, dashing all of it would take minutes."""
    along = ends[1] - ends[0]
    length = float(np.hypot(*along))
    if length <= 4 * size:
        return ends
    nearest = (size / 2 - ends[0]) @ along / length**2
    return np.asarray(
        ends[0] + np.outer(np.clip(nearest + np.array([-size, size]) / length, 0, 1), along)
    )
