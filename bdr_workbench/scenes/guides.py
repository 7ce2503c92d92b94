"""Marks for the user's own instruments: the section line, the probe and the handles."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.probe import is_placed, probe_position, probed_observation
from bdr_workbench.model.view import Range
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.scene import Key, Layer, Line, Markers, Overlay, Text
from bdr_workbench.scenes.style import Theme

_MOST_NEIGHBOURS = 100


def section_guide(analysis: Analysis, theme: Theme) -> tuple[Layer, ...]:
    if len(analysis.plane.axes) == 1 or "section" in analysis.view.hidden:
        return ()
    ends = np.array(analysis.section)
    return (
        Line(ends, theme.faint_ink, 1.0, dashed=True),
        Markers(ends, "circle", 18, theme.paper, theme.ink, 1.2),
        *(Text(end, letter, theme.ink) for end, letter in zip(analysis.section, "UV", strict=True)),
    )


def probe_overlay(analysis: Analysis, heights: Range, theme: Theme) -> Overlay:
    """A probe that the user has placed, with the rows that vote there."""
    if not is_placed(analysis) or "probe" in analysis.view.hidden:
        return Overlay()
    mark, voters = probe_mark(analysis, heights, theme), _neighbours(analysis, heights, theme)
    return Overlay((*voters.layers, *mark.layers), (*mark.keys, *voters.keys))


def probe_mark(analysis: Analysis, heights: Range, theme: Theme) -> Overlay:
    """A row with a missing value has no place on the plot."""
    x, y = probe_position(analysis)
    if np.isnan([x, y]).any() or "probe" in analysis.view.hidden:
        return Overlay()
    if len(analysis.plane.axes) == 1:
        return Overlay([parts.upright(x, heights, theme.probe)], [Key("probe", line=theme.probe)])
    return probe_diamond(np.array([x, y]), theme)


def probe_diamond(place: Floats, theme: Theme) -> Overlay:
    mark = Markers(place[None], "diamond", 17, None, theme.probe, 2.0)
    return Overlay([mark], [Key("probe", symbol="diamond", edge=theme.probe)])


def _neighbours(analysis: Analysis, heights: Range, theme: Theme) -> Overlay:
    rows = probed_observation(analysis).neighbours[:_MOST_NEIGHBOURS]
    if not len(rows) or analysis.fitted.is_stand_in:
        return Overlay()
    plane, training = analysis.plane, analysis.dataset.training
    places, labels = (
        plane.chart.projection.coordinates(training.values[rows]),
        training.labels[rows],
    )
    probe = np.array(probe_position(analysis))
    if len(plane.axes) == 1:
        places = np.column_stack([places, -heights[0] * plane.chart.lanes(labels)])
        probe[1] = 0
    looks = parts.looks(analysis, analysis.classes, theme)
    layers: list[Layer] = [
        *(
            Line(np.array([probe, place]), theme.probe, 1.0)
            for place in places[: len(rows) * np.isfinite(probe).all()]
        ),
        Markers(places, "circle", 15, theme.paper, theme.probe, 1.3),
        *parts.class_points(places, labels, looks, theme, 8),
    ]
    return Overlay(layers, [Key("its neighbours", symbol="circle", edge=theme.probe)])


def profile_probe_guide(analysis: Analysis, heights: Range, theme: Theme) -> tuple[Layer, ...]:
    """The probe on the lower plot, when it lies on the section line."""
    probe = np.array(probe_position(analysis))
    if len(analysis.plane.axes) == 1 or "probe" in analysis.view.hidden:
        return tuple(probe_mark(analysis, heights, theme).layers)
    start, end = np.array(analysis.section)
    sizes = np.diff([analysis.window.x, analysis.window.y])[:, 0]
    along, offset = (end - start) / sizes, (probe - start) / sizes
    fraction = float(along @ offset / (along @ along or 1.0))
    on_line = np.hypot(*(offset - fraction * along)) < 1e-3
    return (parts.upright(fraction, heights, theme.probe),) if on_line else ()


def handle_guide(analysis: Analysis, handles: dict[str, Floats], theme: Theme) -> list[Layer]:
    """`handles` gives each class's as places on the plane."""
    return [
        Markers(handles[look.name], "square", 10, theme.paper, look.colour, 2.0)
        for look in parts.looks(analysis, tuple(handles), theme)
    ]
