import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QSplitter

from bdr_workbench.model.project_file import read_project
from bdr_workbench.ui import recovery
from bdr_workbench.ui.faults import Faults
from bdr_workbench.ui.file_dialogs import own_folder


@pytest.fixture
def editor(user, monkeypatch):
    """Someone with unsaved work, who reads the questions."""
    monkeypatch.setattr(recovery, "DELAY", 0)
    user.discards = False
    user.type_in("lossTable", 0, 1, "3")
    return user


def autosaves():
    return list(own_folder().glob("recovery/*/work.bdr"))


def run(tmp_path, body, **options):
    """The program in a process of its own, which runs `body` once its window is up."""
    script = f"""
import sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMessageBox
from bdr_workbench.ui import application, recovery

QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, {str(tmp_path / "config")!r})
recovery.DELAY = 0

def opened(*arguments, open_window=application.open_window, **options):
    window = open_window(*arguments, **options)
    QTimer.singleShot(0, lambda: exec({body!r}, globals() | {{"window": window}}))
    return window

application.open_window = opened
sys.exit(application.run_window([]))
"""
    return subprocess.Popen([sys.executable, "-c", script], **options)


def test_quitting_with_unsaved_work_asks_first(editor, tmp_path):
    editor.trigger("quit")
    editor.answer("unsavedQuestion", "Cancel")
    assert editor.window.isVisible()
    QApplication.sendEvent(editor.window.windowHandle(), QCloseEvent())  # the title bar's button
    editor.answer("unsavedQuestion", "Save")
    editor.answer_dialog(tmp_path / "work.bdr")
    assert read_project(tmp_path / "work.bdr").loss.cells[0][1] == 3
    assert not editor.window.isVisible() and not autosaves()


def test_a_save_that_fails_keeps_the_window_open(editor, tmp_path):
    editor.trigger("quit")
    editor.answer("unsavedQuestion", "Save")
    editor.answer_dialog(tmp_path / "work.txt")
    assert editor.window.isVisible() and ".bdr" in editor["problem"].text()


def test_unsaved_work_is_not_replaced_without_a_question(editor, tmp_path):
    editor.trigger("example_wine")
    editor.answer("unsavedQuestion", "Cancel")
    assert editor.window.windowTitle().startswith("Iris*")
    editor.pick("lessonsMenu", "snakes")
    editor.answer("unsavedQuestion", "Save")
    editor.answer_dialog(tmp_path / "work.bdr")
    assert read_project(tmp_path / "work.bdr").loss.cells[0][1] == 3
    assert "dart" in editor.analysis.classes and editor.controller.file.path is None
    editor.trigger("example_wine")
    assert editor.window.windowTitle().startswith("Wine –")


def test_closing_during_a_long_job_asks_first(user):
    gate = threading.Event()
    user.controller.open.loader.submit("Opening big.csv", lambda _: gate.wait(60), print, print)
    QApplication.sendEvent(user.window.windowHandle(), QCloseEvent())
    assert "big.csv has not finished" in user.question("busyQuestion").text()
    user.answer("busyQuestion", "Stop")
    gate.set()
    assert not user.window.isVisible()


def test_closing_during_a_long_job_exits_cleanly(tmp_path):
    body = """
import numpy as np
def forever(progress):
    while True:
        np.ones((400, 400)) @ np.ones((400, 400))
window.controller.fitter.submit("Working", forever, print, print)
QApplication.sendEvent(window.windowHandle(), QCloseEvent())
window.findChild(QMessageBox).button(QMessageBox.Yes).click()
"""
    program = run(tmp_path, body, stderr=subprocess.PIPE)
    assert b"Traceback" not in program.communicate(timeout=120)[1]
    assert program.returncode == 0


def test_an_autosave_lasts_as_long_as_the_work_is_unsaved(editor, start):
    editor.qtbot.waitUntil(lambda: bool(autosaves()), timeout=60_000)
    assert not start()["recovery"].isVisible()  # it belongs to a window that is alive
    editor.trigger("undo")
    assert not autosaves()


def test_the_work_of_two_killed_windows_is_offered_again(start, qtbot, tmp_path):
    programs = [run(tmp_path, f"window.controller.set_notes({text!r})") for text in ("one", "two")]
    try:
        qtbot.waitUntil(lambda: len(autosaves()) == 2, timeout=120_000)
    finally:
        for program in programs:
            program.kill()
            program.wait()
    first = start()
    assert "“Iris”" in first["recovery"].text() and QApplication.activeModalWidget() is None
    first.click("recoveryRecover")
    assert first.window.windowTitle().startswith("Iris*") and first["recovery"].isVisible()
    first.click("recoveryLater")
    assert len(autosaves()) == 2
    notes = first.controller.project.notes
    first.window.close()
    second = start()
    second.click("recoveryRecover")
    assert {notes, second.controller.project.notes} == {"one", "two"}
    assert not second["recovery"].isVisible()


def test_a_damaged_autosave_is_explained_and_can_be_discarded(start):
    (own_folder() / "recovery/old").mkdir(parents=True)
    (own_folder() / "recovery/old/work.bdr").write_text("half")
    user = start()
    user.click("recoveryRecover")
    assert "damaged" in user["problem"].text()
    user.click("recoveryDiscard")
    assert not autosaves()


def test_an_autosave_that_fails_says_so(user, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY", 0)
    own_folder().mkdir(parents=True, exist_ok=True)
    (own_folder() / "recovery").write_text("in the way")
    user.type_in("lossTable", 0, 1, "3")
    user.qtbot.waitUntil(lambda: "Autosave failed" in user["problem"].text())


def test_a_fault_is_logged_and_shown_and_the_work_survives(editor):
    Faults(editor.window).report(KeyError("<b>lost</b>"))
    editor.click("problemDetails")
    editor.click("copyDetails")
    assert "KeyError: '<b>lost</b>'" in QGuiApplication.clipboard().text()
    assert "KeyError" in (own_folder() / "faults.log").read_text()
    editor.qtbot.waitUntil(lambda: bool(autosaves()), timeout=60_000)
    assert read_project(autosaves()[0]).loss.cells[0][1] == 3


def test_an_exception_in_the_event_loop_does_not_end_the_program(tmp_path):
    program = run(tmp_path, "QTimer.singleShot(0, window.close); 1 / 0", stderr=subprocess.DEVNULL)
    assert program.wait(120) == 0
    assert "ZeroDivisionError" in (own_folder() / "faults.log").read_text()


def test_the_layout_is_remembered_until_it_is_reset(start):
    def left(user):
        return user.window.centralWidget().findChild(QSplitter).sizes()[0]

    first = start()
    usual = left(first)
    first.window.centralWidget().findChild(QSplitter).moveSplitter(usual + 60, 1)
    first.window.close()
    second = start()
    assert left(second) == usual + 60
    second.trigger("resetLayout")
    assert left(second) == usual


def test_f1_opens_a_manual_that_can_be_searched(user):
    user.qtbot.keyClick(user.window, Qt.Key.Key_F1)
    user.qtbot.keyClicks(user["manualSearch"], "photocopier")
    user.press("manualSearch", Qt.Key.Key_Return)
    assert user["manualPage"].textCursor().selectedText() == "photocopier"
    assert user["manualPages"].currentItem().text() == "Export and projects"
    user.trigger("keys")
    assert user["manualPage"].toPlainText().startswith("Mouse and keys")
