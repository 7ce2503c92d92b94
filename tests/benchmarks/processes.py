"""Whole runs of the program: python -m tests.benchmarks.processes [start|commands|memory]

Memory is read from the system's accounts, which needs Linux.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import bdr_workbench
from tests.benchmarks.driver import Driver, data_file, timed

BARE_WINDOW = """
import os, scipy.linalg, pyqtgraph as pg
application = pg.mkQApp()
window = pg.PlotWidget()
window.resize(1366, 768)
window.plot([0, 1])
window.show()
window.grab()
os._exit(0)
"""
OUR_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QWidget
import bdr_workbench.cli
from bdr_workbench.ui import open_window
application = QApplication([])
window = open_window([])
window.grab()
assert window.findChild(QWidget, "regionsPlot").shown
os._exit(0)
"""


def seconds(*arguments):
    run = partial(
        subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True
    )
    return timed(lambda _: run())


def beside(name, ours, theirs, rounds):
    pairs = [(seconds(*ours), seconds(*theirs)) for _ in range(rounds)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    print(f"{name:<46}{first:6.2f} s beside {second:5.2f} s  {ratio:5.2f}×")


def start(folder):
    beside("start to a drawn example, bare window", ("-c", OUR_WINDOW), ("-c", BARE_WINDOW), 9)


def commands(folder):
    program, folder = ("-m", "bdr_workbench"), Path(folder)
    evaluate = (*program, "evaluate", data_file(folder, 500_000, 5, 10))
    beside(
        "evaluate --leave-one-out, --training",
        (*evaluate, "--leave-one-out"),
        (*evaluate, "--training"),
        5,
    )
    for shape in ((150, 3, 4), (20_000, 26, 16), (6000, 10, 784), (1_000_000, 3, 4)):
        path = data_file(folder, *shape)
        runs = {
            "inspect": (),
            "evaluate": (),
            "plot": ("-o", folder / "out.pdf"),
            "predict": ("--on", path, "-o", folder / "out.csv"),
            "report": ("-o", folder / "out.html"),
            "save": ("-o", folder / "out.bdr"),
        }
        times = (
            f"{name} {seconds(*program, name, path, *more):.1f}" for name, more in runs.items()
        )
        print(f"seconds for {shape!s:<18}", "  ".join(times))


def resident(field):
    """In bytes."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field))


def memory(folder):
    script = f"from {data_file.__module__} import *; print(data_file({folder!r}, 10**6, 10, 20))"
    path = Path(subprocess.check_output([sys.executable, "-c", script], text=True).strip())
    driver, small = Driver(folder), data_file(folder, 5000, 3, 4)
    driver.open(small)
    own = resident("VmRSS")
    for name, count, action in (
        ("edits", 5000, driver.frame(lambda n: driver.controller.loss.set_cell(1, 0, 1 + n / 100))),
        ("loads", 50, lambda _: driver.open(small)),
    ):
        sizes = [timed(action, count) and resident("VmRSS") / 1e6 for _ in range(2)]
        print(
            f"memory after {count:,} and {2 * count:,} {name}: {sizes[0]:.0f} and {sizes[1]:.0f} MB"
        )
    driver.open(path)
    peak = (resident("VmHWM") - own) / (8 * 20 * 10**6)
    print(f"peak at 1,000,000 × 20: {peak:.1f}× the array, plus {own / 1e6:.0f} MB")
    driver.window.close()


def main():
    compileall.compile_dir(Path(bdr_workbench.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        for part in (start, commands, memory):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(folder)


if __name__ == "__main__":
    main()
