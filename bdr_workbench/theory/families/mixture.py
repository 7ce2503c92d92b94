"""A mixture of Gaussians for each class."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, quoted
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Density, Family, ParameterTable, Sample
from bdr_workbench.theory.estimation import RESCUE_SHRINKAGE, class_moments, log_sum, thinned
from bdr_workbench.theory.families.gaussian import (
    FULL,
    MOST_COVARIANCE_CELLS,
    fit_gaussians,
    memory_objection,
)
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.product import fit_varying
from bdr_workbench.theory.rule import LOG_ZERO
from bdr_workbench.theory.settings import Settings

_MOST_AUTOMATIC = 8
_PATIENCE = 2  # numbers of components that fail to improve BIC before the search stops
_RIDGE = 1e-3  # of the class's variances; keeps a component from collapsing on repeated values
_BLOCK_CELLS = 2**17


@dataclass(frozen=True, eq=False)
class Mixtures(Density):
    weights: Sequence[Floats]  # per class
    components: Sequence[Gaussians]  # per class; its components stand where classes usually do
    notes: tuple[str, ...] = ()

    @property
    def slow(self) -> bool:
        return True

    def log_density(self, points: Floats) -> Floats:
        result = np.empty((len(self.weights), len(points)))
        for weights, components, out in zip(self.weights, self.components, result, strict=True):
            step = _BLOCK_CELLS // len(weights)
            for start in range(0, len(points), step):
                block = slice(start, start + step)
                out[block] = _mixed(weights, components.log_density(points[block]))
        return result

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        result = np.empty((len(self.weights), len(ys), len(xs)))
        for weights, components, out in zip(self.weights, self.components, result, strict=True):
            step = max(1, _BLOCK_CELLS // (len(weights) * len(xs)))
            for start in range(0, len(ys), step):
                band = slice(start, start + step)
                out[band] = _mixed(weights, components.log_density_on_grid(xs, ys[band]))
        return result

    def marginal(self, columns: Sequence[int]) -> "Mixtures":
        return Mixtures(self.weights, [each.marginal(columns) for each in self.components])

    def parameters(self, class_index: int) -> list[ParameterTable]:
        weights = self.weights[class_index]
        names = [f"component {number + 1}" for number in range(len(weights))]
        return [ParameterTable("Weights", names, ["weight"], weights[:, None])] + [
            replace(table, title=f"{table.title}, {name}")
            for index, name in enumerate(names)
            for table in self.components[class_index].parameters(index)
        ]

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        counts = generator.multinomial(count, self.weights[class_index])
        draws = [
            self.components[class_index].sample(*each, generator) for each in enumerate(counts)
        ]
        return generator.permutation(np.vstack(draws))


def _mixed(weights: Floats, logs: Floats) -> Floats:
    if len(weights) == 1:
        return np.asarray(logs[0])
    logs += np.log(weights).reshape(-1, *[1] * (logs.ndim - 1))
    return np.maximum(log_sum(logs, axis=0), LOG_ZERO)


def _fit(sample: Sample, settings: Settings) -> Mixtures:
    size = len(sample.features)
    if len(sample.classes) * (settings.components or 1) * size**2 > MOST_COVARIANCE_CELLS:
        raise InputError("So many covariances would take too much memory. Use fewer components.")
    # One component is the Gaussian model, which copes with gaps and with singular classes.
    single = fit_gaussians(FULL, sample, Settings())
    overall = class_moments(sample)[2]
    fewer, thinning = thinned(sample)
    weights, components, notes, left_out = [], [], [], 0
    for index, name in enumerate(sample.classes):
        rows = fewer.points[(fewer.labels == index) & fewer.complete]
        mean, covariance = single.means[index], single.covariances[index]
        standard = (rows - mean) / covariance.deviations
        singular = (
            len(rows) <= size
            or Covariance(standard.T @ standard / len(rows)).is_singular()
            or not np.ptp(rows, axis=0).all()
        )
        # A singular class gets the same floor under its variances as a single Gaussian would.
        scales = np.sqrt(overall) if singular else covariance.deviations
        ridge = RESCUE_SHRINKAGE if singular else _RIDGE
        found = _search((rows - mean) / scales, ridge, settings.components)
        if found is None:
            weights.append(np.ones(1))
            components.append(replace(single, means=mean[None], covariances=(covariance,)))
        else:
            order = np.argsort(-found.weights_, kind="stable")
            matrices = found.covariances_[order] * np.outer(scales, scales)
            weights.append(found.weights_[order] / found.weights_.sum())
            means = mean + found.means_[order] * scales
            components.append(
                replace(single, means=means, covariances=tuple(map(Covariance, matrices)))
            )
            left_out += int((~sample.complete[sample.labels == index]).sum())
            if not found.converged_:
                notes.append(f"EM had not settled for {quoted(name)}, so its fit is approximate.")
    if left_out:
        notes.append(f"EM left out {counted(left_out, 'row')} with missing values.")
    notes += _choice_notes(sample, [len(each) for each in weights], settings.components)
    return Mixtures(weights, components, (*single.notes, *thinning, *notes))


def _choice_notes(sample: Sample, counts: list[int], wanted: int | None) -> list[str]:
    chosen = [
        f"{n} for {quoted(name)}"
        for name, n in zip(sample.classes, counts, strict=True)
        if n != wanted
    ]
    lead = (
        "Components chosen by BIC"
        if wanted is None
        else "Too few different rows, so fewer components"
    )
    return [f"{lead}: {', '.join(chosen[:12])}{', …' * (len(chosen) > 12)}."] * bool(chosen)


def _search(rows: Floats, ridge: float, wanted: int | None) -> Any:
    """The wanted or the best mixture of standardised rows; None for a single Gaussian."""
    # Unless asked, no component gets fewer rows on average than twice what its covariance needs.
    most = wanted or min(_MOST_AUTOMATIC, len(rows) // (2 * rows.shape[1] + 2))
    if most > 1:
        most = min(most, len(np.unique(rows, axis=0)))
    if most <= 1:
        return None
    if wanted:
        return _expectation_maximisation(rows, most, ridge)
    best, least, chosen = None, _expectation_maximisation(rows, 1, ridge).bic(rows), 1
    for count in range(2, most + 1):
        if count > chosen + _PATIENCE:
            break
        found = _expectation_maximisation(rows, count, ridge)
        if (bic := found.bic(rows)) < least:
            best, least, chosen = found, bic, count
    return best


@cache
def _threads() -> Any:
    """Finding the thread pools is slow, so it is done once, after scikit-learn has loaded them."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _expectation_maximisation(rows: Floats, count: int, ridge: float) -> Any:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    # The k-means start gains nothing from threads, and stalls when a core is busy.
    with (
        _threads().limit(limits=1, user_api="openmp"),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return GaussianMixture(count, reg_covar=ridge, max_iter=200, random_state=0).fit(rows)


MIXTURE = Family(
    "mixture",
    "Gaussian mixture",
    "Each class is a weighted sum of Gaussians, so it can have several clusters.",
    ("components",),
    partial(fit_varying, _fit),
    partial(memory_objection, FULL),
    slow=True,
)
