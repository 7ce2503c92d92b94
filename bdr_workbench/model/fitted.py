"""The stages that no loss, prior or view changes: dataset → densities → log densities."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets import Dataset, Rows, build_dataset
from bdr_workbench.errors import InputError
from bdr_workbench.model.plane import Plane
from bdr_workbench.model.project import ClassChoice, FitRequest, Split
from bdr_workbench.theory.density import Density, Sample
from bdr_workbench.theory.families import family_for
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.separation import best_pair


class Data:
    """The rows of the chosen classes and features."""

    def __init__(self, whole: Dataset, choice: ClassChoice) -> None:
        self.whole = whole
        known = [name for name in choice.order if name in whole.class_names]
        self.listed_classes = tuple(dict.fromkeys([*known, *whole.class_names]))
        self.classes = tuple(name for name in self.listed_classes if name not in choice.off)
        if len(self.classes) < 2:
            raise InputError("A decision needs at least two classes. Switch another one on first.")
        self.dataset = _with_classes(whole, self.classes)
        features = self.dataset.features
        self.sample = Sample(
            self.dataset.training.values,
            self.dataset.training.labels,
            self.classes,
            [feature.name for feature in features],
            [feature.categories for feature in features],
        )

    def rows(self, split: Split) -> Rows:
        return self.dataset.test if split == "test" and self.dataset.test else self.dataset.training

    @cached_property
    def best_axes(self) -> tuple[str, ...]:
        return tuple(self.sample.features[index] for index in best_pair(self.sample))

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        """The training rows of every class, on or off."""
        counts = np.bincount(self.whole.training.labels).tolist()
        return dict(zip(self.whole.class_names, counts, strict=True))


class Fitted:
    """Densities for a request, with what has been computed from them."""

    def __init__(self, request: FitRequest, previous: "Fitted | None" = None) -> None:
        self.request = request
        self.data: Data = _data_for(request, previous)
        self.family = family_for(request.settings.model, self.data.sample)
        self._log_densities: dict[Split, Floats] = {}
        self._plane: tuple[tuple[tuple[str, ...], Split], Plane] | None = None

    @cached_property
    def density(self) -> Density:
        return fit_density(self.data.sample, self.request.settings)

    def has_log_density(self, split: Split) -> bool:
        return split in self._log_densities

    def log_density(self, split: Split) -> Floats:
        if split not in self._log_densities:
            self._log_densities[split] = self.density.log_density(self.data.rows(split).values)
        return self._log_densities[split]

    def plane(self, axes: tuple[str, ...], split: Split) -> Plane:
        kept = self._plane
        if kept is None or kept[0] != (axes, split):
            plane = Plane(self.data.dataset, self.data.rows(split), self.density, axes)
            kept = self._plane = ((axes, split), plane)
        return kept[1]


def _data_for(request: FitRequest, previous: Fitted | None) -> Data:
    if previous and (previous.request.table, previous.request.roles) == (
        request.table,
        request.roles,
    ):
        same = previous.request.classes == request.classes
        return previous.data if same else Data(previous.data.whole, request.classes)
    return Data(build_dataset(request.table, request.roles), request.classes)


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
