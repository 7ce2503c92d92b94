"""Each row's log densities under the fit to all other rows, without fitting once per row."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.theory.coding import Coding
from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.families import family_for
from bdr_workbench.theory.families.gaussian import SHAPES
from bdr_workbench.theory.families.nearest_neighbor import fit_neighbours
from bdr_workbench.theory.gaussian_downdate import held_out_gaussians
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rates import class_totals
from bdr_workbench.theory.rule import LOG_ZERO, floored, log_of_estimate
from bdr_workbench.theory.settings import Settings

# Log densities (class × row), and the rows at which the formula fails, which are fitted afresh.
HeldOut = tuple[Floats, Booleans] | None

_REFIT_WORK = 5e8  # rows fitted afresh × values in the sample
_GLANCE = 64


def held_out_log_density(sample: Sample, settings: Settings) -> Floats | None:
    """Class × row, as one refit per row would give. None where there is no closed form."""
    present = sample.counts > 0
    if len(sample.labels) < 3 or not len(sample.features):
        return None
    if not present.all():
        names = [name for name, count in zip(sample.classes, present, strict=True) if count]
        labels = (np.cumsum(present) - 1)[sample.labels]
        rest = Sample(sample.points, labels, names, sample.features, sample.categories)
        if (inner := held_out_log_density(rest, settings)) is None:
            return None
        padded = np.full((len(present), len(labels)), LOG_ZERO)
        padded[present] = inner
        return padded

    with np.errstate(all="ignore"):  # formulas that fail do so at the rows that are fitted afresh
        found = _by_formula(sample, settings)
    if found is None:
        return None
    logs, doubtful = found
    if (sample.counts == 1).any():
        doubtful |= sample.counts[sample.labels] == 1
    if doubtful.sum() * sample.points.size > _REFIT_WORK:
        return None
    for row in np.flatnonzero(doubtful):
        others = sample.rows(np.delete(np.arange(len(doubtful)), row))
        logs[:, row] = fit_density(others, settings).log_density(sample.points[[row]])[:, 0]
    return logs


def _by_formula(sample: Sample, settings: Settings) -> HeldOut:
    family = family_for(settings.model, sample)
    if family.tabular:
        return _FORMULAS[family.name](sample, settings)
    if not sample.is_numeric.any():
        return _tables(sample, settings)
    if family.name not in _FORMULAS or np.isnan(sample.numeric.points.min()):
        return None
    if (numeric := _FORMULAS[family.name](sample.numeric, settings)) is None:
        return None
    logs, doubtful = numeric[0], numeric[1] | _sole_exceptions(sample.numeric.points)
    if sample.is_numeric.all():
        return logs, doubtful
    tables = _tables(sample.categorical, settings)
    return None if tables is None else (floored(logs + tables[0]), doubtful | tables[1])


def _sole_exceptions(points: Floats) -> Booleans:
    """The rows without which some feature would be constant."""
    usual = np.sort(points[:3], axis=0)[1]
    suspects = np.flatnonzero((points[:_GLANCE] != usual).sum(axis=0) <= 1)
    differs = points[:, suspects] != usual[suspects]
    return np.asarray(differs[:, differs.sum(axis=0) == 1].any(axis=1))


def _tables(sample: Sample, settings: Settings) -> HeldOut:
    coding, count = Coding.of_sample(sample), len(sample.classes)
    logs, doubtful = np.zeros((count, len(sample.labels))), np.zeros(len(sample.labels), bool)
    for feature in np.flatnonzero(coding.sizes).tolist():
        size, labels = coding.sizes[feature], sample.labels.astype(np.intp)
        pairs = labels * (size + 1) + coding.of([feature]).cells(sample.points[:, [feature]])[:, 0]
        counts = np.bincount(pairs, minlength=count * (size + 1)).reshape(count, -1)[:, :-1]
        totals = counts.sum(axis=1)
        if not totals.all():
            return None
        # All rows of one class with one value are alike, so each such pair is worked out once.
        owners, values = np.nonzero(counts)
        own = np.arange(count)[:, None] == owners
        left = counts[:, values] - own
        smoothing = (left == 0).any(axis=0) | (not counts.all())
        added = smoothing if settings.smoothing is None else settings.smoothing
        table = log_of_estimate((left + added) / (totals[:, None] - own + added * size))
        if not (sample.is_numeric[feature] and coding.levels[feature].tolist() == [0, 1]):
            table[:, ~left.any(axis=0)] = 0.0  # a value that training lacks says nothing
        columns = np.full(count * (size + 1), len(owners))
        columns[owners * (size + 1) + values] = np.arange(len(owners))
        logs += np.pad(table, [(0, 0), (0, 1)]).take(columns[pairs], axis=1)
        if (totals == 1).any():
            doubtful |= (totals[labels] == 1) & (columns[pairs] < len(owners))
    return floored(logs), doubtful


def _joint_table(sample: Sample, settings: Settings) -> HeldOut:
    if not sample.complete.all():
        return None
    coding, added = Coding.of_sample(sample), settings.smoothing or 0.0
    logs = fit_density(sample, settings).log_density(sample.points)
    own = sample.labels, np.arange(len(sample.labels))
    totals = sample.counts[sample.labels] + added * coding.sizes.prod()
    counts = np.rint(np.exp(logs[own]) * totals - added)
    logs[own] = log_of_estimate((counts - 1 + added) / (totals - 1))
    cells = coding.cells(sample.points)
    return logs, (np.bincount(cells.ravel())[cells] == 1).any(axis=1)


def _rates(are_counts: bool, sample: Sample, settings: Settings) -> HeldOut:
    logs = fit_density(sample, settings).log_density(sample.points)
    varying = sample.highest > sample.lowest
    sums = class_totals(sample)[0][:, varying] + are_counts * (settings.smoothing or 0.0)
    if not (are_counts or sums.all()):
        return None
    doubtful = np.zeros(len(sample.labels), dtype=bool)
    for index, (total, n) in enumerate(zip(sums, sample.counts, strict=True)):
        rows = np.flatnonzero(sample.labels == index)
        values = sample.points[rows][:, varying]
        before, after = total / n, (total - values) / (n - 1)  # the means
        if are_counts:
            change = values * (log_of_estimate(after) - log_of_estimate(before)) + before - after
        else:
            change = np.log(before / after) + values / before - values / after
            doubtful[rows] = (after < 1e-4 * before).any(axis=1)
        logs[index, rows] = np.maximum(logs[index, rows] + change.sum(axis=1), LOG_ZERO)
    return logs, doubtful


def _neighbours(sample: Sample, settings: Settings) -> HeldOut:
    # An automatic k, and a metric that is estimated, would change with the row left out.
    if settings.k is None or settings.metric in ("standardized", "mahalanobis"):
        return None
    return fit_neighbours(sample, settings).held_out(), np.zeros(len(sample.labels), dtype=bool)


_FORMULAS: dict[str, Callable[[Sample, Settings], HeldOut]] = {
    **{name: partial(held_out_gaussians, shape) for name, shape in SHAPES.items()},
    "categorical": _tables,
    "joint-table": _joint_table,
    "exponential": partial(_rates, False),
    "poisson": partial(_rates, True),
    "nearest-neighbor": _neighbours,
}
