"""The rule on the axes of a picture: for their features alone, or a slice of the whole rule."""

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import Memo, cached_property
from bdr_workbench.model.by_hand import gaussian_part
from bdr_workbench.model.chart import DERIVED_AXES, Chart
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.framing import default_section, padded_range
from bdr_workbench.model.project import Split
from bdr_workbench.model.view import Point, Range, Values, View, Window
from bdr_workbench.theory.density import Density, simulated
from bdr_workbench.theory.grid import TILE, DensityGrid
from bdr_workbench.theory.slices import sliced

_MOST_GRID_CELLS = 40_000_000  # class × pixel; past it the grid is coarser than the screen
_EMPTY_CANVAS = Window((-5.0, 5.0), (-5.0, 5.0))


class Plane:
    def __init__(self, fitted: Fitted, split: Split, view: View) -> None:
        data = fitted.data
        self.dataset, self.cases, self.rows = (
            data.dataset,
            data.cases[split],
            data.cases[split].rows,
        )
        self.axes, self.kind, self.memo = view.axes, view.plane, Memo()
        self.chart = data.memo.get(
            "chart", chart_inputs(split, view), lambda: Chart(data, split, view.axes, view.plane)
        )
        self.features, projection = self.chart.features, self.chart.projection
        self.is_discrete = any(feature.categories is not None for feature in self.features)
        self._fitted, self._split = fitted, split

        count = len(self.dataset.features)
        alone = self.kind == "alone"
        self.columns: list[int] = projection.columns.tolist() if alone else list(range(count))
        self.is_whole = len(self.columns) == count  # whether its rule is the one on all features
        in_order = self.columns == list(range(count))
        self.rule = fitted.density if in_order else fitted.density.marginal(self.columns)
        # The picture is of the mean of `draws` observations, where their mean is all that matters.
        of_mean = self.rule.of_mean(self.cases.size) if self.cases.size > 1 else None
        self.rule_of_mean, self.draws = (of_mean, self.cases.size) if of_mean else (self.rule, 1)
        self.anchor = np.full(count, np.nan)  # where the plane stands among the other features
        self.density: Density = self.rule_of_mean
        if not alone:
            self.anchor = self.rule_of_mean.snapped(
                by_name(view.anchor, fitted, data.centre)[None]
            )[0]
            origin = projection.moved_to(self.anchor, np.zeros(len(self.axes)))
            self.density = sliced(self.rule_of_mean, origin, projection.whole_basis(count))
        self._grids: dict[tuple[Window, int, int], DensityGrid] = {}
        self.density_memo = Memo()  # for what follows from `density` alone

    def borrow_pictures(self, other: "Plane") -> None:
        """For the same density on the same axes."""
        self._grids, self.density_memo = other._grids, other.density_memo
        if self.rule.slow and self.cases.group_of is None and len(other.rows):
            self.log_density = self._carried_from(other)

    def _carried_from(self, other: "Plane") -> Floats:
        """`log_density` until the next estimate comes. Only added points are computed."""
        points, known = self.chart.coordinates, other.chart.coordinates
        if len(points) == len(known):
            return other.log_density  # moved points keep their rings for that moment
        # One number for a point; a clash only costs computing that point again.
        keys, known_keys = (each[:, 0] + np.pi * each[:, -1] for each in (points, known))
        order, own_order = np.argsort(known_keys), np.argsort(keys)
        found = np.empty(len(keys), dtype=np.intp)
        found[own_order] = order[np.searchsorted(known_keys[order][:-1], keys[own_order])]
        logs = other.log_density.take(found, axis=1)
        if len(new := np.unique(np.nonzero(known.take(found, axis=0) != points)[0])):
            logs[:, new] = self.rule.log_density(points[new])
        return logs

    @property
    def shows_rows(self) -> bool:
        """A group of rows has no place on a plane of single rows."""
        return self.draws == self.cases.size

    @property
    def drawn(self) -> Integers:
        return self.chart.drawn if self.shows_rows else np.arange(0)

    @property
    def drawn_positions(self) -> Floats:
        return self.chart.drawn_positions if self.shows_rows else np.empty((0, 2))

    @cached_property
    def log_density(self) -> Floats:
        """Of each case, by `rule`."""
        if self.is_whole:
            return self._fitted.log_density(self._split)
        return self.cases.log_density(self.rule, self.columns)

    @cached_property
    def drawn_log_density(self) -> Floats:
        at_hand = self.is_whole and self._fitted.has_log_density(self._split)
        if (
            not at_hand
            and 2 * len(self.drawn) < len(self.rows)
            and self.cases.group_of is None
            and not self.rule.slow
        ):
            return self.rule.log_density(self.rows.values[self.drawn[:, None], self.columns])
        return self.log_density[:, self.drawn]

    @cached_property
    def ellipses(self) -> list[tuple[Floats, Floats] | None]:
        """Each class's mean and covariance as they fall on the axes."""
        classes, projection = range(len(self.dataset.class_names)), self.chart.projection
        if self.kind not in DERIVED_AXES:
            return list(map(self._on_features.ellipsoid, classes))
        found = gaussian_part(self.rule_of_mean, len(self.columns))
        if found is None:
            return [None for _ in classes]
        part, weights = (
            found[0].marginal(np.searchsorted(found[1], projection.columns).tolist()),
            projection.weights,
        )
        return [
            ((mean - projection.centre) @ weights, weights.T @ covariance @ weights)
            for mean, covariance in map(part.ellipsoid, classes)
        ]

    @cached_property
    def home(self) -> Window:
        """A window on all training and test rows or, with few to go by, on the densities."""
        points = self.chart.extremes
        if self._fitted.data.is_painted and len(self.dataset.training) < 2:
            return _EMPTY_CANVAS
        if self.draws > 1 or not len(points):
            bulk = np.quantile(self._simulated, [0.002, 0.998], axis=1).reshape(-1, len(self.axes))
            points = np.vstack([self.chart.coordinates, bulk])
        ranges = [
            padded_range(feature, points[:, axis], self._axis_density(axis))
            for axis, feature in enumerate(self.features)
        ]
        return Window(ranges[0], ranges[1] if len(ranges) == 2 else (0.0, 1.0))

    @cached_property
    def default_section(self) -> tuple[Point, Point]:
        if len(self.axes) == 1:
            return default_section(self.home, [])
        labels, positions = self.rows.labels[self.drawn], self.drawn_positions
        classes = [positions[labels == label] for label in np.flatnonzero(np.bincount(labels))]
        if not classes and len(self.dataset.training) + bool(self._fitted.request.problem):
            classes = list(self._simulated)
        return default_section(self.home, [points.mean(axis=0) for points in classes])

    def can_show(self, window: Window) -> bool:
        """Whether a window is neither absurdly wide nor too narrow to tell its pixels apart."""
        return all(
            max(1e-11 * abs(low), 1e-4 * (end - start)) <= high - low <= 1e6 * (end - start)
            for (low, high), (start, end) in ((window.x, self.home.x), (window.y, self.home.y))
        )

    def warm_up(self) -> None:
        """Compute whatever needs a pass over all rows, so that drawing needs none."""
        _ = self.home, self.drawn_positions, self.drawn_log_density

    def has_grid(self, window: Window, width: int, height: int) -> bool:
        return (window, width, height) in self._grids

    def grid(self, window: Window, width: int, height: int) -> DensityGrid:
        grid = self._grids.get((window, width, height))
        if grid is None:
            classes = len(self.dataset.class_names)
            grid = pixel_grid(self.density, classes, self.is_discrete, window, (width, height))
            # One more is kept for the same window: a draft, or the screen's during an export.
            kept = [key for key in list(self._grids) if key[0] == window][-1:]
            for key in set(self._grids).difference(kept):
                self._grids.pop(key, None)
            self._grids[window, width, height] = grid
        return grid

    @cached_property
    def _on_features(self) -> Density:
        columns = self.chart.projection.columns.tolist()
        return self.density if self.kind == "alone" else self.rule_of_mean.marginal(columns)

    def _axis_density(self, axis: int) -> Density | None:
        if self.kind in DERIVED_AXES or self.rule.slow:
            return None
        return self._on_features.marginal([axis])

    @cached_property
    def _simulated(self) -> Floats:
        """Class × draw × axis."""
        draws = simulated(self.rule_of_mean, len(self.dataset.class_names))
        if self.kind == "alone":
            return draws
        return np.array([self.chart.projection.coordinates(own) for own in draws])


