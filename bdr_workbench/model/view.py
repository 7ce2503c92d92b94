"""What the plots show, and where the user is looking."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.marks import Ghost, OwnRule
from bdr_workbench.model.sweeping import Sweep
from bdr_workbench.theory.typed import LARGEST

Point = tuple[float, float]
Range = tuple[float, float]
Values = tuple[tuple[str, float | None], ...]  # by feature; None is missing
PlaneKind = Literal["alone", "slice", "fisher", "principal"]
Profile = Literal["posteriors", "densities", "log-joints", "risks"]

MOST_PAIR_FEATURES = 8


@dataclass(frozen=True)
class Window:
    x: Range
    y: Range

    def __post_init__(self) -> None:
        if not all(low < high and math.isfinite(high - low) for low, high in (self.x, self.y)):
            raise InputError("A plot's range must run from a lower number to a higher one.")

    def moved(self, dx: float, dy: float) -> "Window":
        return Window((self.x[0] + dx, self.x[1] + dx), (self.y[0] + dy, self.y[1] + dy))

    def zoomed(self, centre: Point, factor: float) -> "Window":
        x, y = (
            (middle + (low - middle) * factor, middle + (high - middle) * factor)
            for middle, (low, high) in zip(centre, (self.x, self.y), strict=True)
        )
        return Window(x, y)


class Selection:
    def __init__(self, table_rows: Integers) -> None:
        self.table_rows = table_rows  # sorted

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
    observations: tuple[float, ...] = ()  # typed values of a single feature, probed together
    probed_row: int | None = None  # a row of the table
    probed_values: Values = ()  # the probe among all features
    all_features: bool = False  # explain the probe by the whole rule, not the plotted one
    selection: Selection | None = None
    tab: str = "Regions"
    notes_open: bool = False

    def probing(self, **probe: Any) -> "Gaze":
        """With this probe in place of any other."""
        cleared = replace(self, probe=None, observations=(), probed_row=None, probed_values=())
        return replace(cleared, **probe)


@dataclass(frozen=True)
class View:
    axes: tuple[str, ...] = ()  # one or two features; none for the best-separating pair
    plane: PlaneKind = "alone"
    anchor: Values = ()  # what a slice passes through; a feature not named is at its centre
    show: str = "regions"  # the main plot's view
    section: tuple[Point, Point] | None = None
    profile: Profile = "posteriors"  # what is drawn along the section line
    hidden: frozenset[str] = frozenset({"hyperplane", "sigmoid"})  # layers
    ghost: Ghost | None = None
    own_rule: OwnRule | None = None
    sweep: Sweep | None = None
    pair_features: int = 4  # how many features the matrix of pairs shows
    gaze: Gaze = Gaze()

    def __post_init__(self) -> None:
        if len(set(self.axes)) != len(self.axes) or len(self.axes) > 2:
            raise InputError("A plot has one feature, or two different ones.")
        if not 2 <= self.pair_features <= MOST_PAIR_FEATURES:
            raise InputError(f"The pairs are of 2 to {MOST_PAIR_FEATURES} features.")
        gaze = self.gaze
        values = [value or 0 for _, value in self.anchor + gaze.probed_values]
        if any(abs(value) > LARGEST for value in (*values, *gaze.observations)):
            raise InputError("A probe or a slice is too far out. Choose smaller values.")

    def on_axes(self, axes: tuple[str, ...]) -> "View":
        """The view of a plane, less whatever was placed on another one."""
        gaze = self.gaze
        if gaze.axes != axes:
            gaze = replace(gaze, axes=axes, window=None, probe=None, observations=())
        section = self.section if axes == self.axes else None
        return replace(self, axes=axes, section=section, gaze=gaze)

    def of_features(self, axes: tuple[str, ...]) -> "View":
        """The view of these features; it stays a slice if it was one."""
        return replace(self.on_axes(axes), plane="alone" if self.plane == "alone" else "slice")
