"""Why the rule decides as it does at the probed point."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Feature
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.project import Point
from bdr_workbench.theory.rule import conditional_risk, decide, posterior


@dataclass(frozen=True, eq=False)
class Explanation:
    """One value per class, then one risk per action."""

    subject: str
    priors: Floats
    log_likelihoods: Floats
    log_posteriors: Floats
    risks: Floats
    decision: int


def probed_row(analysis: Analysis) -> int | None:
    """The probed row's index among the judged rows, if it is one of them."""
    wanted = analysis.view.gaze.probed_row
    if wanted is None:
        return None
    index = int(np.searchsorted(analysis.rows.table_rows, wanted))
    found = index < len(analysis.rows) and analysis.rows.table_rows[index] == wanted
    return index if found else None


def probe_position(analysis: Analysis) -> Point:
    """Where the probe stands. Until the user clicks, that is the middle of the picture."""
    row, plane = probed_row(analysis), analysis.plane
    if row is not None:
        x, y = plane.positions(np.array([row]))[0].tolist()
        return x, y
    return analysis.view.gaze.probe or (sum(plane.home.x) / 2, sum(plane.home.y) / 2)


def explain(analysis: Analysis, all_features: bool = False) -> Explanation:
    """By the rule on the plane or, for a row, by the rule on all features."""
    row, plane = probed_row(analysis), analysis.plane
    density = plane.density
    if row is None:
        point = np.array(probe_position(analysis)[: len(plane.axes)])
    else:
        point = analysis.rows.values[row, plane.columns]
    subject = ", ".join(map(_feature_value, plane.features, point.tolist()))
    if row is not None:
        truth = analysis.true_classes[analysis.rows.labels[row]]
        if all_features:
            density, point = analysis.fitted.density, analysis.rows.values[row]
            subject = f"all {len(point)} features"
        subject = f"Row {analysis.rows.table_rows[row] + 1:,}, truly {truth}: {subject}"

    log_density = density.log_density(point[None, :])
    belief = posterior(log_density, analysis.priors)
    return Explanation(
        subject,
        analysis.priors,
        log_density[:, 0],
        belief.log[:, 0],
        conditional_risk(belief, analysis.loss.values)[:, 0],
        int(decide(belief, analysis.loss.values)[0]),
    )


def _feature_value(feature: Feature, value: float) -> str:
    if value != value:
        return f"{feature.name} missing"
    if feature.categories is None:
        return f"{feature.name} {short_number(value, 4)}"
    known = 0 <= round(value) < len(feature.categories)
    return f"{feature.name} {feature.categories[round(value)] if known else 'unknown'}"
