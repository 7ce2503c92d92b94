"""Small widgets and helpers that the panels share. Users' text always stays plain text."""

import html
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QMargins, QSignalBlocker, Qt
from PySide6.QtGui import QFont, QIcon, QKeyEvent, QMouseEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialogButtonBox,
    QGraphicsView,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QTextEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.scenes.style import LIGHT, Theme

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None  # None is stretch

_NOTCHES = 1000


def tip(text: str) -> str:
    """A tooltip that shows text as typed; Qt would render anything that looks like markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def described(widget: Widget, name: str, description: str, object_name: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(description)
    # A tooltip would cover what is being read under the pointer.
    if not isinstance(widget, QGraphicsView | QTextEdit | QPlainTextEdit):
        widget.setToolTip(tip(description))
    widget.setObjectName(object_name)
    return widget


def scaled_font(font: QFont, factor: float, bold: bool = False) -> QFont:
    scaled = QFont(font)
    scaled.setPointSizeF(font.pointSizeF() * factor)
    scaled.setBold(bold)
    return scaled


def row(*parts: Part, spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def _filled(layout: Box, parts: Sequence[Part], spacing: int) -> Box:
    layout.setContentsMargins(QMargins())
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


class Label(QLabel):
    def __init__(self, text: str = "", tone: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)
        if wrap:
            policy = self.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)  # a long word never widens it
            self.setSizePolicy(policy)


class Notice(Label):
    """A message that takes room only while there is one."""

    def __init__(self, tone: str) -> None:
        super().__init__(tone=tone, wrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, text: str, most: int = 600) -> None:
        shown = text if len(text) <= most else text[:most].rpartition(" ")[0] + " …"
        if shown != self.text():
            self.setText(shown)
            self.setToolTip(tip(text if shown != text else ""))
            self.setVisible(bool(text))


def heading(text: str) -> Label:
    label = Label(text.upper(), "faint")
    font = scaled_font(label.font(), 0.88, bold=True)
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.8)
    label.setFont(font)
    return label


class Choice(QComboBox):
    """A combo box that reports the user's choices and never its own updates."""

    def __init__(self, chosen: Callable[[Any], object], characters: int = 6) -> None:
        super().__init__()
        self._entries: Sequence[tuple[Any, str]] = ()
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.currentIndexChanged.connect(lambda index: chosen(self._entries[index][0]))

    def offer(self, entries: Sequence[tuple[Any, str]], current: object) -> None:
        self.blockSignals(True)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            for value, text in entries:
                self.addItem(text, value)
        values = [value for value, _ in entries]
        self.setCurrentIndex(values.index(current) if current in values else -1)
        self.blockSignals(False)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 40, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change the choices that pass under the pointer."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def button(
    text: str, description: str, clicked: Callable[[], object], object_name: str = ""
) -> QToolButton:
    made = described(QToolButton(), text.rstrip(" ▸…"), description, object_name)
    made.setText(text)
    made.clicked.connect(lambda: clicked())
    return made


def button_box(buttons: QDialogButtonBox.StandardButton) -> QDialogButtonBox:
    box = QDialogButtonBox(buttons)
    for each in box.buttons():
        each.setIcon(QIcon())  # some desktops add icons, which the other buttons lack
    return box


def toggle(text: str, description: str, clicked: Callable[[], object], name: str) -> QToolButton:
    made = button(text, description, clicked, name)
    made.setCheckable(True)
    return made


def entry(
    name: str, description: str, typed: Callable[[str], object], object_name: str
) -> QLineEdit:
    """A short field that reports what the user has finished typing."""
    field = described(QLineEdit(), name, description, object_name)
    field.setFixedWidth(field.fontMetrics().horizontalAdvance("0" * 8))
    field.editingFinished.connect(lambda: field.isModified() and typed(field.text()))
    return field


