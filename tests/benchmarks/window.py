"""From a gesture to the repainted window: python -m tests.benchmarks.window [edits|drags|stalls]"""

import statistics
import sys
import tempfile
from functools import partial

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay

from bdr_workbench.theory.families import FAMILIES
from tests.benchmarks.driver import Driver, blobs, data_file, timed

ROUNDS, FRAMES = 3, 9
DISCRETE = ("exponential", "poisson", "categorical", "joint-table")


def peer_frame(classes):
    """Fit, draw and scatter, always on 1,000 rows of two features."""
    points, labels = blobs(1000, classes, 2)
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

    frame(0)
    return frame


def loss_edit(driver):
    table = driver["lossTable"].model()
    return driver.frame(lambda n: table.setData(table.index(1, 0), str(2 + n)))


def prior_edit(driver):
    slider = driver["classTable"].cellWidget(0, 2)
    return driver.frame(lambda n: slider.setValue(200 + 30 * n))


def paired(driver, ours, theirs, their_frames=1):
    """Our milliseconds, theirs, and the median of theirs over ours, taking turns."""
    pairs = []
    for _ in range(ROUNDS):
        own = timed(ours, FRAMES)
        driver.settle()
        pairs.append((own, timed(theirs, their_frames)))
        driver.settle()
    return *np.median(pairs, axis=0) * 1000, statistics.median(b / a for a, b in pairs)


def edits(driver, file):
    peers = {classes: peer_frame(classes) for classes in (2, 3, 10, 26)}
    cases = [(model, rows, 3, 2) for model in FAMILIES for rows in (1000, 100_000)]
    shapes = ((150, 2, 1), (1_000_000, 3, 2), (20_000, 10, 16), (20_000, 26, 16), (6000, 10, 784))
    for model, *shape in cases + [("gaussian-full", *shape) for shape in shapes]:
        driver.open(file(*shape, counts=model in DISCRETE), model)
        for classes in sorted({3, shape[1]}):
            results = [paired(driver, e(driver), peers[classes]) for e in (loss_edit, prior_edit)]
            figures = "".join(f"{ours:7.1f} ms {ratio:5.1f}×" for ours, _, ratio in results)
            peer = f"peer {results[0][1]:.0f} ms on {classes} classes"
            print(f"loss, prior  {model:<19}{shape!s:<18}{figures}   {peer}")


def drags(driver, file):
    controller, path = driver.controller, file(10_000)

    def mean(pixel):
        grip = controller.grips.mean("0")
        return lambda n: grip.move(pixel * 6 * (n + 1))

    def brush(kind, pixel):
        controller.tools.take(brush=kind)
        stroke = controller.paint.stroke(tuple(controller.analysis.rows.values[0]), pixel)
        stroke.move(0 * pixel)
        driver.settle()
        return lambda n: stroke.move(pixel * [10 * (n + 1), 0])

    gestures = {"mean": mean, **{kind: partial(brush, kind) for kind in ("brush", "move", "erase")}}
    for model in ("gaussian-full", "kernel", "nearest-neighbor"):
        for name, begin in list(gestures.items())[model != "gaussian-full" :]:
            driver.open(path, model)
            pixel, pairs = driver["regionsPlot"].pixel, []
            for _ in range(3):
                ours = timed(driver.frame(begin(pixel)), FRAMES)
                driver.settle()
                pairs.append((ours, timed(loss_edit(driver), FRAMES)))
                driver.settle()
            ours, loss = np.median(pairs, axis=0) * 1000
            print(
                f"{name:<6}{model:<18}{ours:6.1f} ms, loss edit {loss:5.1f} ms {ours / loss:4.1f}×"
            )


def stalls(driver, file):
    for model in ("gaussian-full", "nearest-neighbor"):
        driver.open(file(1_000_000, 3, 4), model)
        for name, action in looks_around(driver).items():
            frame = driver.frame(action)
            held = [max(timed(partial(at, frame, n)), driver.settle()) for n in range(4)]
            print(f"longest stall  {model:<18}{name:<13}{1000 * max(held):6.0f} ms")


def at(frame, number, _):
    frame(number)


def looks_around(driver):
    view, home = driver.controller.view, driver.controller.analysis.window
    return {
        "pan": lambda n: view.set_window(home.moved(0.1 * (n + 1), 0)),
        "zoom": lambda n: view.set_window(home.zoomed((0, 0), 0.7**n)),
        "hover": partial(hover, driver["regionsPlot"]),
        "loss": loss_edit(driver),
        **{tab: partial(visit, driver, tab) for tab in tab_names(driver)[1:]},
    }


def hover(plot, number):
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    QTest.mouseMove(plot.viewport(), QPoint(300 + 20 * number, 300))


def tab_names(driver):
    return [driver.window.tabs.tabText(place) for place in range(driver.window.tabs.count())]


def visit(driver, tab, number):
    driver.controller.view.set_tab("Regions" if number % 2 else tab)


def main():
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(folder)
        for part in (edits, drags, stalls):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(driver, partial(data_file, folder))
        driver.window.close()


if __name__ == "__main__":
    main()
