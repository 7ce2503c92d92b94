"""What a plot shows until the user moves it."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Feature
from bdr_workbench.model.view import Point, Range, Window
from bdr_workbench.theory.density import Density

_MARGIN = 0.08


def padded_range(feature: Feature, values: Floats, density: Density | None = None) -> Range:
    """Whole cells of a discrete feature, and none of what the feature's own density rules out."""
    if feature.categories is not None:
        return -0.5, max(len(feature.categories), 1) - 0.5
    low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)]).tolist()
    levels = density.levels(0) if density else None
    if levels is not None and len(levels) > 1:
        first, last = np.diff(levels)[[0, -1]].tolist()
        return low - first / 2, high + last / 2
    margin = _MARGIN * (high - low) or 0.1 * abs(low) or 1.0
    margin = max(margin, 1e-11 * abs(low))  # leaves every pixel a coordinate of its own
    start = low - margin
    if start < 0 <= low and density and density.log_density(np.array([[start]])).max() == -np.inf:
        start = 0.0
    return start, high + margin


def default_section(home: Window, centres: Sequence[Floats]) -> tuple[Point, Point]:
    """A line through the two centres that lie farthest apart."""
    low, high = np.array([home.x, home.y]).T
    ends = np.array([[0.1, 0.5], [0.9, 0.5]])
    means = (np.reshape(centres, (-1, 2)) - low) / (high - low)
    gaps = np.linalg.norm(means[:, None] - means, axis=2)
    if gaps.max(initial=0) > 0.02:
        pair = means[list(divmod(int(gaps.argmax()), len(means)))]
        centre, along = pair.mean(axis=0), (pair[1] - pair[0]) / gaps.max()
        # As far as it can run while both handles stay well inside the window.
        reach = (0.46 + np.outer([1, -1], np.sign(along) * (centre - 0.5))).clip(0)
        lengths = (reach / np.maximum(np.abs(along), 1e-9)).min(axis=1)
        ends = centre + np.outer(lengths * [-1, 1], along)
    (x0, y0), (x1, y1) = sorted((low + ends * (high - low)).tolist())
    return (x0, y0), (x1, y1)
