"""A workbench for the Bayes decision rule."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bdr_workbench.datasets import load_dataset
    from bdr_workbench.errors import InputError
    from bdr_workbench.estimator import BayesClassifier
    from bdr_workbench.saved_project import load_project, make_project

__all__ = ["BayesClassifier", "InputError", "load_dataset", "load_project", "make_project"]

# Imported on first use, so that the window starts without scikit-learn.
_HOMES = {
    "BayesClassifier": "estimator",
    "InputError": "errors",
    "load_dataset": "datasets",
    "load_project": "saved_project",
    "make_project": "saved_project",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
