"""From an edit to the repainted window, beside one frame of scikit-learn's display.

python -m tests.benchmarks.live_edit [--rows N] [--classes K] [--features D] [--model NAME]
"""

import argparse
import io
import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QSlider, QTableView
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay

from bdr_workbench.ui import open_window

ROUNDS, EDITS_PER_ROUND = 9, 12


def blobs(rows, classes, features):
    generator = np.random.default_rng(1)
    labels = np.arange(rows) % classes
    centres = generator.normal(scale=1.2 * classes**0.5, size=(classes, features))
    mixing = np.eye(features) + generator.normal(scale=0.3, size=(classes, features, features))
    points = np.empty((rows, features))
    for index in range(classes):
        noise = generator.normal(size=(np.sum(labels == index), features))
        points[labels == index] = centres[index] + noise @ mixing[index]
    return points, labels


def peer_frame():
    """Fit, draw and scatter, always on 3 classes and 1,000 rows."""
    points, labels = blobs(1000, 3, 2)
    canvas = FigureCanvasAgg(Figure((8, 8)))
    axes = canvas.figure.subplots()

    def frame(_):
        axes.clear()
        model = QuadraticDiscriminantAnalysis().fit(points, labels)
        DecisionBoundaryDisplay.from_estimator(
            model, points, grid_resolution=800, response_method="predict", ax=axes
        )
        axes.scatter(*points.T, c=labels)
        canvas.draw()

    return frame


def timed(action, count):
    times = []
    for number in range(count):
        start = time.perf_counter()
        action(number)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def settle(application, window):
    application.processEvents()
    while window.controller.activity:
        time.sleep(0.005)
        application.processEvents()
    application.processEvents()


def prepared_window(application, folder, options):
    points, labels = blobs(options.rows, options.classes, options.features)
    text = io.StringIO()
    header = ",".join([*(f"x{n}" for n in range(options.features)), "class"])
    np.savetxt(text, np.column_stack([points, labels]), "%.6g", ",", header=header, comments="")
    path = Path(folder) / "blobs.csv"
    path.write_text(text.getvalue())
    window = open_window([path])
    window.resize(1920, 1080)
    settle(application, window)
    window.controller.classes.set_model(options.model)
    window.controller.view.set_show(options.show)
    settle(application, window)
    return window


def edits(application, window):
    table = window.findChild(QTableView, "lossTable").model()
    slider = window.findChild(QTableView, "classTable").findChild(QSlider)
    view, home = window.controller.view, window.controller.analysis.window

    def repainted(edit):
        def action(number):
            edit(number)
            # The first pass lays out and marks what changed; the second paints anything left.
            application.processEvents()
            application.processEvents()

        return action

    return {
        "loss edit": repainted(lambda n: table.setData(table.index(1, 0), str(2 + n))),
        "prior edit": repainted(lambda n: slider.setValue(200 + 30 * n)),
        "pan": repainted(lambda n: view.set_window(home.moved(0.01 * (n + 1), 0))),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--classes", type=int, default=3)
    parser.add_argument("--features", type=int, default=2)
    parser.add_argument("--model", default="gaussian-full")
    parser.add_argument("--show", default="regions")
    options = parser.parse_args()
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window, peer = prepared_window(application, folder, options), peer_frame()
        peer(0)
        for name, edit in edits(application, window).items():
            pairs = []
            for _ in range(ROUNDS):
                pairs.append((timed(edit, EDITS_PER_ROUND), timed(peer, 1)))
                settle(application, window)
            ours, theirs = np.median(pairs, axis=0) * 1000
            ratio = statistics.median(b / a for a, b in pairs)
            print(f"{name:<11}{ours:6.1f} ms   scikit-learn {theirs:4.0f} ms   {ratio:5.1f}×")
        window.close()


if __name__ == "__main__":
    main()
