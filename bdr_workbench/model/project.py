"""Everything the user has chosen, as one frozen value."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.datasets import Imported, Roles, Table
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.source import Origin, Source
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import Settings

Point = tuple[float, float]
Range = tuple[float, float]
Split = Literal["training", "test"]
Shading = Literal["regions", "posterior", "risk"]


@dataclass(frozen=True)
class Window:
    x: Range
    y: Range

    def moved(self, dx: float, dy: float) -> "Window":
        return Window((self.x[0] + dx, self.x[1] + dx), (self.y[0] + dy, self.y[1] + dy))

    def zoomed(self, centre: Point, factor: float) -> "Window":
        x, y = (
            (middle + (low - middle) * factor, middle + (high - middle) * factor)
            for middle, (low, high) in zip(centre, (self.x, self.y), strict=True)
        )
        return Window(x, y)


@dataclass(frozen=True, eq=False)
class Selection:
    table_rows: Integers  # sorted

    @classmethod
    def of(cls, table_rows: Integers) -> "Selection | None":
        return cls(np.sort(table_rows)) if len(table_rows) else None

    def __contains__(self, table_row: int) -> bool:
        place = int(np.searchsorted(self.table_rows, table_row))
        return place < len(self.table_rows) and bool(self.table_rows[place] == table_row)


@dataclass(frozen=True)
class Gaze:
    """Where the user is looking. It is no edit, so undo leaves it alone."""

    axes: tuple[str, ...] = ()  # the plane that the window and the probe belong to
    window: Window | None = None
    probe: Point | None = None
    probed_row: int | None = None  # a row of the table
    selection: Selection | None = None


@dataclass(frozen=True)
class View:
    axes: tuple[str, ...] = ()  # one or two features; none for the best-separating pair
    shading: Shading = "regions"
    section: tuple[Point, Point] | None = None
    gaze: Gaze = Gaze()

    def on_axes(self, axes: tuple[str, ...]) -> "View":
        """The view of a plane, less whatever was placed on another one."""
        gaze = self.gaze
        if gaze.axes != axes:
            gaze = replace(gaze, axes=axes, window=None, probe=None)
        return View(axes, self.shading, self.section if axes == self.axes else None, gaze)


@dataclass(frozen=True)
class ClassChoice:
    order: tuple[str, ...] = ()  # none for the data's own order
    off: frozenset[str] = frozenset()


@dataclass(frozen=True)
class FitRequest:
    """All that the densities depend on."""

    table: Table
    roles: Roles
    classes: ClassChoice
    settings: Settings

    def has_classes_of(self, other: "FitRequest") -> bool:
        return (self.table, self.roles.label, self.classes) == (
            other.table,
            other.roles.label,
            other.classes,
        )


@dataclass(frozen=True)
class Project:
    source: Source
    roles: Roles
    classes: ClassChoice = ClassChoice()
    settings: Settings = field(default_factory=Settings)
    priors: Priors = field(default_factory=Priors)
    loss: LossMatrix | None = None  # over all classes, on or off; None for 0/1
    judged: Split = "test"  # falls back on training where there are no test rows
    view: View = View()

    @classmethod
    def of(cls, imported: Imported, origin: Origin | None = None) -> "Project":
        said = imported.assumptions + imported.doubts
        return cls(Source(imported.table, origin, imported.layout, said), imported.roles)

    @property
    def fit_request(self) -> FitRequest:
        return FitRequest(self.source.table, self.roles, self.classes, self.settings)

    def looking(self, gaze: Gaze) -> "Project":
        return replace(self, view=replace(self.view, gaze=gaze))

    def with_roles(self, roles: Roles) -> "Project":
        """Other columns. A new label has other classes, so all that named the old ones goes."""
        if roles.label != self.roles.label:
            view = View(shading=self.view.shading)
            return Project(self.source, roles, settings=self.settings, view=view)
        retyped = set(roles.categorical) != set(self.roles.categorical)
        kept = not retyped and set(self.view.axes) <= set(roles.features)
        return replace(self, roles=roles, view=self.view if kept else self.view.on_axes(()))
