"""A family's density for the numeric features, times tables for the categorical ones."""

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
    return product(
        lambda: family.fit(sample.numeric, settings),
        lambda: fit_tables(sample.categorical, settings),
        sample.is_numeric,
    )
