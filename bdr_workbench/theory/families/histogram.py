"""Histograms on bins that all classes share: joint for one or two features, else independent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.theory.coding import Coding, Tabulated
from bdr_workbench.theory.density import Density, Family, ParameterTable, Sample
from bdr_workbench.theory.estimation import class_moments, incomplete_objection
from bdr_workbench.theory.families.joint_table import count_jointly
from bdr_workbench.theory.product import fit_varying
from bdr_workbench.theory.rule import LOG_ZERO
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.tables import MOST_TABLE_CELLS, count_tables

_MOST_AUTOMATIC_BINS = 200
_BLOCK_CELLS = 2**16
_TAIL = 0.01  # a tail's area, as a share of its bin's
_DECAY = 4  # a power law keeps logarithms small far out, so that their rounding breaks no tie
_NUDGE = 1e-5  # of a bin: a value on an edge goes to the upper bin in any units


@dataclass(frozen=True, eq=False)
class Bins:
    """Equal bins along each feature.

    The outer bins trail off in a thin tail that is the same for all classes. Otherwise one value
    just past the training range would silence every other feature.
    """

    starts: Floats
    widths: Floats
    counts: Integers

    def of(self, columns: Sequence[int]) -> "Bins":
        chosen = list(columns)
        return Bins(self.starts[chosen], self.widths[chosen], self.counts[chosen])

    def places(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (points - self.starts) / self.widths

    def codes(self, places: Floats) -> Floats:
        return np.asarray(np.floor(places + _NUDGE).clip(0, self.counts - 1))

    def log_shape(self, places: Floats, codes: Floats) -> Floats:
        """Per point, the log density within its bins. Missing features add nothing."""
        beyond = np.maximum(np.maximum(-places, places - self.counts), 0.0).clip(max=-LOG_ZERO)
        # With one bin both tails are its own.
        outer = np.log1p(_TAIL * (1 + (self.counts == 1)))
        terms = (
            (_DECAY + 1) * np.log1p(beyond / (_DECAY * _TAIL))
            + np.log(self.widths)
            + outer * ((codes == 0) | (codes == self.counts - 1))
        )
        return np.asarray(np.where(np.isnan(terms), 0.0, terms) @ np.full(len(self.counts), -1.0))

    def shares_around(self, edges: Floats) -> tuple[Floats, Floats]:
        """Bin × edge, for one feature: the shares of each bin's mass below and above each edge."""
        places, count = self.places(edges[:, None])[:, 0], self.counts[0]

        def below(places: Floats) -> Floats:
            def tail(beyond: Floats) -> Floats:
                return _TAIL * (1 + np.maximum(beyond, 0) / (_DECAY * _TAIL)) ** -_DECAY

            areas, whole = (places - np.arange(count)[:, None]).clip(0, 1), np.ones((count, 1))
            areas[0] += tail(-places)
            areas[-1] += _TAIL - tail(places - count)
            np.add.at(whole, [0, -1], _TAIL)
            return np.asarray(areas / whole)

        return below(places), below(count - places)[::-1]

    def names(self, feature: int) -> list[str]:
        edges = self.starts[feature] + self.widths[feature] * np.arange(self.counts[feature] + 1)
        digits = 3 + int(np.log10(max(np.abs(edges).max() / self.widths[feature], 1)))
        texts = [f"{edge:.{digits}g}" for edge in edges]
        return [f"{low} to {high}" for low, high in pairwise(texts)]


