"""The menu bar and the tool bar."""

from functools import partial
from importlib import resources
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from bdr_workbench.datasets import EXAMPLES
from bdr_workbench.scenes.style import Theme
from bdr_workbench.ui import project_files
from bdr_workbench.ui.actions import ToolBar, add_action
from bdr_workbench.ui.export_menu import ExportMenu
from bdr_workbench.ui.file_dialogs import choose_files, preferences, recent_files
from bdr_workbench.ui.manual import KEYS, Manual
from bdr_workbench.ui.problem_dialog import ProblemDialog
from bdr_workbench.ui.widgets import menu_text, tip

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow

_KEYS = QKeySequence.StandardKey
_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


class Menus:
    def __init__(self, window: "MainWindow", plot_tools: QWidget) -> None:
        self._window, self._controller = window, window.controller
        self._add = partial(add_action, window)
        self.export, self.tools = ExportMenu(window), ToolBar()
        window.addToolBar(self.tools)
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
        save, save_as = partial(project_files.save, window), partial(project_files.save_as, window)
        saving = self._add(file, "&Save project", "save", save, _KEYS.Save)
        self._add(file, "Save project &as…", "saveAs", save_as, "Ctrl+Shift+S")
        file.addMenu(self.export)
        file.addSeparator()
        self._add(file, "&Quit", "quit", partial(project_files.close, window), "Ctrl+Q")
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
        self._add(help_menu, "&Manual", "manual", self._show_manual, "F1")
        self._add(help_menu, "Mouse and &keys", "keys", lambda: self._show_manual().turn_to(KEYS))
        self._add(help_menu, "&About", "about", self._show_about)

        tools = self.tools
        tools.add(opening, "Open", "folder-open-outline", "Open data files or a project")
        tools.add(examples, "Examples", "flower-outline", "Open an example dataset")
        tools.add(self._lessons, "Lessons", "school-outline", "Open a lesson")
        tools.add(new, "New problem", "function-variant", "Type in a problem that has no data")
        tools.add(saving, "Save", "content-save-outline", "Save everything as one project file")
        tools.addSeparator()
        tools.add(self._undo, "Undo", "undo", "Undo")
        tools.add(self._redo, "Redo", "redo", "Redo")
        tools.addSeparator()
        tools.add(
            self.export, "Export", "export-variant", "Figures, predictions, a report and more"
        )
        tools.addSeparator()
        tools.addWidget(plot_tools)

    def show_state(self, theme: Theme) -> None:
        history, origin = self._controller.history, self._controller.project.source.origin
        for action, verb, steps in (
            (self._undo, "&Undo", history.past[-1:]),
            (self._redo, "&Redo", history.future[:1]),
        ):
            action.setEnabled(bool(steps))
            action.setText(" ".join([verb, *(menu_text(step.name) for step in steps)]))
        self._review.setEnabled(origin is not None)
        project = self._controller.project
        self._test.setEnabled(not (project.problem or project.source.painted))
        self.tools.show_theme(theme)

    def _add_view(self, menu: QMenu) -> None:
        view = self._controller.view
        self._add(menu, "&Fit all rows", "fit", partial(view.set_window, None), "Ctrl+0")
        self._add(menu, "&Best pair of features", "bestPair", view.show_best_axes)
        self._add(menu, "&Reset the layout", "resetLayout", lambda: self._window.memory.reset())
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

    def _show_manual(self) -> Manual:
        manual = self._window.findChild(Manual) or Manual(self._window)
        manual.show()
        manual.activateWindow()
        return manual

    def _show_about(self) -> None:
        text = (resources.files("bdr_workbench.resources") / "about.html").read_text("utf-8")
        box = QMessageBox(QMessageBox.Icon.NoIcon, "BDR Workbench", text, parent=self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
