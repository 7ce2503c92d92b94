"""The rule along a straight line: the section of a plane, or the axis of a single feature."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.plane import Plane
from bdr_workbench.model.project import Range
from bdr_workbench.theory.thresholds import decision_intervals

_SAMPLES = 1000
_FLAT = 4e-4  # of the plot's height: a bend that no screen or page would show


@dataclass(frozen=True, eq=False)
class Sweep:
    """The points origin + position × direction, with their log densities."""

    origin: Floats
    direction: Floats
    positions: Floats
    log_density: Floats

    def intervals(self, analysis: Analysis, rounds: int) -> tuple[Floats, Integers]:
        def decide_at(positions: Floats) -> Integers:
            points = self.origin + positions[:, None] * self.direction
            return analysis.decide(analysis.plane.density.log_density(points))

        decisions = analysis.decide(self.log_density)
        return decision_intervals(decide_at, self.positions, decisions, rounds)


def sweep_of(analysis: Analysis) -> Sweep:
    if len(analysis.plane.axes) == 1:
        return _sweep(analysis.plane, (0.0,), (1.0,), analysis.window.x)
    (x0, y0), (x1, y1) = analysis.section
    return _sweep(analysis.plane, (x0, y0), (x1 - x0, y1 - y0), (0.0, 1.0))


@lru_cache(maxsize=1)
def _sweep(
    plane: Plane, origin: tuple[float, ...], direction: tuple[float, ...], limits: Range
) -> Sweep:
    positions = [np.linspace(*limits, _SAMPLES)]
    # Even steps could pass over a class that is very narrow.
    for index in range(len(plane.dataset.class_names) if len(origin) == 1 else 0):
        if shape := plane.density.ellipsoid(index):
            spread = np.sqrt(shape[1][0, 0])
            if spread < (limits[1] - limits[0]) / 100:
                positions.append((shape[0] + spread * np.linspace(-6, 6, 121)).clip(*limits))
    along = np.unique(np.concatenate(positions))
    start, step = np.array(origin), np.array(direction)
    return Sweep(start, step, along, plane.density.log_density(start + along[:, None] * step))


def curve(positions: Floats, values: Floats, height: float) -> Floats:
    """The points of a curve, less those on its straight stretches, which are slow to stroke."""
    bends = np.abs(np.diff(values, 2))
    # A chord over n samples of even bend b strays by about n² b / 8.
    budget = np.cumsum(np.sqrt(bends / (8 * _FLAT * height))).astype(np.intp)
    keep = np.ones(len(values), dtype=bool)
    keep[2:-1] = budget[1:] > budget[:-1]
    return np.column_stack([positions[keep], values[keep]])