@dataclass(frozen=True, eq=False)
class Histogram(Density):
    bins: Bins
    table: Density  # of the bins' numbers
    notes: tuple[str, ...] = ()

    @property
    def stepped(self) -> bool:
        return True

    def log_density(self, points: Floats) -> Floats:
        step, parts = max(64, _BLOCK_CELLS // points.shape[1]), []
        for start in range(0, max(len(points), 1), step):
            places = self.bins.places(points[start : start + step])
            codes = self.bins.codes(places)
            parts.append(self.table.log_density(codes) + self.bins.log_shape(places, codes))
        return np.hstack(parts)

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        codes, shapes = [], []
        for axis, values in enumerate((xs, ys)):
            bins = self.bins.of([axis])
            places = bins.places(values[:, None])
            codes.append(bins.codes(places)[:, 0])
            shapes.append(bins.log_shape(places, bins.codes(places)))
        logs = self.table.log_density_on_grid(*codes)
        logs += shapes[0] + shapes[1][:, None]
        return logs

    def marginal(self, columns: Sequence[int]) -> "Histogram":
        return Histogram(self.bins.of(columns), self.table.marginal(columns))

    def parameters(self, class_index: int) -> list[ParameterTable]:
        assert isinstance(self.table, Tabulated)
        names = [self.bins.names(index) for index in range(len(self.bins.counts))]
        named = replace(self.table, coding=replace(self.table.coding, categories=names))
        return [replace(table, title="Bins") for table in named.parameters(class_index)]

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        codes = self.table.sample(class_index, count, generator)
        within = generator.uniform(
            -_TAIL * (codes == 0), 1 + _TAIL * (codes == self.bins.counts - 1)
        )
        tails = _DECAY * _TAIL * generator.pareto(_DECAY, codes.shape)
        within = np.where(within < 0, -tails, np.where(within > 1, 1 + tails, within))
        return np.asarray(self.bins.starts + (codes + within) * self.bins.widths)


def _fit(sample: Sample, settings: Settings) -> Histogram:
    joint = len(sample.features) == 2 and not incomplete_objection(sample)
    bins = _bins(sample, settings.bins, 2 if joint else 1)
    cells = np.full(2, bins.counts.prod()) if joint else bins.counts
    if joint and len(sample.classes) * cells[0] > MOST_TABLE_CELLS:
        raise InputError(f"{cells[0]:,} bins per class would take too much memory. Use fewer bins.")
    levels = [np.arange(float(count)) for count in bins.counts]
    coding = Coding(sample.features, levels, [[""] * len(each) for each in levels])
    binned = replace(sample, points=bins.codes(bins.places(sample.points)))
    # Spreading one row over all bins leaves none empty, and hardly moves the others.
    smoothing = 1 / cells if settings.smoothing is None else np.full(len(cells), settings.smoothing)
    table = (
        count_jointly(coding, binned, smoothing[0])
        if joint
        else count_tables(coding, binned, smoothing)
    )
    notes = list(table.notes)
    if settings.bins is None:
        fewest, most = bins.counts.min(), bins.counts.max()
        chosen = f"{most}" if fewest == most else f"{fewest} to {most}"
        notes.append(f"Scott's rule chose {chosen} bins per feature.")
    if not joint and len(levels) > 1:
        notes.append("Each feature has a histogram of its own, as if they were independent.")
    return Histogram(bins, table, tuple(notes))


def _bins(sample: Sample, count: int | None, dimensions: int) -> Bins:
    classes, _, overall = class_moments(sample)
    ranges = sample.highest - sample.lowest
    counts = np.full(len(ranges), count)
    if count is None:
        observed = np.sum([group.observed for group in classes], axis=0)
        within = np.sum([group.squares for group in classes], axis=0) / observed
        rows = np.maximum(observed / len(classes), 1)
        scott = 3.5 * np.sqrt(np.maximum(within, 1e-3 * overall)) * rows ** (-1 / (2 + dimensions))
        counts = np.ceil(ranges / scott).clip(2, _MOST_AUTOMATIC_BINS)
    return Bins(sample.lowest, ranges / counts, counts.astype(np.intp))


HISTOGRAM = Family(
    "histogram",
    "Histogram",
    "Counts in equal bins: jointly for one or two features, and feature by feature for more.",
    ("bins", "smoothing"),
    partial(fit_varying, _fit),
    lambda sample: None,
)
