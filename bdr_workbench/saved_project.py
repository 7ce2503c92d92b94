"""A project, for use from Python."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from bdr_workbench.datasets import Column, Dataset, Roles, Table
from bdr_workbench.errors import InputError
from bdr_workbench.estimator import BayesClassifier
from bdr_workbench.export.figures import Plate, on_axes, save_figure
from bdr_workbench.export.files import save_project
from bdr_workbench.export.parameters import save_parameters
from bdr_workbench.export.report import save_report
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.project import Project
from bdr_workbench.model.project_file import read_project
from bdr_workbench.model.source import Source
from bdr_workbench.model.view import Range, Window
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import OPTIONS, Settings

File = str | PathLike[str]


@dataclass(frozen=True)
class SavedProject:
    data: Dataset  # the classes that are on, in the window's order; no rows for a typed problem
    rule: BayesClassifier  # fitted, and deciding as the window does
    notes: str
    _analysis: Analysis = field(repr=False)

    def save(self, path: File) -> None:
        save_project(self._analysis.project, Path(path))

    def save_report(self, path: File) -> None:
        save_report(self._analysis, Path(path))

    def save_parameters(self, path: File) -> None:
        save_parameters(self._analysis, Path(path))

    def save_figure(
        self,
        path: File,
        view: str | None = None,
        axes: Sequence[str] | None = None,
        limits: Sequence[Range] | None = None,
        **style: Any,
    ) -> None:
        """As PDF, SVG or PNG. Whatever is not given is as in the project.

        view:   a name as for `plot --view`
        axes:   one or two features
        limits: (left, right) and (bottom, top)
        style:  preset, width and height in cm, dpi, font_size, look, title, caption
        """
        analysis = self._analysis if axes is None else on_axes(self._analysis, axes)
        if limits is not None:
            (left, right), (bottom, top) = limits
            gaze = replace(analysis.view.gaze, window=Window((left, right), (bottom, top)))
            analysis = analysis.following(analysis.project.looking(gaze))
        plate = Plate.of(analysis, view)
        save_figure(plate, analysis.project.figure_style.changed(plate.name, **style), Path(path))


def load_project(path: File) -> SavedProject:
    return _wrapped(read_project(Path(path)))


def make_project(data: Dataset, rule: BayesClassifier) -> SavedProject:
    """The project of a rule that was fitted to `data.X` and `data.y`."""
    classes, firsts = np.unique(data.y, return_index=True)
    if not np.array_equal(getattr(rule, "classes_", ()), classes):
        raise InputError("The rule does not know these classes. Fit it to data.X and data.y first.")
    names = [data.class_names[label] for label in data.training.labels[firsts]]
    categorical = tuple(each.name for each in data.features if each.categories is not None)
    project = Project(
        Source(_table_of(data)),
        Roles(data.label, tuple(data.feature_names), categorical),
        settings=Settings(rule.model, **{name: getattr(rule, name) for name in OPTIONS}),
        priors=Priors.named(rule.priors, names),
        loss=LossMatrix.of(rule.loss_, names, rule.actions_[len(names) :].tolist()),
    )
    return _wrapped(project)


def _wrapped(project: Project) -> SavedProject:
    analysis = Analysis(project)
    return SavedProject(analysis.dataset, BayesClassifier.of(analysis), project.notes, analysis)


def _table_of(data: Dataset) -> Table:
    splits = [rows for rows in (data.training, data.test) if rows]
    values, labels = np.vstack([r.values for r in splits]), np.hstack([r.labels for r in splits])
    columns = [
        Column(feature.name, column.copy(), feature.categories)
        for feature, column in zip(data.features, values.T, strict=True)
    ]
    label = Column(data.label, labels.astype(float), data.class_names + data.unseen_classes)
    is_test = np.arange(len(labels)) >= len(data.training) if data.test else None
    pixels = tuple(data.feature_names) if data.image_shape else ()
    return Table(data.name, (*columns, label), is_test, data.image_shape, pixels)
