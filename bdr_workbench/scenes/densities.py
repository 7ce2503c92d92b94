"""The main plot for one feature: weighted densities, thresholds and a lane of rows per class."""

from functools import lru_cache

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import digits_to_tell_apart, short_number
from bdr_workbench.model.plane import Plane
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.scene import Axis, Canvas, Layer, Line, Scene, Steady, Text, bands
from bdr_workbench.scenes.style import Look, Theme, region_colour
from bdr_workbench.scenes.sweep import curve, sweep_of

THRESHOLD_ROUNDS = 4  # from a thousandth of the window to under a ten-billionth of it
_MOST_NAMED_THRESHOLDS = 8


def densities_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    plane, theme, sweep = analysis.plane, canvas.theme, sweep_of(analysis)
    feature = plane.features[0]
    densities = np.exp(sweep.log_density)
    weighted = densities * analysis.priors[:, None]
    top = 1.18 * float(weighted.max()) if weighted.max() > 1e-300 else 1.0
    depth = _depth(analysis, top)
    class_looks = parts.looks(analysis, analysis.true_classes, theme)
    actions = parts.looks(analysis, analysis.loss.actions, theme)
    edges, decisions = sweep.intervals(analysis, THRESHOLD_ROUNDS)

    layers: list[Layer] = [
        bands(edges, [region_colour(actions[a], theme) for a in decisions], (-depth, top)),
        Line(np.array([[edges[0], 0], [edges[-1], 0]]), theme.faint_ink, 0.8),
        *parts.selection_marks(analysis, theme, depth),
        _lanes(plane, class_looks, depth, theme),
        parts.error_rings(analysis, plane.drawn_positions * [1, depth], theme),
        *(
            Line(curve(sweep.positions, values, top), look.colour, 2.0)
            for values, look in zip(weighted, class_looks, strict=False)
        ),
        *_thresholds(edges, -depth, top, theme, named=feature.categories is None),
    ]
    quantity = "density" if feature.categories is None else "probability"
    return Scene(
        parts.feature_axis(feature, analysis.window.x),
        Axis(f"prior × {quantity}", (-depth, top), _ticks(top)),
        tuple(layers),
        tuple(parts.legend(analysis, theme)),
        f"{parts.rule_caption(analysis)} Lines mark its thresholds. "
        f"{parts.points_caption(analysis)}",
        theme,
    )


def lane_depth(scene: Scene) -> float:
    """How far below zero the lanes of rows reach."""
    return -scene.y.limits[0]


def _depth(analysis: Analysis, top: float) -> float:
    return top * min(0.05 * (len(analysis.true_classes) + 1), 0.5)


@lru_cache(maxsize=1)
def _lanes(plane: Plane, looks: tuple[Look, ...], depth: float, theme: Theme) -> Steady:
    return Steady(
        tuple(parts.class_points(plane, plane.drawn_positions * [1, depth], looks, theme))
    )


def _thresholds(edges: Floats, bottom: float, top: float, theme: Theme, named: bool) -> list[Layer]:
    span, inner = edges[-1] - edges[0], edges[1:-1].tolist()
    layers: list[Layer] = [Line(np.array([[x, bottom], [x, top]]), theme.ink, 1.2) for x in inner]
    if named and len(inner) <= _MOST_NAMED_THRESHOLDS:
        for number, x in enumerate(inner):
            shown = x if abs(x) > 1e-9 * span else 0.0
            text = short_number(shown, digits_to_tell_apart(x, span / 1000))
            # Alternating heights keep the names of close thresholds apart.
            at = (x, top * (0.96 - 0.055 * (number % 3)))
            layers.append(
                Text(at, text, theme.ink, "left" if x < edges[-1] - 0.12 * span else "right")
            )
    return layers


def _ticks(top: float) -> tuple[tuple[float, str], ...]:
    """Round values from zero up; the lanes below zero are no densities."""
    power = 10.0 ** np.floor(np.log10(top / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if top / (power * factor) <= 6)
    return tuple((value, short_number(value)) for value in np.arange(0, top, step).tolist())
