"""The parts of a plot. Sizes are in logical pixels, 96 to the inch."""

from dataclasses import dataclass
from typing import Literal

from bdr_workbench.arrays import Floats
from bdr_workbench.model.project import Point, Range
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.style import Colour, Theme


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


@dataclass(frozen=True, eq=False)
class Bands:
    """Side-by-side rectangles."""

    edges: Floats
    colours: tuple[Colour, ...]
    heights: Range


@dataclass(frozen=True)
class Text:
    at: Point
    text: str
    colour: Colour
    anchor: Literal["left", "centre", "right"] = "centre"


@dataclass(frozen=True, eq=False)
class Steady:
    """Layers that outlast loss and prior edits, so a renderer may keep its picture of them."""

    layers: tuple["Layer", ...]


Layer = RegionMap | Markers | Line | Bands | Text | Steady


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    text: str
    patch: Colour | None = None
    symbol: str | None = None
    fill: Colour | None = None
    edge: Colour | None = None
    line: Colour | None = None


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


@dataclass(frozen=True)
class Canvas:
    """What a scene is drawn on: the size of its plotting area in device pixels, and the theme."""

    width: int
    height: int
    theme: Theme
    pixel_ratio: float = 1.0
