"""What can be dragged in the main plot. A grip is one gesture, and so one step of undo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.controller.probing import Probing
from bdr_workbench.controller.state import State
from bdr_workbench.controller.tools import Tools
from bdr_workbench.controller.view_edits import ViewEdits
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.marks import OwnRule
from bdr_workbench.model.probe import is_placed, probe_position
from bdr_workbench.model.project import Project
from bdr_workbench.model.shaping import Shaper, is_shapeable
from bdr_workbench.model.view import Point
from bdr_workbench.scenes.own_rule import copy_of_bayes_rule, own_rule_of
from bdr_workbench.scenes.trace import has_trace, trace_of

_MARK_REACH, _LINE_REACH = 11, 5  # pixels


@dataclass(frozen=True, eq=False)
class Grip:
    kind: Literal["mark", "upright", "brush"]
    act: Callable[["Grip", Floats], None]

    def move(self, shift: Floats) -> None:
        """To this far on the plane from where it was taken."""
        self.act(self, shift)


def held_still(project: Project, analysis: Analysis) -> Project:
    """With the window and the section line as they are, where they would follow an edit."""
    view, present = project.view, analysis.view
    if project.problem or project.source.painted:
        view = replace(view, axes=present.axes, section=analysis.section)
    return replace(project, view=view).looking(replace(present.gaze, window=analysis.window))


class Grips:
    """`pixel` is the size of a pixel on the plane, across and up."""

    def __init__(self, state: State, tools: Tools, view: ViewEdits, probe: Probing) -> None:
        self._state, self._tools, self._view, self._probe = state, tools, view, probe

    def at(self, point: Point, pixel: Floats) -> Grip | None:
        analysis = self._state.analysis
        single, hidden = len(analysis.plane.axes) == 1, analysis.view.hidden
        marks: list[tuple[Floats | Point, Callable[[], Grip]]] = []
        for name, handles in self.handles(pixel).items():
            marks += [(at, partial(self.handle, name, n, pixel)) for n, at in enumerate(handles)]
        marks += [(at, partial(self.mean, name)) for name, at in self._means().items()]
        if not single and "section" not in hidden:
            marks += zip(
                analysis.section, (partial(self.section, ends) for ends in np.eye(2)), strict=True
            )
        has_probe = is_placed(analysis) and "probe" not in hidden
        if has_probe and not single:
            marks.append((probe_position(analysis), self.probe))
        distances = [np.hypot(*(np.subtract(at, point) / pixel)) for at, _ in marks]
        if (nearest := _nearest(distances, _MARK_REACH)) is not None:
            return marks[nearest][1]()
        if not single:
            on_line = (
                "section" not in hidden and _distance(point, analysis.section, pixel) <= _LINE_REACH
            )
            return self.section(np.ones(2)) if on_line else None
        uprights = [*self._thresholds(), *[probe_position(analysis)[0]] * has_probe]
        nearest = _nearest([abs(x - point[0]) / pixel[0] for x in uprights], _LINE_REACH + 1)
        if nearest is None:
            return None
        return (
            self.probe() if has_probe and nearest == len(uprights) - 1 else self.threshold(nearest)
        )

    def handles(self, pixel: Floats) -> dict[str, Floats]:
        """Where each class can be stretched, while the tool for that is held."""
        analysis, places = self._state.analysis, {}
        for name, mean in self._means().items() if self._tools.held.tool == "move" else ():
            offsets = Shaper(analysis, name).handles(pixel[: len(analysis.plane.axes)])
            places[name] = mean + np.pad(offsets, [(0, 0), (0, 2 - offsets.shape[1])])
        return places

    def mean(self, name: str) -> Grip:
        shaper, axes = Shaper(self._state.analysis, name), len(self._state.analysis.plane.axes)
        return self._shaping("move the mean", name, lambda shift: shaper.moved(shift[:axes]))

    def handle(self, name: str, index: int, pixel: Floats) -> Grip:
        shaper, axes = Shaper(self._state.analysis, name), len(self._state.analysis.plane.axes)
        spans = pixel[:axes]
        start = shaper.handles(spans)[index]
        return self._shaping(
            "stretch the class",
            name,
            lambda shift: shaper.stretched(index, start + shift[:axes], spans),
        )

    def section(self, ends: Floats) -> Grip:
        """`ends` is 1 for each end that moves."""
        start = np.array(self._state.analysis.section)

        def act(grip: Grip, shift: Floats) -> None:
            (x0, y0), (x1, y1) = (start + np.outer(ends, shift)).tolist()
            self._view.set_section((x0, y0), (x1, y1), grip)

        return Grip("mark", act)

    def probe(self) -> Grip:
        analysis = self._state.analysis
        start = np.nan_to_num(probe_position(analysis))

        def act(grip: Grip, shift: Floats) -> None:
            x, y = (start + shift).tolist()
            self._probe.move((x, y))

        return Grip("mark" if len(analysis.plane.axes) == 2 else "upright", act)

    def threshold(self, index: int) -> Grip:
        """One of the user's own. Taking one of the Bayes rule's starts a copy of that rule."""
        analysis = self._state.analysis
        own: OwnRule = own_rule_of(analysis) or copy_of_bayes_rule(analysis)

        def act(grip: Grip, shift: Floats) -> None:
            moved = own.with_threshold(index, own.thresholds[index] + float(shift[0]))
            self._state.edit("threshold", self._state.project.with_view(own_rule=moved), grip)

        return Grip("upright", act)

    def _means(self) -> dict[str, Floats]:
        analysis = self._state.analysis
        pending = self._state.fit_pending and not analysis.fitted.serves(
            self._state.project.fit_request
        )
        if "shapes" in analysis.view.hidden or pending or not is_shapeable(analysis):
            return {}
        ellipses = zip(analysis.classes, analysis.plane.ellipses, strict=True)
        return {name: np.append(each[0], 0.0)[:2] for name, each in ellipses if each}

    def _thresholds(self) -> list[float]:
        analysis = self._state.analysis
        if own := own_rule_of(analysis):
            return list(own.thresholds)
        if analysis.plane.kind != "alone" or not has_trace(analysis):
            return []
        return list(trace_of(analysis).intervals(analysis, rough=True)[0][1:-1].tolist())

    def _shaping(self, edit: str, name: str, project_at: Callable[[Floats], Project]) -> Grip:
        analysis = self._state.analysis

        def act(grip: Grip, shift: Floats) -> None:
            self._state.edit(edit, held_still(project_at(shift), analysis), grip)
            self._tools.take(class_name=name)

        return Grip("mark", act)


def _nearest(distances: list[float], reach: float) -> int | None:
    near = [(distance, index) for index, distance in enumerate(distances) if distance <= reach]
    return min(near)[1] if near else None


def _distance(point: Point, ends: tuple[Point, Point], pixel: Floats) -> float:
    """From a segment, in pixels."""
    start, end = (np.array(ends) - point) / pixel
    along = end - start
    return float(np.hypot(*(start + np.clip(-start @ along / (along @ along or 1), 0, 1) * along)))
