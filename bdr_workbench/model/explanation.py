"""Why the rule decides as it does at the probed point."""

import re
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Feature
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import exact_number, parse_number, short_number
from bdr_workbench.model.project import Point
from bdr_workbench.phrases import counted, listed
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.rule import conditional_risk, decide, is_zero, posterior


@dataclass(frozen=True, eq=False)
class Explanation:
    """One value per class, then one risk per action."""

    subject: str
    features: list[Feature]
    density: Density  # of one observation of those features
    point: Floats  # the observation, or the mean of several
    draws: int  # how many observations the likelihoods are for
    priors: Floats
    log_likelihoods: Floats
    log_posteriors: Floats
    risks: Floats
    decision: int


def probed_row(analysis: Analysis) -> int | None:
    """The probed row's index among the judged cases, if it is one of them."""
    wanted = analysis.view.gaze.probed_row
    if wanted is None:
        return None
    index = int(np.searchsorted(analysis.rows.table_rows, wanted))
    found = index < len(analysis.rows) and analysis.rows.table_rows[index] == wanted
    return index if found else None


def probe_position(analysis: Analysis) -> Point:
    """Where the probe stands. Until the user clicks, that is the middle of the picture."""
    row, plane, gaze = probed_row(analysis), analysis.plane, analysis.view.gaze
    if gaze.observations:
        return float(np.mean(gaze.observations)), 0.0
    if row is not None:
        x, y = plane.positions(np.array([row]))[0].tolist()
        return x, y
    return gaze.probe or (sum(plane.home.x) / 2, sum(plane.home.y) / 2)


def parse_observations(text: str, feature: Feature) -> tuple[float, ...]:
    """Values between spaces, semicolons or commas. Among spaces, 1,5 is one and a half."""
    if feature.categories is not None:
        names = [name.strip() for name in re.split(r"[,;\t\n]", text) if name.strip()]
        if unknown := [name for name in names if name not in feature.categories]:
            raise InputError(f"{listed(unknown[:1])} is not one of {listed(feature.categories)}.")
        return tuple(float(feature.categories.index(name)) for name in names)
    parts = [
        part.strip(",") for part in re.split(r"[\s;]+", text.strip(" \t\n[]()")) if part.strip(",")
    ]
    if len(parts) == 1 and re.fullmatch(r"\d+,\d+", parts[0]):
        raise InputError(f"“{parts[0]}” could be one number or two. Use a point, or add a space.")
    values = tuple(map(parse_number, parts[0].split(",") if len(parts) == 1 else parts))
    if not np.isfinite(values).all():
        raise InputError("An observation must be a finite number.")
    return values


def observations_text(values: tuple[float, ...], feature: Feature) -> str:
    if feature.categories is None:
        return " ".join(map(exact_number, values))
    return ", ".join(feature.categories[int(value)] for value in values)


def explain(analysis: Analysis, all_features: bool = False) -> Explanation:
    """By the rule on the plane or, for a row, by the rule on all features."""
    row, plane, typed = probed_row(analysis), analysis.plane, analysis.view.gaze.observations
    features, density, prefix = plane.features, plane.marginal, ""
    if typed:
        points = np.array(typed)[:, None]
        point, draws = points.mean(axis=0), len(typed)
        log_density = sum_by_group(density.log_density(points), np.zeros(draws, np.intp), 1)
    elif row is None:
        point = plane.density.snapped(np.array([probe_position(analysis)[: len(plane.axes)]]))[0]
        draws, log_density = plane.draws, plane.density.log_density(point[None, :])
    else:
        groups = analysis.cases.group_of
        draws = 1 if groups is None else int((groups == row).sum())
        point, log_density = analysis.rows.values[row, plane.columns], plane.log_density[:, [row]]
        if all_features:
            features, density = list(analysis.dataset.features), analysis.fitted.density
            point = analysis.rows.values[row]
            log_density = analysis.fitted.log_density(analysis.split)[:, [row]]
        number, truth = analysis.rows.table_rows[row] + 1, analysis.rows.labels[row]
        noun = "Row" if groups is None else "The group from row"
        prefix = f"{noun} {number:,}, truly {analysis.true_classes[truth]}: "

    belief = posterior(log_density, analysis.priors)
    return Explanation(
        prefix + _describe(features, point, draws),
        features,
        density,
        point,
        draws,
        analysis.priors,
        np.where(is_zero(log_density), -np.inf, log_density)[:, 0],
        belief.log[:, 0],
        conditional_risk(belief, analysis.loss.values)[:, 0],
        int(decide(belief, analysis.loss.values)[0]),
    )


def _describe(features: list[Feature], point: Floats, draws: int) -> str:
    several = counted(draws, "observation")
    if len(features) > 2:
        return f"{several} of " * (draws > 1) + f"all {len(features):,} features"
    if draws > 1 and any(feature.categories for feature in features):
        return several
    values = ", ".join(map(_feature_value, features, point.tolist()))
    return f"{several} with mean {values}" if draws > 1 else values


def _feature_value(feature: Feature, value: float) -> str:
    if value != value:
        return f"{feature.name} missing"
    if feature.categories is None:
        return f"{feature.name} {short_number(value, 4)}"
    known = 0 <= round(value) < len(feature.categories)
    return f"{feature.name} {feature.categories[round(value)] if known else 'unknown'}"
