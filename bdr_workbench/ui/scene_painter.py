"""A scene's layers, painted in device pixels so that markers and regions stay crisp."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPolygonF, QTransform

from bdr_workbench.arrays import Floats
from bdr_workbench.model.view import Window
from bdr_workbench.scenes.arrows import shaft_and_head
from bdr_workbench.scenes.region_map import Pixels, RegionMap, pack_channels
from bdr_workbench.scenes.scene import (
    Area,
    Boxes,
    Inset,
    Layer,
    Line,
    Markers,
    Picture,
    Steady,
    Text,
)
from bdr_workbench.scenes.style import Theme, shaded
from bdr_workbench.ui.symbols import colour, sprite

_FAR = 1e6  # pixels; Qt's rasteriser overflows on coordinates much beyond this
_ANCHORS = {"left": (4, 0.0), "centre": (0, 0.5), "right": (-4, 1.0)}
_HINT = QPainter.RenderHint

# Pictures last as long as the layers that they show.
_steady_pictures: WeakKeyDictionary[Steady, tuple[object, QImage | None]] = WeakKeyDictionary()
_region_pixels: WeakKeyDictionary[RegionMap, Pixels] = WeakKeyDictionary()


@dataclass(frozen=True)
class ScenePainter:
    """Paints a window of the scene's coordinates on a rectangle at the painter's origin."""

    painter: QPainter
    limits: Window
    size: tuple[int, int]
    ratio: float
    theme: Theme

    def draw(self, layers: Iterable[Layer]) -> None:
        for is_text, run in groupby(layers, key=lambda layer: isinstance(layer, Text)):
            if is_text:
                self._texts([layer for layer in run if isinstance(layer, Text)])
            else:
                self._shapes(run)

    def _shapes(self, layers: Iterable[Layer]) -> None:
        for layer in layers:
            match layer:
                case RegionMap():
                    self._regions(layer)
                case Steady():
                    self._steady(layer)
                case Markers():
                    self._markers(layer)
                case Line():
                    self._line(layer)
                case Area(points, fill, opacity):
                    self._fill(self._pixels(points), fill, opacity)
                case Boxes():
                    self._boxes(layer)
                case Picture(shades, place):
                    pixels = pack_channels(shaded(shades, self.theme).reshape(-1, 3).T)
                    self._image(pixels.reshape(shades.shape)[::-1].copy(), place, smooth=False)
                case Inset():
                    self._inset(layer)

    def _pixels(self, points: Floats) -> Floats:
        (left, right), (bottom, top) = self.limits.x, self.limits.y
        scale = self.size[0] / (right - left), self.size[1] / (bottom - top)
        return np.asarray((points - (left, top)) * scale)

    def _rectangle(self, place: Window) -> QRectF:
        (x0, y1), (x1, y0) = self._pixels(np.array([place.x, place.y]).T).round().tolist()
        return QRectF(x0, y0, x1 - x0, y1 - y0)

    def _regions(self, regions: RegionMap) -> None:
        left, right, bottom, top = regions.extent
        place = Window((left, right), (bottom, top))
        if regions not in _region_pixels:
            # A draft is enlarged, and its boundaries with it.
            enlarged = max(self._rectangle(place).width() / regions.grid.shape[1], 1.0)
            _region_pixels[regions] = regions.pixels(self.ratio / enlarged)
        self._image(_region_pixels[regions], place, smooth=True)

    def _image(self, pixels: Pixels, place: Window, smooth: bool) -> None:
        painter, area = self.painter, self._rectangle(place)
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
        painter.save()
        painter.setRenderHint(_HINT.Antialiasing, False)
        painter.setRenderHint(
            _HINT.SmoothPixmapTransform, smooth and area.width() > 1.1 * image.width()
        )
        painter.translate(area.bottomLeft())
        painter.scale(1, -1)
        painter.drawImage(QRectF(QPointF(), area.size()), image)
        painter.restore()

    def _steady(self, steady: Steady) -> None:
        """A picture is kept from the second showing on, because a drag shows each only once."""
        key = self.size, self.limits
        shown_for, image = _steady_pictures.get(steady, (None, None))
        if shown_for != key:
            _steady_pictures[steady] = key, None
            self.draw(steady.layers)
            return
        if image is None:
            image = QImage(*self.size, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as painter:
                painter.setFont(self.painter.font())
                replace(self, painter=painter).draw(steady.layers)
            _steady_pictures[steady] = key, image
        self.painter.drawImage(0, 0, image)

    def _markers(self, markers: Markers) -> None:
        stamp = sprite(
            markers.symbol, markers.size, markers.fill, markers.edge, markers.edge_width, self.ratio
        )
        centres, side = np.floor(self._pixels(markers.points)) + 0.5, stamp.width()
        centres = centres[((centres > -side) & (centres < np.add(self.size, side))).all(axis=1)]
        if len(centres):
            fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
            fragments.resize(len(centres))
            # Place, source rectangle, scales, rotation and opacity.
            fields = fragments.ndarray()
            fields[:, :2], fields[:, 2:] = centres, (0, 0, side, side, 1, 1, 0, 1)
            self.painter.setRenderHint(_HINT.Antialiasing, False)
            stamp_all: Any = self.painter.drawPixmapFragments  # its stub lacks the array form
            stamp_all(*fragments.drawargs(), stamp)

    def _line(self, line: Line) -> None:
        points = self._pixels(line.points)
        if line.arrow:
            points, head = shaft_and_head(points, line.width, self.ratio)
            self._fill(head, line.colour)
        if len(points) == 2:
            points = _within_reach(points, max(self.size))
        pen = QPen(colour(line.colour), line.width * self.ratio, c=Qt.PenCapStyle.FlatCap)
        if line.dashed:
            pen.setDashPattern([4, 3])
        self.painter.setRenderHint(_HINT.Antialiasing)
        self.painter.setPen(pen)
        self.painter.drawPolyline(_polygon(points))

    def _fill(self, pixels: Floats, fill: str, opacity: float = 1.0) -> None:
        painter = self.painter
        painter.save()
        painter.setRenderHint(_HINT.Antialiasing)
        painter.setOpacity(opacity)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(fill))
        painter.drawPolygon(_polygon(pixels))
        painter.restore()

    def _boxes(self, boxes: Boxes) -> None:
        corners = self._pixels(boxes.sides[:, [0, 3, 1, 2]].reshape(-1, 2)).clip(-1, _FAR).round()
        for (x0, y0, x1, y1), fill in zip(
            corners.reshape(-1, 4).tolist(), boxes.colours, strict=True
        ):
            self.painter.fillRect(QRectF(x0, y0, x1 - x0, y1 - y0), colour(fill))

    def _texts(self, texts: Sequence[Text]) -> None:
        """Together, because a table of cells has hundreds."""
        painter, metrics = self.painter, self.painter.fontMetrics()
        places = self._pixels(np.array([text.at for text in texts])).clip(-_FAR, _FAR) / self.ratio
        drop, style = metrics.capHeight() / 2 + 0.5, None
        painter.save()
        painter.scale(self.ratio, self.ratio)
        level = painter.transform()
        for text, (x, y) in zip(texts, places.tolist(), strict=True):
            if style != (text.colour, text.upright):
                style = text.colour, text.upright
                painter.setPen(colour(text.colour))
                painter.setTransform(QTransform(level).rotate(-90 * text.upright))
            along, across = (-y, x) if text.upright else (x, y)
            gap, share = _ANCHORS[text.anchor]
            left = along + gap - share * metrics.horizontalAdvance(text.text)
            painter.drawText(QPointF(left + 0.5, across + drop), text.text)
        painter.restore()

    def _inset(self, inset: Inset) -> None:
        painter, area = self.painter, self._rectangle(inset.place).toRect()
        if area.isEmpty():
            return
        painter.save()
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        painter.translate(area.topLeft())
        replace(self, limits=inset.limits, size=(area.width(), area.height())).draw(inset.layers)
        painter.restore()
        painter.setRenderHint(_HINT.Antialiasing, False)
        painter.setPen(QPen(colour(self.theme.rule), self.ratio))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.arrayToQPolygonF(*pixels.clip(-_FAR, _FAR).T)
    return polygon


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
