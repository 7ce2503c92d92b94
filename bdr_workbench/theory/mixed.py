"""A family's density for the numeric features, times tables for the categorical ones."""

from dataclasses import replace

from bdr_workbench.theory.density import Density, Sample
from bdr_workbench.theory.families import family_for
from bdr_workbench.theory.product import product
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.tables import fit_tables


def fit_density(sample: Sample, settings: Settings) -> Density:
    """Estimate p(x|j) for every class."""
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
