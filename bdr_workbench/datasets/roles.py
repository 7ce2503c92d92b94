"""The part that each column plays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.label_guess import ranked_labels
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted

Key = str | int  # a column's name, or its position counted from 1


@dataclass(frozen=True)
class Roles:
    label: str
    features: tuple[str, ...]
    categorical: tuple[str, ...] = ()  # every other column is numeric

    def __post_init__(self) -> None:
        # JSON gives lists back, and roles must stay hashable.
        object.__setattr__(self, "features", tuple(self.features))
        object.__setattr__(self, "categorical", tuple(self.categorical))

    def kind(self, name: str) -> str:
        return "categorical" if name in self.categorical else "numeric"

    def with_label(self, table: Table, name: Key) -> "Roles":
        """Another label. The old one becomes a feature only if the new one was the last feature:
        a former label tends to give the new one away, so using it is the user's decision."""
        label = table.column(name).name
        if label == self.label:
            return self
        features = tuple(feature for feature in self.features if feature != label)
        return replace(self, label=label, features=features or (self.label,))

    def with_features(self, table: Table, names: Iterable[Key]) -> "Roles":
        features = _names(table, names)
        if self.label in features:
            raise InputError(
                f"{quoted(self.label)} is the label, so it cannot be a feature too. "
                "Leave it out of the features or choose another label."
            )
        return replace(self, features=features)

    def with_kind(self, table: Table, name: Key, kind: str) -> "Roles":
        column = table.column(name)
        if kind not in ("numeric", "categorical"):
            raise InputError(f'A column is "numeric" or "categorical", not {quoted(kind)}.')
        if kind == "numeric" and not column.stray:
            check_numeric(column)
        chosen = set(self.categorical) - {column.name}
        if kind == "categorical":
            chosen.add(column.name)
        return replace(self, categorical=tuple(c.name for c in table.columns if c.name in chosen))


def check_numeric(column: Column) -> None:
    """Refuse a column that cannot be read as numbers. Two words can: they become 0 and 1."""
    if column.stray:
        raise InputError(column.stray)
    if column.texts is not None and len(column.texts) > 2:
        raise InputError(
            f"Column {quoted(column.name)} cannot be numeric: it holds {listed(column.texts, 3)}. "
            "Keep it categorical; only text with two values can be read as 0 and 1."
        )


def _names(table: Table, keys: Iterable[Key]) -> tuple[str, ...]:
    every = [keys] if isinstance(keys, str) else keys
    return tuple(dict.fromkeys(table.column(key).name for key in every))


def _guess_label(table: Table, features: tuple[str, ...]) -> str:
    ranked = ranked_labels(table, excluded=set(features))
    if not ranked:
        raise InputError(
            f"No column of {table.name} looks like a class label. Choose the label column, open "
            "the file of labels together with this one, open one file per class, or set the "
            "classes to lie along the columns."
        )
    return ranked[0].name


def _guess_features(table: Table, label: str) -> tuple[str, ...]:
    others = [column for column in table.columns if column.name != label]
    kept = [column for column in others if not reason_to_set_aside(table, column)]
    if not kept:
        # What looked like an ID must be the measurement, when there is nothing else.
        kept = [column for column in others if column.texts is None and not column.aside][-1:]
    return tuple(column.name for column in kept)


def choose_roles(
    table: Table,
    *,
    label: Key | None = None,
    features: Iterable[Key] | None = None,
    numeric: Iterable[Key] = (),
    categorical: Iterable[Key] = (),
) -> Roles:
    """The roles as given, with a guess at whatever is not."""
    chosen = () if features is None else _names(table, features)
    name = _guess_label(table, chosen) if label is None else table.column(label).name
    kinds = tuple(
        column.name
        for column in table.columns
        if column.is_nominal or (column.texts is not None and not column.stray)
    )
    roles = Roles(name, (), kinds)
    roles = roles.with_features(table, _guess_features(table, name) if features is None else chosen)
    as_numbers, as_categories = _names(table, numeric), _names(table, categorical)
    if both := [name for name in as_numbers if name in as_categories]:
        raise InputError(f"{listed(both)} cannot be both numeric and categorical. Choose one.")
    for kind, names in (("numeric", as_numbers), ("categorical", as_categories)):
        for name in names:
            roles = roles.with_kind(table, name, kind)
    return roles
