"""The window's size and its dividers, remembered between runs."""

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QMainWindow, QSplitter

from bdr_workbench.ui.file_dialogs import preferences


class LayoutMemory:
    """Takes the window as it is for the usual layout, and gives it the remembered one."""

    def __init__(self, window: QMainWindow) -> None:
        self._window, self._size = window, window.size()
        splitters = window.findChildren(QSplitter)
        self._splitters = {f"layout/{len(splitters)}-{n}": each for n, each in enumerate(splitters)}
        self._usual = {each: each.saveState() for each in splitters}
        restorers = {key: each.restoreState for key, each in self._splitters.items()}
        for key, restore in {"layout/window": window.restoreGeometry, **restorers}.items():
            if isinstance(state := preferences().value(key), QByteArray):
                restore(state)

    def remember(self) -> None:
        settings = preferences()
        settings.setValue("layout/window", self._window.saveGeometry())
        for key, splitter in self._splitters.items():
            settings.setValue(key, splitter.saveState())

    def reset(self) -> None:
        self._window.showNormal()
        self._window.resize(self._size)
        for splitter, state in self._usual.items():
            splitter.restoreState(state)
