"""Saving the project, and the questions that come before work would be lost."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from bdr_workbench.phrases import quoted
from bdr_workbench.ui.file_dialogs import choose_target, remember_files

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow

Then = Callable[[], object]

_BUTTON = QMessageBox.StandardButton


def save(window: "MainWindow", then: Then = lambda: None) -> None:
    if path := window.controller.file.path:
        _save_to(window, then, path)
    else:
        save_as(window, then)


def save_as(window: "MainWindow", then: Then = lambda: None) -> None:
    stem, types = Path(window.controller.file.name).stem, {"bdr": "BDR Workbench project"}
    choose_target(window, "Save the project", stem, types, partial(_save_to, window, then))


def _save_to(window: "MainWindow", then: Then, path: Path) -> None:
    def saved() -> None:
        remember_files([path])
        window.show_saved(path)
        then()

    window.attempt(window.controller.file.save, path, saved)


def when_safe(window: "MainWindow", occasion: str, go_on: Then) -> None:
    """Go on once the present work is saved or given up."""
    if not window.controller.file.modified:
        go_on()
        return
    # A long save leaves time for more edits, so the question may have to come again.
    again = partial(when_safe, window, occasion, go_on)
    _ask(
        window,
        "unsavedQuestion",
        f"Save your work on {quoted(window.controller.file.name)} as a project before {occasion}?",
        {
            _BUTTON.Save: ("&Save", partial(save, window, again)),
            _BUTTON.Discard: ("&Discard", go_on),
        },
    )


def close(window: "MainWindow") -> None:
    controller = window.controller
    when_saved = partial(when_safe, window, "closing", window.close)
    if not (controller.can_cancel and controller.activity):
        when_saved()
        return

    def stop() -> None:
        controller.cancel()
        when_saved()

    question = f"{controller.activity.text} has not finished. Stop it and close?"
    _ask(window, "busyQuestion", question, {_BUTTON.Yes: ("&Stop and close", stop)})


def _ask(
    window: "MainWindow",
    name: str,
    question: str,
    answers: Mapping[QMessageBox.StandardButton, tuple[str, Then]],
) -> None:
    box = QMessageBox(QMessageBox.Icon.Question, "BDR Workbench", question, _BUTTON.Cancel, window)
    box.setObjectName(name)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for which, (text, _) in answers.items():
        box.addButton(which).setText(text)
    box.setDefaultButton(_BUTTON.Save if _BUTTON.Save in answers else _BUTTON.Cancel)

    def answered() -> None:
        if answer := answers.get(box.standardButton(box.clickedButton())):
            answer[1]()

    box.finished.connect(answered)
    box.open()
