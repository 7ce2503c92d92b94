"""The project's notes, which also hold a lesson's text. Figures in them are live."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextBrowser

from bdr_workbench.controller import Controller
from bdr_workbench.model.live_text import filled_in
from bdr_workbench.phrases import markdown_text
from bdr_workbench.ui.widgets import Page, button, column, described

_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownNoHTML
_HELP = (
    "Notes are saved with the project. Markdown gives headings, lists and **bold**, and {{risk}}, "
    "{{errors}} or {{decision}} show live figures."
)


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Notes come from other people, so they may not show this computer's files."""
        return b""


class NotesPanel(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "notesPanel")
        self._page = described(_Page(openLinks=False), "Notes", "The project's notes", "notesPage")
        self._editor = described(
            QPlainTextEdit(tabChangesFocus=True), "Notes", _HELP, "notesEditor"
        )
        self._editor.setPlaceholderText(_HELP)
        self._editor.textChanged.connect(lambda: controller.set_notes(self._editor.toPlainText()))
        self.edit_button = button("Edit", f"Edit the notes. {_HELP}", self._toggled, "editNotes")
        self.edit_button.setCheckable(True)
        self._page.document().setIndentWidth(18)
        self._page.document().setDocumentMargin(8)
        for each in (self._page, self._editor):
            each.setFrameShape(each.Shape.NoFrame)
            each.setMinimumHeight(240)
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setLayout(column(self._page, self._editor))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        controller = self.controller
        notes, new_project = (
            controller.project.notes,
            self.differs("table", controller.project.source.table.name),
        )
        if new_project or not notes:
            self.edit_button.setChecked(not notes)
        editing = self.edit_button.isChecked()
        self.edit_button.setText("Done" if editing else "Edit")
        self._editor.setVisible(editing)
        self._page.setVisible(not editing)
        if editing and notes != self._editor.toPlainText():
            with QSignalBlocker(self._editor):
                self._editor.setPlainText(notes)
        found = controller.validation.model().value
        risk = found[0] if found and controller.validation.model_is_current else None
        if editing or not self.differs(
            "figures", notes, controller.analysis, controller.results, risk
        ):
            return
        text = filled_in(notes, controller.results_as_seen, markdown_text, lambda _: risk)
        if self.differs("text", text):
            place = 0 if new_project else self._page.verticalScrollBar().value()
            self._page.document().setMarkdown(text, _MARKDOWN)
            self._page.document().size()  # lays the text out, so that the scroll bar has its range
            self._page.verticalScrollBar().setValue(place)

    def _toggled(self) -> None:
        self.refresh()
        if self._editor.isVisible():
            self._editor.setFocus()
