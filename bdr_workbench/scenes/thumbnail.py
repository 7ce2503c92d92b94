"""A rule's regions, small and with nothing else."""

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.view import Window
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.region_map import Pixels, RegionMap, packed
from bdr_workbench.scenes.style import Theme, blend

WIDTH, HEIGHT = 120, 72


def thumbnail(analysis: Analysis, window: Window, theme: Theme) -> Pixels:
    # Fitting inside the cached `density` would hold a lock that the main thread's fits need.
    _ = analysis.fitted.estimate
    plane, looks = analysis.plane, parts.looks(analysis, analysis.loss.actions, theme)
    colours = tuple(blend(theme.paper, look.colour, 0.5) for look in looks)
    if len(plane.axes) == 1:
        places = plane.density.snapped(np.linspace(*window.x, WIDTH)[:, None])
        palette = np.array(list(map(packed, colours)), dtype=np.uint32)
        return np.tile(palette[analysis.decide(plane.density.log_density(places))], (HEIGHT, 1))
    grid = plane.grid(window, WIDTH, HEIGHT)
    regions = RegionMap(grid, analysis.priors, analysis.loss.values, colours, theme.paper)
    return regions.pixels()[1 : HEIGHT + 1, 1 : WIDTH + 1]
