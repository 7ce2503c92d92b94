"""The regions of iris as a PDF, beside the same figure from scikit-learn's display.

python -m tests.benchmarks.figure_export
"""

import io
import statistics
import time

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay

from bdr_workbench.datasets import load_example
from bdr_workbench.export.figures import Plate, on_axes
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.figure_style import FigureStyle
from bdr_workbench.model.project import Project

ROUNDS = 11
AXES = ("petal length", "petal width")
IRIS = Project.of(load_example("iris"))
DATA = Analysis(IRIS).dataset


def ours():
    """From the fit on, with nothing kept from the round before."""
    return Plate.of(on_axes(Analysis(IRIS), AXES), "regions").render(FigureStyle(), "pdf")


def peer():
    """With a legend and embedded text as ours has, but no ellipses, rings or caption."""
    points, content = DATA.X[:, 2:], io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure = Figure((6.5, 4.92), layout="constrained")
        axes = figure.subplots()
        model = QuadraticDiscriminantAnalysis().fit(points, DATA.training.labels)
        DecisionBoundaryDisplay.from_estimator(
            model, points, grid_resolution=800, response_method="predict", ax=axes
        )
        for name in np.unique(DATA.y):
            axes.scatter(*points[name == DATA.y].T, label=name)
        axes.set(xlabel=AXES[0], ylabel=AXES[1])
        figure.legend(loc="outside upper center", ncols=3)
        figure.savefig(content, format="pdf")
    return content.getvalue()


def seconds(draw):
    start = time.process_time()
    draw()
    return time.process_time() - start


if __name__ == "__main__":
    sizes = [len(ours()), len(peer())]
    pairs = [(seconds(ours), seconds(peer)) for _ in range(ROUNDS)]
    for name, size, times in zip(("ours", "peer"), sizes, zip(*pairs, strict=True), strict=True):
        print(f"{name}: {statistics.median(times):.3f} s of CPU time, {size / 1000:.0f} kB")
    ratios = sorted(one / other for one, other in pairs)
    print(f"ratio: {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")
