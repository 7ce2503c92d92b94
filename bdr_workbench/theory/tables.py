"""Categorical features as independent probability tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.phrases import listed
from bdr_workbench.theory.density import Density, ParameterTable, Sample
from bdr_workbench.theory.rule import log_of_estimate
from bdr_workbench.theory.settings import Settings


@dataclass(frozen=True, eq=False)
class IndependentTables(Density):
    probabilities: Sequence[Floats]  # per feature, class × category; NaN if training lacks it
    features: Sequence[str]
    categories: Sequence[Sequence[str]]
    class_count: int
    notes: tuple[str, ...] = ()

    def log_density(self, points: Floats) -> Floats:
        result = np.zeros((self.class_count, len(points)))
        for table, column in zip(self.probabilities, points.T, strict=True):
            # A missing or unknown category says nothing; it reads an added column of ones.
            logs = log_of_estimate(
                np.column_stack([np.nan_to_num(table, nan=1.0), np.ones(len(table))])
            )
            codes = np.rint(column)
            known = (codes >= 0) & (codes < table.shape[1])
            result += logs.take(np.where(known, codes, -1).astype(np.intp), axis=1)
        return result

    def marginal(self, columns: Sequence[int]) -> "IndependentTables":
        return IndependentTables(
            [self.probabilities[index] for index in columns],
            [self.features[index] for index in columns],
            [self.categories[index] for index in columns],
            self.class_count,
        )

    def parameters(self, class_index: int) -> list[ParameterTable]:
        if not self.features:
            return []
        rows = [
            f"{feature}: {category}"
            for feature, categories in zip(self.features, self.categories, strict=True)
            for category in categories
        ]
        values = np.concatenate([table[class_index] for table in self.probabilities])
        return [ParameterTable("Categories", rows, ["probability"], values[:, None])]


def fit_tables(sample: Sample, settings: Settings) -> IndependentTables:
    class_count = len(sample.classes)
    categories = [names or () for names in sample.categories]
    tables, smoothed = [], []
    for feature, names, column in zip(sample.features, categories, sample.points.T, strict=True):
        known = ~np.isnan(column)
        cells = sample.labels[known].astype(np.intp) * len(names) + column[known].astype(np.intp)
        counts = np.bincount(cells, minlength=class_count * len(names)).astype(float)
        counts = counts.reshape(class_count, len(names))
        seen = counts.any(axis=0)
        smoothing = settings.smoothing
        if smoothing is None:
            smoothing = 0.0 if counts[:, seen].all() else 1.0
            smoothed += [feature] * bool(smoothing)
        counts[:, seen] += smoothing
        counts[~counts.any(axis=1)] = counts.sum(axis=0)  # a class that never shows the feature
        counts[:, seen] /= counts.sum(axis=1, keepdims=True)
        counts[:, ~seen] = np.nan
        tables.append(counts)
    notes = (
        (f"Some class lacks a category of {listed(smoothed)}, so 1 was added to those counts.",)
        if smoothed
        else ()
    )
    return IndependentTables(tables, sample.features, categories, class_count, notes)
