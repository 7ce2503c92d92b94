"""Class markers and legend keys as Qt paths and pictures."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QIcon, QImage, QPainter, QPen, QPixmap, QPolygonF

from bdr_workbench.scenes.style import Colour, Look, outline_of


@lru_cache(maxsize=2048)
def colour(name: Colour) -> QColor:
    return QColor(name)


def draw_symbol(
    painter: QPainter,
    centre: QPointF,
    symbol: str,
    size: float,
    fill: Colour | None,
    edge: Colour | None = None,
    edge_width: float = 1.0,
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(colour(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(colour(edge), edge_width) if edge else QPen(Qt.PenStyle.NoPen))
    corners = (outline_of(symbol) * [size, -size]).tolist()
    painter.drawPolygon(QPolygonF([centre + QPointF(x, y) for x, y in corners]))


def draw_look(painter: QPainter, centre: QPointF, look: Look) -> None:
    if look.symbol:
        draw_symbol(painter, centre, look.symbol, 9, look.colour)
    else:
        painter.fillRect(QRectF(centre.x() - 5, centre.y() - 3, 10, 6), colour(look.colour))


@lru_cache(maxsize=1024)
def sprite(
    symbol: str, size: float, fill: Colour | None, edge: Colour, edge_width: float, ratio: float
) -> QPixmap:
    """A marker in device pixels, to be stamped many times. Its centre is a pixel's centre."""
    side = 2 * int((0.75 * size + edge_width) * ratio + 1) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        centre = QPointF(side / 2, side / 2)
        draw_symbol(painter, centre, symbol, size * ratio, fill, edge, edge_width * ratio)
    return QPixmap.fromImage(image)


def look_icon(look: Look) -> QIcon:
    picture = QPixmap(42, 42)
    picture.setDevicePixelRatio(3)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_look(painter, QPointF(7, 7), look)
    return QIcon(picture)


@lru_cache(maxsize=4)
def brush_cursor(radius: int, ink: Colour, ratio: float) -> QCursor:
    if not radius:
        return QCursor(Qt.CursorShape.CrossCursor)
    picture = QPixmap(sprite("circle", 2 * radius, None, ink, 1.2, ratio))
    picture.setDevicePixelRatio(ratio)
    return QCursor(picture)
