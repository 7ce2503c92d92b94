"""Does the model fit? Densities over histograms, and the Q-Q plot."""

import numpy as np

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.fit_checks import checked_feature, distance_quantiles, histograms
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.charts import Chart, padded
from bdr_workbench.scenes.scene import Axis, Boxes, Canvas, Scene
from bdr_workbench.scenes.style import blend

_LANE = 0.88  # the part of its lane that a class fills


def histogram_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    feature, theme = analysis.dataset.features[checked_feature(analysis)], canvas.theme
    if (found := histograms(analysis)) is None:
        raise InputError("This feature has no values. Choose another.")
    chart, edges, ticks = Chart(theme), found.edges, []
    gap = np.diff(edges) * (0.12 if found.discrete else 0.03)
    for index, look in enumerate(parts.looks(analysis, analysis.classes, theme)):
        heights, expected, floor = found.heights[index], found.expected[index], -1.0 - index
        # A spike of the density must not flatten the bars.
        top = max(heights.max(), min(expected.max(), 2 * heights.max() or np.inf)) or 1.0
        roofs = floor + _LANE * heights / top
        sides = np.column_stack(
            [edges[:-1] + gap, edges[1:] - gap, np.full(len(gap), floor), roofs]
        )
        chart.layers.append(Boxes(sides, (blend(theme.paper, look.colour, 0.35),) * len(sides)))
        chart.curve("", [[edges[0], floor], [edges[-1], floor]], theme.rule, 1.0)
        fitted = np.column_stack([found.places, floor + np.minimum(_LANE * expected / top, 0.98)])
        (chart.dots if found.discrete else chart.curve)("", fitted, look.colour)
        ticks.append((floor + 0.4, shortened(look.name, 14)))
    return chart.scene(
        parts.feature_axis(feature, (float(edges[0]), float(edges[-1]))),
        Axis("", (-0.04 - len(ticks), 0.0), tuple(ticks[:: len(ticks) // 27 + 1])),
        f"{analysis.fitted.family.title}: each class's density of this feature "
        f"({'dots' if found.discrete else 'line'}) over its training rows (bars), scaled to fit.",
    )


def quantile_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    pairs, theme, chart = distance_quantiles(analysis), canvas.theme, Chart(canvas.theme)
    every = np.vstack(pairs)
    if not len(every):
        raise InputError("No class has a complete row in features that vary.")
    across = padded(every[:, 0])
    chart.guide("Gaussian", np.column_stack([across, across]), theme.faint_ink)
    for points, look in zip(pairs, parts.looks(analysis, analysis.classes, theme), strict=True):
        chart.dots(shortened(look.name, 32), points, look.colour, look.symbol or "circle")
    return chart.scene(
        Axis("distance expected of a Gaussian (χ quantile)", across),
        Axis("Mahalanobis distance from the class's mean", padded(every)),
        f"{analysis.fitted.family.title}, on the complete training rows. Points that bend above "
        "the line are heavy tails or outliers.",
    )
