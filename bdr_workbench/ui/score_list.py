"""Named figures under headings."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from bdr_workbench.model.scoreboard import Section
from bdr_workbench.ui.widgets import Label, column, heading, row, tip


class _Name(Label):
    """Gives way to its figure, and keeps both of its ends."""

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class ScoreList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=1)
        self.setLayout(self._column)
        self._outline: object = None
        self._lines: list[tuple[Label, Label]] = []

    @property
    def figures(self) -> dict[str, str]:
        return {name.text(): value.text() for name, value in self._lines}

    def show_sections(self, sections: Sequence[Section]) -> None:
        outline = [(each.title, [entry.name for entry in each.entries]) for each in sections]
        if outline != self._outline:
            self._outline = outline
            self._rebuild(sections)
        entries = (entry for each in sections for entry in each.entries)
        for (name, value), entry in zip(self._lines, entries, strict=True):
            value.setText(entry.text)
            for label in (name, value):
                label.setToolTip(tip(entry.meaning or f"{entry.name}: {entry.text}"))

    def _rebuild(self, sections: Sequence[Section]) -> None:
        for label in self.findChildren(Label):
            label.setParent(None)
            label.deleteLater()
        while line := self._column.takeAt(0):
            if isinstance(line, QLayout):
                line.deleteLater()
        self._lines = []
        for section in sections:
            title = heading(section.title)
            title.setContentsMargins(0, 9, 0, 2)
            self._column.addWidget(title)
            names = [_Name(entry.name) for entry in section.entries]
            for label in (title, *names):
                label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            for name in names:
                value = Label()
                value.setMaximumWidth(130)
                value.setAlignment(Qt.AlignmentFlag.AlignRight)
                value.setAccessibleName(name.text())
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                pair = row(name, value)
                pair.setStretch(0, 1)
                self._column.addLayout(pair)
                self._lines.append((name, value))
