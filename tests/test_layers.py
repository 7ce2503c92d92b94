import subprocess
import sys

import pytest

HEAVY = ("pandas", "matplotlib", "sklearn", "scipy.stats", "scipy.optimize")


def modules_after(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_everything_but_the_window_works_without_qt(iris_file, tmp_path):
    loaded = modules_after(f"""
from pathlib import Path
from bdr_workbench import BayesClassifier
from bdr_workbench.cli import main
from bdr_workbench.controller import Controller
controller = Controller()
controller.loss.type_cell(2, 1, "5")
controller.export.figure("both", Path({str(tmp_path / "figure.svg")!r}))
assert main(["evaluate", {str(iris_file)!r}]) == 0
""")
    assert not loaded & {"PySide6", "pyqtgraph"}


def test_the_opening_example_is_drawn_before_any_heavy_library_is_imported():
    loaded = modules_after("""
from PySide6.QtWidgets import QApplication
from bdr_workbench.ui import open_window
application = QApplication([])
window = open_window([])
application.processEvents()
assert not window.grab().isNull()
""")
    assert not loaded.intersection(HEAVY)


def test_an_unknown_public_name_is_an_attribute_error():
    import bdr_workbench

    with pytest.raises(AttributeError, match="no attribute 'nothing'"):
        _ = bdr_workbench.nothing
