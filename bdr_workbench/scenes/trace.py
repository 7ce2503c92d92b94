"""The rule along a straight line: the section of a plane, or the axis of a single feature."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.view import Range
from bdr_workbench.scenes.scene import Boxes, Layer, Line
from bdr_workbench.scenes.style import Look
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.rule import is_zero, log_of
from bdr_workbench.theory.thresholds import decision_intervals

_SAMPLES = 1000
_ROUNDS = 4  # from a thousandth of the window to under a ten-billionth of it
_MOST_CELLS = 80
_MOST_BOLD_CURVES = 12
_FLAT = 4e-4  # of the plot's height: a bend that no screen or page would show


@dataclass(frozen=True, eq=False)
class Trace:
    """The points origin + position × direction, with their log densities."""

    density: Density
    origin: Floats
    direction: Floats
    positions: Floats
    log_density: Floats
    cells: tuple[Floats, Floats] | None  # a discrete feature's few values, and their log densities

    def intervals(self, analysis: Analysis, rough: bool = False) -> tuple[Floats, Integers]:
        """The edges of the runs of one decision, and their decisions."""

        def decide_at(positions: Floats) -> Integers:
            points = self.origin + positions[:, None] * self.direction
            return analysis.decide(self.density.log_density(self.density.snapped(points)))

        # A single feature's thresholds are shown as numbers, so they are refined where it is cheap.
        rounds = _ROUNDS if len(self.origin) == 1 and not (rough or self.density.slow) else 0
        decisions = analysis.decide(self.log_density)
        return decision_intervals(decide_at, self.positions, decisions, rounds)

    @property
    def drawn_log_density(self) -> Floats:
        return self.cells[1] if self.cells else self.log_density

    def layers(self, values: Floats, looks: Sequence[Look], limits: Range) -> list[Layer]:
        """Values that follow from `drawn_log_density`, as a curve or a bar for each look."""
        low, high = limits
        shown = [
            (own, look) for own, look in zip(values, looks, strict=False) if own.min() < np.inf
        ]
        if not self.cells:
            # A hairline is several times quicker to draw, and many curves need the room.
            span, weight = high - low, 2.0 if len(values) <= _MOST_BOLD_CURVES else 1.0
            return [
                Line(
                    curve(self.positions, own.clip(low - span, high + span), span),
                    look.colour,
                    weight,
                )
                for own, look in shown
            ]
        levels = self.cells[0]
        width = 0.72 * cell_width(levels) / len(values)
        lefts = levels + width * (np.arange(len(values))[:, None] - len(values) / 2)
        heights = values.clip(low, high)
        base = np.full(values.shape, low if high <= 0 or values.max() < 0 else max(low, 0.0))
        sides = [
            lefts + 0.06 * width,
            lefts + 0.94 * width,
            np.minimum(base, heights),
            np.maximum(base, heights),
        ]
        colours = tuple(look.colour for look in looks[: len(values)] for _ in levels)
        return [Boxes(np.stack(sides, axis=2).reshape(-1, 4), colours)]


def weighted_densities(analysis: Analysis, along: Trace) -> tuple[Floats, str]:
    """π_j p(x|j) and its name. Beyond the range of floating point, it is scaled to a top of 1."""
    logs = along.drawn_log_density + log_of(analysis.priors)[:, None]
    discrete = all(along.density.levels(axis) is not None for axis in range(len(along.origin)))
    name, top = f"prior × {'probability' if discrete else 'density'}", float(logs.max())
    if abs(top) > 200 and not is_zero(logs).all():
        return np.exp(logs - top), f"{name}, scaled"
    return np.exp(logs), name


def cell_width(levels: Floats) -> float:
    return float(np.diff(levels).min()) if len(levels) > 1 else 1.0


def levels_in_view(density: Density, axis: int, limits: Range) -> Floats | None:
    """A discrete feature's values within some limits, if they are few enough to tell apart."""
    levels = density.levels(axis)
    if levels is not None:
        levels = levels[(levels >= limits[0]) & (levels <= limits[1])]
    return levels if levels is not None and 0 < len(levels) <= _MOST_CELLS else None


def has_trace(analysis: Analysis) -> bool:
    return analysis.plane.density_memo.has("trace", _line(analysis))


def trace_of(analysis: Analysis) -> Trace:
    plane, line = analysis.plane, _line(analysis)
    return plane.density_memo.get("trace", line, lambda: trace(plane.density, *line))


def _line(analysis: Analysis) -> tuple[tuple[float, ...], tuple[float, ...], Range]:
    if len(analysis.plane.axes) == 1:
        return (0.0,), (1.0,), analysis.window.x
    (x0, y0), (x1, y1) = analysis.section
    return (x0, y0), (x1 - x0, y1 - y0), (0.0, 1.0)


def trace(
    density: Density,
    origin: tuple[float, ...],
    direction: tuple[float, ...],
    limits: Range,
    samples: int = _SAMPLES,
) -> Trace:
    start, step, along = np.array(origin), np.array(direction), np.linspace(*limits, samples)
    logs, cells = density.log_density(density.snapped(start + along[:, None] * step)), None
    if len(origin) == 1:
        if (levels := levels_in_view(density, 0, limits)) is not None:
            cells = levels, density.log_density(levels[:, None])
        # Even steps could pass over a class that is very narrow.
        narrow = [
            (mean + np.sqrt(variance[0]) * np.linspace(-6, 6, 121)).clip(*limits)
            for mean, variance in filter(None, map(density.ellipsoid, range(len(logs))))
            if np.sqrt(variance[0, 0]) < (limits[1] - limits[0]) / 100
        ]
        if narrow:
            along = np.unique(np.concatenate([along, *narrow]))
            logs = density.log_density(along[:, None])
    return Trace(density, start, step, along, logs, cells)


def curve(positions: Floats, values: Floats, height: float) -> Floats:
    """The points of a curve, less those on its straight stretches, which are slow to stroke."""
    bends = np.abs(np.diff(values, 2))
    # A chord over n samples of even bend b strays by about n² b / 8.
    budget = np.cumsum(np.sqrt(bends / (8 * _FLAT * height))).astype(np.intp)
    keep = np.ones(len(values), dtype=bool)
    keep[2:-1] = budget[1:] > budget[:-1]
    return np.column_stack([positions[keep], values[keep]])
