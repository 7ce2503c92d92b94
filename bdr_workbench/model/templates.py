"""For image data: each class's mean, and what a row is nearest to."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.probe import probed_row

_BLOCK = 512


@dataclass(frozen=True, eq=False)
class Match:
    row: int  # among the judged cases
    means: Floats  # class × pixel
    distances: Floats  # to each mean
    neighbour: int  # among the training rows; never the row itself
    neighbour_distance: float


def has_match(analysis: Analysis) -> bool:
    return analysis.data.memo.has("match", (analysis.split, probed_row(analysis) or 0))


def match_of(analysis: Analysis) -> Match:
    """For the probed row, or else the first. Distances are Euclidean, over the pixels present."""
    data, row = analysis.data, probed_row(analysis) or 0
    sample, point = data.sample, analysis.rows.values[row]

    def mean(index: int) -> Floats:
        pixels = sample.of_class(index)
        return np.asarray(np.nansum(pixels, axis=1) / np.maximum((pixels == pixels).sum(axis=1), 1))

    def distances(points: Floats) -> Floats:
        blocks = np.split(points, range(_BLOCK, len(points), _BLOCK))
        return np.concatenate([np.sqrt(np.nansum((b - point) ** 2, axis=1)) for b in blocks])

    def match() -> Match:
        means = data.memo.get(
            "means", (), lambda: np.array([*map(mean, range(len(sample.classes)))])
        )
        to_rows = distances(sample.points)
        to_rows[analysis.dataset.training.table_rows == analysis.rows.table_rows[row]] = np.inf
        nearest = int(to_rows.argmin())
        return Match(row, means, distances(means), nearest, float(to_rows[nearest]))

    return data.memo.get("match", (analysis.split, row), match)
