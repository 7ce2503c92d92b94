"""The top of the left column: the data, or the notes."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QTabBar

from bdr_workbench.controller import Controller
from bdr_workbench.ui.dataset_panel import DatasetPanel
from bdr_workbench.ui.notes_panel import NotesPanel
from bdr_workbench.ui.widgets import Panel, column, described, row, tip

_NO_FILES = "This project holds its data as it was read. Open the files to read them again."


class SourceTabs(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._data, self._notes = DatasetPanel(controller), NotesPanel(controller)
        self._tabs = described(
            QTabBar(drawBase=False, expanding=False),
            "Data or notes",
            "The data, or the project's notes",
            "sourceTabs",
        )
        self._tabs.addTab("Data")
        self._tabs.addTab("Notes")
        self._tabs.currentChanged.connect(lambda index: controller.view.show_notes(bool(index)))
        header = row(self._tabs, None, self._data.review_button, self._notes.edit_button)
        self.setLayout(column(header, self._data, self._notes))

    def refresh(self) -> None:
        project = self.controller.project
        notes = project.view.gaze.notes_open
        if self.differs("tab", notes, project.source, project.problem is None):
            with QSignalBlocker(self._tabs):
                self._tabs.setCurrentIndex(notes)
            self._tabs.setTabText(0, "Problem" if project.problem else "Data")
            self._data.setVisible(not notes)
            review, origin = self._data.review_button, project.source.origin
            review.setVisible(not notes and bool(origin or project.source.assumptions))
            review.setEnabled(origin is not None)
            review.setToolTip(tip(review.accessibleDescription() if origin else _NO_FILES))
            self._notes.setVisible(notes)
            self._notes.edit_button.setVisible(notes)
            policy = QSizePolicy.Policy.Expanding if notes else QSizePolicy.Policy.Maximum
            self.setSizePolicy(QSizePolicy.Policy.Preferred, policy)
        self._data.show_state(self.theme)
        self._notes.show_state(self.theme)
