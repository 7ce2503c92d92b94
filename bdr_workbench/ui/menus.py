"""The menu bar and the tool bar."""

from collections.abc import Callable
from functools import partial
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

import qtawesome
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox, QToolBar, QToolButton

from bdr_workbench.datasets import EXAMPLES
from bdr_workbench.export.figures import BOTH
from bdr_workbench.scenes import views
from bdr_workbench.scenes.style import Theme, blend
from bdr_workbench.ui.file_dialogs import (
    choose_files,
    choose_target,
    preferences,
    recent_files,
    remember_files,
)
from bdr_workbench.ui.problem_dialog import ProblemDialog
from bdr_workbench.ui.widgets import menu_text, tip

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow

_KEYS = QKeySequence.StandardKey
_FIGURE_TYPES = {"png": "PNG image (*.png)", "svg": "SVG drawing (*.svg)", "pdf": "PDF (*.pdf)"}
_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._controller = window, window.controller
        self._icons: dict[QAction, str] = {}
        self._theme: Theme | None = None
        self._tools = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
        self._tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._tools.toggleViewAction().setVisible(False)
        window.addToolBar(self._tools)
        file, edit, examples, self._lessons, view, help_menu = map(
            window.menuBar().addMenu, ("&File", "&Edit", "E&xamples", "&Lessons", "&View", "&Help")
        )
        self._lessons.setObjectName("lessonsMenu")
        self._lessons.aboutToShow.connect(self._list_lessons)
        new = self._add(file, "&New problem…", "newProblem", self._new_problem, _KEYS.New)
        opening = self._add(file, "&Open…", "open", self._open, _KEYS.Open)
        self._recent = file.addMenu("Open &recent")
        self._recent.setObjectName("recentMenu")
        self._recent.aboutToShow.connect(self._list_recent)
        self._add(file, "Open the table on the &clipboard", "paste", self._paste, "Ctrl+Shift+V")
        self._test = self._add(file, "Add &test rows…", "addTest", self._add_test_rows)
        self._review = self._add(
            file, "&Import view…", "review", self._controller.open.review, "Ctrl+I"
        )
        file.addSeparator()
        saving = self._add(file, "&Save project", "save", self._save, _KEYS.Save)
        self._add(file, "Save project &as…", "saveAs", self._save_as, "Ctrl+Shift+S")
        export = file.addMenu("&Export")
        self._add(export, "&Main plot…", "exportRegions", partial(self._export, None), "Ctrl+E")
        self._add(export, "&Posterior plot…", "exportProfile", partial(self._export, "profile"))
        self._add(
            export, "&Both, with the section line…", "exportBoth", partial(self._export, BOTH)
        )
        file.addSeparator()
        self._add(file, "&Quit", "quit", self.quit, "Ctrl+Q")
        self._undo = self._add(edit, "&Undo", "undo", self._controller.undo, _KEYS.Undo)
        self._redo = self._add(edit, "&Redo", "redo", self._controller.redo)
        redo_keys = {key.toString() for key in QKeySequence.keyBindings(_KEYS.Redo)}
        self._redo.setShortcuts(
            [QKeySequence(k) for k in sorted(redo_keys | {"Ctrl+Y", "Ctrl+Shift+Z"})]
        )
        examples.setToolTipsVisible(True)
        for example in EXAMPLES:
            load = partial(self._controller.open.example, example.key)
            self._add(examples, example.title, f"example_{example.key}", load).setToolTip(
                tip(example.description)
            )
        self._add_view(view)
        self._add(help_menu, "&Mouse and keys", "keys", partial(self._show_text, "keys"), "F1")
        self._add(help_menu, "&About", "about", partial(self._show_text, "about"))

        self._tool(opening, "Open", "folder-open-outline", "Open data files or a project")
        self._tool(examples.menuAction(), "Examples", "flower-outline", "Open an example dataset")
        self._tool(self._lessons.menuAction(), "Lessons", "school-outline", "Open a lesson")
        self._tool(new, "New problem", "function-variant", "Type in a problem that has no data")
        self._tool(saving, "Save", "content-save-outline", "Save everything as one project file")
        self._tools.addSeparator()
        self._tool(self._undo, "Undo", "undo", "Undo")
        self._tool(self._redo, "Redo", "redo", "Redo")
        self._tools.addSeparator()
        self._tool(
            export.menuAction(), "Export", "export-variant", "Save a figure as PNG, SVG or PDF"
        )

    def show_state(self, theme: Theme) -> None:
        history, origin = self._controller.history, self._controller.project.source.origin
        for action, verb, steps in (
            (self._undo, "&Undo", history.past[-1:]),
            (self._redo, "&Redo", history.future[:1]),
        ):
            action.setEnabled(bool(steps))
            action.setText(" ".join([verb, *(menu_text(step.name) for step in steps)]))
        self._review.setEnabled(origin is not None)
        self._test.setEnabled(bool(origin and origin.paths))
        if theme != self._theme:
            self._theme = theme
            dimmed = blend(theme.paper, theme.ink, 0.35)
            for action, name in self._icons.items():
                action.setIcon(
                    qtawesome.icon(f"mdi6.{name}", color=theme.ink, color_disabled=dimmed)
                )

    def quit(self) -> None:
        if not self._controller.file.modified:
            self._window.close()
            return
        choices = QMessageBox.StandardButton
        box = QMessageBox(
            QMessageBox.Icon.Question,
            "BDR Workbench",
            "Save the project before closing?",
            choices.Save | choices.Discard | choices.Cancel,
            self._window,
        )
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(choices.Save).clicked.connect(lambda: self._save(self._window.close))
        box.button(choices.Discard).clicked.connect(lambda: self._window.close())
        box.open()

    def _add(
        self,
        menu: QMenu,
        text: str,
        name: str,
        intention: Callable[[], object],
        shortcut: str | QKeySequence.StandardKey = "",
    ) -> QAction:
        action = QAction(text, self._window)
        action.setObjectName(f"{name}Action")
        action.setShortcut(QKeySequence(shortcut))
        action.triggered.connect(lambda: self._window.attempt(intention))
        menu.addAction(action)
        return action

    def _tool(self, action: QAction, text: str, icon: str, description: str) -> None:
        """A menu gets an action of its own, so that the menu bar keeps showing its title."""
        menu = action.menu()
        if isinstance(menu, QMenu):
            action = QAction(self._window)
        action.setIconText(text)
        action.setIconVisibleInMenu(False)
        action.setToolTip(description)
        self._icons[action] = icon
        self._tools.addAction(action)
        tool = self._tools.widgetForAction(action)
        if isinstance(menu, QMenu) and isinstance(tool, QToolButton):
            tool.setMenu(menu)
            tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _add_view(self, menu: QMenu) -> None:
        view = self._controller.view
        self._add(menu, "&Fit all rows", "fit", partial(view.set_window, None), "Ctrl+0")
        self._add(menu, "&Best pair of features", "bestPair", view.show_best_axes)
        menu.addSection("Appearance")
        group = QActionGroup(self._window)
        for name, text in _THEMES.items():
            action = self._add(menu, text, f"{name}Theme", partial(self._window.choose_theme, name))
            action.setCheckable(True)
            action.setChecked(name == preferences().value("theme", "system"))
            group.addAction(action)

    def _open(self) -> None:
        choose_files(
            self._window,
            "Open data (select several files to combine them)",
            self._window.open_files,
        )

    def _new_problem(self) -> None:
        ProblemDialog(self._window, self._controller).open()

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self._controller.file.path:
            self._save_to(then, path)
        else:
            self._save_as(then)

    def _save_as(self, then: Callable[[], object] = lambda: None) -> None:
        stem = Path(self._controller.project.source.table.name).stem
        types = {"bdr": "BDR Workbench project (*.bdr)"}
        choose_target(self._window, "Save the project", stem, types, partial(self._save_to, then))

    def _save_to(self, then: Callable[[], object], path: Path) -> None:
        if self._window.attempt(self._controller.file.save, path):
            remember_files([path])
            self._window.statusBar().showMessage(f"Saved {path}", 10_000)
            then()

    def _list_lessons(self) -> None:
        from bdr_workbench.model.lessons import lessons

        if self._lessons.isEmpty():
            for number, lesson in enumerate(lessons().values(), 1):
                load = partial(self._controller.open.lesson, lesson.name)
                self._add(self._lessons, f"{number}. {lesson.title}", f"lesson_{lesson.name}", load)

    def _add_test_rows(self) -> None:
        add = partial(self._window.attempt, self._controller.open.test_files)
        choose_files(self._window, "Add test rows", add)

    def _paste(self) -> None:
        self._controller.open.text(QGuiApplication.clipboard().text())

    def _list_recent(self) -> None:
        self._recent.clear()
        self._recent.setToolTipsVisible(True)
        for paths in recent_files():
            text = menu_text(", ".join(path.name for path in paths))
            action = self._recent.addAction(text, partial(self._window.open_files, paths))
            action.setToolTip(tip("\n".join(map(str, paths))))
        if self._recent.isEmpty():
            self._recent.addAction("No files yet").setEnabled(False)

    def _export(self, figure: str | None) -> None:
        analysis = self._controller.analysis
        name = figure or views.main_view(analysis)

        def save(path: Path) -> None:
            if self._window.attempt(self._controller.export.figure, name, path):
                self._window.statusBar().showMessage(f"Saved {path}", 10_000)

        stem = f"{Path(analysis.dataset.name).stem} {name}".lower()
        choose_target(self._window, "Export the figure", stem, _FIGURE_TYPES, save)

    def _show_text(self, name: str) -> None:
        text = (resources.files("bdr_workbench.resources") / f"{name}.html").read_text("utf-8")
        box = QMessageBox(QMessageBox.Icon.NoIcon, "BDR Workbench", text, parent=self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
