"""Euclidean neighbours in many dimensions: single precision rules out, double precision decides."""

import numpy as np

from bdr_workbench.arrays import Floats, Integers

_BLOCK_CELLS = 2**22
_CACHED_CELLS = 2**15
_GROUP = 16  # rows that are ruled out together, by the nearest of them
_FARTHEST = 1e6  # in the rows' own extent; from farther off they all look equally far
_MOST_SPARE = 64  # rows per point that may pass needlessly


class Screen:
    def __init__(self, rows: Floats) -> None:
        self._rows, self._centre = rows, rows.mean(axis=0)
        self._extent = max(rows.max() - self._centre.min(), self._centre.max() - rows.min(), 1e-300)
        # Fillers that are infinitely far away complete the last group.
        self._lifted = np.zeros((len(rows) + -len(rows) % _GROUP, rows.shape[1] + 1), np.float32)
        squares = self._narrow(rows, self._lifted[: len(rows), :-1])
        self._lifted[: len(rows), -1], self._lifted[len(rows) :, -1] = squares / 2, 1e30
        self._radius = np.sqrt(squares.max())

    def nearest(self, points: Floats, count: int) -> tuple[Floats, Integers] | None:
        """Sorted distances and their rows; None where single precision rules out too little."""
        distances, indices = np.empty((len(points), count)), np.empty((len(points), count), np.intp)
        step = max(_BLOCK_CELLS // len(self._lifted), min(points.shape[1], 256))
        for start in range(0, len(points), step):
            block = points[start : start + step]
            if (pairs := self._passing(block, count)) is None:
                return None
            owners, rows = pairs
            squares, some = np.empty(len(rows)), max(1, _CACHED_CELLS // block.shape[1])
            for first in range(0, len(rows), some):
                part = slice(first, first + some)
                offsets = self._rows.take(rows[part], axis=0)
                offsets -= block.take(owners[part], axis=0)
                np.vecdot(offsets, offsets, out=squares[part])
            order = np.lexsort((squares, owners))
            best = order[np.searchsorted(owners, np.arange(len(block)))[:, None] + np.arange(count)]
            distances[start : start + step] = np.sqrt(squares[best])
            indices[start : start + step] = rows[best]
        return distances, indices

    def _passing(self, points: Floats, count: int) -> tuple[Integers, Integers] | None:
        """Pairs of a point and a row that may be among its nearest, in the order of the points."""
        lifted = np.full((len(points), points.shape[1] + 1), -1, np.float32)
        lengths = np.sqrt(self._narrow(points, lifted[:, :-1]))
        if not lengths.max() < _FARTHEST or count * _GROUP > len(self._rows):
            return None
        # x·r − |r|²/2 rises as the distance falls. The margin is twice its worst rounding error.
        closeness = (lifted @ self._lifted.T).reshape(len(points), _GROUP, -1)
        margin = (lifted.shape[1] + 4) * 2**-23 * self._radius * (lengths + self._radius) + 1e-30
        best = closeness.max(axis=1)
        limits = np.partition(best, -count, axis=1)[:, -count] - margin
        owners, groups = np.nonzero(best >= limits[:, None])
        if len(owners) > len(points) * (2 * count + _MOST_SPARE):
            return None
        pairs, members = np.nonzero(closeness[owners, :, groups] >= limits[owners, None])
        return owners[pairs], members * best.shape[1] + groups[pairs]

    def _narrow(self, points: Floats, out: Floats) -> Floats:
        """Centres and scales points into `out`, and returns their squared lengths."""
        step = max(1, _CACHED_CELLS // points.shape[1])
        with np.errstate(over="ignore"):
            for start in range(0, len(points), step):
                offsets = points[start : start + step] - self._centre
                np.multiply(offsets, 1 / self._extent, out=out[start : start + step])
            return np.asarray(np.vecdot(out, out), dtype=float)
