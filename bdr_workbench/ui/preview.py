"""A picture of a page, as large as its room allows."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

_MARGIN = 16
_FINENESS = 2  # pixels of the picture to a logical pixel, so that scaling it leaves it sharp


class Preview(QWidget):
    def __init__(self, resized: Callable[[], None]) -> None:
        super().__init__()
        self.image, self._resized = QImage(), resized
        self.setMinimumSize(420, 320)

    def pixels(self) -> tuple[float, float]:
        return _FINENESS * self._room().width(), _FINENESS * self._room().height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if self.image.isNull():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            place = self._room()
            place.setSize(
                self.image.size().scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            place.moveCenter(self._room().center())
            size, smooth = (
                place.size() * self.devicePixelRatioF(),
                Qt.TransformationMode.SmoothTransformation,
            )
            painter.drawImage(place, self.image.scaled(size, mode=smooth))

    def _room(self) -> QRect:
        return self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
