"""The main plot: the rule on a plane of two features."""

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.shaping import ELLIPSE_DEVIATIONS
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.captions import correct_caption, points_caption, rule_caption, sentences
from bdr_workbench.scenes.cells import tiles
from bdr_workbench.scenes.closed_forms import drawn_window, hyperplane_overlay
from bdr_workbench.scenes.densities import densities_scene
from bdr_workbench.scenes.ghosts import ghost_overlay
from bdr_workbench.scenes.guides import probe_overlay
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import Canvas, Key, Layer, Line, Markers, Overlay, Scene, Steady
from bdr_workbench.scenes.shading import posterior_map, risk_map
from bdr_workbench.scenes.style import Look, Theme, blend
from bdr_workbench.scenes.trace import levels_in_view

_SHADING_CAPTIONS = {
    "posterior": "Class colours mix in proportion to the posteriors.",
    "risk": "Shading is the conditional risk of the decision.",
}


def regions_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    plane, theme = analysis.plane, canvas.theme
    if len(plane.axes) == 1:
        return densities_scene(analysis, canvas)

    window = drawn_window(analysis, canvas)
    grid = plane.grid(window, *canvas.grid_size)
    priors, loss, mode = analysis.priors, analysis.loss.values, analysis.view.show
    shading, scale = None, None
    if mode == "posterior":
        shading = posterior_map(grid, priors, parts.looks(analysis, analysis.classes, theme), theme)
    elif mode == "risk":
        shading, scale = risk_map(grid, priors, loss, theme)
    overlays = (
        _shapes(analysis, theme),
        ghost_overlay(analysis, window.y, theme),
        hyperplane_overlay(analysis, window, theme),
        probe_overlay(analysis, window.y, theme),
    )
    ink = blend(theme.ink, theme.paper, 0.2)
    layers: tuple[Layer, ...] = (
        RegionMap(grid, priors, loss, parts.tints(analysis, theme), ink, shading),
        *tiles(analysis, canvas),
        *parts.row_layers(analysis, theme),
        *(layer for overlay in overlays for layer in overlay.layers),
    )
    legend = parts.legend(analysis, theme, with_regions=shading is None)
    x, y = (
        parts.feature_axis(feature, limits, levels_in_view(plane.density, axis, limits))
        for axis, (feature, limits) in enumerate(
            zip(plane.features, (window.x, window.y), strict=True)
        )
    )
    caption = sentences(
        rule_caption(analysis),
        correct_caption(analysis),
        points_caption(analysis),
        _SHADING_CAPTIONS.get(mode, ""),
        *(overlay.caption for overlay in overlays),
    )
    keys = (*legend, *(key for overlay in overlays for key in overlay.keys))
    return Scene(x, y, layers, keys, caption, theme, scale)


def _shapes(analysis: Analysis, theme: Theme) -> Overlay:
    plane, looks = analysis.plane, parts.looks(analysis, analysis.classes, theme)
    if "shapes" in analysis.view.hidden or not any(plane.ellipses):
        return Overlay()
    shapes = plane.memo.get("shapes", (looks, theme), lambda: _ellipses(analysis, looks, theme))
    text = f"mean and {ELLIPSE_DEVIATIONS}σ ellipse"
    return Overlay([shapes], [Key(text, None, "plus", theme.paper, theme.ink, theme.faint_ink)])


def _ellipses(analysis: Analysis, looks: tuple[Look, ...], theme: Theme) -> Steady:
    circle = parts.circle(ELLIPSE_DEVIATIONS)
    ellipses, means = [], []
    for shape, look in zip(analysis.plane.ellipses, looks, strict=True):
        if shape:
            mean, covariance = shape
            # The Cholesky factor, written out so that a variance of zero flattens the ellipse.
            across = np.sqrt(covariance[0, 0])
            shear = covariance[0, 1] / across if across else 0.0
            factor = np.array([[across, 0], [shear, np.sqrt(max(covariance[1, 1] - shear**2, 0))]])
            ellipses.append(Line(mean + circle @ factor.T, blend(look.colour, theme.ink, 0.15)))
            means.append(Markers(mean[None, :], "plus", 15, look.colour, theme.ink, 1.3))
    return Steady((*ellipses, *means))
