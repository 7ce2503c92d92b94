"""Choosing files, and what the program remembers between runs."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

_MOST_RECENT = 10


def preferences() -> QSettings:
    scope = QSettings.Scope.UserScope
    return QSettings(QSettings.Format.IniFormat, scope, "bdr-workbench", "preferences")


def own_folder() -> Path:
    """Where the program keeps its preferences, autosaves and log."""
    return Path(preferences().fileName()).parent


def recent_files() -> list[tuple[Path, ...]]:
    """The latest first. Files that were opened together stay together."""
    entries = preferences().value("recent", [], list)
    assert isinstance(entries, list)
    return [tuple(map(Path, str(entry).split("\n"))) for entry in entries]


def remember_files(paths: Sequence[Path]) -> None:
    entries = list(dict.fromkeys([tuple(paths), *recent_files()]))[:_MOST_RECENT]
    preferences().setValue("recent", ["\n".join(map(str, entry)) for entry in entries])


def choose_files(
    parent: QWidget, title: str, chosen: Callable[[list[Path]], object], many: bool = True
) -> None:
    dialog = _dialog(parent, title, chosen)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if many else modes.ExistingFile)
    dialog.open()


def choose_target(
    parent: QWidget,
    title: str,
    stem: str,
    filters: Mapping[str, str],
    chosen: Callable[[Path], object],
) -> None:
    """Ask where to save. `filters` maps each suffix to the name of its type of file."""
    dialog = _dialog(parent, title, lambda paths: chosen(paths[0]))
    suffixes = {
        f"{text.partition(' (')[0]} (*.{suffix})": suffix for suffix, text in filters.items()
    }
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(filters)))
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(suffixes[text]))
    dialog.selectFile(re.sub(r"\W+", "-", stem).strip("-"))
    dialog.open()


def _dialog(parent: QWidget, title: str, chosen: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, str(preferences().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def accepted() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        preferences().setValue("folder", str(paths[0].parent))
        chosen(paths)

    dialog.accepted.connect(accepted)
    return dialog
