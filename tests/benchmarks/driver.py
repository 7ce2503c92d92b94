"""What the benchmarks of the window and the command line share."""

import os
import statistics
import time
from pathlib import Path

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def blobs(rows, classes, features):
    generator = np.random.default_rng(1)
    labels = np.arange(rows) % classes
    centres = generator.normal(scale=1.7 * (classes / features) ** 0.5, size=(classes, features))
    mixing = generator.normal(scale=0.4 / features**0.5, size=(classes, features, features))
    points = np.empty((rows, features))
    for index in range(classes):
        noise = generator.normal(size=(np.sum(labels == index), features))
        points[labels == index] = centres[index] + noise + noise @ mixing[index]
    return points, labels


def data_file(folder, rows, classes=3, features=2, counts=False):
    """With `counts`, small whole numbers, which every family can describe."""
    points, labels = blobs(rows, classes, features)
    path = Path(folder) / f"{rows}-{classes}-{features}-{counts}.npz"
    np.savez(path, X=(points + 8).round().clip(0, 17) if counts else points, y=labels)
    return path


def timed(action, count=1):
    """The median seconds of action(0), action(1) and so on."""
    times = []
    for number in range(count):
        start = time.perf_counter()
        action(number)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


class Driver:
    """The real window at 1920 × 1080, off screen."""

    def __init__(self, folder):
        from PySide6.QtCore import QSettings, QStandardPaths
        from PySide6.QtWidgets import QApplication

        from bdr_workbench.ui import open_window
        from bdr_workbench.ui.application import spare_the_collector

        self.application = QApplication.instance() or QApplication([])
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
        QStandardPaths.setTestModeEnabled(True)
        self.window = open_window([])
        spare_the_collector()
        self.window.resize(1920, 1080)
        self.controller = self.window.controller
        self.controller.open.when_safe = lambda go_on: go_on()

    def __getitem__(self, name):
        from PySide6.QtWidgets import QWidget

        return self.window.findChild(QWidget, name)

    def open(self, path, model=None):
        self.controller.open.files([path], ask=False)
        self.settle()
        if model:
            self.controller.classes.set_model(model)
        self.settle()

    def paint(self):
        # The first pass lays out and marks what changed; the second paints anything left.
        self.application.processEvents()
        self.application.processEvents()

    def settle(self):
        """Wait for the background. Returns the longest that the event loop was held meanwhile."""
        longest, idle = 0.0, 0
        while idle < 3:
            longest = max(longest, timed(self._turn))
            idle = 0 if self.controller.activity else idle + 1
        return longest

    def frame(self, edit):
        return lambda number: (edit(number), self.paint())

    def _turn(self, _):
        time.sleep(0.001)  # waking needs the interpreter's lock, so this feels a busy worker too
        self.application.processEvents()
