"""The main plot for one feature: weighted densities, thresholds and a lane of rows per class."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import digits_to_tell_apart, short_number
from bdr_workbench.model.view import Range
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.captions import correct_caption, points_caption, rule_caption, sentences
from bdr_workbench.scenes.cells import cell_labels
from bdr_workbench.scenes.ghosts import ghost_overlay
from bdr_workbench.scenes.guides import probe_overlay
from bdr_workbench.scenes.own_rule import own_rule_overlay
from bdr_workbench.scenes.scene import Axis, Canvas, Layer, Line, Markers, Scene, Text, bands
from bdr_workbench.scenes.style import Theme
from bdr_workbench.scenes.trace import trace_of, weighted_densities

_MOST_NAMED_THRESHOLDS = 8


def densities_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    plane, theme, trace = analysis.plane, canvas.theme, trace_of(analysis)
    weighted, quantity = weighted_densities(analysis, trace)
    top = (1.3 if trace.cells else 1.18) * float(weighted.max()) or 1.0
    lanes = len(analysis.true_classes) + 1 if len(plane.drawn) or any(plane.ellipses) else 0.4
    depth = top * min(0.07 * lanes, 0.5)
    class_looks, tints = (
        parts.looks(analysis, analysis.classes, theme),
        parts.tints(analysis, theme),
    )
    edges, decisions = trace.intervals(analysis)
    is_continuous = plane.density.levels(0) is None

    own = own_rule_overlay(analysis, weighted, (-depth, top), theme)
    overlays = (
        own,
        ghost_overlay(analysis, (-depth, top), theme),
        probe_overlay(analysis, (-depth, top * (0.87 if trace.cells else 1)), theme),
    )
    layers: list[Layer] = [
        bands(edges, [tints[action] for action in decisions], (-depth, top)),
        Line(np.array([[edges[0], 0], [edges[-1], 0]]), theme.faint_ink, 0.8),
        *parts.row_layers(analysis, theme, depth),
        *trace.layers(weighted, class_looks, (0.0, top)),
        *thresholds(edges, (-depth, top), theme, named=is_continuous),
        *(cell_labels(analysis, canvas, trace.cells[0], top) if trace.cells else ()),
        *(layer for overlay in overlays for layer in overlay.layers),
    ]
    if "shapes" not in analysis.view.hidden:
        layers += [
            Markers(np.array([[ellipse[0][0], 0]]), "plus", 15, look.colour, theme.ink, 1.3)
            for ellipse, look in zip(plane.ellipses, class_looks, strict=True)
            if ellipse
        ]
    return Scene(
        parts.feature_axis(plane.features[0], analysis.window.x, trace.cells and trace.cells[0]),
        Axis(quantity, (-depth, top), parts.round_ticks(0, top)),
        tuple(layers),
        (*parts.legend(analysis, theme), *(key for overlay in overlays for key in overlay.keys)),
        sentences(
            rule_caption(analysis),
            "Lines mark its thresholds." if is_continuous else correct_caption(analysis),
            points_caption(analysis),
            *(overlay.caption for overlay in overlays),
        ),
        theme,
    )


def lane_depth(scene: Scene) -> float:
    """How far below zero the lanes of rows reach."""
    return -scene.y.limits[0]


def thresholds(edges: Floats, heights: Range, theme: Theme, named: bool = True) -> list[Layer]:
    span, inner = edges[-1] - edges[0], edges[1:-1].tolist()
    layers: list[Layer] = [parts.upright(x, heights, theme.ink, 1.2) for x in inner]
    if named and len(inner) <= _MOST_NAMED_THRESHOLDS:
        for number, x in enumerate(inner):
            shown = x if abs(x) > 1e-9 * span else 0.0
            text = short_number(shown, digits_to_tell_apart(x, span / 1000))
            # Alternating heights keep the names of close thresholds apart.
            at = (x, heights[1] - (heights[1] - heights[0]) * (0.035 + 0.045 * (number % 3)))
            layers.append(
                Text(at, text, theme.ink, "left" if x < edges[-1] - 0.12 * span else "right")
            )
    return layers
