"""Where the rows lie on the axes of a picture. No model is involved."""

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import Memo, cached_property
from bdr_workbench.datasets import Feature
from bdr_workbench.model.data import Data
from bdr_workbench.model.project import Split
from bdr_workbench.model.view import PlaneKind, Selection, Window
from bdr_workbench.theory.projection import Projection, derived_axes
from bdr_workbench.theory.separation import balanced_rows

MOST_DRAWN = 5000
DERIVED_AXES: dict[PlaneKind, tuple[str, str]] = {
    "fisher": ("Fisher axis 1", "Fisher axis 2"),
    "principal": ("principal axis 1", "principal axis 2"),
}
_JITTER = 0.32  # of a category's cell, to each side
# Irrational strides spread rows evenly, and give each the same place every time.
_STRIDES = (0.7548776662466927, 0.5698402909980532)
_MOST_IN_LINE = 300  # rows; more are spread across their lanes


class Chart:
    def __init__(self, data: Data, split: Split, axes: tuple[str, ...], kind: PlaneKind) -> None:
        self.dataset, self.rows, self.memo = data.dataset, data.cases[split].rows, Memo()
        self._draws_all = data.is_painted  # a sample would drop what has just been painted
        if kind in DERIVED_AXES:
            self.projection = derived_axes(data.sample, fisher=kind == "fisher")
            self.features = list(map(Feature, axes))
        else:
            columns = list(map(self.dataset.feature_names.index, axes))
            self.projection = Projection.of_features(columns)
            self.features = [self.dataset.features[column] for column in columns]

    @cached_property
    def coordinates(self) -> Floats:
        return self.projection.coordinates(self.rows.values)

    @cached_property
    def placed(self) -> Integers:
        return np.flatnonzero(~np.isnan(self.coordinates[:, 0]))

    @cached_property
    def drawn(self) -> Integers:
        if self._draws_all:
            return self.placed
        return self.placed[balanced_rows(self.rows.labels[self.placed], MOST_DRAWN)]

    @cached_property
    def drawn_positions(self) -> Floats:
        return self.positions(self.drawn)

    @cached_property
    def extremes(self) -> Floats:
        """The least and the greatest coordinates of the training rows, then of the test rows."""
        splits = [rows for rows in (self.dataset.training, self.dataset.test) if rows]
        points = [
            self.coordinates if rows is self.rows else self.projection.coordinates(rows.values)
            for rows in splits
        ]
        ends = [[f.reduce(axis) for axis in each.T] for each in points for f in (np.fmin, np.fmax)]
        return np.array(ends).reshape(-1, len(self.features))

    def selected_positions(self, selection: Selection) -> Floats:
        """Where the selected rows are drawn; of very many, an even sample."""

        def positions() -> Floats:
            rows = self.placed[np.isin(self.rows.table_rows[self.placed], selection.table_rows)]
            return self.positions(rows[:: len(rows) // MOST_DRAWN + 1])

        return self.memo.get("selected", selection, positions)

    def rows_within(self, window: Window) -> Integers:
        """The table rows whose place lies in a rectangle."""
        positions = self.positions(self.placed)
        low, high = np.array([window.x, window.y]).T
        inside = ((positions >= low) & (positions <= high)).all(axis=1)
        return np.asarray(self.rows.table_rows[self.placed[inside]])

    def positions(self, rows: Integers) -> Floats:
        """Where rows are drawn, row × 2.

        With one feature, the second coordinate is a lane for each class, between −1 and 0.
        """
        positions = spread_in_cells(self.coordinates[rows], self.features, rows)
        if len(self.features) == 2:
            return positions
        sway = 2 * _JITTER * (rows * _STRIDES[1] % 1 - 0.5) * (len(self.rows) > _MOST_IN_LINE)
        return np.column_stack([positions, self.lanes(self.rows.labels[rows] + sway)])

    def lanes(self, labels: Integers | Floats) -> Floats:
        return -(labels + 1) / (len(self.dataset.class_names + self.dataset.unseen_classes) + 1)


def spread_in_cells(points: Floats, features: list[Feature], rows: Integers) -> Floats:
    """Moves points within their category's cell, so that they do not hide each other."""
    for axis, stride in enumerate(_STRIDES[: len(features)]):
        if features[axis].categories is not None:
            points[:, axis] += (rows * stride % 1 - 0.5) * 2 * _JITTER
    return points
