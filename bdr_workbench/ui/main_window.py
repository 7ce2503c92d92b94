"""The main window: data and classes on the left, plots in the middle, loss and results right."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import resources
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
)
from PySide6.QtWidgets import (
    QFrame,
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
from bdr_workbench.model.source import Origin
from bdr_workbench.ui.dataset_panel import DatasetPanel
from bdr_workbench.ui.file_dialogs import preferences, remember_files
from bdr_workbench.ui.import_dialog import ImportDialog
from bdr_workbench.ui.loss_panel import LossPanel
from bdr_workbench.ui.menus import Menus
from bdr_workbench.ui.pages import PAGES
from bdr_workbench.ui.parameter_panel import ParameterPanel
from bdr_workbench.ui.results_panel import ResultsPanel
from bdr_workbench.ui.theme import apply_theme, theme_named
from bdr_workbench.ui.why_panel import WhyPanel
from bdr_workbench.ui.widgets import Label, Panel, button, column, row

_LEFT_WIDTH, _RIGHT_WIDTH = 300, 360


class MainWindow(QMainWindow):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.controller = controller = Controller(post=self._post)
        self.theme = theme_named(str(preferences().value("theme")))
        apply_theme(self, self.theme)
        icon = resources.files("bdr_workbench.resources") / "icon.svg"
        self.setWindowIcon(QIcon(str(icon)))
        self.setAcceptDrops(True)

        left = [DatasetPanel(controller), ParameterPanel(controller)]
        right = [LossPanel(controller), ResultsPanel(controller), WhyPanel(controller)]
        pages = {title: make(controller) for title, make in PAGES.items()}
        self._panels: list[Panel] = [*left, *pages.values(), *right]
        self.tabs = QTabWidget(objectName="tabs")
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(_side(left, _LEFT_WIDTH, last_grows=True))
        splitter.addWidget(self.tabs)
        splitter.addWidget(_side(right, _RIGHT_WIDTH, last_grows=False))
        splitter.setStretchFactor(1, 1)
        centre = QWidget()
        layout = column(self._make_banner(), spacing=0)
        layout.addWidget(splitter, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self._make_status_bar()
        self._menus = Menus(self)

        screen = self.screen().availableSize()
        self.resize(min(1600, screen.width()), min(960, screen.height() - 30))
        roomy = self.width() >= 1500
        splitter.setSizes([_LEFT_WIDTH + 40 * roomy, 1, _RIGHT_WIDTH + 30 * roomy])
        controller.on_change.append(self.show_state)
        controller.on_problem.append(self.show_problem)
        controller.open.on_review.append(self._review)
        controller.open.on_opened.append(self._opened)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.show_state()

    def show_state(self) -> None:
        controller = self.controller
        self.setWindowTitle(f"{controller.project.source.table.name} – BDR Workbench")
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
        self._problem.setText(message)
        self._banner.show()

    def attempt(self, intention: Callable[..., object], *arguments: object) -> bool:
        self._banner.hide()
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

    def closeEvent(self, event: QCloseEvent) -> None:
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

    def _opened(self, origin: Origin) -> None:
        if origin.paths:
            remember_files(origin.paths)

    def _make_banner(self) -> QFrame:
        self._banner = QFrame(objectName="banner", visible=False)
        self._problem = Label(tone="danger", wrap=True)
        self._problem.setObjectName("problem")
        self._problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self._problem, button("Dismiss", "Hide this message", self._banner.hide))
        layout.setContentsMargins(14, 6, 10, 6)
        layout.setStretch(0, 1)
        self._banner.setLayout(layout)
        return self._banner

    def _make_status_bar(self) -> None:
        self._activity = Label(tone="faint")
        self._activity.setObjectName("activity")
        self._progress = QProgressBar(textVisible=False, maximumWidth=160, maximumHeight=12)
        self._cancel = button("Cancel", "Stop this work", self.controller.cancel, "cancel")
        self.statusBar().setFixedHeight(self._cancel.sizeHint().height() + 2)
        for widget in (self._activity, self._progress, self._cancel):
            self.statusBar().addPermanentWidget(widget)


def _side(panels: Sequence[Panel], width: int, last_grows: bool) -> QScrollArea:
    layout = column(*panels, spacing=12)
    layout.setContentsMargins(12, 6, 12, 6)
    if last_grows:
        layout.setStretch(len(panels) - 1, 1)
    else:
        layout.addStretch(1)
    content = QWidget()
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True, frameShape=QFrame.Shape.NoFrame, minimumWidth=width)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
