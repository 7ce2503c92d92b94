"""What exponential gaps and Poisson counts share: independent features with one rate each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted
from bdr_workbench.theory.density import Density, ParameterTable, Sample, Tables, independent_grid
from bdr_workbench.theory.estimation import stand_in_notes
from bdr_workbench.theory.rule import LOG_ZERO

_BLOCK_CELLS = 2**15


@dataclass(frozen=True, eq=False)
class Rates(Density):
    rates: Floats  # class × feature
    features: Sequence[str]
    notes: tuple[str, ...] = ()
    draws: int = 1  # it is the density of the mean of this many

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return independent_grid(self, xs, ys)

    def marginal(self, columns: Sequence[int]) -> Self:
        names = [self.features[index] for index in columns]
        return replace(self, rates=self.rates[:, list(columns)], features=names, notes=())

    def of_mean(self, n: int) -> Self:
        return replace(self, draws=self.draws * n)

    def _linear(
        self,
        points: Floats,
        slopes: Floats,
        intercepts: Floats,
        base: Callable[[Floats], tuple[Floats, Floats | None, Booleans]],
    ) -> Floats:
        """Σ slope × t(x) + intercept + h(x) over the observed features.

        `base` gives t(x), h(x) if there is one, and where x lies outside the support.
        """
        result = np.empty((len(slopes), len(points)))
        step = max(64, _BLOCK_CELLS // points.shape[1])
        ones = np.ones(points.shape[1])
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(points), step):
                block, out = points[start : start + step], result[:, start : start + step]
                missing = np.isnan(block)
                gaps = missing.any()
                statistic, common, outside = base(np.where(missing, 0.0, block) if gaps else block)
                np.matmul(slopes, statistic.T, out=out)
                out += intercepts @ ~missing.T if gaps else intercepts.sum(axis=1, keepdims=True)
                if common is not None:
                    out += (np.where(missing, 0.0, common) if gaps else common) @ ones
                np.fmax(out, LOG_ZERO, out=out)
                if outside.any():
                    out[:, outside.any(axis=1)] = -np.inf
        return result


def class_totals(sample: Sample) -> tuple[Floats, Floats, list[str]]:
    """Class × feature sums and numbers of observations, with notes."""
    shape = (len(sample.classes), len(sample.features))
    sums, counts = np.empty(shape), np.empty(shape)
    with np.errstate(over="ignore"):
        for index in range(shape[0]):
            values = sample.points[sample.labels == index]
            sums[index], counts[index] = np.ones(len(values)) @ values, len(values)
            if np.isnan(sums[index]).any():
                sums[index], counts[index] = np.nansum(values, axis=0), (values == values).sum(0)
        overall = sums.sum(axis=0)
    if huge := list(compress(sample.features, np.isinf(overall))):
        raise InputError(f"The values of {listed(huge)} are too large to add. Use larger units.")
    unobserved = counts == 0
    sums, counts = np.where(unobserved, overall, sums), np.where(unobserved, counts.sum(0), counts)
    return sums, counts, stand_in_notes(sample, unobserved)


def negative_features(sample: Sample) -> str:
    return listed(compress(sample.features, sample.is_numeric & (sample.lowest < 0)))


def rates_template(step: float, description: Sample) -> list[list[ParameterTable]]:
    shape = (len(description.features), 1)
    return [
        [ParameterTable("Rate λ", description.features, ["rate λ"], np.full(shape, step * (j + 1)))]
        for j in range(len(description.classes))
    ]


def build_rates(kind: type[Rates], description: Sample, tables: Tables) -> Rates:
    rates = np.array([own[0].values[:, 0] for own in tables])
    for name, own in zip(description.classes, rates, strict=True):
        if (own < 1e-150).any():
            raise InputError(f"A rate of {quoted(name)} is {own.min():g}. Make every rate above 0.")
    return kind(rates, description.features)
