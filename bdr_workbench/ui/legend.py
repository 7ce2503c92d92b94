"""A scene's legend, in a strip of its own so that it never covers data."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from bdr_workbench.scenes.scene import ColourScale, Key, Scene
from bdr_workbench.scenes.style import LIGHT
from bdr_workbench.ui.symbols import colour, draw_symbol
from bdr_workbench.ui.widgets import tip

_SWATCH, _GAP, _RAMP, _INDENT = 20, 14, 90, 14
_MOST_LINES = 4
_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: tuple[Key, ...] = ()
        self._scale: ColourScale | None = None
        self._theme = LIGHT
        self._places: list[tuple[Key | ColourScale, QPointF]] = []
        self.setAccessibleName("Legend")

    def show_scene(self, scene: Scene, *guides: Key) -> None:
        keys = scene.legend + guides
        if (keys, scene.scale, scene.theme) != (self.keys, self._scale, self._theme):
            self.keys, self._scale, self._theme = keys, scene.scale, scene.theme
            self.setToolTip(tip(", ".join(key.text for key in self.keys)))
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for entry, corner in self._places:
                painter.save()
                painter.translate(corner)
                if isinstance(entry, Key):
                    self._draw_key(painter, entry)
                else:
                    self._draw_scale(painter, entry)
                painter.restore()

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 4

    def _arrange(self) -> None:
        entries: list[Key | ColourScale] = [*([self._scale] if self._scale else []), *self.keys]
        self._places, x, line = [], _INDENT, 0
        for count, entry in enumerate(entries):
            last_line = line == _MOST_LINES - 1
            if x > _INDENT and x + self._width_of(entry) > self.width() - 6 - 90 * last_line:
                if last_line:
                    more = Key(f"{len(entries) - count} more")
                    self._places.append((more, QPointF(x - _SWATCH, line * self._line_height)))
                    break
                x, line = _INDENT, line + 1
            self._places.append((entry, QPointF(x, line * self._line_height)))
            x += self._width_of(entry) + _GAP
        self.setFixedHeight((line + 1) * self._line_height)
        self.update()

    def _width_of(self, entry: Key | ColourScale) -> int:
        advance = self.fontMetrics().horizontalAdvance
        if isinstance(entry, Key):
            return _SWATCH + 5 + advance(entry.text)
        # Room for the longest number, so that the legend holds still while a loss is dragged.
        return advance(f"{entry.title}  {entry.low}  0.00000") + _RAMP

    def _draw_key(self, painter: QPainter, key: Key) -> None:
        middle = self._line_height / 2
        if key.patch:
            painter.fillRect(QRectF(0, middle - 7, _SWATCH, 14), colour(key.patch))
        if key.line:
            painter.setPen(QPen(colour(key.line), 1.5, _DASHED if key.dashed else _SOLID))
            painter.drawLine(QPointF(0, middle), QPointF(_SWATCH, middle))
        if key.symbol:
            centre, size = QPointF(_SWATCH / 2, middle), 12 if key.edge else 8
            draw_symbol(painter, centre, key.symbol, size, key.fill, key.edge, 1.2)
        self._write(painter, _SWATCH + 5, key.text)

    def _draw_scale(self, painter: QPainter, scale: ColourScale) -> None:
        lead = f"{scale.title}  {scale.low} "
        ramp = QRectF(
            self.fontMetrics().horizontalAdvance(lead), self._line_height / 2 - 6, _RAMP, 12
        )
        gradient = QLinearGradient(ramp.topLeft(), ramp.topRight())
        for index, stop in enumerate(scale.colours):
            gradient.setColorAt(index / (len(scale.colours) - 1), colour(stop))
        painter.setPen(colour(self._theme.rule))
        painter.setBrush(gradient)
        painter.drawRect(ramp)
        self._write(painter, 0, lead)
        self._write(painter, ramp.right() + 4, scale.high)

    def _write(self, painter: QPainter, left: float, text: str) -> None:
        painter.setPen(colour(self._theme.ink))
        painter.drawText(QRectF(left, 0, self.width(), self._line_height), _LEFT, text)
