"""The one or two features on show, and the rule for them alone."""

from functools import cached_property

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets import Dataset, Feature
from bdr_workbench.model.cases import Cases
from bdr_workbench.model.project import Point, Range, Selection, Window
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.grid import TILE, DensityGrid
from bdr_workbench.theory.separation import balanced_rows

MOST_DRAWN = 5000
_MOST_GRID_CELLS = 40_000_000  # class × pixel; past it the grid is coarser than the screen
_MARGIN = 0.08
_JITTER = 0.32  # of a category's cell, to each side


class Plane:
    def __init__(
        self, dataset: Dataset, cases: Cases, density: Density, axes: tuple[str, ...]
    ) -> None:
        self.dataset, self.cases, self.rows, self.axes = dataset, cases, cases.rows, axes
        self.columns = [dataset.feature_names.index(name) for name in axes]
        self.features = [dataset.features[column] for column in self.columns]
        self.is_whole = len(axes) == len(dataset.features)
        in_order = self.columns == list(range(len(dataset.features)))
        self.marginal = density if in_order else density.marginal(self.columns)
        # The picture is of the mean of `draws` observations, where their mean is all that matters.
        of_mean = self.marginal.of_mean(cases.size) if cases.size > 1 else None
        self.density, self.draws = (of_mean, cases.size) if of_mean else (self.marginal, 1)
        self._grids: dict[tuple[Window, int, int], DensityGrid] = {}
        self._selected: tuple[Selection, Floats] | None = None

    @cached_property
    def log_density(self) -> Floats:
        return self.cases.log_density(self.marginal, self.columns)

    @cached_property
    def placed(self) -> Integers:
        """The cases that have a place on the plane. A group has none on a plane of single rows."""
        complete = ~np.isnan(self.rows.values[:, self.columns]).any(axis=1)
        return np.flatnonzero(complete & (self.draws == self.cases.size))

    @cached_property
    def drawn(self) -> Integers:
        return self.placed[balanced_rows(self.rows.labels[self.placed], MOST_DRAWN)]

    @cached_property
    def drawn_log_density(self) -> Floats:
        return self.log_density[:, self.drawn]

    @cached_property
    def drawn_positions(self) -> Floats:
        return self.positions(self.drawn)

    def selected_positions(self, selection: Selection) -> Floats:
        """Where the selected rows are drawn; of very many, an even sample."""
        kept = self._selected
        if kept is None or kept[0] is not selection:
            rows = self.placed[np.isin(self.rows.table_rows[self.placed], selection.table_rows)]
            kept = self._selected = (
                selection,
                self.positions(rows[:: len(rows) // MOST_DRAWN + 1]),
            )
        return kept[1]

    def rows_within(self, window: Window) -> Integers:
        """The table rows whose place lies in a rectangle."""
        positions = self.positions(self.placed)
        low, high = np.array([window.x, window.y]).T
        inside = ((positions >= low) & (positions <= high)).all(axis=1)
        return np.asarray(self.rows.table_rows[self.placed[inside]])

    def positions(self, rows: Integers) -> Floats:
        """Where rows are drawn, row × 2.

        Rows are spread within a category's cell. With one feature, the second coordinate is a
        lane for each class, between −1 and 0.
        """
        positions = np.empty((len(rows), 2))
        for axis, (column, feature) in enumerate(zip(self.columns, self.features, strict=True)):
            positions[:, axis] = self.rows.values[rows, column]
            if feature.categories is not None:
                # An irrational stride spreads rows evenly and gives each the same place every time.
                stride = (0.7548776662466927, 0.5698402909980532)[axis]
                positions[:, axis] += (rows * stride % 1 - 0.5) * 2 * _JITTER
        if len(self.axes) == 1:
            lanes = len(self.dataset.class_names + self.dataset.unseen_classes)
            positions[:, 1] = -(self.rows.labels[rows] + 1) / (lanes + 1)
        return positions

    @cached_property
    def home(self) -> Window:
        """A window on all training and test rows or, with few to go by, on the densities."""
        splits = [rows for rows in (self.dataset.training, self.dataset.test) if rows]
        points = [rows.values[:, self.columns] for rows in splits]
        if self.draws > 1 or not points:
            bulk = np.quantile(self._simulated, [0.002, 0.998], axis=1).reshape(-1, len(self.axes))
            points = [self.rows.values[:, self.columns], bulk]
        ranges = list(map(_padded_range, self.features, np.vstack(points).T))
        return Window(ranges[0], ranges[1] if len(ranges) == 2 else (0.0, 1.0))

    @cached_property
    def _simulated(self) -> Floats:
        """Class × draw × feature."""
        generator, classes = np.random.default_rng(0), range(len(self.dataset.class_names))
        return np.array([self.density.sample(index, 4000, generator) for index in classes])

    def can_show(self, window: Window) -> bool:
        """Whether a window is neither absurdly wide nor too narrow to tell its pixels apart."""
        return all(
            max(1e-11 * abs(low), 1e-4 * (end - start)) <= high - low <= 1e6 * (end - start)
            for (low, high), (start, end) in ((window.x, self.home.x), (window.y, self.home.y))
        )

    @cached_property
    def default_section(self) -> tuple[Point, Point]:
        """A line through the two classes that lie farthest apart."""
        low, high = np.array([self.home.x, self.home.y]).T
        labels = self.rows.labels[self.drawn]
        ends = np.array([[0.1, 0.5], [0.9, 0.5]])
        if len(self.axes) == 2:
            classes = [self.drawn_positions[labels == label] for label in np.unique(labels)]
            means = np.array([points.mean(axis=0) for points in classes or self._simulated])
            means = (means - low) / (high - low)
            gaps = np.linalg.norm(means[:, None] - means, axis=2)
            if gaps.max() > 0.02:
                pair = means[list(divmod(int(gaps.argmax()), len(means)))]
                centre, along = pair.mean(axis=0), (pair[1] - pair[0]) / gaps.max()
                # As far as it can run while both handles stay well inside the window.
                reach = (0.46 + np.outer([1, -1], np.sign(along) * (centre - 0.5))).clip(0)
                lengths = (reach / np.maximum(np.abs(along), 1e-9)).min(axis=1)
                ends = centre + np.outer(lengths * [-1, 1], along)
        (x0, y0), (x1, y1) = sorted((low + ends * (high - low)).tolist())
        return (x0, y0), (x1, y1)

    def warm_up(self) -> None:
        """Compute whatever needs a pass over all rows, so that drawing needs none."""
        _ = self.default_section, self.drawn_log_density

    def has_grid(self, window: Window, width: int, height: int) -> bool:
        return (window, width, height) in self._grids

    def grid(self, window: Window, width: int, height: int) -> DensityGrid:
        """The densities at the centre of each pixel of a window, and a little beyond its edges."""
        grid = self._grids.get((window, width, height))
        if grid is None:
            class_count = len(self.dataset.class_names)
            coarsening = int(np.ceil(np.sqrt(class_count * width * height / _MOST_GRID_CELLS)))
            xs, ys = _centres(window.x, width / coarsening), _centres(window.y, height / coarsening)
            discrete = any(feature.categories is not None for feature in self.features)
            grid = DensityGrid(self.density, xs, ys, class_count, discrete)
            # One more is kept for the same window: a draft, or the screen's during an export.
            others = [item for item in self._grids.items() if item[0][0] == window]
            self._grids = dict([*others[-1:], ((window, width, height), grid)])
        return grid


def _centres(limits: Range, pixels: float) -> Floats:
    count = int(np.ceil((pixels + 2) / TILE)) * TILE
    return limits[0] + (np.arange(count) - 0.5) * ((limits[1] - limits[0]) / pixels)


def _padded_range(feature: Feature, values: Floats) -> Range:
    if feature.categories is not None:
        return -0.5, max(len(feature.categories), 1) - 0.5
    low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)]).tolist()
    margin = _MARGIN * (high - low) or 0.1 * abs(low) or 1.0
    margin = max(margin, 1e-11 * abs(low))  # leaves every pixel a coordinate of its own
    return low - margin, high + margin
