"""The posterior map and the risk map."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.numbers import short_number
from bdr_workbench.scenes.region_map import SHADING_STRIDE, Pixels, pack_channels
from bdr_workbench.scenes.scene import ColourScale
from bdr_workbench.scenes.style import Look, Theme, blend, to_rgb
from bdr_workbench.theory.grid import DensityGrid
from bdr_workbench.theory.rule import conditional_risk

POSTERIOR_TINT = 0.5


def posterior_map(grid: DensityGrid, priors: Floats, looks: Sequence[Look], theme: Theme) -> Pixels:
    """The classes' colours, mixed in the proportions of their posteriors."""
    colours = np.array([to_rgb(blend(theme.paper, look.colour, POSTERIOR_TINT)) for look in looks])
    bands = [
        pack_channels(colours.T.astype(np.float32) @ belief.probabilities)
        for belief in grid.posteriors(priors, SHADING_STRIDE)
    ]
    return np.concatenate(bands).reshape(-1, grid.shape[1] // SHADING_STRIDE)


def risk_map(
    grid: DensityGrid, priors: Floats, loss: Floats, theme: Theme
) -> tuple[Pixels, ColourScale]:
    """The conditional risk of the decision, from the least to the greatest in view."""
    beliefs = grid.posteriors(priors, SHADING_STRIDE)
    risks = np.concatenate([conditional_risk(belief, loss).min(axis=0) for belief in beliefs])
    # An infinite loss holds over the whole plane or nowhere on it.
    low, high = min(float(risks.min()), 0.0), float(risks.max())
    if np.isinf(high):
        low, levels = high, np.full(len(risks), 255)
    else:
        levels = ((risks - low) / (high - low or 1.0) * 255).astype(np.intp)
    stops = np.array([to_rgb(colour) for colour in theme.heat])
    places = np.linspace(0, len(stops) - 1, 256)
    ramp = np.array([np.interp(places, np.arange(len(stops)), channel) for channel in stops.T])
    pixels = pack_channels(ramp).take(levels).reshape(-1, grid.shape[1] // SHADING_STRIDE)
    scale = ColourScale("risk of the decision", short_number(low), short_number(high), theme.heat)
    return pixels, scale
