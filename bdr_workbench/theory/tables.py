"""Discrete features as independent probability tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.caching import cached_property
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed
from bdr_workbench.theory.coding import Coding, Tabulated
from bdr_workbench.theory.density import ParameterTable, Sample, independent_grid
from bdr_workbench.theory.estimation import stand_in_notes
from bdr_workbench.theory.settings import Settings

MOST_TABLE_CELLS = 50_000_000  # over all classes
_BLOCK_CELLS = 2**15


@dataclass(frozen=True, eq=False)
class IndependentTables(Tabulated):
    """`probabilities` is class × cell: the features' tables side by side."""

    def log_density(self, points: Floats) -> Floats:
        result = np.empty((len(self.probabilities), len(points)))
        ones = np.ones(points.shape[1])
        for block in _blocks(points, _BLOCK_CELLS):
            cells = self.coding.cells(points[block])
            for logs, out in zip(self._logs, result, strict=True):
                np.matmul(logs.take(cells), ones, out=out[block])
        return result

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return independent_grid(self, xs, ys)

    def marginal(self, columns: Sequence[int]) -> "IndependentTables":
        tables = [self.probabilities[:, self.coding.span(index)] for index in columns]
        return IndependentTables(self.coding.of(columns), np.hstack(tables), typed=self.typed)

    def parameters(self, class_index: int) -> list[ParameterTable]:
        rows = [
            f"{feature}: {name}"
            for index, feature in enumerate(self.coding.features)
            for name in self.coding.names(index)
        ]
        values = self.probabilities[class_index, :, None]
        return [ParameterTable("Categories", rows, ["probability"], values)] * bool(rows)

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        points = np.full((count, len(self.coding.levels)), np.nan)
        for index, values in enumerate(self.coding.levels):
            if len(values):
                chances = self.probabilities[class_index, self.coding.span(index)]
                points[:, index] = generator.choice(values, count, p=chances)
        return points

    @cached_property
    def _logs(self) -> Floats:
        return np.pad(self.logarithm(self.probabilities), [(0, 0), (0, 1)])


def fit_tables(sample: Sample, settings: Settings) -> IndependentTables:
    coding = Coding.of_sample(sample)
    return count_tables(coding, sample, settings.smoothing)


def count_tables(
    coding: Coding, sample: Sample, smoothing: float | Floats | None
) -> IndependentTables:
    """`smoothing` is one number or one per feature; None adds 1 to a table with an empty cell."""
    class_count, width = len(sample.classes), int(coding.starts[-1]) + 1
    if class_count * width > MOST_TABLE_CELLS:
        raise InputError(
            f"Tables of {width - 1:,} values for {class_count} classes would take too much memory. "
            "Switch off the features with the most values."
        )
    tally = np.zeros(class_count * width)
    for block in _blocks(sample.points, max(_BLOCK_CELLS, len(tally))):
        cells = coding.cells(sample.points[block])
        cells += sample.labels[block, None].astype(np.intp) * width
        tally += np.bincount(cells.ravel("K"), minlength=len(tally))
    counts = tally.reshape(class_count, width)[:, :-1]
    owners = np.repeat(np.arange(len(coding.sizes)), coding.sizes)

    def totals(values: Floats) -> Floats:
        return np.array([np.bincount(owners, row, len(coding.sizes)) for row in values])

    unobserved = (totals(counts) == 0) & (totals(counts).sum(axis=0) > 0)
    notes = stand_in_notes(sample, unobserved)
    counts = np.where(unobserved[:, owners], counts.sum(axis=0), counts)
    if smoothing is None:
        smoothing = totals(1.0 * (counts == 0)).any(axis=0).astype(float)
        if smoothed := listed(compress(sample.features, smoothing)):
            notes.append(
                f"Some class lacks a category of {smoothed}, so 1 was added to those counts."
            )
    counts += np.broadcast_to(smoothing, len(coding.sizes))[owners]
    counts[totals(counts)[:, owners] == 0] = 1.0  # a feature that nobody shows
    return IndependentTables(coding, counts / totals(counts)[:, owners], tuple(notes))


def _blocks(points: Floats, cells: int) -> Iterator[slice]:
    step = max(16, cells // max(points.shape[1], 1))
    return (slice(start, start + step) for start in range(0, len(points), step))
