"""Discrete features: each cell's decision and posterior, written where there is room."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.parts import upright
from bdr_workbench.scenes.scene import CHARACTER_WIDTH, Canvas, Layer, Line, Text
from bdr_workbench.scenes.trace import cell_width, levels_in_view
from bdr_workbench.theory.density import grid_points
from bdr_workbench.theory.rule import decide, posterior

_LOWEST_TILE = 44  # pixels


def cell_labels(analysis: Analysis, canvas: Canvas, levels: Floats, top: float) -> list[Layer]:
    """Above the bars of one feature."""
    texts = _texts(analysis, canvas, levels[:, None], cell_width(levels))
    return [
        Text((x, 0.93 * top), text, canvas.theme.ink)
        for x, text in zip(levels.tolist(), texts, strict=False)
    ]


def tiles(analysis: Analysis, canvas: Canvas) -> list[Layer]:
    """On a plane of two discrete features."""
    window, density, theme = analysis.window, analysis.plane.density, canvas.theme
    xs, ys = levels_in_view(density, 0, window.x), levels_in_view(density, 1, window.y)
    if xs is None or ys is None:
        return []
    layers: list[Layer] = [
        *(upright(x, window.y, theme.paper, 1.0) for x in _between(xs)),
        *(Line(np.array([[x, y] for x in window.x]), theme.paper, 1.0) for y in _between(ys)),
    ]
    pixel = (window.y[1] - window.y[0]) * canvas.pixel_ratio / canvas.height
    if cell_width(ys) >= _LOWEST_TILE * pixel:
        points = grid_points(xs, ys)
        places = (points + np.array([0, cell_width(ys) / 2 - 12 * pixel])).tolist()
        texts = _texts(analysis, canvas, points, cell_width(xs))
        layers += [
            Text((x, y), text, theme.ink) for (x, y), text in zip(places, texts, strict=False)
        ]
    return layers


def _between(levels: Floats) -> list[float]:
    return list(((levels[1:] + levels[:-1]) / 2).tolist())


def _texts(analysis: Analysis, canvas: Canvas, points: Floats, width: float) -> list[str]:
    """Each decision with its posterior; in a narrow cell the posterior alone, or nothing."""
    low, high = analysis.window.x
    room = int(width / (high - low) * canvas.width / canvas.pixel_ratio / CHARACTER_WIDTH)
    if room < 5:
        return []
    belief = posterior(analysis.plane.density.log_density(points), analysis.priors)
    texts = []
    for cell, action in enumerate(decide(belief, analysis.loss.values).tolist()):
        name = analysis.loss.actions[action]
        if action >= len(analysis.classes):
            texts.append(shortened(name, room))
        elif room < 14:
            texts.append(f"{belief.probabilities[action, cell]:.2f}")
        else:
            chance = short_number(belief.probabilities[action, cell])
            texts.append(f"{shortened(name, room - 10)}: P = {chance}")
    return texts
