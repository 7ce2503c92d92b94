"""Painting data. The first stroke on other data makes a copy, so no source is ever changed."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.controller.grips import Grip, held_still
from bdr_workbench.controller.state import State
from bdr_workbench.controller.tools import Tools
from bdr_workbench.errors import InputError
from bdr_workbench.model.generators import generated
from bdr_workbench.model.painting import Painting, fresh_canvas, paintable, with_new_class
from bdr_workbench.model.view import Point
from bdr_workbench.phrases import quoted

_SPRAYED = 3  # points at each step of a stroke
_SPACING = 0.3  # of the radius, between the steps of a stroke
_POINT_REACH = 8  # pixels


class PaintEdits:
    def __init__(self, state: State, tools: Tools) -> None:
        self._state, self._tools = state, tools

    def stroke(self, start: Point, pixel: Floats) -> Grip:
        """The held brush, put down at a point. Move it by nothing to make its first mark."""
        analysis, held, name = self._state.current(), self._tools.held, self._tools.chosen
        project = held_still(paintable(analysis), analysis)
        if name not in analysis.classes and held.brush not in ("move", "erase"):
            raise InputError(f"{quoted(name)} is switched off. Tick it, or choose another class.")
        label, painting = analysis.data.whole.class_names.index(name), Painting.of(project)
        rx, ry = (pixel * (_POINT_REACH if held.brush == "point" else held.radius)).tolist()
        reach, before = (rx, ry), painting
        # Points of a class that is switched off are not on show, so they are not touched.
        shown = np.isin(analysis.data.whole.class_names, analysis.classes)
        last: Floats | None = None

        def under(painting: Painting, centre: Floats | Point) -> np.ndarray:
            return painting.within(centre, reach) & shown[painting.labels]

        def act(grip: Grip, shift: Floats) -> None:
            nonlocal painting, last
            here = start + shift
            if held.brush == "point":
                painting = before.with_points(here[None], label, reach)
            elif held.brush == "move":
                painting = before.shifted(under(before, start), shift, reach)
            else:
                for step in _steps(last, here, reach):
                    last = step
                    if held.brush == "brush":
                        painting = painting.sprayed(last, reach, label, _SPRAYED)
                    elif held.brush == "erase":
                        painting = painting.without(under(painting, last))
                    else:
                        painting = painting.relabelled(under(painting, last), label)
            if not painting.equals(before) or self._state.history.gesture is grip:
                self._state.edit("paint", project.with_source(painting.source), grip)

        return Grip("brush", act)

    def start_blank(self) -> None:
        self._start("empty canvas", Painting.blank())

    def generate(self, shape: str, count: int, seed: int) -> None:
        self._start(f"generate {shape}", generated(shape, count, seed))

    def add_class(self) -> None:
        analysis = self._state.current()
        project, name = with_new_class(analysis)
        self._state.edit("add class", held_still(project, analysis))
        self._tools.take(class_name=name)

    def _start(self, name: str, painting: Painting) -> None:
        before = self._state.project
        self._state.edit(name, fresh_canvas(painting, before))
        self._tools.take(tool="paint")


def _steps(last: Floats | None, here: Floats, reach: Point) -> list[Floats]:
    """Evenly spaced places on the way, so that a quick stroke paints as a slow one does."""
    if last is None:
        return [here]
    length = float(np.hypot(*((here - last) / reach)))
    return [
        last + (here - last) * (n * _SPACING / length) for n in range(1, int(length / _SPACING) + 1)
    ]
