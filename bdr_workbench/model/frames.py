"""Arrays and data frames, as the estimator is given them."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.model.loss_text import unnamed_rows
from bdr_workbench.model.numbers import exact_number
from bdr_workbench.phrases import listed


def category_codes(cells: NDArray[Any], categories: list[Any]) -> Floats:
    """A number also matches the category that spells it, as a project's categories do."""
    import pandas as pd

    known = pd.Index(categories, dtype=object)
    codes = known.get_indexer(pd.Index(cells, dtype=object))
    for row in np.flatnonzero(codes < 0):
        if isinstance(cells[row], Real) and exact_number(cells[row]) in known:
            codes[row] = known.get_loc(exact_number(cells[row]))
    return np.where(codes < 0, np.nan, codes)


def named_columns(frame: Any, names: list[str]) -> Any:
    """A frame whose columns are only numbered is taken in its own order."""
    if not any(isinstance(name, str) for name in frame.columns):
        return frame
    if absent := [name for name in names if name not in frame.columns]:
        raise InputError(
            f"The frame has no column {listed(absent)}. Rename its columns, or give an array."
        )
    return np.asarray(as_plain(frame[names]))


def is_ready(X: Any) -> bool:
    """Whether X needs no conversion, which on small data would cost as much as the fit."""
    return type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0


def as_plain(X: Any) -> Any:
    """Mixed data as objects, which keeps each cell's own type through validation."""
    if hasattr(X, "iloc") and X.ndim == 2:
        return X if all(dtype.kind in "fiu" for dtype in X.dtypes) else X.astype(object)
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
        return np.array(X, dtype=object)
    return X


def encode_labels(targets: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """numpy.unique(y), and each label's index in it."""
    if targets.dtype.kind in "iu" and targets.min() >= 0 and targets.max() < 2**16:
        present = np.bincount(targets.astype(np.intp, copy=False)) > 0
        return np.flatnonzero(present).astype(targets.dtype), (np.cumsum(present) - 1)[targets]
    check_classification_targets(targets)
    classes = np.unique(targets)
    return classes, np.searchsorted(classes, targets)


def find_categories(cells: NDArray[Any], declared: Sequence[bool]) -> list[list[Any] | None]:
    if cells.dtype.kind not in "OUS":
        return [None] * cells.shape[1]
    import pandas as pd

    found: list[list[Any] | None] = []
    for index, column in enumerate(cells.T):
        present = column[~pd.isna(column)]
        is_text = any(isinstance(cell, str) for cell in present)
        if is_text and not any(declared[index : index + 1]):
            # Numbers written as text are still measurements.
            is_text = bool(pd.isna(pd.to_numeric(pd.unique(present), errors="coerce")).any())
        is_categorical = is_text or any(declared[index : index + 1])
        found.append(sorted(pd.unique(present), key=str) if is_categorical else None)
    return found


def class_names(labels: Sequence[Any]) -> list[str]:
    return [exact_number(each) if isinstance(each, float) else str(each) for each in labels]


def weights_in_order(priors: Any, classes: list[str]) -> Any:
    """Priors that name their classes, as a Series or a dict does, in the order of `classes`."""
    if not hasattr(priors, "keys"):
        return priors
    weights = [weight for _, weight in priors.items()]
    return [weights[place] for place in _places(list(priors.keys()), classes, "The priors")]


def loss_in_order(frame: Any, classes: list[str]) -> tuple[Floats, list[str]]:
    """A frame's losses in the order of `classes`, and any names that it gives to extra actions."""
    rows, actions = _places(list(frame.index), classes, "The loss's rows"), list(frame.columns)
    columns = _places(actions, classes, "The loss's columns")
    if _is_numbered(list(frame.index)) and not _is_numbered(actions) and len(rows) == len(classes):
        rows = unnamed_rows(class_names(actions), classes)
    extra = [actions[place] for place in columns[len(classes) :]]
    return frame.to_numpy()[np.ix_(rows, columns)], [n for n in extra if isinstance(n, str)]


def _is_numbered(names: list[Any]) -> bool:
    return names == list(range(len(names)))


def _places(names: list[Any], classes: list[str], owner: str) -> list[int]:
    """Where each class is among some names, and then the other names' places."""
    if _is_numbered(names):
        return list(range(len(names)))
    texts = class_names(names)
    if absent := [name for name in classes if name not in texts]:
        raise InputError(f"{owner} do not name {listed(absent)}. Name every class, or give a list.")
    places = [texts.index(name) for name in classes]
    return places + [place for place in range(len(names)) if place not in places]
