"""A named plot of an analysis."""

from collections.abc import Callable
from dataclasses import dataclass

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.scenes.scene import Canvas, Scene


@dataclass(frozen=True)
class PlotKind:
    title: str
    draw: Callable[[Analysis, Canvas], Scene]
    objection: Callable[[Analysis], str | None] = lambda _: None  # why it does not apply
