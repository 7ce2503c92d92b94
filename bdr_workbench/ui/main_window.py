"""The main window: data and classes on the left, plots in the middle, loss and results right."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
)
from PySide6.QtWidgets import (
    QMainWindow,
    QProgressBar,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QWidget,
)

from bdr_workbench.controller import Controller
from bdr_workbench.controller.review import Review
from bdr_workbench.errors import InputError
from bdr_workbench.model.project import Project
from bdr_workbench.ui import project_files
from bdr_workbench.ui.banner import Banner
from bdr_workbench.ui.file_dialogs import preferences, remember_files
from bdr_workbench.ui.import_dialog import ImportDialog
from bdr_workbench.ui.layout_memory import LayoutMemory
from bdr_workbench.ui.loss_panel import LossPanel
from bdr_workbench.ui.menus import Menus
from bdr_workbench.ui.pages import PAGES
from bdr_workbench.ui.parameter_panel import ParameterPanel
from bdr_workbench.ui.plot_panel import PlotPanel
from bdr_workbench.ui.recovery import Recovery
from bdr_workbench.ui.results_panel import ResultsPanel
from bdr_workbench.ui.source_tabs import SourceTabs
from bdr_workbench.ui.theme import apply_theme, theme_named
from bdr_workbench.ui.why_panel import WhyPanel
from bdr_workbench.ui.widgets import Label, Panel, button, column, described, scroll_area

_LEFT_WIDTH, _RIGHT_WIDTH = 300, 360


class MainWindow(QMainWindow):
    _posted = Signal(object)

    def __init__(self, project: Project | None = None) -> None:
        super().__init__()
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.controller = controller = Controller(project, self._post)
        self.theme = theme_named(str(preferences().value("theme")))
        apply_theme(self, self.theme)
        icon = resources.files("bdr_workbench.resources") / "icon.svg"
        self.setWindowIcon(QIcon(str(icon)))
        self.setAcceptDrops(True)

        left = [SourceTabs(controller), ParameterPanel(controller)]
        right = [LossPanel(controller), ResultsPanel(controller), WhyPanel(controller)]
        pages = {title: make(controller) for title, make in PAGES.items()}
        self._panels: list[Panel] = [*left, *pages.values(), *right]
        self.tabs = QTabWidget()
        self.tabs.setObjectName("tabs")
        described(self.tabs.tabBar(), "Views", "Ctrl+Tab goes to the next view")
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(lambda index: controller.view.set_tab(list(PAGES)[index]))
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(_side(left, _LEFT_WIDTH, grow=True))
        splitter.addWidget(self.tabs)
        splitter.addWidget(_side(right, _RIGHT_WIDTH, grow=False))
        splitter.setStretchFactor(1, 1)
        centre = QWidget()
        self.problems, self._remarks = Banner("problem", "danger"), Banner("remark", "")
        self.recovery = Recovery(self)
        layout = column(self.recovery.banner, self.problems, self._remarks, spacing=0)
        layout.addWidget(splitter, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self._make_status_bar()
        plots = pages["Regions"]
        assert isinstance(plots, PlotPanel)
        self._menus = Menus(self, plots.tools)
        plots.regions.setFocus()

        screen = self.screen().availableSize()
        self.resize(min(1600, screen.width()), min(960, screen.height() - 30))
        roomy = self.width() >= 1500
        splitter.setSizes([_LEFT_WIDTH + 40 * roomy, 1, _RIGHT_WIDTH + 30 * roomy])
        self.memory = LayoutMemory(self)
        controller.on_change.append(self.show_state)
        controller.on_problem.append(self.show_problem)
        controller.open.on_review.append(self._review)
        controller.open.on_opened.append(remember_files)
        controller.open.when_safe = partial(project_files.when_safe, self, "opening another")
        controller.export.on_saved.append(self.show_saved)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.show_state()

    def show_state(self) -> None:
        controller = self.controller
        file, tab = controller.file, controller.project.view.gaze.tab
        self.setWindowTitle(f"{file.name}{'*' * file.modified} – BDR Workbench")
        if tab in PAGES:
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(list(PAGES).index(tab))
        self._menus.show_state(self.theme)
        for panel in self._panels:
            panel.show_state(self.theme)
        activity = controller.activity
        self._activity.setText(f"{activity.text}…" if activity else "")
        self._progress.setVisible(controller.can_cancel)
        self._cancel.setVisible(controller.can_cancel)
        if activity:
            self._progress.setMaximum(0 if activity.fraction is None else 1000)
            self._progress.setValue(int(1000 * (activity.fraction or 0)))

    def show_problem(self, message: str) -> None:
        self.problems.say(message)

    def show_saved(self, path: Path, notes: Sequence[str] = ()) -> None:
        self.statusBar().showMessage(f"Saved {path}", 10_000)
        if notes:
            self._remarks.say(" ".join([f"Saved {path.name}.", *notes]))

    def attempt(self, intention: Callable[..., object], *arguments: object) -> bool:
        self.problems.hide()
        self._remarks.hide()
        try:
            intention(*arguments)
        except InputError as error:
            self.show_problem(str(error))
            return False
        return True

    def open_files(self, paths: Sequence[Path]) -> None:
        self.attempt(self.controller.open.files, paths)

    def choose_theme(self, name: str) -> None:
        preferences().setValue("theme", name)
        self._follow_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped_files(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.open_files(paths)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        widget = self.focusWidget() if by_key else self.childAt(event.pos())
        self._menus.export.pop_up_for(widget, event.globalPos())

    def closeEvent(self, event: QCloseEvent) -> None:
        # Only a person's close is questioned; a program that closes the window means it.
        if event.spontaneous() and (self.controller.file.modified or self.controller.can_cancel):
            event.ignore()
            project_files.close(self)
            return
        self.memory.remember()
        self.recovery.close()
        self.controller.shut_down()
        super().closeEvent(event)

    def _post(self, call: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the window was deleted while a job ran
            self._posted.emit(call)

    def _run_posted(self, call: Callable[[], None]) -> None:
        call()

    def _follow_theme(self) -> None:
        self.theme = theme_named(str(preferences().value("theme")))
        apply_theme(self, self.theme)
        self.show_state()

    def _review(self, review: Review) -> None:
        dialog = ImportDialog(self, review, self.theme)
        dialog.accepted.connect(lambda: self.attempt(self.controller.open.accept, review))
        dialog.open()

    def _make_status_bar(self) -> None:
        self._activity = Label(tone="faint")
        self._activity.setObjectName("activity")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setMaximumSize(160, 12)
        self._cancel = button("Cancel", "Stop this work", self.controller.cancel, "cancel")
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(self.fontMetrics().height() + 7)
        for widget in (self._activity, self._progress, self._cancel):
            self.statusBar().addPermanentWidget(widget)


def _side(panels: Sequence[Panel], width: int, grow: bool) -> QScrollArea:
    layout = column(*panels, spacing=10)
    layout.setContentsMargins(12, 6, 12, 6)
    if grow:
        layout.setStretch(0, 1)  # the notes, while they are open, have first call on spare room
    else:
        layout.addStretch(1)
    content = QWidget()
    content.setLayout(layout)
    area = scroll_area(content)
    area.setMinimumWidth(width)
    return area


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
