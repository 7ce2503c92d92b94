"""A typeset line of mathematics that wraps between its pieces."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from time import perf_counter, sleep
from types import ModuleType

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from bdr_workbench.caching import cached_property
from bdr_workbench.formulas.card import Formula, Fraction, Piece

_SIZE = 17  # pixels to the em, beside 13-pixel text
_GAP, _LEADING, _CLEARANCE = 3.0, 8.0, 2.0
_AXIS = 0.26 * _SIZE  # the height of a fraction's bar
_SPACE = r"\quad"
_SIGNS = {"=": 3.0, "+": 1.5, "-": 1.5}  # room either side, which a sign on its own lacks
_SQUEEZE = 0.88  # a formula shrinks this far to stay on one line
_PLACEHOLDER = 46  # the height kept for a formula that is not typeset yet
_FIRST_PAINT = 0.04  # seconds
_TURN = 0.015  # seconds of typesetting before the event loop gets a turn


@dataclass(frozen=True)
class _Box:
    """Marks placed about a baseline at y = 0: each a piece of LaTeX, or "" for a bar."""

    marks: tuple[tuple[str, QRectF], ...]
    width: float
    top: float
    bottom: float

    def moved(self, dx: float, dy: float) -> tuple[tuple[str, QRectF], ...]:
        return tuple((latex, area.translated(dx, dy)) for latex, area in self.marks)


class _Typesetter:
    """Spreads a page of new formulas, half a second's work, over turns of the event loop."""

    def __init__(self) -> None:
        self._spent = 0.0

    @cached_property
    def library(self) -> Future[ModuleType]:
        loader = ThreadPoolExecutor(1)
        loader.submit(sleep, _FIRST_PAINT)  # importing would hold up the page's first picture
        return loader.submit(import_module, "ziamath")

    def prepare(self, formula: Formula) -> bool:
        """Returns whether the formula is ready; if not, ask again later."""
        for piece in formula:
            if self._spent > _TURN or not self.library.done():
                return False
            if not self._spent:
                QTimer.singleShot(0, self._rest)
            start = perf_counter()
            _box(piece)
            self._spent += perf_counter() - start
        return True

    def _rest(self) -> None:
        self._spent = 0.0


_TYPESETTER = _Typesetter()


@lru_cache(maxsize=1024)
def _typeset(latex: str) -> tuple[str, QRectF]:
    ziamath = _TYPESETTER.library.result()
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
    room = _SIGNS.get(piece, 0.0)
    placed = area.translated(room - area.left(), 0)
    # Every line is at least as tall as a bracket, so that changing a number moves nothing.
    top, bottom = min(area.top(), -0.85 * _SIZE), max(area.bottom(), 0.3 * _SIZE)
    return _Box(((piece, placed),), area.width() + 2 * room, top, bottom)


def _joined(boxes: list[_Box]) -> _Box:
    marks: list[tuple[str, QRectF]] = []
    x = 0.0
    for box in boxes:
        marks += box.moved(x, 0)
        x += box.width + _GAP
    return _Box(tuple(marks), x - _GAP, min(b.top for b in boxes), max(b.bottom for b in boxes))


@lru_cache(maxsize=256)
def _lines(formula: Formula, width: int) -> list[tuple[_Box, float]]:
    """Each line with the scale at which it fits."""
    lines: list[list[_Box]] = [[]]
    boxes = list(map(_box, formula))
    wraps = _SQUEEZE * sum(box.width + _GAP for box in boxes) > width
    for box in boxes:
        if wraps and lines[-1] and sum(each.width + _GAP for each in lines[-1]) + box.width > width:
            lines.append([])
        if box.marks or lines[-1]:
            lines[-1].append(box)
    joined = [_joined(line) for line in lines if line]
    return [(line, min(1.0, max(width, 1) / line.width)) for line in joined]


class FormulaView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.formula, self._wanted, self._ink = Formula(), Formula(), ""
        self._retry = QTimer(self, singleShot=True, interval=5)
        self._retry.timeout.connect(self._catch_up)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName("Formula")

    def show_formula(self, formula: Formula, ink: str, spoken: str) -> None:
        if (formula, ink) != (self._wanted, self._ink):
            self._wanted, self._ink = formula, ink
            self.setAccessibleDescription(spoken)
            self._catch_up()

    def _catch_up(self) -> None:
        if not _TYPESETTER.prepare(self._wanted):
            self._retry.start()
            return
        before = self.heightForWidth(self.width())
        self.formula = self._wanted
        if self.heightForWidth(self.width()) != before:
            self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        if not (lines := _lines(self.formula, width)):
            return _PLACEHOLDER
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
