"""Choosing what the plots show, and looking around in them."""

from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.model.explanation import parse_observations
from bdr_workbench.model.project import Point, Selection, View, Window


class ViewEdits:
    def __init__(self, state: State) -> None:
        self._state = state

    def set_axis(self, axis: int, name: str | None) -> None:
        """Choose the feature across (0) or up (1). None upwards leaves a single feature."""
        view = self._state.analysis.view
        axes: list[str | None] = [*view.axes, None][:2]
        if axes[1 - axis] == name:
            axes[1 - axis] = axes[axis]
        axes[axis] = name
        self._set("axes", view.on_axes(tuple(each for each in axes if each is not None)))

    def show_best_axes(self) -> None:
        self._set("axes", self._state.project.view.on_axes(()))

    def set_show(self, show: str) -> None:
        self._set("view", replace(self._state.project.view, show=show))

    def set_overlay(self, name: str, shown: bool) -> None:
        view = self._state.project.view
        overlays = view.overlays | {name} if shown else view.overlays - {name}
        self._set("marks", replace(view, overlays=overlays))

    def set_tab(self, tab: str) -> None:
        self._state.look(replace(self._state.project.view.gaze, tab=tab))

    def show_notes(self, shown: bool) -> None:
        self._state.look(replace(self._state.project.view.gaze, notes_open=shown))

    def set_section(self, start: Point, end: Point, gesture: object = None) -> None:
        self._set("section line", replace(self._state.analysis.view, section=(start, end)), gesture)

    def set_window(self, window: Window | None) -> None:
        """None shows all the rows. A zoom past what floating point resolves is ignored."""
        plane = self._state.analysis.plane
        if window and len(plane.axes) == 1:
            window = Window(window.x, plane.home.y)
        if window is None or plane.can_show(window):
            self._look(window=window)

    def probe_point(self, point: Point) -> None:
        self._look(probe=point, probed_row=None, observations=())

    def probe_observations(self, text: str) -> None:
        """Ask for one decision on typed or pasted values of the plotted feature."""
        plane = self._state.analysis.plane
        if len(plane.axes) != 1:
            raise InputError("Typed observations need a plot of one feature. Set y to (none).")
        values = parse_observations(text, plane.features[0])
        self._look(observations=values, probed_row=None)

    def probe_section(self, position: float) -> None:
        """Probe at a place on the posterior plot's axis."""
        analysis = self._state.analysis
        start, end = np.array(analysis.section)
        x, y = (start + position * (end - start)).tolist()
        self.probe_point((x, y) if len(analysis.plane.axes) == 2 else (position, 0.0))

    def select(self, table_rows: Integers) -> None:
        self.set_selection(Selection.of(table_rows))

    def set_selection(self, selection: Selection | None) -> None:
        """A single selected row is probed too."""
        if selection and len(selection.table_rows) == 1:
            self._look(
                selection=selection, probed_row=int(selection.table_rows[0]), observations=()
            )
        else:
            self._look(selection=selection)

    def click(self, point: Point, reach: Point) -> None:
        """Probe the drawn row within reach of a point or, failing that, the point itself."""
        plane = self._state.analysis.plane
        distances = np.square((plane.drawn_positions - point) / reach).sum(axis=1)
        if len(distances) and distances.min() <= 1:
            self.select(plane.rows.table_rows[plane.drawn[[distances.argmin()]]])
        else:
            self._look(probe=point, probed_row=None, observations=(), selection=None)

    def select_within(self, window: Window) -> None:
        self.select(self._state.analysis.plane.rows_within(window))

    def _set(self, name: str, view: View, gesture: object = None) -> None:
        project = self._state.project
        self._state.edit(name, replace(project, view=view).looking(project.view.gaze), gesture)

    def _look(self, **changes: Any) -> None:
        self._state.look(replace(self._state.analysis.view.gaze, **changes))
