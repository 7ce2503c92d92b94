"""The main job on an installed copy. Run it from an empty folder, with that copy's Python."""

import os
import subprocess
import sys
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["XDG_CONFIG_HOME"] = str(Path("settings").absolute())


def run(*arguments):
    program = Path(sys.executable).with_name("bdr-workbench")
    return subprocess.check_output([program, *arguments], text=True)


def main():
    from PySide6.QtWidgets import QApplication, QLabel, QListWidget, QTableView

    from bdr_workbench.datasets import EXAMPLES
    from bdr_workbench.model.lessons import lessons
    from bdr_workbench.ui import open_window
    from bdr_workbench.ui.manual import Manual

    assert len(run("lesson").splitlines()) == len(lessons()) >= 13
    run("lesson", "reject", "-o", "reject.bdr")
    run("report", "reject.bdr", "-o", "report.html")
    assert "image/svg+xml" in Path("report.html").read_text("utf-8")

    application = QApplication([])
    window = open_window([])
    risk, loss = window.findChild(QLabel, "riskLabel"), window.findChild(QTableView, "lossTable")
    before = risk.text()
    loss.model().setData(loss.model().index(2, 1), "5")
    assert risk.text() != before
    window.controller.export.figure("regions", Path("regions.pdf"))
    while window.controller.activity:
        application.processEvents()
    assert Path("regions.pdf").read_bytes().startswith(b"%PDF")
    assert Manual(window).findChild(QListWidget).count() >= 10 and not window.windowIcon().isNull()
    window.controller.open.when_safe = lambda go_on: go_on()
    for example in EXAMPLES:
        window.controller.open.example(example.key)
        assert len(window.controller.analysis.rows) >= 150
    while window.controller.activity:
        application.processEvents()
    window.close()
    print("The installed copy works.")


if __name__ == "__main__":
    main()
