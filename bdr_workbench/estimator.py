"""The Bayes decision rule as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.frames import (
    as_plain,
    category_codes,
    class_names,
    encode_labels,
    find_categories,
    is_ready,
    loss_in_order,
    named_columns,
    weights_in_order,
)
from bdr_workbench.model.loss_text import default_action_names, parse_loss
from bdr_workbench.model.priors import Priors
from bdr_workbench.theory.density import Density, Sample
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import Posterior, conditional_risk, decide_many, posterior
from bdr_workbench.theory.settings import OPTIONS, Settings

_AS_GIVEN = {"dtype": None, "ensure_all_finite": False}
_CATEGORICAL_DTYPES = ("category", "bool", "boolean")


class BayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Estimates each class's density and prior, and takes the action of least risk.

    model:     a name such as "gaussian-shared"; None for "gaussian-full", or "categorical"
               when every column is categorical
    priors:    "sample", "equal", or a weight per class in the order of `classes_`
    loss:      a row per true class and a column per action; None for 0/1
    reject:    the cost of an added action, "reject"
    unbiased, shrinkage, smoothing, bins, bandwidth, components, k, metric:
               the model's settings, as on the command line; None leaves one to the data

    Priors and losses that name the classes (a dict, a Series, a data frame) are matched by name.
    NaN marks a missing feature. A column of text, or a data frame's categorical or true/false
    column, is modelled as a table of probabilities. Rows that share a value in `groups` are
    several observations of one class, and all get the answer that they give together.
    """

    def __init__(
        self,
        model: str | None = None,
        priors: str | Sequence[float] = "sample",
        loss: ArrayLike | None = None,
        reject: float | None = None,
        unbiased: bool = False,
        shrinkage: float | None = None,
        smoothing: float | None = None,
        bins: int | None = None,
        bandwidth: float | None = None,
        components: int | None = None,
        k: int | None = None,
        metric: str = "euclidean",
    ) -> None:
        self.model = model
        self.priors = priors
        self.loss = loss
        self.reject = reject
        self.unbiased = unbiased
        self.shrinkage = shrinkage
        self.smoothing = smoothing
        self.bins = bins
        self.bandwidth = bandwidth
        self.components = components
        self.k = k
        self.metric = metric

    @classmethod
    def of(cls, analysis: Analysis) -> "BayesClassifier":
        """The rule of a project, with its densities as they stand and `classes_` sorted."""
        dataset, loss = analysis.dataset, analysis.loss
        one_of_each = replace(dataset.training, labels=np.arange(len(analysis.classes)))
        classes, order = np.unique(replace(dataset, training=one_of_each).y, return_index=True)
        loss = loss.for_classes([analysis.classes[index] for index in order])
        mode = analysis.project.priors.mode
        follows_data = mode != "custom" and analysis.project.problem is None
        priors = mode if follows_data else analysis.priors[order].tolist()
        rule = cls(priors=priors, loss=loss.values.tolist(), **asdict(analysis.fitted.settings))
        rule._adopt(classes, analysis.priors[order], loss, analysis.fitted.density)
        rule._order, rule.n_features_in_ = order, len(dataset.features)
        rule._columns = dataset.feature_names
        rule._categories = [
            None if each.categories is None else list(each.categories) for each in dataset.features
        ]
        return rule

    def fit(self, X: ArrayLike, y: ArrayLike) -> "BayesClassifier":
        settings = Settings(self.model, **{name: getattr(self, name) for name in OPTIONS})
        dtypes = getattr(X, "dtypes", ()) if getattr(X, "ndim", 0) == 2 else ()
        declared = [str(dtype) in _CATEGORICAL_DTYPES for dtype in dtypes]
        ready = (
            is_ready(X)
            and type(y) is np.ndarray
            and y.shape == np.shape(X)[:1]
            and y.dtype.kind in "iu"
        )
        cells: Any = X
        targets: Any = y
        if ready and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = cells.shape[1]
        else:
            cells, targets = validate_data(self, as_plain(X), y, **_AS_GIVEN)
        classes, labels = encode_labels(targets)
        names = class_names(classes.tolist())
        if len(names) < 2:
            raise InputError(f"y holds one class only ({names[0]}). A decision needs two or more.")

        self._categories = find_categories(cells, declared)
        features = getattr(self, "feature_names_in_", [f"x{n}" for n in range(cells.shape[1])])
        categories = [None if each is None else list(map(str, each)) for each in self._categories]
        sample = Sample(self._numbers(cells), labels, names, list(features), categories)
        family = FAMILIES.get(str(self.model))
        if family and family.non_negative and (sample.points < 0).any():
            # scikit-learn's tools look for these first words.
            raise InputError(f"Negative values in data. {family.objection(sample)}")
        priors = Priors.named(weights_in_order(self.priors, names), names).values(
            names, sample.counts
        )
        self._adopt(classes, priors, self._loss_matrix(names), fit_density(sample, settings))
        return self

    def predict(self, X: ArrayLike, groups: ArrayLike | None = None) -> NDArray[Any]:
        """The action of least risk for each row."""
        decisions, _ = decide_many(self._log_density(X, groups), self.priors_, self.loss_)
        return np.asarray(self.actions_[decisions])

    def predict_proba(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        return self._posterior(X, groups).probabilities.T

    def predict_log_proba(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        return self._posterior(X, groups).log.T

    def conditional_risk(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """Row × action, in the order of `actions_`."""
        return conditional_risk(self._posterior(X, groups), self.loss_).T

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows decided as their own class. An extra action is never right."""
        right = self.predict(X) == np.ravel(y)
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(right, weights=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        if family := FAMILIES.get(str(self.model)):
            tags.input_tags.positive_only = family.non_negative
            tags.input_tags.categorical = family.discrete
        return tags

    def _adopt(
        self, classes: NDArray[Any], priors: Floats, loss: LossMatrix, density: Density
    ) -> None:
        self.classes_ = self.actions_ = classes
        if loss.extra_actions:
            self.actions_ = np.array([*classes.tolist(), *loss.extra_actions], dtype=object)
        self.priors_, self.loss_ = priors, loss.values
        self.density_, self.notes_ = density, density.notes
        self._order: slice | Integers = slice(None)  # where the density has each of `classes_`
        self._columns: list[str] = []  # a project's features, to be found in a frame by name

    def _posterior(self, X: ArrayLike, groups: ArrayLike | None) -> Posterior:
        return posterior(self._log_density(X, groups), self.priors_)

    def _log_density(self, X: Any, groups: ArrayLike | None) -> Floats:
        if hasattr(X, "columns") and getattr(self, "_columns", None):
            X = named_columns(X, self._columns)
        cells, expected = X, hasattr(self, "density_") and not hasattr(self, "feature_names_in_")
        if not (expected and is_ready(X) and X.shape[1] == self.n_features_in_):
            check_is_fitted(self)
            cells = validate_data(self, as_plain(X), reset=False, **_AS_GIVEN)
        logs = self.density_.log_density(self._numbers(cells))[self._order]
        if groups is None:
            return logs
        import pandas as pd

        if np.shape(groups) != (len(cells),) or pd.isna(np.asarray(groups)).any():
            raise InputError(f"groups must name a group for each of the {len(cells):,} rows.")
        index, names = pd.factorize(np.asarray(groups))
        return sum_by_group(logs, index, len(names))[:, index]

    def _loss_matrix(self, names: list[str]) -> LossMatrix:
        if self.loss is None:
            loss = LossMatrix.zero_one(names)
        elif isinstance(self.loss, str):
            loss = parse_loss(self.loss, names)
        else:
            is_frame = hasattr(self.loss, "columns")
            cells, extra = loss_in_order(self.loss, names) if is_frame else (self.loss, [])
            shape = np.array(cells, dtype=object).shape
            spare = shape[1] - len(names) if len(shape) == 2 else 0
            loss = LossMatrix.of(cells, names, extra or default_action_names(names, spare))
        return loss if self.reject is None else loss.with_action("reject", self.reject)

    def _numbers(self, cells: NDArray[Any]) -> Floats:
        """The cells as floats, with a category as its index and an unknown one as missing."""
        categorical = any(each is not None for each in self._categories)
        if not categorical and is_ready(cells) and not np.isinf(cells).any():
            return cells
        if categorical or cells.dtype == object:
            import pandas as pd

            cells = np.where(pd.isna(cells), np.nan, cells.astype(object))
            for index, categories in enumerate(self._categories):
                if categories is not None:
                    cells[:, index] = category_codes(cells[:, index], categories)
        return np.asarray(check_array(cells, dtype=np.float64, ensure_all_finite="allow-nan"))
