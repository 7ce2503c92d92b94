"""Marks for the user's own instruments: the section line and the probe."""

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.explanation import probe_position
from bdr_workbench.scenes.scene import Key, Layer, Line, Markers, Scene, Text
from bdr_workbench.scenes.style import Theme


def section_guide(analysis: Analysis, theme: Theme) -> tuple[Layer, ...]:
    if len(analysis.plane.axes) == 1:
        return ()
    ends = np.array(analysis.section)
    return (
        Line(ends, theme.faint_ink, 1.0, dashed=True),
        Markers(ends, "circle", 18, theme.paper, theme.ink, 1.2),
        *(Text(end, letter, theme.ink) for end, letter in zip(analysis.section, "AB", strict=True)),
    )


def probe_guide(analysis: Analysis, scene: Scene) -> tuple[Layer, ...]:
    """The probe on the main plot. A row with a missing value has no place there."""
    x, y = probe_position(analysis)
    if np.isnan([x, y]).any():
        return ()
    if len(analysis.plane.axes) == 1:
        return (_upright(x, scene.y.limits, scene.theme),)
    return (Markers(np.array([[x, y]]), "diamond", 17, None, scene.theme.probe, 2.0),)


def probe_key(analysis: Analysis, theme: Theme) -> Key:
    if len(analysis.plane.axes) == 1:
        return Key("probe", line=theme.probe)
    return Key("probe", symbol="diamond", edge=theme.probe)


def profile_probe_guide(analysis: Analysis, theme: Theme) -> tuple[Layer, ...]:
    """The probe on the posterior plot, when it lies on the section line."""
    probe = np.array(probe_position(analysis))
    if len(analysis.plane.axes) == 1:
        return () if np.isnan(probe[0]) else (_upright(probe[0], (0.0, 1.05), theme),)
    start, end = np.array(analysis.section)
    home = analysis.plane.home
    sizes = np.diff([home.x, home.y])[:, 0]
    along, offset = (end - start) / sizes, (probe - start) / sizes
    fraction = float(along @ offset / (along @ along or 1.0))
    on_line = np.hypot(*(offset - fraction * along)) < 1e-3
    return (_upright(fraction, (0.0, 1.05), theme),) if on_line else ()


def _upright(x: float, heights: tuple[float, float], theme: Theme) -> Line:
    return Line(np.array([[x, height] for height in heights]), theme.probe, 1.5)
