"""The probe: where it stands, and the observation that it makes."""

import re
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.datasets import Feature
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import exact_number, parse_number, short_number
from bdr_workbench.model.plane import by_name
from bdr_workbench.model.view import Point
from bdr_workbench.phrases import counted, listed, shortened
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.typed import LARGEST


@dataclass(frozen=True, eq=False)
class Observation:
    features: list[Feature]
    density: Density  # of each of `points`
    points: Floats  # draw × feature
    averaged: int = 1  # how many observations a point is the mean of
    subject: str = ""

    @cached_property
    def neighbours(self) -> Integers:
        """The training rows that speak for a single observation, if its model has such rows."""
        return self.density.neighbours(self.points[0]) if len(self.points) == 1 else np.arange(0)

    @cached_property
    def log_density(self) -> Floats:
        """Class × 1, with the rule's two kinds of zero kept apart."""
        together = np.zeros(len(self.points), np.intp)
        return sum_by_group(self.density.log_density(self.points), together, 1)


def probe_inputs(analysis: Analysis) -> tuple[object, ...]:
    """All that the probed observation depends on."""
    gaze = analysis.view.gaze
    place = (gaze.probe, gaze.probed_row, gaze.probed_values, gaze.observations)
    return (*analysis.plane_inputs, *place, gaze.all_features, analysis.pictures_a_row)


def probed_row(analysis: Analysis) -> int | None:
    """The probed row's index among the judged cases, if it is one of them."""
    gaze = analysis.view.gaze
    wanted = gaze.probed_row
    unpicked = 0 if analysis.pictures_a_row and not gaze.probed_values else None
    if wanted is None:
        return unpicked
    index = int(np.searchsorted(analysis.rows.table_rows, wanted))
    found = index < len(analysis.rows) and analysis.rows.table_rows[index] == wanted
    return index if found else unpicked


def is_placed(analysis: Analysis) -> bool:
    gaze = analysis.view.gaze
    return bool(gaze.probe or gaze.observations) or has_all_features(analysis)


def has_all_features(analysis: Analysis) -> bool:
    """Whether the probe has values of its own beyond the plotted ones."""
    return probed_row(analysis) is not None or bool(analysis.view.gaze.probed_values)


def probe_position(analysis: Analysis) -> Point:
    """Where the probe stands. Until the user clicks, that is the middle of the picture."""
    row, plane, gaze = probed_row(analysis), analysis.plane, analysis.view.gaze
    if gaze.observations:
        return float(np.mean(gaze.observations)), 0.0
    if row is not None:
        x, y = plane.chart.positions(np.array([row]))[0].tolist()
    elif gaze.probed_values:
        place = plane.chart.projection.coordinates(probe_values(analysis)[None])
        x, y = np.append(place, 0.0)[:2].tolist()
    else:
        middle = np.mean([plane.home.x, plane.home.y], axis=1)
        middle[: len(plane.axes)] = plane.density.snapped(middle[None, : len(plane.axes)])[0]
        x, y = gaze.probe or middle.tolist()
    return x, y


def probe_values(analysis: Analysis) -> Floats:
    """The probe among all features; NaN where it has no value."""
    if (row := probed_row(analysis)) is not None:
        return np.asarray(analysis.rows.values[row])
    if values := analysis.view.gaze.probed_values:
        return by_name(values, analysis.fitted, np.full(len(analysis.dataset.features), np.nan))
    return values_at(analysis, probe_position(analysis), analysis.plane.anchor)


def values_at(analysis: Analysis, position: Point, start: Floats) -> Floats:
    """A point among all features, moved along the plane to a position."""
    plane = analysis.plane
    coordinates = plane.density.snapped(np.array([position[: len(plane.axes)]]))[0]
    return plane.chart.projection.moved_to(start, coordinates)


def observation_at(analysis: Analysis, position: Point) -> Observation:
    """By the rule that colours the plane."""
    plane = analysis.plane
    point = plane.density.snapped(np.array([position[: len(plane.axes)]]))
    subject = _describe(plane.features, point[0], plane.draws)
    return Observation(plane.features, plane.density, point, plane.draws, subject)


