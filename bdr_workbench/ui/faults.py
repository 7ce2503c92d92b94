"""An exception that nobody expected: the work is autosaved, and the fault logged and shown."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from importlib import metadata

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit

from bdr_workbench.ui.file_dialogs import own_folder
from bdr_workbench.ui.main_window import MainWindow
from bdr_workbench.ui.widgets import Label, button_box, column, described

_LONGEST_LOG = 1_000_000  # bytes; past it the log starts afresh


class Faults:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._log = window, own_folder() / "faults.log"
        self._logged: set[str] = set()  # a fault in painting comes back with every frame

    def report(self, error: BaseException) -> None:
        trace = "".join(traceback.format_exception(error))
        details = f"{_circumstances()}\n{trace}"
        if trace not in self._logged:
            self._logged.add(trace)
            print(trace, file=sys.stderr)
            with suppress(OSError):
                self._log.parent.mkdir(parents=True, exist_ok=True)
                is_full = self._log.exists() and self._log.stat().st_size > _LONGEST_LOG
                with self._log.open(
                    "w" if is_full else "a", errors="replace", encoding="utf-8"
                ) as log:
                    print(details, file=log)
            self._window.recovery.save()
        self._window.problems.say(
            f"Something went wrong in the program ({type(error).__name__}). Your work is still "
            "here, and can be saved.",
            ("Details…", "What to send with a bug report", lambda: self._show(details)),
        )

    def _show(self, details: str) -> None:
        dialog = QDialog(self._window)
        dialog.setWindowTitle("Details of the fault")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = described(
            QPlainTextEdit(details, readOnly=True),
            "Details",
            "What to send with a report of this fault",
            "faultDetails",
        )
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = button_box(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(dialog.reject)
        copy = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        described(copy, "Copy", "Copy the details", "copyDetails")
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        layout = column(text, Label(f"Also kept in {self._log}", "faint", wrap=True), buttons)
        layout.setContentsMargins(16, 16, 16, 12)
        dialog.setLayout(layout)
        dialog.resize(760, 440)
        dialog.open()


def _circumstances() -> str:
    version = "from source"
    with suppress(metadata.PackageNotFoundError):
        version = metadata.version("bdr-workbench")
    return (
        f"{datetime.now():%Y-%m-%d %H:%M:%S} BDR Workbench {version}, "
        f"Python {platform.python_version()}, {platform.platform()}"
    )
