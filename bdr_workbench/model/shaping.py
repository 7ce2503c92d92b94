"""Moving, stretching and typing a Gaussian class, whether it was typed in or estimated."""

from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.by_hand import HandSet, Parameter, gaussian_part, varying_names
from bdr_workbench.model.chart import DERIVED_AXES
from bdr_workbench.model.marks import as_matrix
from bdr_workbench.model.project import Project
from bdr_workbench.phrases import quoted
from bdr_workbench.theory.families.gaussian import SHAPES
from bdr_workbench.theory.typed import LARGEST

ELLIPSE_DEVIATIONS = 2
PARAMETERS: tuple[Parameter, ...] = ("mean", "covariance")  # in the order of a class's tables
_FLATTEST = 0.02  # a drag leaves at least this much of an ellipse's width


def is_shapeable(analysis: Analysis) -> bool:
    features = len(analysis.dataset.features)
    found = analysis.fitted.family.name in SHAPES and gaussian_part(
        analysis.fitted.density, features
    )
    return bool(found and found[0].informative.any())


class Shaper:
    """One class's Gaussian as it stands, and the projects that edits of it lead to."""

    def __init__(self, analysis: Analysis, name: str) -> None:
        found = gaussian_part(analysis.fitted.density, len(analysis.dataset.features))
        if not (found and is_shapeable(analysis) and name in analysis.classes):
            raise InputError("Only a Gaussian class that is switched on can be set by hand.")
        self._analysis, self.name, self._index = analysis, name, analysis.classes.index(name)
        self._part, self._columns = found[0], found[1][found[0].informative]
        self._model = analysis.fitted.family.name
        self._shape = SHAPES[self._model]

    @property
    def table_count(self) -> int:
        """How many of the class's tables of parameters are the Gaussian's."""
        return 1 if self._analysis.project.problem and not self._shape.estimated else 2

    def hand_set(self, parameter: Parameter) -> HandSet | None:
        wanted = (parameter, self._owner(parameter))
        edits = self._analysis.fitted.by_hand
        return next((edit for edit in edits if (edit.parameter, edit.owner) == wanted), None)

    def estimated(self, parameter: Parameter) -> Project:
        project, edit = self._analysis.project, self.hand_set(parameter)
        return replace(project, by_hand=tuple(e for e in project.by_hand if e is not edit))

    def typed(self, table: int, row: int, column: int, value: float) -> Project:
        """A cell of the table of means and deviations, or of the covariance."""
        if not abs(value) <= LARGEST:
            raise InputError("A parameter must be a number between -1e150 and 1e150.")
        first = self._place(row)
        if (table, column) == (0, 0):
            mean = self._mean
            mean[first] = value
            return self._with("mean", mean[None, :])
        if not self._shape.estimated:
            raise InputError("In this model every covariance is the identity. Choose another.")
        matrix = self._covariance
        is_square = table == 1 and len(self._part.parameters(self._index)[1].columns) > 1
        second = self._place(column) if is_square else first
        if table == 0:
            # A new deviation keeps the correlations.
            factors = np.ones(len(matrix))
            factors[first] = max(value, 0.0) / np.sqrt(matrix[first, first])
            matrix, value = matrix * np.outer(factors, factors), max(value, 0.0) ** 2
        matrix[first, second] = matrix[second, first] = value
        if self._shape.spherical and first == second:
            np.fill_diagonal(matrix, value)
        return self._with("covariance", matrix)

    def moved(self, shift: Floats) -> Project:
        """With the mean shifted along the plane."""
        return self._with("mean", (self._mean + shift @ self._along_plane()[0])[None, :])

    def handles(self, spans: Floats) -> Floats:
        """From the mean to the ends of the ellipse's axes; none if it cannot be stretched.

        The axes are those that it seems to have with the plane scaled by `spans`.
        """
        plane, shape = self._analysis.plane, self._shape
        ellipse = plane.ellipses[self._index]
        tilted = plane.kind in DERIVED_AXES and not (shape.correlated or shape.spherical)
        if ellipse is None or not shape.estimated or tilted or not np.diagonal(ellipse[1]).all():
            return np.empty((0, len(spans)))
        variances, directions = np.linalg.eigh(ellipse[1] / np.outer(spans, spans))
        directions *= np.where(directions.sum(axis=0) < 0, -1, 1)
        ends = ELLIPSE_DEVIATIONS * (directions * np.sqrt(variances.clip(0))).T * spans
        return np.vstack([ends, -ends])

    def stretched(self, handle: int, offset: Floats, spans: Floats) -> Project:
        """With a handle at this offset from the mean. The ellipse turns if its model lets it."""
        far_end, handle = divmod(handle, len(spans))
        before, wanted = self.handles(spans)[: len(spans)] / spans, offset / spans * (-1) ** far_end
        held = before[handle]
        length = float(np.linalg.norm(held))
        if self._shape.spherical:
            factor = max(float(np.linalg.norm(wanted)) / length, _FLATTEST)
            return self._with("covariance", self._covariance * factor**2)
        after = before.copy()
        if self._shape.correlated and len(held) == 2 and wanted.any():
            turn = complex(*wanted) / complex(*held)
            turned = (before @ [1, 1j]) * turn / abs(turn)
            after = np.column_stack([turned.real, turned.imag])
            after[handle] *= max(abs(turn), _FLATTEST)
        else:
            after[handle] *= max(abs(wanted @ held) / length**2, _FLATTEST)
        # The same linear map, applied to the plane's share of every feature, keeps Σ valid.
        change = np.linalg.solve(before * spans, after * spans) - np.eye(len(held))
        basis, weights = self._along_plane()
        matrix = self._covariance
        for _ in range(2):
            matrix = (matrix + matrix @ weights @ change @ basis).T
        if not self._shape.correlated:
            matrix = np.diag(np.diagonal(matrix))
        return self._with("covariance", (matrix + matrix.T) / 2)

    @property
    def _mean(self) -> Floats:
        return self._part.means[self._index, self._part.informative]

    @property
    def _covariance(self) -> Floats:
        covariances = self._part.covariances
        return covariances[self._index % len(covariances)].matrix().copy()

    def _place(self, feature: int) -> int:
        if not self._part.informative[feature]:
            name = quoted(self._part.features[feature])
            raise InputError(f"{name} is constant, so the model leaves it out.")
        return int(self._part.informative[:feature].sum())

    def _along_plane(self) -> tuple[Floats, Floats]:
        """The plane's basis and weights, over the Gaussian's own features."""
        projection = self._analysis.plane.chart.projection
        chosen = (projection.columns[:, None] == self._columns).astype(float)
        return projection.basis @ chosen, chosen.T @ projection.weights

    def _owner(self, parameter: Parameter) -> str | None:
        return None if parameter == "covariance" and self._shape.shared else self.name

    def _with(self, parameter: Parameter, values: Floats) -> Project:
        project = self.estimated(parameter)
        if project.problem:
            table = PARAMETERS.index(parameter)
            return replace(project, problem=project.problem.with_table(self.name, table, values.T))
        model = self._model if parameter == "covariance" else ""
        names, owner = varying_names(self._part), self._owner(parameter)
        edit = HandSet(parameter, owner, names, as_matrix(values), model)
        return replace(project, by_hand=(*project.by_hand, edit))