class Slider(QSlider):
    """Reports a share from 0 to 1, with an object that stands for the drag under way."""

    def __init__(
        self, moved: Callable[[float, object], object], abandoned: Callable[[object], object]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(_NOTCHES)
        self.setSingleStep(10)
        self.setPageStep(100)
        self._gesture = object()
        self.sliderPressed.connect(self._begin)
        self.sliderReleased.connect(self._begin)
        self.valueChanged.connect(lambda notch: moved(notch / _NOTCHES, self._gesture))
        self._abandoned = abandoned

    def show_share(self, share: float) -> None:
        with QSignalBlocker(self):
            self.setValue(round(min(max(share, 0), 1) * _NOTCHES))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press beside the knob brings it there, and the drag goes on from it."""
        knob = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        travel = max(self.width() - knob, 1)
        notch = (event.position().x() - knob / 2) * _NOTCHES / travel
        is_beside = abs(notch - self.value()) * travel / _NOTCHES > knob / 2 - 1
        if event.button() == Qt.MouseButton.LeftButton and is_beside:
            self.setSliderDown(True)
            self.setValue(round(notch))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.setSliderDown(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isSliderDown():
            gesture = self._gesture
            self.setSliderDown(False)
            self._abandoned(gesture)
        else:
            super().keyPressEvent(event)

    def _begin(self) -> None:
        self._gesture = object()


def spin_box(
    least: int, most: int, changed: Callable[[int], object] | None = None, prefix: str = ""
) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, prefix=prefix)
    box.setKeyboardTracking(False)
    if changed:
        box.valueChanged.connect(lambda value: changed(value))
    return box


def scroll_area(content: QWidget) -> QScrollArea:
    """Scrolls up and down when it must, and never sideways."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def menu_button(text: str, description: str, object_name: str = "") -> tuple[QToolButton, QMenu]:
    made = described(QToolButton(), text, description, object_name)
    made.setText(f"{text} ▾")
    menu = QMenu(made)
    menu.setToolTipsVisible(True)
    attach_menu(made, menu)
    return made, menu


def attach_menu(tool: QToolButton, menu: QMenu) -> None:
    tool.setMenu(menu)
    tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # The button is not told that the pointer left while its menu was open, and would stay lit.
    menu.aboutToHide.connect(lambda: tool.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))


class Panel(QWidget):
    """A part of the window that shows the controller's state and passes on intentions."""

    def __init__(self, controller: Controller, object_name: str = "") -> None:
        super().__init__()
        self.controller = controller
        self.theme: Theme = LIGHT
        self.problem = Notice("danger")
        self.refused: tuple[int, int] | None = None  # the cell whose entry the problem is about
        self._shown: dict[str, tuple[object, ...]] = {}
        self.setObjectName(object_name)

    def show_state(self, theme: Theme) -> None:
        self.theme = theme
        if self.differs("colours", self.controller.analysis.project.colours):
            self._shown = {"colours": self._shown["colours"]}
        if self.differs("project", self.controller.project):
            self.clear_problem()
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def clear_problem(self) -> None:
        self.problem.say("")
        if self.refused:
            self.refused = None
            self.update()

    def differs(self, part: str, *inputs: object) -> bool:
        """Whether a part was last drawn from other inputs."""
        changed = self._shown.get(part) != inputs
        self._shown[part] = inputs
        return changed

    def attempt(self, intention: Callable[..., object], *arguments: object) -> bool:
        """Pass on an intention. If it is refused, say why and show the state that stays."""
        self.clear_problem()
        try:
            intention(*arguments)
        except InputError as error:
            self._shown = {"project": (self.controller.project,)}
            self.refresh()
            self.problem.say(str(error))
            return False
        return True

    def attempt_in_cell(
        self, intention: Callable[[int, int, str], object], row: int, column: int, text: str
    ) -> bool:
        accepted = self.attempt(intention, row, column, text)
        self.refused = None if accepted else (row, column)
        return accepted


class Page(Panel):
    """A panel that does nothing while it is hidden, and catches up as it is shown."""

    def showEvent(self, event: QShowEvent) -> None:
        try:
            self.refresh()
        except Exception as error:
            # PySide can crash on an exception that leaves a handler which Python code set off.
            sys.excepthook(type(error), error, error.__traceback__)
