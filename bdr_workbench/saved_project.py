"""A project file, for use from Python."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from bdr_workbench.datasets import Dataset
from bdr_workbench.estimator import BayesClassifier
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.project_file import read_project


@dataclass(frozen=True)
class SavedProject:
    data: Dataset  # the classes that are on, in the window's order; no rows for a typed problem
    rule: BayesClassifier  # fitted, and deciding as the window does
    notes: str


def load_project(path: str | PathLike[str]) -> SavedProject:
    analysis = Analysis(read_project(Path(path)))
    return SavedProject(analysis.dataset, BayesClassifier.of(analysis), analysis.project.notes)
