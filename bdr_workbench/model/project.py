"""Everything the user has chosen, as one frozen value."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bdr_workbench.datasets import Imported, Roles, Table, choose_roles
from bdr_workbench.errors import InputError
from bdr_workbench.model.by_hand import HandSet
from bdr_workbench.model.figure_style import FigureStyle
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.problem import Problem
from bdr_workbench.model.sequences import MOST_ORDER
from bdr_workbench.model.source import Origin, Source
from bdr_workbench.model.validation import Validation
from bdr_workbench.model.view import Gaze, View
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import Settings

Split = Literal["training", "test"]

MOST_OBSERVATIONS = 10_000


@dataclass(frozen=True)
class Structure:
    """How rows hang together. By default each stands alone and gets its own decision."""

    order: int = 0  # above 0, the label is a sequence, predicted from this many of its past states
    group: str | None = None  # rows that share this column's value get one decision
    observations: int = 1  # otherwise, this many rows of a class get one decision

    def __post_init__(self) -> None:
        if not 0 <= self.order <= MOST_ORDER:
            raise InputError(f"The order of a sequence must be from 1 to {MOST_ORDER}.")
        if not 1 <= self.observations <= MOST_OBSERVATIONS:
            raise InputError(f"A decision takes from 1 to {MOST_OBSERVATIONS:,} observations.")
        if bool(self.order) + (self.group is not None) + (self.observations > 1) > 1:
            raise InputError(
                "A sequence, groups and a number of observations exclude each other. Choose one."
            )


@dataclass(frozen=True)
class ClassChoice:
    order: tuple[str, ...] = ()  # none for the data's own order
    off: frozenset[str] = frozenset()
    names: tuple[tuple[str, str], ...] = ()  # a class as the data spells it, and its new name


@dataclass(frozen=True)
class FitRequest:
    """All that the densities depend on."""

    table: Table
    roles: Roles
    classes: ClassChoice
    settings: Settings
    structure: Structure
    problem: Problem | None
    painted: bool = False
    by_hand: tuple[HandSet, ...] = ()

    def has_classes_of(self, other: "FitRequest") -> bool:
        return self._class_inputs == other._class_inputs

    def has_estimate_of(self, other: "FitRequest") -> bool:
        return replace(other, by_hand=self.by_hand) == self

    def has_data_of(self, other: "FitRequest") -> bool:
        return self.has_estimate_of(replace(other, settings=self.settings))

    @property
    def _class_inputs(self) -> tuple[object, ...]:
        label = self.roles.label
        rows = self.table.column(label).levels if self.painted else self.table
        return rows, label, self.classes, self.structure.order, self.problem is None


@dataclass(frozen=True)
class Project:
    source: Source
    roles: Roles
    classes: ClassChoice = ClassChoice()
    settings: Settings = field(default_factory=Settings)
    priors: Priors = field(default_factory=Priors)
    loss: LossMatrix | None = None  # over all classes, on or off; None for 0/1
    judged: Split = "test"  # falls back on training where there are no test rows
    view: View = field(default_factory=View)
    structure: Structure = Structure()
    problem: Problem | None = None  # typed densities, which take the place of estimated ones
    by_hand: tuple[HandSet, ...] = ()
    colours: tuple[tuple[str, str], ...] = ()  # by class, as #rrggbb
    notes: str = ""
    validation: Validation = field(default_factory=Validation)
    figure_style: FigureStyle = field(default_factory=FigureStyle)

    def __post_init__(self) -> None:
        if not all(re.fullmatch("#[0-9a-f]{6}", colour) for _, colour in self.colours):
            raise InputError("A colour is written as #rrggbb.")
        if self.source.painted and (self.problem or len(self.roles.features) != 2):
            raise InputError("Painted data has two features, and no typed parameters.")

    @classmethod
    def of(cls, imported: Imported, origin: Origin | None = None) -> "Project":
        said = imported.assumptions + imported.doubts
        source = Source(imported.table, origin, imported.layout, said)
        return cls(source, imported.roles, structure=Structure(int(_is_sequence(source.table))))

    @classmethod
    def typed(cls, problem: Problem, title: str = "New problem") -> "Project":
        priors = Priors("sample" if problem.kind == "chain" else "equal")
        source = Source(problem.table(title))
        return cls(source, problem.roles, priors=priors, problem=problem)

    @property
    def fit_request(self) -> FitRequest:
        return FitRequest(
            self.source.table,
            self.roles,
            self.classes,
            self.settings,
            self.structure,
            self.problem,
            self.source.painted,
            self.by_hand,
        )

    def looking(self, gaze: Gaze) -> "Project":
        return replace(self, view=replace(self.view, gaze=gaze))

    def with_source(self, source: Source) -> "Project":
        """Other rows of the same kind; what pointed at the old rows goes."""
        gaze = replace(self.view.gaze, probed_row=None, selection=None)
        return replace(self.looking(gaze), source=source)

    def with_view(self, **changes: Any) -> "Project":
        return replace(self, view=replace(self.view, **changes))

    def with_structure(self, structure: Structure) -> "Project":
        if (self.problem or self.source.painted) and (structure.order or structure.group):
            raise InputError("Typed or painted data has no columns for a sequence or groups.")
        if bool(structure.order) == bool(self.structure.order):
            return replace(self, structure=structure)
        # A sequence has other features, and possibly other classes, than the plain table.
        roles = self.roles
        if not (roles.features or structure.order):
            guessed = choose_roles(self.source.table, label=roles.label).features
            features = tuple(name for name in guessed if name != self.validation.fold_by)
            roles = replace(roles, features=features)
        return replace(self._without_classes(roles), settings=Settings(), structure=structure)

    def with_roles(self, roles: Roles) -> "Project":
        if self.source.painted and roles != self.roles:
            raise InputError("Painted data keeps its label and its two features.")
        if roles.label != self.roles.label:
            structure = Structure() if self.structure.group == roles.label else self.structure
            return replace(self._without_classes(roles), structure=structure)
        view = self.view
        if retyped := set(roles.categorical) != set(self.roles.categorical):
            # A column's numbers stand for other things now.
            gaze = replace(view.gaze, probed_values=())
            view = replace(view, anchor=(), ghost=None, own_rule=None, gaze=gaze)
        if retyped or not set(view.axes) <= set(roles.features):
            view = view.on_axes(())
        return replace(self, roles=roles, view=view)

    def resuming(self, earlier: "Project") -> "Project | None":
        """The earlier project's rule, if that predicted the same from the same rows."""
        if earlier.source is not self.source or earlier.roles.label != self.roles.label:
            return None
        return replace(earlier, view=self.view, notes=self.notes, figure_style=self.figure_style)

    def _without_classes(self, roles: Roles) -> "Project":
        """Less all that names the present classes."""
        gaze = Gaze(tab=self.view.gaze.tab, notes_open=self.view.gaze.notes_open)
        # Rows of one speaker must stay in one fold, whatever is now predicted from them.
        fold_by = None if self.validation.fold_by == roles.label else self.validation.fold_by
        return Project(
            self.source,
            roles,
            settings=self.settings,
            view=View(show=self.view.show, hidden=self.view.hidden, gaze=gaze),
            notes=self.notes,
            validation=replace(self.validation, fold_by=fold_by, positive=None, feature=None),
            figure_style=self.figure_style,
        )


def _is_sequence(table: Table) -> bool:
    """A lone column in which states keep coming back. Lines split by a wrong separator do not."""
    states = table.columns[0].few_values if len(table.columns) == 1 else None
    return states is not None and 2 * len(states) <= len(table)
