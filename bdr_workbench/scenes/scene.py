"""The parts of a plot. Sizes are in logical pixels, 96 to the inch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.view import Point, Range, Window
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.style import Colour, Theme

CHARACTER_WIDTH = 7  # about what a character of a Text takes


@dataclass(frozen=True)
class Axis:
    label: str
    limits: Range
    ticks: tuple[tuple[float, str], ...] | None = None  # None for automatic ones


@dataclass(frozen=True, eq=False)
class Markers:
    points: Floats  # point × 2
    symbol: str
    size: float
    fill: Colour | None
    edge: Colour
    edge_width: float = 0.7


@dataclass(frozen=True, eq=False)
class Line:
    points: Floats
    colour: Colour
    width: float = 1.5
    dashed: bool = False
    arrow: bool = False  # a head at the last point


@dataclass(frozen=True, eq=False)
class Area:
    """A filled polygon."""

    points: Floats
    colour: Colour
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Boxes:
    sides: Floats  # box × (left, right, bottom, top)
    colours: tuple[Colour, ...]


@dataclass(frozen=True, eq=False)
class Picture:
    """A grey image, from 0 for the paper to 1 for the ink, with its top row first."""

    shades: Floats
    place: Window


@dataclass(frozen=True)
class Text:
    at: Point
    text: str
    colour: Colour
    anchor: Literal["left", "centre", "right"] = "centre"
    upright: bool = False  # reading upwards


@dataclass(frozen=True, eq=False)
class Steady:
    """Layers that outlast loss and prior edits, so a renderer may keep its picture of them."""

    layers: tuple["Layer", ...]


@dataclass(frozen=True, eq=False)
class Inset:
    """A small framed plot within a scene, with coordinates of its own."""

    place: Window
    limits: Window
    layers: tuple["Layer", ...]


Layer = RegionMap | Markers | Line | Area | Boxes | Picture | Text | Steady | Inset


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    text: str
    patch: Colour | None = None
    symbol: str | None = None
    fill: Colour | None = None
    edge: Colour | None = None
    line: Colour | None = None
    dashed: bool = False


@dataclass(frozen=True)
class Overlay:
    """Something laid over a plot, with its part of the legend and of the caption."""

    layers: Sequence[Layer] = ()
    keys: Sequence[Key] = ()
    caption: str = ""


@dataclass(frozen=True)
class ColourScale:
    title: str
    low: str
    high: str
    colours: tuple[Colour, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    legend: tuple[Key, ...]
    caption: str
    theme: Theme
    scale: ColourScale | None = None
    diagram: bool = False  # it has no axes, and one scale both ways


@dataclass(frozen=True)
class Canvas:
    """What a scene is drawn on: the size of its plotting area in device pixels, and the theme."""

    width: int
    height: int
    theme: Theme
    pixel_ratio: float = 1.0
    coarseness: int = 1  # above 1, regions are a draft with a sample for this many pixels each way

    @property
    def grid_size(self) -> tuple[int, int]:
        return self.width // self.coarseness, self.height // self.coarseness


@dataclass(frozen=True)
class Figure:
    """A plot that can be drawn again on any canvas, as an export does."""

    name: str
    draw: Callable[[Canvas], Scene]


def bands(edges: Floats, colours: Sequence[Colour], heights: Range) -> Boxes:
    """Side-by-side rectangles."""
    sides = np.column_stack([edges[:-1], edges[1:], np.tile(heights, (len(edges) - 1, 1))])
    return Boxes(sides, tuple(colours))


def diagram(
    content: Window, layers: Sequence[Layer], legend: Sequence[Key], caption: str, canvas: Canvas
) -> Scene:
    """A scene with no axes, as large as the canvas allows without being stretched."""
    spans, pixels = np.diff([content.x, content.y])[:, 0], np.array([canvas.width, canvas.height])
    halves = (spans / pixels).max() * pixels / 2
    x, y = (
        Axis("", (sum(limits) / 2 - half, sum(limits) / 2 + half), ())
        for limits, half in zip((content.x, content.y), halves.tolist(), strict=True)
    )
    return Scene(x, y, tuple(layers), tuple(legend), caption, canvas.theme, diagram=True)
