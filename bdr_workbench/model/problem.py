"""A problem without data: classes defined by typed parameters, as homework gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Column, Dataset, Feature, Roles, Table
from bdr_workbench.datasets.limits import MAX_CLASSES
from bdr_workbench.errors import InputError
from bdr_workbench.model.declared import declared_dataset, declared_table
from bdr_workbench.model.marks import Matrix
from bdr_workbench.model.sequences import lag_names, lagged_table
from bdr_workbench.phrases import listed, quoted
from bdr_workbench.theory import markov
from bdr_workbench.theory.density import Density, ParameterTable, Sample
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.priors import with_prior

Kind = Literal["densities", "chain", "posterior"]
Owner = tuple[int, str]  # a class's place, and the title of one of its tables

MOST_FEATURES = 20
MOST_DRAWN_ROWS = 1_000_000
_RARE = 1e-12  # the share given to a history that the chain leaves for good, so its row still rules


@dataclass(frozen=True)
class Problem:
    """With a bare posterior, nothing is left to observe and the priors stand for that posterior."""

    classes: tuple[str, ...]
    features: tuple[Feature, ...] = ()
    model: str = "categorical"
    parameters: tuple[tuple[Matrix, ...], ...] = ()  # class × the model's tables; none to start
    kind: Kind = "densities"
    transitions: Matrix = ()  # for a chain: a row per history, a column per next state
    shelved: tuple[tuple[Owner, Matrix], ...] = ()  # tables that this model cannot hold

    @classmethod
    def of_densities(
        cls, classes: Sequence[str], features: Sequence[Feature], model: str
    ) -> "Problem":
        problem = cls(tuple(classes), tuple(features), model)
        return problem._with_tables([problem.tables(name) for name in classes])

    @classmethod
    def of_chain(cls, states: Sequence[str], order: int = 1) -> "Problem":
        """A chain that tends to stay where it is."""
        _check_names(states, "state", 2, MAX_CLASSES)
        last = markov.all_histories(len(states), order)[:, -1]
        stay = 0.4 * (last[:, None] == np.arange(len(states))) + 0.6 / len(states)
        return cls(tuple(states), model="joint-table", kind="chain", transitions=_matrix(stay))

    def __post_init__(self) -> None:
        _check_names(self.classes, "class", 2, MAX_CLASSES)
        if self.model not in FAMILIES or FAMILIES[self.model].template is None:
            raise InputError(f"The parameters of {quoted(self.model)} cannot be typed in.")
        if self.kind == "chain":
            if markov.checked_transitions(self.transitions).shape[1] != len(self.classes):
                raise InputError("The transition matrix needs a column for each state.")
        elif self.kind == "densities":
            _check_names([feature.name for feature in self.features], "feature", 1, MOST_FEATURES)
            for feature in self.features:
                if feature.categories is not None:
                    _check_names(feature.categories, "value", 2, MAX_CLASSES)
            if self.label in (feature.name for feature in self.features):
                raise InputError(f"A feature cannot be called {quoted(self.label)}. Rename it.")
            if len(self.parameters) not in (0, len(self.classes)):
                raise InputError("Every class needs its parameters.")

    @property
    def label(self) -> str:
        return "state" if self.kind == "chain" else "class"

    @property
    def order(self) -> int:
        chained = self.kind == "chain"
        return round(np.log(len(self.transitions)) / np.log(len(self.classes))) if chained else 0

    @property
    def observed(self) -> tuple[Feature, ...]:
        if self.kind == "chain":
            return tuple(Feature(name, self.classes) for name in lag_names(self.label, self.order))
        return self.features if self.kind == "densities" else (Feature("evidence", ("as seen",)),)

    @property
    def roles(self) -> Roles:
        categorical = (self.label, *(each.name for each in self.features if each.categories))
        return Roles(self.label, tuple(feature.name for feature in self.features), categorical)

    def natural_priors(self) -> Floats:
        """A chain's long-run shares; otherwise equal."""
        return self._joint().sum(axis=0) if self.kind == "chain" else np.ones(len(self.classes))

    def tables(self, name: str) -> list[ParameterTable]:
        """What can be typed for a class."""
        if self.kind == "chain":
            histories = markov.all_histories(len(self.classes), self.order).tolist()
            rows = [" → ".join(self.classes[state] for state in each) for each in histories]
            values = np.array(self.transitions)
            return [ParameterTable("Transitions", rows, self.classes, values, shared=True)]
        return self._density_tables()[self.classes.index(name)] if self.features else []

    def density(self, classes: Sequence[str]) -> Density:
        build, tables = FAMILIES[self.model].build, self._density_tables()
        assert build is not None
        return build(self._description(classes), [tables[self.classes.index(c)] for c in classes])

    def with_value(self, name: str, table: int, row: int, column: int, value: float) -> "Problem":
        """Set one cell. Probabilities still sum to 1."""
        shown = self.tables(name)[table]
        values = shown.values.copy()
        if self.kind == "chain":
            values[row] = _with_probability(values[row], column, value)
            return replace(self, transitions=_matrix(values))
        if FAMILIES[self.model].tabular or list(shown.columns) == ["probability"]:
            cell = row * values.shape[1] + column
            values = _with_probability(values.ravel(), cell, value).reshape(values.shape)
        else:
            values[row, column] = value
        return self.with_table(name, table, values)

    def with_table(self, name: str, table: int, values: Floats) -> "Problem":
        tables = self._density_tables()
        shelved = dict(self.shelved)
        for index, own in enumerate(tables):
            if self.classes[index] == name or own[table].shared:
                own[table] = replace(own[table], values=values)
                shelved.pop((index, own[table].title), None)
        return replace(self._with_tables(tables), shelved=tuple(shelved.items()))

    def with_model(self, model: str) -> "Problem":
        """Another family. A typed table that it cannot use waits for a family that can."""
        if self.kind != "densities":
            if model == self.model:
                return self
            raise InputError(f"A typed {self.kind} has no densities, so it takes no other model.")
        changed = Problem.of_densities(self.classes, self.features, model)
        present = self._by_owner()
        typed = present | dict(self.shelved)
        for place, blank in enumerate(changed.tables(self.classes[0])):
            owners = [(index, blank.title) for index in range(len(self.classes))]
            # All classes at once is quick, and only if that fails is each tried alone.
            whole = not blank.shared and changed._holding(place, owners, typed)
            changed = whole or changed
            for owner in () if whole else owners[: 1 if blank.shared else None]:
                tries = (changed._holding(place, [owner], each) for each in (typed, present))
                changed = next(filter(None, tries), changed)
        held = changed._by_owner()
        shelved = tuple(each for each in typed.items() if held.get(each[0]) != each[1])
        return replace(changed, shelved=shelved)

    def table(
        self, title: str, points: Floats | None = None, labels: Floats | None = None
    ) -> Table:
        """The table of some drawn rows, or of none."""
        points = np.empty((0, len(self.features))) if points is None else points
        labels = np.empty(0) if labels is None else labels
        label = Column(self.label, labels, self.classes, is_label=True)
        return declared_table(title, self.features, points, label)

    def drawn(self, title: str, priors: dict[str, float], count: int, seed: int) -> Table:
        """A seeded sample, with classes drawn by their priors; for a chain, one run of it."""
        if not (self.order + 2 <= count <= MOST_DRAWN_ROWS and seed >= 0):
            raise InputError(f"Draw from {self.order + 2} to {MOST_DRAWN_ROWS:,} rows.")
        if self.kind == "posterior":
            raise InputError("With only a posterior there is nothing to observe, so no rows.")
        if self.kind == "chain":
            states = markov.simulate(np.array(self.transitions), count, seed)
            return self.table(title, np.empty((count, 0)), states.astype(float))
        generator, density = np.random.default_rng(seed), self.density(self.classes)
        labels = generator.choice(
            len(self.classes), count, p=[priors.get(c, 0) for c in self.classes]
        )
        points = np.empty((count, len(self.observed)))
        for index in range(len(self.classes)):
            points[labels == index] = density.sample(index, int((labels == index).sum()), generator)
        return self.table(title, points, labels.astype(float))

    def dataset(self, table: Table) -> tuple[Table, Dataset]:
        """The drawn rows, if any, with the problem's own classes and features."""
        if self.kind == "chain" and len(table):
            table = lagged_table(table, self.label, self.order)[0]
        return table, declared_dataset(table, self.label, self.observed, self.classes)

    def _description(self, classes: Sequence[str]) -> Sample:
        features = self.observed
        names, categories = [f.name for f in features], [f.categories for f in features]
        return Sample(
            np.empty((0, len(features))), np.empty(0, np.intp), classes, names, categories
        )

    def _density_tables(self) -> list[list[ParameterTable]]:
        template = FAMILIES[self.model].template
        assert template is not None
        blanks = template(self._description(self.classes))
        typed: Sequence[Sequence[object]] = self.parameters
        if self.kind == "chain":
            joint = self._joint()
            shape = blanks[0][0].values.shape
            typed = [[(column / column.sum()).reshape(shape)] for column in joint.T]
        if typed and any(len(own) != len(blanks[0]) for own in typed):
            raise InputError(f"Each class needs {listed(table.title for table in blanks[0])}.")
        for own, given in zip(blanks, typed, strict=False):
            own[:] = [
                replace(b, values=_array(values)) for b, values in zip(own, given, strict=True)
            ]
        return blanks

    def _by_owner(self) -> dict[Owner, Matrix]:
        return {
            (index, table.title): _matrix(table.values)
            for index, own in enumerate(self._density_tables())
            for table in own
        }

    def _holding(
        self, place: int, owners: Sequence[Owner], typed: dict[Owner, Matrix]
    ) -> "Problem | None":
        """With one of its tables as typed for some classes; None if this model cannot hold that."""
        tables = self._density_tables()
        try:
            for owner in owners:
                blank, values = tables[0][place], _array(typed.get(owner, ()))
                if values.shape != blank.values.shape:
                    return None
                for own in tables if blank.shared else [tables[owner[0]]]:
                    own[place] = replace(own[place], values=values)
            return self._with_tables(tables)
        except InputError:
            return None

    def _joint(self) -> Floats:
        """P(history, next state) in the long run."""
        transitions = np.array(self.transitions)
        joint = np.maximum(markov.stationary(transitions), _RARE)[:, None] * transitions
        return np.where(joint.any(axis=0), joint, 1e-300)  # a state that nothing leads to

    def _with_tables(self, tables: Sequence[Sequence[ParameterTable]]) -> "Problem":
        parameters = tuple(tuple(_matrix(table.values) for table in own) for own in tables)
        changed = replace(self, parameters=parameters)
        changed.density(self.classes)  # refuses parameters that define no density
        return changed


def _with_probability(shares: Floats, index: int, value: float) -> Floats:
    """Later cells make up the rest while they can, so that a list typed in turn stays as typed."""
    if not 0 <= value <= 1:
        raise InputError(f"A probability is a number from 0 to 1, not {value:g}.")
    held = np.arange(len(shares)) < index
    if index == len(shares) - 1 or shares[held].sum() + value > 1 + 1e-12:
        held[:] = False
    return with_prior(shares, index, value, held)


def _matrix(values: Floats) -> Matrix:
    """To 15 digits, so that 1 − 0.9 reads as 0.1."""
    return tuple(tuple(float(f"{value:.15g}") for value in row) for row in values.tolist())


def _array(values: object) -> Floats:
    try:
        return np.array(values, dtype=float, ndmin=2)
    except ValueError:
        raise InputError("A table of parameters needs equally long rows.") from None


def _check_names(names: Sequence[str], noun: str, fewest: int, most: int) -> None:
    if not fewest <= len(names) <= most:
        raise InputError(f"Give from {fewest} to {most} {noun} names, separated by commas.")
    if len(set(names)) < len(names) or not all(name.strip() for name in names):
        raise InputError(f"Every {noun} needs a name of its own.")
