"""Finding the nearest rows. Of rows equally far, the one with the lowest index is nearer."""

from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.screening import Screen

EQUALLY_FAR = 1e-9  # relative; wider than the rounding of distances, so that units break no tie
_MOST_TREE_FEATURES = 12  # past it a tree prunes too little to beat comparing every pair
_FEWEST_TREE_QUERIES = 16
_BLOCK_CELLS = 2**21
_METRICS = {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}


class Search:
    """Rows under a Minkowski distance with power 1, 2 or ∞."""

    def __init__(self, rows: Floats, power: float) -> None:
        self.rows, self.power = np.ascontiguousarray(rows), power

    def nearest(self, points: Floats, count: int) -> Integers:
        """Point × count, the nearest first."""
        return self._nearest(points, count, count + 1)

    def candidates(self, points: Floats, count: int) -> tuple[Floats, Integers]:
        """Sorted distances and their rows, with ties in any order."""
        size = self.rows.shape[1]
        if size > _MOST_TREE_FEATURES or (
            len(points) < _FEWEST_TREE_QUERIES and "_tree" not in vars(self)
        ):
            screened = self._screen.nearest(points, count) if self.power == 2 else None
            distances, indices = screened or self._exhaustive.kneighbors(points, count)
        else:
            workers = -1 if len(points) * count > 4000 else 1
            distances, indices = self._tree.query(points, count, p=self.power, workers=workers)
        return distances.reshape(len(points), count), indices.reshape(len(points), count)

    def _nearest(self, points: Floats, count: int, fetched: int) -> Integers:
        """Fetches more rows for the points at which the last place is tied."""
        fetched = min(fetched, len(self.rows))
        result = np.empty((len(points), count), dtype=np.intp)
        step = max(1, _BLOCK_CELLS // fetched)
        for start in range(0, len(points), step):
            block = points[start : start + step]
            distances, indices = self.candidates(block, fetched)
            farther = distances[:, 1:] > distances[:, :-1] * (1 + EQUALLY_FAR)
            tied = np.flatnonzero(~farther.all(axis=1))
            ranks = np.pad(np.cumsum(farther[tied], axis=1), [(0, 0), (1, 0)])
            indices[tied] = np.sort(ranks * len(self.rows) + indices[tied], axis=1) % len(self.rows)
            open_ended = tied[ranks[:, count - 1] == ranks[:, -1]]
            if len(open_ended) and fetched < len(self.rows):
                # Ties come from repeated values, so many of these points are the same.
                different, which = np.unique(block[open_ended], axis=0, return_inverse=True)
                again = self._nearest(different, count, 3 * fetched + 8)
                indices[open_ended, :count] = again[which.ravel()]
            result[start : start + step] = indices[:, :count]
        return result

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import cKDTree

        return cKDTree(self.rows, balanced_tree=False)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.rows)

    @cached_property
    def _exhaustive(self) -> Any:
        from sklearn.neighbors import NearestNeighbors

        return NearestNeighbors(algorithm="brute", metric=_METRICS[self.power]).fit(self.rows)
