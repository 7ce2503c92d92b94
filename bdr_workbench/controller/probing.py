"""Placing the probe, and selecting rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.model.plane import named
from bdr_workbench.model.probe import (
    has_all_features,
    parse_observations,
    parse_value,
    probe_values,
    probed_row,
    values_at,
)
from bdr_workbench.model.view import Point, Selection, Window
from bdr_workbench.theory.scores import is_error


class Probing:
    def __init__(self, state: State) -> None:
        self._state = state

    def place(self, point: Point) -> None:
        self._probe(probe=point)

    def move(self, point: Point) -> None:
        """A probe with values in other features takes them along."""
        analysis = self._state.analysis
        if has_all_features(analysis):
            values = values_at(analysis, point, probe_values(analysis))
            self._probe(probed_values=named(values, analysis.fitted))
        else:
            self.place(point)

    def type_value(self, feature: int, text: str) -> None:
        """Set one feature of the probe. An empty text leaves the feature out."""
        analysis = self._state.analysis
        values = probe_values(analysis).copy()
        values[feature] = parse_value(text, analysis.dataset.features[feature])
        beyond = analysis.view.gaze.all_features or feature not in analysis.plane.columns
        self._probe(probed_values=named(values, analysis.fitted), all_features=beyond)

    def type_observations(self, text: str) -> None:
        """Ask for one decision on typed or pasted values of the plotted feature."""
        plane = self._state.analysis.plane
        if len(plane.axes) != 1:
            raise InputError("Typed observations need a plot of one feature. Set y to (none).")
        self._probe(observations=parse_observations(text, plane.features[0]))

    def on_section(self, position: float) -> None:
        """Probe at a place on the lower plot's axis."""
        analysis = self._state.analysis
        start, end = np.array(analysis.section)
        x, y = (start + position * (end - start)).tolist()
        self.place((x, y) if len(analysis.plane.axes) == 2 else (position, 0.0))

    def use_all_features(self, used: bool) -> None:
        self._state.look(replace(self._state.analysis.view.gaze, all_features=used))

    def clear(self) -> None:
        self._probe(selection=None)

    def select(self, table_rows: Integers) -> None:
        self.set_selection(Selection.of(table_rows))

    def set_selection(self, selection: Selection | None) -> None:
        """A single selected row is probed too, and so is the first of some pictures."""
        if selection and (len(selection.table_rows) == 1 or self._state.analysis.pictures_a_row):
            self._probe(selection=selection, probed_row=int(selection.table_rows[0]))
        else:
            self._state.look(replace(self._state.analysis.view.gaze, selection=selection))

    def click(self, point: Point, reach: Point) -> None:
        """Probe the drawn row within reach of a point or, failing that, the point itself."""
        plane = self._state.analysis.plane
        distances = np.square((plane.drawn_positions - point) / reach).sum(axis=1)
        if len(distances) and distances.min() <= 1:
            self.select(plane.rows.table_rows[plane.drawn[[distances.argmin()]]])
        else:
            self._probe(probe=point, selection=None)

    def select_within(self, window: Window) -> None:
        self.select(self._state.analysis.plane.chart.rows_within(window))

    def step(self, direction: int, errors_only: bool) -> None:
        """Probe the next or the previous row, or error of the rule on all features.

        Among pictures, it stays within a selection of several.
        """
        results = self._state.results
        rows, count = results.analysis.rows, len(results.analysis.classes)
        stops = np.arange(len(rows))
        if errors_only and results.whole:
            stops = np.flatnonzero(is_error(rows.labels, results.whole.decisions, count))
        analysis = self._state.analysis
        within = analysis.view.gaze.selection if analysis.pictures_a_row else None
        chosen = stops[np.isin(rows.table_rows[stops], within.table_rows)] if within else stops[:0]
        stops, within = (chosen, within) if len(chosen) > 1 else (stops, None)
        if not len(stops):
            raise InputError("There is no row that the rule gets wrong.")
        present = probed_row(analysis)
        place = np.searchsorted(
            stops, -1 if present is None else present, "right" if direction > 0 else "left"
        )
        row = rows.table_rows[stops[[(place - (direction < 0)) % len(stops)]]]
        self._probe(selection=within or Selection.of(row), probed_row=int(row[0]))

    def _probe(self, **probe: Any) -> None:
        self._state.look(self._state.analysis.view.gaze.probing(**probe))
