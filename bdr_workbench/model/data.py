"""The rows that a request describes: its classes, its features, and what gets one decision."""

from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import Memo, cached_property
from bdr_workbench.datasets import Dataset, Feature, Rows, Table, build_dataset
from bdr_workbench.errors import InputError
from bdr_workbench.model.cases import Cases
from bdr_workbench.model.declared import declared_dataset
from bdr_workbench.model.project import FitRequest, Split
from bdr_workbench.model.sequences import lagged_table
from bdr_workbench.phrases import counted
from bdr_workbench.theory.density import Sample, simulated
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.separation import best_pair


class Data:
    def __init__(self, request: FitRequest) -> None:
        self.memo = Memo()
        self.table, whole = _whole_dataset(request)
        self.whole = _renamed(whole, dict(request.classes.names), bool(request.structure.order))
        self.is_painted = request.painted
        self._problem, self._structure = request.problem, request.structure
        known = [name for name in request.classes.order if name in self.whole.class_names]
        self.listed_classes = tuple(dict.fromkeys([*known, *self.whole.class_names]))
        self.classes = tuple(
            name for name in self.listed_classes if name not in request.classes.off
        )
        if len(self.classes) < 2:
            raise InputError("A decision needs at least two classes. Switch another one on first.")
        self.dataset = _with_classes(self.whole, self.classes)
        self.sample = Sample(
            self.dataset.training.values,
            self.dataset.training.labels,
            self.classes,
            self.dataset.feature_names,
            [feature.categories for feature in self.dataset.features],
        )
        self.cases: dict[Split, Cases] = {"training": self._cases_of(self.dataset.training)}
        if self.dataset.test:
            self.cases["test"] = self._cases_of(self.dataset.test)

    @property
    def order(self) -> int:
        """How many past states are the features; 0 unless the data is a sequence."""
        return self._problem.order if self._problem else self._structure.order

    @cached_property
    def natural_priors(self) -> Floats | Integers:
        """The weights behind “sample” priors: each class's share of the decisions to be made."""
        if self._problem:
            places = [self.whole.class_names.index(name) for name in self.classes]
            return self._problem.natural_priors()[places]
        if self._structure.group is None:
            return self.sample.counts if len(self.sample.labels) else np.ones(len(self.classes))
        return np.bincount(self.cases["training"].rows.labels, minlength=len(self.classes))

    @cached_property
    def objections(self) -> dict[str, str | None]:
        """For each family, why it cannot be chosen, if it cannot."""
        if self._problem is None:
            return {name: family.objection(self.sample) for name, family in FAMILIES.items()}
        untyped = "It has no parameters to type. Draw rows and estimate it from them."
        return {name: None if family.template else untyped for name, family in FAMILIES.items()}

    @cached_property
    def best_axes(self) -> tuple[str, ...]:
        if self.order:
            return tuple(self.sample.features[-2:])
        if self._problem:
            return tuple(self.sample.features[:2])
        return tuple(self.sample.features[index] for index in best_pair(self.sample))

    @cached_property
    def _typical(self) -> Sample:
        """The training rows or, for a typed problem, simulated ones."""
        if self._problem is None:
            return self.sample
        draws = simulated(self._problem.density(self.classes), len(self.classes))
        labels = np.arange(len(draws)).repeat(draws.shape[1])
        return replace(self.sample, points=draws.reshape(len(labels), -1), labels=labels)

    @property
    def limits(self) -> Floats:
        """Feature × (least, greatest)."""
        return np.column_stack([self._typical.lowest, self._typical.highest])

    @cached_property
    def centre(self) -> Floats:
        """Each feature's mean, or its commonest category."""
        centre = []
        for values, categories in zip(self._typical.points.T, self.sample.categories, strict=True):
            seen = values[~np.isnan(values)]
            if categories is None:
                centre.append((seen / max(len(seen), 1)).sum())
            else:
                centre.append(np.bincount(seen.astype(np.intp), minlength=1).argmax())
        return np.array(centre, dtype=float)

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        """The training rows of every class, on or off."""
        names = self.whole.class_names
        counts = np.bincount(self.whole.training.labels, minlength=len(names)).tolist()
        return dict(zip(names, counts, strict=True))

    def _cases_of(self, rows: Rows) -> Cases:
        structure = self._structure
        if structure.group is not None:
            return Cases.by_column(rows, self.table.column(structure.group))
        if structure.observations == 1:
            return Cases.single(rows)
        return Cases.in_batches(rows, structure.observations)


def _whole_dataset(request: FitRequest) -> tuple[Table, Dataset]:
    table, roles, structure = request.table, request.roles, request.structure
    if request.problem:
        return request.problem.dataset(table)
    if request.painted:
        features, classes = list(map(Feature, roles.features)), table.column(roles.label).levels
        return table, declared_dataset(table, roles.label, features, classes)
    if structure.order:
        lagged, lag_roles = lagged_table(table, roles.label, structure.order)
        dataset = build_dataset(lagged, lag_roles)
        note = (
            f"Each state is predicted from the {counted(structure.order, 'state')} before it; "
            "a gap breaks the chain."
        )
        return lagged, replace(dataset, notes=(note,))
    if structure.group == roles.label:
        raise InputError("The label cannot also name the groups. Choose another column.")
    used = tuple(name for name in roles.features if name != structure.group)
    return table, build_dataset(table, replace(roles, features=used))


def _renamed(whole: Dataset, names: dict[str, str], is_sequence: bool) -> Dataset:
    if not names:
        return whole
    classes = tuple(names.get(name, name) for name in whole.class_names)
    if len({*classes, *whole.unseen_classes}) < len(classes + whole.unseen_classes):
        raise InputError("A renamed class has the name of another class. Rename it again.")
    features = whole.features
    if is_sequence:
        features = tuple(
            Feature(each.name, tuple(names.get(name, name) for name in each.categories or ()))
            for each in features
        )
    return replace(whole, class_names=classes, features=features)


def _with_classes(whole: Dataset, classes: tuple[str, ...]) -> Dataset:
    if classes == whole.class_names:
        return whole
    position = {name: index for index, name in enumerate(classes + whole.unseen_classes)}
    renumbered = np.array([position.get(n, -1) for n in whole.class_names + whole.unseen_classes])
    test = _relabelled(whole.test, renumbered) if whole.test else None
    training = _relabelled(whole.training, renumbered)
    return replace(whole, class_names=classes, training=training, test=test or None)


def _relabelled(rows: Rows, renumbered: Integers) -> Rows:
    labels = renumbered[rows.labels]
    kept = labels >= 0
    if kept.all():
        return replace(rows, labels=labels)
    return Rows(rows.values.T.compress(kept, axis=1).T, labels[kept], rows.table_rows[kept])
