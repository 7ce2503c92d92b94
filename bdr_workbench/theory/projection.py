"""The axes of a picture, as directions among the features."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.estimation import RESCUE_SHRINKAGE
from bdr_workbench.theory.separation import balanced_rows, standardised

_MOST_CELLS = 2_000_000  # of the rows that the directions are found from
_FEWEST_ROWS = 500
_ROWS_PER_FEATURE = 10  # with fewer, the axes would follow the noise


@dataclass(frozen=True, eq=False)
class Projection:
    """basis @ weights is the identity, so a step along the basis moves one coordinate alone."""

    columns: Integers  # the features involved
    centre: Floats
    weights: Floats  # column × axis
    basis: Floats  # axis × column

    @classmethod
    def of_features(cls, columns: list[int]) -> "Projection":
        identity = np.eye(len(columns))
        return cls(np.array(columns), np.zeros(len(columns)), identity, identity)

    def coordinates(self, points: Floats) -> Floats:
        """Point × axis; NaN for a point that lacks one of the columns."""
        return np.asarray((points[:, self.columns] - self.centre) @ self.weights)

    def whole_basis(self, feature_count: int) -> Floats:
        basis = np.zeros((len(self.basis), feature_count))
        basis[:, self.columns] = self.basis
        return basis

    def moved_to(self, point: Floats, coordinates: Floats) -> Floats:
        """The point moved along the basis. Where it lacks a column, it starts from the centre."""
        moved = point.copy()
        offset = np.nan_to_num(point[self.columns] - self.centre)
        aside = offset - offset @ self.weights @ self.basis
        moved[self.columns] = self.centre + aside + coordinates @ self.basis
        return moved


def varying_numbers(sample: Sample) -> Integers:
    return np.flatnonzero(sample.is_numeric & (sample.highest > sample.lowest))


def derived_axes(sample: Sample, fisher: bool) -> Projection:
    """Fisher's two axes, or the two principal axes of the standardised features."""
    columns = varying_numbers(sample)
    rows = balanced_rows(sample.labels, max(_FEWEST_ROWS, _MOST_CELLS // len(columns)))
    points, centre, scales = standardised(sample.points[np.ix_(rows, columns)].T)
    if few_rows := len(rows) < _ROWS_PER_FEATURE * len(columns):
        # A feature that is seldom anything but zero would throw the next such row far out.
        floored = np.maximum(scales, (sample.highest - sample.lowest)[columns] / 4)
        points, scales = points * (scales / floored)[:, None], floored
    directions, spreads, _ = np.linalg.svd(points, full_matrices=False)
    weights = basis = directions[:, :2]
    if fisher:
        directions = directions[:, : max(2, int((spreads > 1e-8 * spreads[0]).sum()))]
        inner, duals = _discriminants(directions.T @ points, sample.labels[rows], few_rows)
        weights, basis = directions @ inner, directions @ duals
    # A direction's sign is arbitrary, so its largest weight is made positive.
    signs = np.sign(weights[np.abs(weights).argmax(axis=0), [0, 1]])
    return Projection(
        columns, centre, weights * signs / scales[:, None], (basis * signs).T * scales
    )


def _discriminants(points: Floats, labels: Integers, few_rows: bool) -> tuple[Floats, Floats]:
    """The directions that part the class means most, for a unit spread within the classes."""
    members = labels == np.unique(labels)[:, None]
    explained = (points @ members.T / members.sum(axis=1)) @ members
    residuals = points - explained
    within = Covariance(residuals @ residuals.T / len(labels))
    if few_rows or within.is_singular() or within.variances.min() < 1e-12:
        within = within.shrunk(RESCUE_SHRINKAGE, np.ones(len(points)))
    # Two classes have one such direction; the faint term picks a second along which rows spread.
    between = within.whiten(explained)
    spread = within.whiten(np.diag(points.var(axis=1)))
    scatter, faint = between @ between.T / len(labels), spread @ spread.T
    scatter += 1e-10 * max(np.trace(scatter), 1e-6) / np.trace(faint) * faint
    weights = within.whitener.T @ np.linalg.eigh(scatter)[1][:, [-1, -2]]
    return weights, within.values @ weights
