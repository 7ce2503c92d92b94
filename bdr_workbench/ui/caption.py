"""A caption whose text can change in every frame."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bdr_workbench.ui.widgets import Label


class Caption(QWidget):
    """A label in a layout has the whole page laid out and painted again for each new text.

    This one stands outside the layout, which hears only of a change in height.
    """

    def __init__(self) -> None:
        super().__init__()
        self._label = Label(tone="faint", wrap=True)
        self._label.setObjectName("caption")
        self._label.setParent(self)

    def say(self, text: str, state: str = "") -> None:
        """A passing `state` never changes the height, or the plot would start drawing again."""
        holds_still = state and self._label.text()
        self._label.setText(state + text)
        if not holds_still:
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.resize(self.size())
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(max(self._label.heightForWidth(self.width()), 0))
