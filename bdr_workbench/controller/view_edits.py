"""Choosing what the plots show, and looking around in them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.model.chart import DERIVED_AXES
from bdr_workbench.model.plane import named
from bdr_workbench.model.probe import has_all_features, parse_value, probe_values
from bdr_workbench.model.view import PlaneKind, Point, Profile, View, Window


class ViewEdits:
    def __init__(self, state: State) -> None:
        self._state = state

    def set_axis(self, axis: int, name: str | None) -> None:
        """Choose the feature across (0) or up (1). None upwards leaves a single feature."""
        analysis = self._state.analysis
        view = analysis.view
        present = analysis.data.best_axes if view.plane in DERIVED_AXES else view.axes
        axes: list[str | None] = [*present, None][:2]
        if axes[1 - axis] == name:
            axes[1 - axis] = axes[axis]
        axes[axis] = name
        self._set("axes", view.of_features(tuple(each for each in axes if each is not None)))

    def show_best_axes(self) -> None:
        self._set("axes", self._state.project.view.of_features(()))

    def open_features(self, features: Sequence[int]) -> None:
        """Go to the main plot of the rule for one or two features alone."""
        analysis = self._state.analysis
        view = analysis.view.on_axes(tuple(analysis.data.sample.features[i] for i in features))
        show = view.show if view.show in ("posterior", "risk") else "regions"
        self._set("axes", replace(view, plane="alone", show=show))
        self.set_tab("Regions")

    def set_plane(self, kind: PlaneKind) -> None:
        analysis = self._state.analysis
        if objection := analysis.plane_objection(kind):
            raise InputError(objection)
        self._set("plane", replace(analysis.view, plane=kind))

    def set_anchor(self, feature: int, value: float, gesture: object = None) -> None:
        """Move a slice along one of the features that it does not show."""
        analysis = self._state.analysis
        name = analysis.data.sample.features[feature]
        anchor = {**dict(self._state.project.view.anchor), name: None if np.isnan(value) else value}
        self._change("slice", gesture, anchor=tuple(anchor.items()))

    def slide_anchor(self, feature: int, share: float, gesture: object) -> None:
        """To a share of the way through the feature's range."""
        analysis = self._state.analysis
        low, high = analysis.data.limits[feature]
        value = analysis.fitted.density.nearest_level(
            feature, np.array([low + share * (high - low)])
        )
        self.set_anchor(feature, float(value[0]), gesture)

    def type_anchor(self, feature: int, text: str) -> None:
        self.set_anchor(feature, parse_value(text, self._state.analysis.dataset.features[feature]))

    def slice_through_probe(self) -> None:
        analysis = self._state.analysis
        if not has_all_features(analysis):
            raise InputError("Click a row's point first, or pick a row in the table.")
        plane = "slice" if analysis.view.plane == "alone" else analysis.view.plane
        self._change("slice", anchor=named(probe_values(analysis), analysis.fitted), plane=plane)

    def centre_slice(self) -> None:
        self._change("slice", anchor=())

    def set_show(self, show: str) -> None:
        self._change("view", show=show)

    def set_profile(self, profile: Profile) -> None:
        self._change("lower plot", profile=profile)

    def set_layer(self, name: str, shown: bool) -> None:
        hidden = self._state.project.view.hidden
        self._change("layers", hidden=hidden - {name} if shown else hidden | {name})

    def set_pair_features(self, count: int) -> None:
        self._change("pairs", pair_features=count)

    def set_tab(self, tab: str) -> None:
        self._state.look(replace(self._state.project.view.gaze, tab=tab))

    def show_notes(self, shown: bool) -> None:
        self._state.look(replace(self._state.project.view.gaze, notes_open=shown))

    def set_section(self, start: Point, end: Point, gesture: object = None) -> None:
        self._set("section line", replace(self._state.analysis.view, section=(start, end)), gesture)

    def set_window(self, window: Window | None) -> None:
        """None shows all the rows. A zoom past what floating point resolves is ignored."""
        analysis = self._state.analysis
        if window and len(analysis.plane.axes) == 1:
            window = Window(window.x, analysis.plane.home.y)
        if window is None or analysis.plane.can_show(window):
            self._state.look(replace(analysis.view.gaze, window=window))

    def _change(self, name: str, gesture: object = None, **changes: Any) -> None:
        self._state.edit(name, self._state.project.with_view(**changes), gesture)

    def _set(self, name: str, view: View, gesture: object = None) -> None:
        project = self._state.project
        self._state.edit(name, replace(project, view=view).looking(project.view.gaze), gesture)
