"""What the plots that judge the rule share."""

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.arrays import Floats
from bdr_workbench.model.performance import Performance
from bdr_workbench.model.view import Range
from bdr_workbench.phrases import counted
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.scene import Axis, Key, Layer, Line, Markers, Scene
from bdr_workbench.scenes.style import Colour, Look, Theme

_RESOLUTION = 700  # steps across a plot


class Chart:
    """Collects layers with their keys, so that the legend lists exactly what is drawn."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.layers: list[Layer] = []
        self._keys: list[Key] = []

    def curve(self, name: str, points: ArrayLike, colour: Colour, width: float = 2.2) -> None:
        self._add(Line(thinned(np.asarray(points, float)), colour, width), Key(name, line=colour))

    def guide(self, name: str, points: ArrayLike, colour: Colour) -> None:
        line = Line(np.asarray(points, float), colour, 1.2, dashed=True)
        self._add(line, Key(name, line=colour, dashed=True))

    def dots(
        self, name: str, points: ArrayLike, colour: Colour, symbol: str = "circle", size: float = 7
    ) -> None:
        marks = Markers(np.reshape(points, (-1, 2)), symbol, size, colour, self.theme.paper, 1.0)
        self._add(marks, Key(name, symbol=symbol, fill=colour))

    def rule(self, point: ArrayLike, name: str = "this rule") -> None:
        self.dots(name, point, self.theme.probe, size=14)

    def scene(self, x: Axis, y: Axis, caption: str) -> Scene:
        return Scene(x, y, tuple(self.layers), tuple(self._keys), caption, self.theme)

    def _add(self, layer: Layer, key: Key) -> None:
        self.layers.append(layer)
        if key.text:
            self._keys.append(key)


def thinned(points: Floats) -> Floats:
    """A curve less the points that stay within one step of the one before."""
    if len(points) <= _RESOLUTION:
        return points
    spans = np.ptp(points, axis=0)
    cells = np.floor((points - points[0]) / np.where(spans > 0, spans, 1) * _RESOLUTION)
    moved = np.flatnonzero((cells[1:] != cells[:-1]).any(axis=1))
    return np.asarray(points[np.unique([0, *moved, *(moved + 1), len(points) - 1])])


def unit_axis(label: str) -> Axis:
    ticks = tuple((step / 5, f"{step / 5:g}") for step in range(6))
    return Axis(label, (-0.03, 1.03), ticks)


def padded(values: ArrayLike) -> Range:
    """Limits that hold the finite values, with a margin."""
    finite = np.extract(np.isfinite(values), values)
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    return low - 0.04 * span, low + 1.08 * span


def positive_look(performance: Performance, theme: Theme) -> Look:
    analysis = performance.analysis
    return parts.looks(analysis, analysis.classes, theme)[performance.positive]


def basis_caption(performance: Performance) -> str:
    family, count = performance.analysis.fitted.family.title, performance.scores.rows
    return f"{family}, {counted(count, 'decision')}: {performance.basis}."
