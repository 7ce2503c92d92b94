"""A message across the top of the window. It waits to be read, and blocks nothing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from bdr_workbench.ui.widgets import Notice, button, row

Answer = tuple[str, str, Callable[[], object]]  # a button's text, its tooltip and what it does


class Banner(QFrame):
    def __init__(self, name: str, tone: str) -> None:
        super().__init__()
        self.setProperty("banner", tone or "plain")
        self._message, self._answers = Notice(tone), row()
        self._message.setObjectName(name)
        layout = row(self._message, self._answers)
        layout.setContentsMargins(14, 6, 10, 6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str, *answers: Answer, dismissal: str = "Dismiss") -> None:
        self._message.say(message, most=900)
        while (item := self._answers.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for text, description, act in (*answers, (dismissal, "Hide this message", self.hide)):
            name = self._message.objectName() + text.rstrip("…")
            made = button(text, description, partial(self._answer, act), name)
            made.setProperty("framed", True)
            made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self._answers.addWidget(made)
        self.show()

    def _answer(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
