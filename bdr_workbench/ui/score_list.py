"""Named figures under headings."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from bdr_workbench.model.scoreboard import Section
from bdr_workbench.ui.widgets import Label, heading, tip


class ScoreList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(1)
        self._grid.setColumnStretch(0, 1)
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
        self._lines, line = [], 0
        for section in sections:
            title = heading(section.title)
            title.setContentsMargins(0, 9, 0, 2)
            self._grid.addWidget(title, line, 0, 1, 2)
            names = [Label(entry.name) for entry in section.entries]
            for label in (title, *names):
                label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            for place, name in enumerate(names, line + 1):
                value = Label()
                value.setMaximumWidth(130)
                value.setAlignment(Qt.AlignmentFlag.AlignRight)
                value.setAccessibleName(name.text())
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self._grid.addWidget(name, place, 0)
                self._grid.addWidget(value, place, 1)
                self._lines.append((name, value))
            line += 1 + len(names)
