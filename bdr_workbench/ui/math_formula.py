"""A typeset line of mathematics that wraps between its pieces."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from bdr_workbench.formulas.card import Formula, Fraction, Piece

_SIZE = 17  # pixels to the em, beside 13-pixel text
_GAP, _LEADING, _CLEARANCE = 3.0, 8.0, 2.0
_AXIS = 0.26 * _SIZE  # the height of a fraction's bar
_SPACE = r"\quad"


@dataclass(frozen=True)
class _Box:
    """Marks placed about a baseline at y = 0: each a piece of LaTeX, or "" for a bar."""

    marks: tuple[tuple[str, QRectF], ...]
    width: float
    top: float
    bottom: float

    def moved(self, dx: float, dy: float) -> tuple[tuple[str, QRectF], ...]:
        return tuple((latex, area.translated(dx, dy)) for latex, area in self.marks)


@lru_cache(maxsize=1024)
def _typeset(latex: str) -> tuple[str, QRectF]:
    import ziamath  # on first use, to keep start-up quick

    ziamath.config.svg2 = False  # QtSvg cannot follow SVG 2's references to glyphs
    drawing = ziamath.Latex(latex, size=_SIZE).svg()
    return drawing, QSvgRenderer(QByteArray(drawing.encode())).viewBoxF()


@lru_cache(maxsize=512)
def _picture(latex: str, ink: str, scale: float) -> QImage:
    drawing, area = _typeset(latex)
    target = QRectF(0, 0, area.width() * scale, area.height() * scale)
    image = QImage(target.toAlignedRect().size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(drawing.replace("black", ink).encode())).render(painter, target)
    return image


def _box(piece: Piece) -> _Box:
    if isinstance(piece, Fraction):
        above, below = (_joined([_box(each) for each in s]) for s in (piece.top, piece.bottom))
        width = max(above.width, below.width) + 4
        up, down = -_AXIS - _CLEARANCE - max(above.bottom, 4), 2 * _CLEARANCE - _AXIS - below.top
        marks = (
            *above.moved((width - above.width) / 2, up),
            *below.moved((width - below.width) / 2, down),
            ("", QRectF(0, -_AXIS - 0.5, width, 1)),
        )
        return _Box(marks, width, up + above.top, down + below.bottom)
    if piece == _SPACE:
        return _Box((), _SIZE, 0, 0)
    area = _typeset(piece)[1]
    placed = area.translated(-area.left(), 0)
    # Every line is at least as tall as a bracket, so that changing a number moves nothing.
    top, bottom = min(area.top(), -0.85 * _SIZE), max(area.bottom(), 0.3 * _SIZE)
    return _Box(((piece, placed),), area.width(), top, bottom)


def _joined(boxes: list[_Box]) -> _Box:
    marks: list[tuple[str, QRectF]] = []
    x = 0.0
    for box in boxes:
        marks += box.moved(x, 0)
        x += box.width + _GAP
    return _Box(tuple(marks), x - _GAP, min(b.top for b in boxes), max(b.bottom for b in boxes))


@lru_cache(maxsize=256)
def _lines(formula: Formula, width: int) -> list[tuple[_Box, float]]:
    """Each line with its scale, which is below 1 only where one piece alone is too wide."""
    lines: list[list[_Box]] = [[]]
    for box in map(_box, formula):
        if lines[-1] and sum(each.width + _GAP for each in lines[-1]) + box.width > width:
            lines.append([])
        if box.marks or lines[-1]:
            lines[-1].append(box)
    joined = [_joined(boxes) for boxes in lines if boxes]
    return [(line, min(1.0, max(width, 1) / line.width)) for line in joined]


class FormulaView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.formula, self._ink = Formula(), ""
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName("Formula")

    def show_formula(self, formula: Formula, ink: str, spoken: str) -> None:
        if (formula, ink) != (self.formula, self._ink):
            self.formula, self._ink = formula, ink
            self.setAccessibleDescription(spoken)
            if self.heightForWidth(self.width()) != self.height():
                self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        lines = _lines(self.formula, width)
        return round(sum((line.bottom - line.top) * scale + _LEADING for line, scale in lines))

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, y = self.devicePixelRatioF(), _LEADING / 2
        with QPainter(self) as painter:
            painter.scale(1 / ratio, 1 / ratio)
            for line, scale in _lines(self.formula, self.width()):
                factor, left = scale * ratio, (self.width() / scale - line.width) / 2
                for latex, area in line.moved(left, y / scale - line.top):
                    corner = (area.topLeft() * factor).toPoint()  # whole pixels keep it crisp
                    if latex:
                        painter.drawImage(corner, _picture(latex, self._ink, factor))
                    else:
                        bar = QRectF(corner, area.size() * factor).toRect()
                        painter.fillRect(bar, QColor(self._ink))
                y += (line.bottom - line.top) * scale + _LEADING
