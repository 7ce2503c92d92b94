"""What several views share: looks, axes, points, rings and captions."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Feature
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.plane import Plane
from bdr_workbench.model.project import Range
from bdr_workbench.scenes.scene import Axis, Key, Markers
from bdr_workbench.scenes.style import Look, Theme, blend, looks_of, region_colour
from bdr_workbench.theory.scores import is_error

_MOST_CATEGORY_TICKS = 24


def looks(analysis: Analysis, names: tuple[str, ...], theme: Theme) -> tuple[Look, ...]:
    whole = analysis.data.whole
    return looks_of(names, whole.class_names + whole.unseen_classes, theme)


def feature_axis(feature: Feature, limits: Range) -> Axis:
    if feature.categories is None:
        return Axis(feature.name, limits)
    ticks = [
        (float(place), shortened(name, 16))
        for place, name in enumerate(feature.categories)
        if limits[0] <= place <= limits[1]
    ]
    return Axis(feature.name, limits, tuple(ticks[:: len(ticks) // _MOST_CATEGORY_TICKS + 1]))


def shortened(text: str, most: int) -> str:
    text = " ".join(text.splitlines())
    return text if len(text) <= most else text[: most - 1] + "…"


def marker_size(plane: Plane) -> float:
    return float(np.clip(8.0 * (300 / max(len(plane.drawn), 1)) ** 0.2, 4.5, 8.0))


def class_points(
    plane: Plane, positions: Floats, class_looks: tuple[Look, ...], theme: Theme
) -> list[Markers]:
    """One layer per class, with the rarest on top."""
    labels = plane.rows.labels[plane.drawn]
    layers = [
        Markers(
            positions[labels == index],
            look.symbol or "circle",
            marker_size(plane),
            look.colour,
            blend(look.colour, theme.paper, 0.85),
        )
        for index, look in enumerate(class_looks)
    ]
    return sorted(layers, key=lambda layer: -len(layer.points))


def error_rings(analysis: Analysis, positions: Floats, theme: Theme) -> Markers:
    plane = analysis.plane
    decisions = analysis.decide(plane.drawn_log_density)
    wrong = is_error(plane.rows.labels[plane.drawn], decisions, len(analysis.classes))
    size = marker_size(plane)
    return Markers(positions[wrong], "circle", 1.6 * size + 2, None, theme.ink, size / 6.5)


def selection_marks(analysis: Analysis, theme: Theme, y_scale: float = 1.0) -> list[Markers]:
    """Halos under the selected rows, whether or not the drawn sample holds them."""
    plane, selection = analysis.plane, analysis.view.gaze.selection
    if selection is None:
        return []
    positions = plane.selected_positions(selection) * [1, y_scale]
    size = 2.1 * marker_size(plane) + 2
    return [Markers(positions, "circle", size, theme.highlight, theme.ink, 0.5)]


def legend(analysis: Analysis, theme: Theme, with_regions: bool = True) -> list[Key]:
    unseen = analysis.true_classes[len(analysis.classes) :]
    keys = [
        Key(
            shortened(look.name, 32),
            region_colour(look, theme) if with_regions and look.name not in unseen else None,
            look.symbol,
            look.colour,
        )
        for look in looks(analysis, tuple(dict.fromkeys(analysis.loss.actions + unseen)), theme)
        if with_regions or look.symbol
    ]
    return [*keys, Key("wrong by this rule", symbol="circle", edge=theme.ink)]


def rule_caption(analysis: Analysis) -> str:
    """Which rule the picture shows."""
    plane, total = analysis.plane, len(analysis.dataset.features)
    names = " and ".join(shortened(name, 40) for name in plane.axes)
    if plane.is_whole:
        return f"{analysis.fitted.family.title}: the rule for {names}."
    return (
        f"{analysis.fitted.family.title}: the rule for {names} alone, "
        f"not the one for all {total:,} features."
    )


def points_caption(analysis: Analysis) -> str:
    plane = analysis.plane
    rows = f"{len(plane.placed):,} {analysis.split} rows"
    sampled = len(plane.drawn) < len(plane.placed)
    caption = (
        f"Points: a sample of {len(plane.drawn):,} of {rows}" if sampled else f"Points: {rows}"
    )
    if unplaced := len(plane.rows) - len(plane.placed):
        caption += f", without the {unplaced:,} that lack a value here"
    return caption + "."
