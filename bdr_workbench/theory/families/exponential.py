"""Exponential classes, for gaps and waiting times."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed
from bdr_workbench.theory.density import Family, ParameterTable, Sample
from bdr_workbench.theory.product import fit_varying
from bdr_workbench.theory.rates import (
    Rates,
    build_rates,
    class_totals,
    negative_features,
    rates_template,
)
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.typed import build_mixed, mixed_template


@dataclass(frozen=True, eq=False)
class Exponentials(Rates):
    """λ e^(−λτ); the mean of n gaps is Gamma with shape n and rate nλ."""

    def log_density(self, points: Floats) -> Floats:
        n, rates = self.draws, self.draws * self.rates

        def base(gaps: Floats) -> tuple[Floats, Floats | None, Booleans]:
            # A mean of exactly 0 is taken as the limit, where the rates still decide.
            powers = (n - 1) * np.log(np.maximum(gaps, 1e-300)) if n > 1 else None
            return gaps, powers, gaps < 0

        return self._linear(points, -rates, n * np.log(rates) - math.lgamma(n), base)

    def parameters(self, class_index: int) -> list[ParameterTable]:
        rates = self.rates[class_index]
        values = np.column_stack([rates, 1 / rates])
        return [ParameterTable("Rate λ", self.features, ["rate λ", "mean 1/λ"], values)]

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        scales = 1 / (self.draws * self.rates[class_index])
        return generator.gamma(self.draws, scales, (count, len(scales)))


def _fit(sample: Sample, settings: Settings) -> Exponentials:
    sums, counts, notes = class_totals(sample)
    if idle := listed(compress(sample.classes, (sums == 0).any(axis=1))):
        notes.append(
            f"A feature is always 0 in {idle}, which would make its rate infinite, so one gap of "
            "the overall mean length was added."
        )
        overall = sums.sum(axis=0) / counts.sum(axis=0)
        sums, counts = np.where(sums == 0, overall, sums), counts + (sums == 0)
    if tiny := listed(compress(sample.features, sums.min(axis=0) < 1e-290)):
        raise InputError(f"The values of {tiny} are too small to give a rate. Use smaller units.")
    return Exponentials(counts / sums, sample.features, tuple(notes))


def _objection(sample: Sample) -> str | None:
    if names := negative_features(sample):
        return f"A gap cannot be negative, and there are negative values in {names}."
    return None


_template = partial(rates_template, 1.0)
EXPONENTIAL = Family(
    "exponential",
    "Exponential (gaps)",
    "Each feature is a waiting time, with its own rate in each class.",
    (),
    partial(fit_varying, _fit),
    _objection,
    non_negative=True,
    template=partial(mixed_template, _template),
    build=partial(build_mixed, _template, partial(build_rates, Exponentials)),
)
