"""Menu entries, and the tool bar that shows some of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import qtawesome
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from bdr_workbench.scenes.style import Theme, blend
from bdr_workbench.ui.widgets import attach_menu

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow


def add_action(
    window: "MainWindow",
    menu: QMenu,
    text: str,
    name: str,
    intention: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey = "",
) -> QAction:
    action = menu.addAction(text)
    action.setObjectName(f"{name}Action")
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: window.attempt(intention))
    return action


class ToolBar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(18, 18))
        self._icons: dict[QAction, str] = {}
        self._theme: Theme | None = None
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFixedHeight(self.fontMetrics().height() + 17)
        self.toggleViewAction().setVisible(False)

    def add(self, entry: QAction | QMenu, text: str, icon: str, description: str) -> None:
        """A menu gets an action of its own, so that the menu bar keeps showing its title."""
        action = QAction(self) if isinstance(entry, QMenu) else entry
        action.setIconText(text)
        action.setIconVisibleInMenu(False)
        action.setToolTip(description)
        self._icons[action] = icon
        self.addAction(action)
        tool = self.widgetForAction(action)
        tool.setAccessibleName(text)
        if isinstance(entry, QMenu) and isinstance(tool, QToolButton):
            attach_menu(tool, entry)

    def show_theme(self, theme: Theme) -> None:
        if theme != self._theme:
            self._theme = theme
            inks = {"color": theme.ink, "color_disabled": blend(theme.paper, theme.ink, 0.35)}
            for action, name in self._icons.items():
                action.setIcon(qtawesome.icon(f"mdi6.{name}", **inks))
            self.setMinimumWidth(self.sizeHint().width())  # or the plot's tools would drop off
