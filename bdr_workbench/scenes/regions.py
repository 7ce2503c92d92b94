"""The main plot: the rule on a plane of two features."""

from functools import lru_cache

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.plane import Plane
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.densities import densities_scene
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import Canvas, Key, Layer, Line, Markers, Scene, Steady
from bdr_workbench.scenes.shading import posterior_map, risk_map
from bdr_workbench.scenes.style import Look, Theme, blend, region_colour

ELLIPSE_DEVIATIONS = 2
_SHADING_CAPTIONS = {
    "regions": "",
    "posterior": " Class colours mix in proportion to the posteriors.",
    "risk": " Shading is the conditional risk of the decision.",
}


def regions_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    plane, theme, window = analysis.plane, canvas.theme, analysis.window
    if len(plane.axes) == 1:
        return densities_scene(analysis, canvas)

    grid = plane.grid(window, canvas.width, canvas.height)
    priors, loss, mode = analysis.priors, analysis.loss.values, analysis.view.show
    shading, scale = None, None
    if mode == "posterior":
        shading = posterior_map(grid, priors, parts.looks(analysis, analysis.classes, theme), theme)
    elif mode == "risk":
        shading, scale = risk_map(grid, priors, loss, theme)
    actions = parts.looks(analysis, analysis.loss.actions, theme)
    colours = tuple(region_colour(look, theme) for look in actions)
    layers: tuple[Layer, ...] = (
        RegionMap(grid, priors, loss, colours, blend(theme.ink, theme.paper, 0.2), shading),
        *parts.selection_marks(analysis, theme),
        _points_and_shapes(plane, parts.looks(analysis, analysis.true_classes, theme), theme),
        parts.error_rings(analysis, plane.drawn_positions, theme),
    )
    legend = parts.legend(analysis, theme, with_regions=mode == "regions")
    if plane.density.ellipsoid(0):
        text = f"mean and {ELLIPSE_DEVIATIONS}σ ellipse"
        legend.append(Key(text, None, "plus", theme.paper, theme.ink, theme.faint_ink))
    return Scene(
        parts.feature_axis(plane.features[0], window.x),
        parts.feature_axis(plane.features[1], window.y),
        layers,
        tuple(legend),
        f"{parts.rule_caption(analysis)} {parts.points_caption(analysis)}{_SHADING_CAPTIONS[mode]}",
        theme,
        scale,
    )


@lru_cache(maxsize=1)
def _points_and_shapes(plane: Plane, looks: tuple[Look, ...], theme: Theme) -> Steady:
    angles = np.linspace(0, 2 * np.pi, 181)
    circle = ELLIPSE_DEVIATIONS * np.array([np.cos(angles), np.sin(angles)])
    ellipses, means = [], []
    for index, look in enumerate(looks[: len(plane.dataset.class_names)]):
        if shape := plane.density.ellipsoid(index):
            mean, covariance = shape
            # The Cholesky factor, written out so that a variance of zero flattens the ellipse.
            across = np.sqrt(covariance[0, 0])
            shear = covariance[0, 1] / across if across else 0.0
            factor = np.array([[across, 0], [shear, np.sqrt(max(covariance[1, 1] - shear**2, 0))]])
            ellipses.append(Line(mean + (factor @ circle).T, blend(look.colour, theme.ink, 0.15)))
            means.append(Markers(mean[None, :], "plus", 15, look.colour, theme.ink, 1.3))
    points = parts.class_points(plane, plane.drawn_positions, looks, theme)
    return Steady((*points, *ellipses, *means))
