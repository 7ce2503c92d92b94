"""The Export menu, and the menu that a right click on any plot or table opens."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from bdr_workbench.export import parameters
from bdr_workbench.export.figures import BOTH
from bdr_workbench.scenes.scene import Figure
from bdr_workbench.scenes.views import VIEWS, main_view
from bdr_workbench.ui.actions import add_action
from bdr_workbench.ui.figure_dialog import FigureDialog, Subjects, copy_figure
from bdr_workbench.ui.file_dialogs import choose_files, choose_target
from bdr_workbench.ui.grid_view import GridView
from bdr_workbench.ui.scene_view import SceneView
from bdr_workbench.ui.screen_tables import ScreenTable, lines_of
from bdr_workbench.ui.widgets import menu_text

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow

_CSV = {"csv": "CSV table"}


class ExportMenu(QMenu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Export", window)
        self.setObjectName("exportMenu")
        self._window, self._export = window, window.controller.export
        add, export = partial(add_action, window, self), self._export
        add("&Figure…", "exportFigure", self._open_dialog, "Ctrl+E")
        add("&Copy the figure", "copyFigure", self._copy, "Ctrl+Shift+C")
        add("&Animated sweep…", "exportSweep", partial(self._open_dialog, form="gif"))
        self.addSeparator()
        add("&Predictions for new rows…", "exportPredictions", self._predict, "Ctrl+Shift+P")
        self._tables = self.addMenu("&Table")
        self._tables.setObjectName("tablesMenu")
        self._tables.aboutToShow.connect(self._list_tables)
        for text, name, types, save in (
            ("&Data…", "data", _CSV, export.data),
            ("Para&meters…", "parameters", parameters.FORMATS, export.parameters),
            ("&Report…", "report", {"html": "Web page"}, export.report),
            ("Python &script…", "script", {"py": "Python script"}, export.script),
        ):
            if name == "report":
                self.addSeparator()
            add(text, f"export{name.title()}", partial(self._choose, name, types, save))

    def pop_up_for(self, widget: QWidget | None, at: QPoint) -> None:
        """The menu for the plot or the table that a widget is part of, if it is."""
        while widget and not isinstance(widget, SceneView | ScreenTable):
            widget = widget.parentWidget()
        menu = QMenu(self._window)
        menu.setObjectName("contextMenu")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add = partial(add_action, self._window, menu)
        if isinstance(widget, SceneView) and widget.figure:
            add("&Copy the figure", "copyThis", partial(self._copy, widget.figure))
            add("&Export the figure…", "exportThis", partial(self._open_dialog, widget.figure))
        if isinstance(widget, GridView):
            copy = add("&Copy the selected cells", "copyThis", widget.copy)
            copy.setEnabled(widget.selectionModel().hasSelection())
        if isinstance(widget, ScreenTable):
            add("&Export the table…", "exportThis", partial(self._save_table, widget))
        menu.deleteLater() if menu.isEmpty() else menu.popup(at)

    def _subjects(self, first: Figure | None = None) -> Subjects:
        """The plots on screen, the chosen or focused one first, then the other views."""
        analysis = self._window.controller.analysis
        views = [v for v in self._window.findChildren(SceneView) if v.isVisible() and v.figure]
        views.sort(key=lambda v: (v.figure is not first, not v.hasFocus(), -v.height()))
        subjects: Subjects = {}
        for view in views:
            if figure := view.figure:
                known = VIEWS.get(figure.name)
                title = known.title if known else view.accessibleName() or figure.name
                # While work is under way the screen may lag, and would belie the caption.
                is_stale = known and self._window.controller.activity
                subjects.setdefault(figure.name, (title, figure.name if is_stale else figure))
        for name in (main_view(analysis), BOTH, *VIEWS):
            if name == BOTH:
                subjects[name] = ("Main plot over the posteriors", name)
            elif not VIEWS[name].objection(analysis):
                subjects.setdefault(name, (VIEWS[name].title, name))
        return subjects

    def _open_dialog(self, first: Figure | None = None, form: str | None = None) -> None:
        FigureDialog(self._window, self._subjects(first), form).open()

    def _copy(self, first: Figure | None = None) -> None:
        _, subject = next(iter(self._subjects(first).values()))
        copy_figure(self._window, subject)

    def _choose(self, name: str, types: Mapping[str, str], save: Callable[[Path], None]) -> None:
        stem = f"{Path(self._window.controller.file.name).stem} {name}".lower()
        saved = partial(self._window.attempt, save)
        choose_target(self._window, f"Export the {name}", stem, types, saved)

    def _predict(self) -> None:
        def chosen(paths: list[Path]) -> None:
            save = partial(self._window.attempt, self._export.predictions, paths)
            choose_target(
                self._window, "Save the predictions", f"{paths[0].stem} predictions", _CSV, save
            )

        choose_files(self._window, "Choose the rows to decide, with or without labels", chosen)

    def _list_tables(self) -> None:
        self._tables.clear()
        for view in self._window.findChildren(QWidget):
            if isinstance(view, ScreenTable) and view.isVisible() and lines_of(view)[1] > 1:
                text, save = menu_text(view.accessibleName()), partial(self._save_table, view)
                add_action(self._window, self._tables, f"{text}…", view.objectName(), save)

    def _save_table(self, view: ScreenTable) -> None:
        save = partial(self._export.table, *lines_of(view))
        self._choose(view.accessibleName().lower() or "table", _CSV, save)
