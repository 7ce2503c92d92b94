"""Autosave, and the offer to take up what a crashed window left behind."""

import secrets
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QTimer

from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import save_project, write_file
from bdr_workbench.model.project import Project
from bdr_workbench.phrases import quoted
from bdr_workbench.progress import Progress
from bdr_workbench.ui.banner import Banner
from bdr_workbench.ui.file_dialogs import own_folder

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow

DELAY = 1500  # milliseconds from an edit to its autosave
_CELLS_PER_MILLISECOND = 500  # of further delay, so that a large table is not forever being saved


class _Slot:
    """A folder for one window's unsaved work. Its lock dies with the process that holds it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project, self.name = folder, folder / "work.bdr", folder / "name.txt"
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # a window may stay open for weeks

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


class Recovery:
    def __init__(self, window: "MainWindow") -> None:
        self.banner = Banner("recovery", "")
        self.worker = Worker(window.controller.post, lambda: None)
        self._window, self._controller = window, window.controller
        self._root = own_folder() / "recovery"
        self._slot: _Slot | None = None
        self._written: Project | None = None
        self._warned = False
        self._timer = QTimer(window, singleShot=True)
        self._timer.timeout.connect(self.save)
        slots = map(_Slot, self._root.glob("*/"))
        self._orphans = [slot for slot in slots if slot.folder.is_dir() and slot.lock.tryLock(0)]
        self._controller.on_change.append(self._follow)
        self._offer()

    def save(self, at_once: bool = False) -> None:
        controller = self._controller
        project, name = controller.project, controller.file.name
        # A project that is still being estimated may yet be refused, and then would not open.
        if not controller.file.modified or controller.fit_pending:
            return
        if self.worker.activity and not at_once:
            self._timer.start()
            return
        try:
            slot = self._slot = self._slot or self._new_slot()
        except OSError as error:
            self._failed(InputError(f"Cannot write in {self._root}: {error.strerror}."))
            return

        def work(progress: Progress) -> None:
            write_file(slot.name, name.encode(errors="replace"), (), progress)
            save_project(project, slot.project, progress)

        self._written = project
        self.worker.submit("Autosaving", work, lambda _: None, self._failed, at_once)

    def close(self) -> None:
        """The work was saved or given up. What is on offer stays for the next window."""
        self._controller.on_change[:] = [f for f in self._controller.on_change if f != self._follow]
        self._forget()
        for slot in self._orphans:
            slot.lock.unlock()

    def _follow(self) -> None:
        file = self._controller.file
        if not file.modified:
            self._forget()
        elif self._controller.project is not self._written and not self._timer.isActive():
            self._timer.start(DELAY + file.cells // _CELLS_PER_MILLISECOND)

    def _forget(self) -> None:
        self._timer.stop()
        self.worker.cancel()
        if self._slot:
            self._slot.remove()
        self._slot = self._written = None

    def _new_slot(self) -> _Slot:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        slot = _Slot(self._root / secrets.token_hex(8))
        slot.lock.tryLock(0)  # first, so that no other window takes the folder for abandoned
        slot.folder.mkdir()
        return slot

    def _failed(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._window.show_problem(f"Autosave failed, so save your work yourself. {error}")

    def _offer(self) -> None:
        for slot in [slot for slot in self._orphans if not slot.project.is_file()]:
            self._orphans.remove(slot)
            slot.remove()
        if not self._orphans:
            return
        slot, name = max(self._orphans, key=_saved_at), "a project"
        with suppress(OSError):
            name = quoted(slot.name.read_text("utf-8", errors="replace"))
        when = f"{datetime.fromtimestamp(_saved_at(slot)):%Y-%m-%d at %H:%M}"
        more = f" (1 of {len(self._orphans)})" * (len(self._orphans) > 1)
        self.banner.say(
            f"A window ended with unsaved work on {name}, last changed on {when}{more}.",
            ("Recover", "Open that work in this window", lambda: self._recover(slot)),
            ("Discard", "Delete that work for good", lambda: self._discard(slot)),
            dismissal="Later",
        )

    def _recover(self, slot: _Slot) -> None:
        def recovered() -> None:
            if slot in self._orphans:  # and not discarded while it was being read
                self._forget()
                self._slot = slot  # which goes on holding the work until it is saved
                self._orphans.remove(slot)
            self.banner.hide()
            self._offer()

        self._offer()  # the offer stands until the work is open
        self._window.attempt(self._controller.open.recovered, slot.project, recovered)

    def _discard(self, slot: _Slot) -> None:
        self._orphans.remove(slot)
        slot.remove()
        self._offer()


def _saved_at(slot: _Slot) -> float:
    return slot.project.stat().st_mtime