def chart_inputs(split: Split, view: View) -> tuple[object, ...]:
    return split, view.axes, view.plane in DERIVED_AXES


def by_name(values: Values, fitted: Fitted, others: Floats) -> Floats:
    """A point among all features, with `others` for those that are not named."""
    given, point = dict(values), others.copy()
    for index, feature in enumerate(fitted.data.dataset.features):
        if feature.name in given:
            value, categories = given[feature.name], feature.categories
            known = value is not None and (categories is None or value in range(len(categories)))
            point[index] = value if known else np.nan
    return point


def named(point: Floats, fitted: Fitted) -> Values:
    values = [None if np.isnan(value) else value for value in point.tolist()]
    return tuple(zip(fitted.data.sample.features, values, strict=True))


def pixel_grid(
    density: Density, class_count: int, discrete: bool, window: Window, size: tuple[int, int]
) -> DensityGrid:
    """The densities at the centre of each pixel of a window, and a little beyond its edges."""
    coarsening = int(np.ceil(np.sqrt(class_count * size[0] * size[1] / _MOST_GRID_CELLS)))
    xs, ys = _centres(window.x, size[0] / coarsening), _centres(window.y, size[1] / coarsening)
    return DensityGrid(density, xs, ys, class_count, discrete)


def _centres(limits: Range, pixels: float) -> Floats:
    count = int(np.ceil((pixels + 2) / TILE)) * TILE
    return limits[0] + (np.arange(count) - 0.5) * ((limits[1] - limits[0]) / pixels)
