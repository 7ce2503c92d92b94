"""A family's density for the numeric features, times tables for the categorical ones."""

from dataclasses import replace
from itertools import compress

import numpy as np

from bdr_workbench.theory.density import Density, Sample
from bdr_workbench.theory.families import family_for
from bdr_workbench.theory.partial import Partial
from bdr_workbench.theory.product import Constant, product
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.tables import fit_tables


def fit_density(sample: Sample, settings: Settings) -> Density:
    """Estimate p(x|j) for every class. One with no rows gets a density of zero."""
    if not sample.counts.all():
        return _fit_present(sample, settings)
    family = family_for(settings.model, sample)
    if family.tabular:
        return family.fit(sample, settings)
    if not sample.is_numeric.any():
        tables = fit_tables(sample, settings)
        note = f"“{family.title}” is for numeric features. With none, each has a table instead."
        return replace(tables, notes=(note, *tables.notes))
    return product(
        lambda: family.fit(sample.numeric, settings),
        lambda: fit_tables(sample.categorical, settings),
        sample.is_numeric,
    )


def _fit_present(sample: Sample, settings: Settings) -> Density:
    present = sample.counts > 0
    if not present.any():
        return Constant(np.full(len(sample.features), np.nan), len(present))
    labels, classes = (np.cumsum(present) - 1)[sample.labels], compress(sample.classes, present)
    inner = fit_density(replace(sample, labels=labels, classes=list(classes)), settings)
    return Partial(inner, present, inner.notes)
