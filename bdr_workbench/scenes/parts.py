"""What several views share: looks, axes, points, rings and legends."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets import Feature
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import digits_to_tell_apart, short_number
from bdr_workbench.model.view import Range
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.scene import Axis, Key, Layer, Line, Markers, Steady
from bdr_workbench.scenes.style import Colour, Look, Theme, blend, looks_of, region_colour
from bdr_workbench.theory.scores import is_error

_MOST_CATEGORY_TICKS = 24
_MANY_RINGS = 150


def looks(analysis: Analysis, names: tuple[str, ...], theme: Theme) -> tuple[Look, ...]:
    whole = analysis.data.whole
    return looks_of(
        names, whole.class_names + whole.unseen_classes, theme, analysis.project.colours
    )


def feature_axis(feature: Feature, limits: Range, levels: Floats | None = None) -> Axis:
    if feature.categories is None:
        if levels is None or len(levels) > _MOST_CATEGORY_TICKS // 2:
            return Axis(feature.name, limits)
        return Axis(feature.name, limits, tuple((x, short_number(x, 6)) for x in levels.tolist()))
    ticks = [
        (float(place), shortened(name, 16))
        for place, name in enumerate(feature.categories)
        if limits[0] <= place <= limits[1]
    ]
    return Axis(feature.name, limits, tuple(ticks[:: len(ticks) // _MOST_CATEGORY_TICKS + 1]))


def round_ticks(low: float, high: float, most: int = 6) -> tuple[tuple[float, str], ...]:
    power = 10.0 ** np.floor(np.log10((high - low) / most))
    step = next(power * f for f in (1, 2, 5, 10) if (high - low) / (power * f) <= most)
    values = (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).tolist()
    return tuple((at, short_number(at, digits_to_tell_apart(at, step))) for at in values)


def upright(
    x: float, heights: Range, colour: Colour, width: float = 1.5, dashed: bool = False
) -> Line:
    return Line(np.array([[x, height] for height in heights]), colour, width, dashed)


def circle(radius: float = 1.0, corners: int = 120) -> Floats:
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def marker_size(count: int) -> float:
    """In halves of a pixel, so that a growing cloud seldom changes its markers."""
    return round(2 * float(np.clip(8.0 * (300 / max(count, 1)) ** 0.2, 4.5, 8.0))) / 2


def class_points(
    positions: Floats, labels: Integers, class_looks: Sequence[Look], theme: Theme, size: float
) -> list[Markers]:
    """One layer per class, with the rarest on top."""
    layers = [
        Markers(
            positions[labels == index],
            look.symbol or "circle",
            size,
            look.colour,
            blend(look.colour, theme.paper, 0.85),
        )
        for index, look in enumerate(class_looks)
    ]
    return sorted(layers, key=lambda layer: -len(layer.points))


def rings(positions: Floats, size: float, theme: Theme) -> Markers:
    """Very many are drawn more lightly, or they would black out the points."""
    if len(positions) > _MANY_RINGS:
        return Markers(positions, "circle", 1.3 * size + 1, None, theme.faint_ink, 0.6)
    return Markers(positions, "circle", 1.6 * size + 2, None, theme.ink, size / 6.5)


def row_layers(analysis: Analysis, theme: Theme, y_scale: float = 1.0) -> list[Layer]:
    """The plane's rows: halos under the selected ones, and rings round those decided wrongly."""
    plane, view = analysis.plane, analysis.view
    if not len(plane.drawn):
        return []
    positions, labels = plane.drawn_positions * [1, y_scale], plane.rows.labels[plane.drawn]
    size, class_looks = marker_size(len(labels)), looks(analysis, analysis.true_classes, theme)
    layers: list[Layer] = []
    if selection := view.gaze.selection:
        selected = plane.chart.selected_positions(selection) * [1, y_scale]
        layers.append(Markers(selected, "circle", 2.1 * size + 2, theme.highlight, theme.ink, 0.5))
    if "points" not in view.hidden:
        layers.append(
            plane.chart.memo.get(
                "points",
                (class_looks, theme, y_scale),
                lambda: Steady(tuple(class_points(positions, labels, class_looks, theme, size))),
            )
        )
    if "errors" not in view.hidden:
        wrong = is_error(labels, analysis.decide(plane.drawn_log_density), len(analysis.classes))
        # Very many rings go under the points, whose colours they would otherwise hide.
        under = wrong.sum() > _MANY_RINGS and "points" not in view.hidden
        layers.insert(len(layers) - int(under), rings(positions[wrong], size, theme))
    return layers


def tints(analysis: Analysis, theme: Theme) -> tuple[Colour, ...]:
    """The colour of each action's region."""
    actions = looks(analysis, analysis.loss.actions, theme)
    plain = "regions" in analysis.view.hidden
    return tuple(theme.paper if plain else region_colour(look, theme) for look in actions)


def class_keys(analysis: Analysis, theme: Theme, with_regions: bool = True) -> list[Key]:
    unseen = analysis.true_classes[len(analysis.classes) :]
    return [
        Key(
            shortened(look.name, 32),
            region_colour(look, theme) if with_regions and look.name not in unseen else None,
            look.symbol,
            look.colour,
        )
        for look in looks(analysis, tuple(dict.fromkeys(analysis.loss.actions + unseen)), theme)
        if with_regions or look.symbol
    ]


def legend(analysis: Analysis, theme: Theme, with_regions: bool = True) -> list[Key]:
    hidden, plane = analysis.view.hidden, analysis.plane
    keys = class_keys(analysis, theme, with_regions and "regions" not in hidden)
    if "errors" in hidden or not len(plane.drawn):
        return keys
    rule = "this rule" if plane.kind == "alone" else "the rule on all features"
    return [*keys, Key(f"wrong by {rule}", symbol="circle", edge=theme.ink)]
