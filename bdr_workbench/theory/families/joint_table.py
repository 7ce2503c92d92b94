"""One probability for every combination of the features' values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.theory.coding import Coding, Tabulated, levels_objection
from bdr_workbench.theory.density import Family, ParameterTable, Sample, Tables
from bdr_workbench.theory.estimation import (
    by_observed_features,
    complete_rows,
    incomplete_objection,
)
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.typed import (
    checked,
    starting_probabilities,
    typed_coding,
    typed_probabilities,
)

MOST_CELLS = 100_000  # in one class's table
_MOST_FEATURES = 30  # NumPy limits an array's dimensions
_REMEDY = "Use fewer features, or choose independent tables."


@dataclass(frozen=True, eq=False)
class JointTable(Tabulated):
    """`probabilities` has an axis for the classes, then one for each feature."""

    def log_density(self, points: Floats) -> Floats:
        cells = self.coding.cells(points)
        codes = np.where(cells == self.coding.starts[-1], np.nan, cells - self.coding.starts[:-1])

        def look_up(columns: list[int], known: Floats) -> Floats:
            table = self._summed(columns)
            flat = np.ravel_multi_index(tuple(known.T.astype(np.intp)), table.shape[1:])
            return np.asarray(self.logarithm(table.reshape(len(table), -1)).take(flat, axis=1))

        return by_observed_features(codes, len(self.probabilities), look_up)

    def marginal(self, columns: Sequence[int]) -> "JointTable":
        return JointTable(self.coding.of(columns), self._summed(columns), typed=self.typed)

    def parameters(self, class_index: int) -> list[ParameterTable]:
        return [_laid_out(self.coding, self.probabilities[class_index])]

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        table = self.probabilities[class_index]
        codes = np.unravel_index(generator.choice(table.size, count, p=table.ravel()), table.shape)
        return np.column_stack(list(map(np.take, self.coding.levels, codes)))

    def _summed(self, columns: Sequence[int]) -> Floats:
        kept = [0, *(column + 1 for column in columns)]
        others = tuple(axis for axis in range(self.probabilities.ndim) if axis not in kept)
        summed = self.probabilities.sum(axis=others, keepdims=True).transpose(*kept, *others)
        return np.asarray(summed.reshape(summed.shape[: len(kept)]))


def _laid_out(coding: Coding, probabilities: Floats) -> ParameterTable:
    """The last feature across, and every combination of the others down."""
    names = [
        [f"{feature}: {name}" for name in coding.names(index)]
        for index, feature in enumerate(coding.features)
    ]
    columns = names.pop() if len(names) > 1 else ["probability"]
    rows = [", ".join(combination) for combination in product(*names)]
    return ParameterTable("Joint table", rows, columns, probabilities.reshape(len(rows), -1))


def count_jointly(coding: Coding, sample: Sample, smoothing: float) -> JointTable:
    sample, notes = complete_rows(sample)
    shape = (len(sample.classes), *coding.sizes.tolist())
    codes = coding.cells(sample.points) - coding.starts[:-1]
    flat = np.ravel_multi_index((sample.labels, *codes.T), shape)
    counts = np.bincount(flat, minlength=math.prod(shape)).reshape(shape[0], -1) + float(smoothing)
    if empty := int((~counts.any(axis=0)).sum()):
        notes.append(
            f"No row falls in {empty:,} of the {counts.shape[1]:,} cells; the priors decide there."
        )
    probabilities = counts / counts.sum(axis=1, keepdims=True)
    return JointTable(coding, probabilities.reshape(shape), tuple(notes))


def _fit(sample: Sample, settings: Settings) -> JointTable:
    return count_jointly(Coding.of_sample(sample), sample, settings.smoothing or 0.0)


def _size_objection(coding: Coding) -> str | None:
    cells = math.prod(coding.sizes.tolist())
    if cells > MOST_CELLS:
        return f"Its table would have {cells:,} cells, and the limit is {MOST_CELLS:,}. {_REMEDY}"
    return None


def _objection(sample: Sample) -> str | None:
    if len(sample.features) > _MOST_FEATURES:
        return f"A table over {len(sample.features):,} features has too many cells. {_REMEDY}"
    return (
        levels_objection(sample)
        or _size_objection(Coding.of_sample(sample))
        or incomplete_objection(sample)
    )


def _template(description: Sample) -> list[list[ParameterTable]]:
    if objection := _objection(description):
        raise InputError(objection)
    coding, count = typed_coding(description), len(description.classes)
    size = math.prod(coding.sizes.tolist())
    return [[_laid_out(coding, starting_probabilities(size, j, count))] for j in range(count)]


def _build(description: Sample, tables: Tables) -> JointTable:
    coding, tables = typed_coding(description), checked(description, tables, _template(description))
    rows = list(map(typed_probabilities, description.classes, [own[0] for own in tables]))
    return JointTable(coding, np.reshape(rows, (len(rows), *coding.sizes)), typed=True)


JOINT_TABLE = Family(
    "joint-table",
    "Joint table",
    "Each class has a probability for every combination of the features' values.",
    ("smoothing",),
    _fit,
    _objection,
    tabular=True,
    discrete=True,
    template=_template,
    build=_build,
)
