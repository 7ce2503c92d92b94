"""The chosen model's settings, built from their descriptions in the theory."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from bdr_workbench.model.numbers import exact_number
from bdr_workbench.theory.settings import OPTIONS, Option, Settings
from bdr_workbench.ui.widgets import Choice, Label, described


class _NumberField(QLineEdit):
    """A typed number, or nothing for automatic. The arrow keys step it."""

    def __init__(self, option: Option, typed: Callable[[str], object]) -> None:
        super().__init__(placeholderText="automatic", clearButtonEnabled=True)
        self._option, self._typed = option, typed
        self._value: float | None = None
        self.editingFinished.connect(lambda: typed(self.text()))
        self.textEdited.connect(lambda text: text or typed(""))

    def show_value(self, value: float | None) -> None:
        self._value = value
        self.setText("" if value is None else exact_number(value))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if steps is None:
            super().keyPressEvent(event)
            return
        low, high = self._option.limits
        self._typed(f"{min(max((self._value or 0) + steps * self._option.step, low), high):.10g}")


class SettingsForm(QWidget):
    def __init__(self, changed: Callable[[str, Any], object]) -> None:
        super().__init__()
        self._form = QFormLayout(self, verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._fields: dict[str, Choice | _NumberField] = {}
        for name, option in OPTIONS.items():
            report = partial(changed, name)
            field = Choice(report) if option.choices else _NumberField(option, report)
            self._fields[name] = described(
                field, option.title, option.description, f"{name}Setting"
            )
            self._form.addRow(Label(option.title), field)

    def show_settings(self, settings: Settings, names: set[str]) -> None:
        for name, field in self._fields.items():
            self._form.setRowVisible(field, name in names)
            if isinstance(field, Choice):
                field.offer(OPTIONS[name].choices, getattr(settings, name))
            else:
                field.show_value(getattr(settings, name))
