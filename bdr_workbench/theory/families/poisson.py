"""Poisson classes, for counts."""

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
from bdr_workbench.theory.rule import log_of_estimate
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.typed import build_mixed, mixed_template

_MOST_LEVELS = 100_000
_LARGEST_COUNT = 1e12  # beyond it, rounding in x log λ − log x! would show in the posteriors


@dataclass(frozen=True, eq=False)
class Poissons(Rates):
    """λˣ e^(−λ) / x!; n times the mean of n counts is Poisson with rate nλ."""

    @property
    def stepped(self) -> bool:
        return True

    def log_density(self, points: Floats) -> Floats:
        rates = self.draws * self.rates

        def base(means: Floats) -> tuple[Floats, Floats, Booleans]:
            totals = means if self.draws == 1 else means * self.draws
            counts = np.rint(totals)
            between = counts != totals
            if self.draws > 1:
                between = np.abs(totals - counts) > 1e-13 * counts  # a mean is rounded
            return counts, -_log_factorials(counts), between | (counts < 0)

        return self._linear(points, log_of_estimate(rates), -rates, base)

    def parameters(self, class_index: int) -> list[ParameterTable]:
        values = self.rates[class_index, :, None]
        return [ParameterTable("Rate λ", self.features, ["rate λ"], values)]

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        rates = self.draws * self.rates[class_index]
        if rates.max() > 1e18:
            raise InputError("Counts cannot be drawn at a rate above 1e18. Use a smaller one.")
        return generator.poisson(rates, (count, len(rates))) / self.draws

    def levels(self, feature_index: int) -> Floats:
        """The counts that hold all but a millionth of every class; of very many, an even choice."""
        rates = self.draws * self.rates[:, feature_index]
        reach = 5 * np.sqrt(rates) + 3
        low, high = max(np.floor((rates - reach).min()), 0), np.ceil((rates + reach).max())
        stride = max(np.ceil((high - low) / _MOST_LEVELS), 1)
        return np.asarray((low + stride * np.arange((high - low) // stride + 1)) / self.draws)

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        return np.maximum(np.rint(values * self.draws), 0) / self.draws


def _log_factorials(counts: Floats) -> Floats:
    from scipy.special import gammaln

    if counts.min() >= 0 and counts.max() < counts.size / 4:
        return np.asarray(gammaln(np.arange(counts.max() + 1) + 1).take(counts.astype(np.intp)))
    return np.asarray(gammaln(np.maximum(counts, 0) + 1))


def _fit(sample: Sample, settings: Settings) -> Poissons:
    sums, counts, notes = class_totals(sample)
    sums += settings.smoothing or 0.0
    if idle := listed(compress(sample.classes, (sums == 0).any(axis=1))):
        notes.append(
            f"A feature is always 0 in {idle}, so any other count has probability 0 there. "
            "Smoothing softens that."
        )
    return Poissons(sums / counts, sample.features, tuple(notes))


def _objection(sample: Sample) -> str | None:
    if names := listed(compress(sample.features, ~sample.is_whole)):
        return f"Counts are whole numbers, and there are fractions in {names}."
    if names := negative_features(sample):
        return f"A count cannot be negative, and there are negative values in {names}."
    if names := listed(compress(sample.features, sample.highest > _LARGEST_COUNT)):
        return f"The values of {names} are too large to be counts. Choose a Gaussian."
    return None


_template = partial(rates_template, 3.0)
POISSON = Family(
    "poisson",
    "Poisson (counts)",
    "Each feature is a count, with its own rate in each class.",
    ("smoothing",),
    partial(fit_varying, _fit),
    _objection,
    non_negative=True,
    discrete=True,
    template=partial(mixed_template, _template),
    build=partial(build_mixed, _template, partial(build_rates, Poissons)),
)