def probed_observation(analysis: Analysis) -> Observation:
    return analysis.plane.memo.get("probe", probe_inputs(analysis), lambda: _observe(analysis))


def _observe(analysis: Analysis) -> Observation:
    plane, gaze, cases, row = (
        analysis.plane,
        analysis.view.gaze,
        analysis.cases,
        probed_row(analysis),
    )
    columns, density, prefix, averaged = plane.columns, plane.rule, "", 1
    if analysis.explains_all_features and has_all_features(analysis):
        columns, density = list(range(len(plane.anchor))), analysis.fitted.density
    if gaze.observations and row is None:
        points = np.array([values_at(analysis, (x, 0.0), plane.anchor) for x in gaze.observations])
        points[:, plane.chart.projection.columns[0]] = gaze.observations  # as typed, not snapped
    elif row is not None:
        points = cases.members.values[[row] if cases.group_of is None else cases.group_of == row]
        number, truth = analysis.rows.table_rows[row] + 1, analysis.rows.labels[row]
        noun = "Row" if cases.group_of is None else "The group from row"
        prefix = f"{noun} {number:,}, truly {analysis.true_classes[truth]}: "
    else:
        points = probe_values(analysis)[None]
        if plane.draws > 1 and (of_mean := density.of_mean(plane.draws)):
            density, averaged = of_mean, plane.draws
    features, points = [analysis.dataset.features[each] for each in columns], points[:, columns]
    mean = points.mean(axis=0) if row is None else analysis.rows.values[row, columns]
    subject = prefix + _describe(features, mean, len(points) * averaged)
    if len(points) * averaged != plane.draws and (gaze.observations or row is not None):
        subject += f" (the plot is for {counted(plane.draws, 'observation')})"
    return Observation(features, density, points, averaged, subject)


def parse_value(text: str, feature: Feature) -> float:
    """One value of a feature; NaN for none."""
    if not text.strip():
        return np.nan
    if feature.categories is not None:
        name = text if text in feature.categories else text.strip()
        if name not in feature.categories:
            raise InputError(f"{listed([name])} is not one of {listed(feature.categories)}.")
        return float(feature.categories.index(name))
    if not abs(value := parse_number(text)) <= LARGEST:
        raise InputError("A feature's value must be a number between -1e150 and 1e150.")
    return value


def parse_observations(text: str, feature: Feature) -> tuple[float, ...]:
    """Values between spaces, semicolons or commas. Among spaces, 1,5 is one and a half."""
    if feature.categories is not None:
        parts = re.split(r"[,;\t\n]", text)
    else:
        parts = [part.strip(",") for part in re.split(r"[\s;]+", text.strip(" \t\n[](),"))]
        if len(parts) == 1 and re.fullmatch(r"\d+,\d+", parts[0]):
            raise InputError(
                f"“{parts[0]}” could be one number or two. Use a point, or add a space."
            )
        parts = parts[0].split(",") if len(parts) == 1 else parts
    return tuple(parse_value(part, feature) for part in parts if part.strip())


def observations_text(values: tuple[float, ...], feature: Feature) -> str:
    if feature.categories is None:
        return " ".join(map(exact_number, values))
    return ", ".join(value_text(value, feature) for value in values)


def value_text(value: float, feature: Feature, digits: int = 4) -> str:
    if value != value:
        return "missing"
    if feature.categories is None:
        return short_number(value, digits)
    known = 0 <= round(value) < len(feature.categories)
    return feature.categories[round(value)] if known else "unknown"


def _describe(features: list[Feature], point: Floats, draws: int) -> str:
    several = counted(draws, "observation")
    if len(features) > 2:
        known, count = int((~np.isnan(point)).sum()), len(features)
        which = f"all {count:,}" if known == count else f"{known:,} of the {count:,}"
        return f"{several} of " * (draws > 1) + f"{which} features"
    if draws > 1 and any(feature.categories for feature in features):
        return several
    values = ", ".join(
        f"{shortened(feature.name, 30)} = {shortened(value_text(value, feature), 30)}"
        for feature, value in zip(features, point.tolist(), strict=True)
    )
    return f"{several} with mean {values}" if draws > 1 else values
