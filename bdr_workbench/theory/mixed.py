"""A family's density for the numeric features, times tables for the categorical ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.theory.density import Density, ParameterTable, Sample, select_columns
from bdr_workbench.theory.families import family_for
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.tables import fit_tables


@dataclass(frozen=True, eq=False)
class Mixed(Density):
    numeric: Density
    tables: Density
    is_numeric: Booleans
    notes: tuple[str, ...] = ()

    def log_density(self, points: Floats) -> Floats:
        result = self.numeric.log_density(select_columns(points, np.flatnonzero(self.is_numeric)))
        result += self.tables.log_density(points[:, ~self.is_numeric])
        return result

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        across = self.marginal([0]).log_density(xs[:, None])
        up = self.marginal([1]).log_density(ys[:, None])
        return across[:, None, :] + up[:, :, None]

    def marginal(self, columns: Sequence[int]) -> Density:
        chosen = np.asarray(columns, dtype=np.intp)
        is_numeric = self.is_numeric[chosen]
        numeric = (np.cumsum(self.is_numeric) - 1)[chosen[is_numeric]]
        categorical = (np.cumsum(~self.is_numeric) - 1)[chosen[~is_numeric]]
        return _product(
            self.numeric.marginal(numeric.tolist()),
            self.tables.marginal(categorical.tolist()),
            is_numeric,
        )

    def parameters(self, class_index: int) -> list[ParameterTable]:
        tables = self.numeric.parameters(class_index) + self.tables.parameters(class_index)
        return [table for table in tables if table.values.size]


def fit_density(sample: Sample, settings: Settings) -> Density:
    """Estimate p(x|j) for every class."""
    is_numeric = np.array([categories is None for categories in sample.categories], dtype=bool)
    family = family_for(settings.model, sample)
    return _product(
        family.fit(sample.columns(np.flatnonzero(is_numeric).tolist()), settings),
        fit_tables(sample.columns(np.flatnonzero(~is_numeric).tolist()), settings),
        is_numeric,
    )


def _product(numeric: Density, tables: Density, is_numeric: Booleans) -> Density:
    if is_numeric.all():
        return numeric
    return Mixed(numeric, tables, is_numeric, numeric.notes + tables.notes)
