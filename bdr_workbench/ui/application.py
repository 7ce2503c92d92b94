"""Starting and ending the program."""

import gc
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from bdr_workbench.errors import InputError
from bdr_workbench.export.files import discard_drafts
from bdr_workbench.model.project import Project
from bdr_workbench.ui.faults import Faults
from bdr_workbench.ui.main_window import MainWindow

_INTERRUPTED = 130  # the usual status after Ctrl+C
_SWITCH_INTERVAL = 0.0002  # seconds
_QUICK_BYTES = 2_000_000  # files this small are read before the window first shows


def open_window(
    paths: Iterable[str | os.PathLike[str]] = (), ask: bool = False, project: Project | None = None
) -> MainWindow:
    """Show the main window in the existing QApplication, on these files or on an example.

    With `ask`, files whose layout is ambiguous open in the import view first.
    """
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    # Each array operation hands the interpreter to a worker, which must hand it back soon.
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_INTERVAL))
    window = MainWindow(project)
    if files:
        # Files that the program starts on have no example before them to go back to.
        controller, example = window.controller, window.controller.project
        controller.open.on_opened.append(lambda _: controller.forget(example))
        size = sum(path.stat().st_size for path in files if path.is_file())
        window.attempt(controller.open.files, files, ask, size <= _QUICK_BYTES and not ask)
    window.show()
    return window


def spare_the_collector() -> None:
    """A full collection stalls every thread, so it skips what libraries made as they loaded."""
    loaded = 0

    def freeze(phase: str, details: dict[str, int]) -> None:
        nonlocal loaded
        if phase == "stop" and details["generation"] and loaded != len(sys.modules):
            loaded = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(freeze)


def run_window(paths: Iterable[Path], project: Project | None = None) -> int:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise InputError(
            "There is no display to open the window on. Start it from a desktop, or use a command "
            "such as evaluate or plot (see --help)."
        )
    application = QApplication(sys.argv[:1])
    application.setApplicationName("BDR Workbench")
    window = open_window(paths, ask=True, project=project)
    faults = Faults(window)

    def on_exception(kind: type, error: BaseException, trace: object) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.recovery.save(at_once=True)  # there is nobody to ask, so the work is kept
            application.exit(_INTERRUPTED)
        else:
            faults.report(error)

    sys.excepthook = on_exception
    spare_the_collector()
    status = application.exec()
    if any(worker.running for worker in (*window.controller.workers, window.recovery.worker)):
        # Unloading BLAS under a thread that is still inside it can hang or crash.
        discard_drafts()
        sys.stdout.flush()
        os._exit(status)
    return status
