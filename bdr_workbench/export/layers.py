"""A scene's layers as matplotlib artists."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from matplotlib import text as texts
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch, Polygon, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, BboxBase, BboxTransform, TransformedBbox

from bdr_workbench.arrays import Floats
from bdr_workbench.export.palette import Palette, Properties, leaves
from bdr_workbench.model.view import Window
from bdr_workbench.scenes.arrows import shaft_and_head
from bdr_workbench.scenes.region_map import BOUNDARY_WIDTH, RegionMap
from bdr_workbench.scenes.scene import (
    Area,
    Boxes,
    Inset,
    Layer,
    Line,
    Markers,
    Picture,
    Scene,
    Steady,
    Text,
)
from bdr_workbench.scenes.style import Theme, outline_of, shaded

MOST_VECTOR_POINTS = 10_000
_ORDER = 2  # one z-order for all, so that layers stack in the order given


def marker(symbol: str) -> tuple[MarkerStyle, float]:
    """A symbol, and the factor that undoes matplotlib's scaling of it to a unit box."""
    if symbol == "circle":
        return MarkerStyle("o"), 1.0
    corners = outline_of(symbol)
    outline = Path(np.vstack([corners, corners[:1]]), closed=True)
    return MarkerStyle(outline), 2 * np.abs(corners).max()


def draw_layers(axes: Axes, scene: Scene, palette: Palette, pixel: float) -> None:
    """`pixel` is the size in points of the scene's logical pixel."""
    points = sum(len(each.points) for each in leaves(scene.layers) if isinstance(each, Markers))
    cloud = points > MOST_VECTOR_POINTS
    _Pen(axes, scene.theme, palette, pixel, cloud, Affine2D(), axes.bbox).draw(scene.layers)


@dataclass(frozen=True)
class _Pen:
    axes: Axes
    theme: Theme
    palette: Palette
    pixel: float
    cloud: bool  # whether the points are too many to stay vectors
    placing: Affine2D  # from an inset's coordinates to those of the axes
    clip: BboxBase

    def draw(self, layers: Iterable[Layer]) -> None:
        for layer in layers:
            match layer:
                case Steady():
                    self.draw(layer.layers)
                case Inset():
                    self._inset(layer)
                case RegionMap():
                    self._regions(layer)
                case Markers():
                    self._markers(layer)
                case Line():
                    self._line(layer)
                case Area():
                    fill = {**self.palette.area(layer.colour), "linewidth": 0}
                    if "hatch" in fill:  # overlapping areas cross their hatches
                        self._add(Polygon(layer.points, fill=False, **fill))
                    else:
                        self._add(Polygon(layer.points, alpha=layer.opacity, **fill))
                case Boxes():
                    self._boxes(layer)
                case Picture():
                    self._image(shaded(layer.shades[::-1], self.theme), layer.place, "none")
                case Text():
                    self._text(layer)

    def _add(self, artist: Artist) -> None:
        # add_patch and its kin would walk every vertex to update limits that are already set.
        artist.set(transform=self.placing + self.axes.transData, zorder=_ORDER)
        self.axes.add_artist(artist).set_clip_box(self.clip)

    def _inset(self, inset: Inset) -> None:
        place, limits = (Bbox(np.array([w.x, w.y]).T) for w in (inset.place, inset.limits))
        placing = Affine2D((BboxTransform(limits, place) + self.placing).get_matrix())
        clip = TransformedBbox(limits, placing + self.axes.transData)
        replace(self, placing=placing, clip=clip).draw(inset.layers)
        rim = self.palette.plain(self.theme.rule)
        frame = Rectangle((place.x0, place.y0), *place.size, fill=False, ec=rim, lw=self.pixel)
        self._add(frame)
        frame.set_clip_on(False)

    def _regions(self, regions: RegionMap) -> None:
        if regions.shading is not None:
            left, right, bottom, top = regions.extent
            rgb = regions.shading[..., None] >> np.array([16, 8, 0], dtype=np.uint32) & 255
            self._image(rgb.astype(float), Window((left, right), (bottom, top)), "bilinear")
        borders = []
        for outline in regions.outlines():
            borders += outline.borders
            fill = self.palette.area(regions.colours[outline.action])
            if regions.shading is None or "hatch" in fill:
                area = Path.make_compound_path(*(Path(*part) for part in outline.areas))
                self._add(PathPatch(area, fill=regions.shading is None, **fill))
        ink, width = self.palette.plain(regions.ink), BOUNDARY_WIDTH * self.pixel
        self._add(LineCollection(borders, colors=ink, lw=width, joinstyle="round"))

    def _markers(self, markers: Markers) -> None:
        style, factor = marker(markers.symbol)
        dots = Line2D(
            *markers.points.T,
            linestyle="none",
            marker=style,
            markersize=markers.size * factor * self.pixel,
            markeredgewidth=markers.edge_width * self.pixel,
            rasterized=self.cloud and len(markers.points) > 1,
            snap=False,
            **self.palette.marker(markers.fill, markers.edge),
        )
        self._add(dots)

    def _line(self, line: Line) -> None:
        stroke = {"lw": line.width * self.pixel, **self.palette.line(line.colour, line.dashed)}
        points = line.points
        if line.arrow:
            to_page, pixel = (
                self.placing + self.axes.transData,
                self.pixel * self.axes.figure.dpi / 72,
            )
            parts = shaft_and_head(to_page.transform(points), line.width, pixel)
            points, head = map(to_page.inverted().transform, parts)
            self._add(Polygon(head, fc=stroke["color"], lw=0))
        self._add(Line2D(*points.T, solid_capstyle="butt", **stroke))

    def _boxes(self, boxes: Boxes) -> None:
        corners = boxes.sides[:, [0, 2, 1, 2, 1, 3, 0, 3]].reshape(-1, 4, 2)
        fills = map(self.palette.area, boxes.colours)
        for hatch, run in groupby(zip(corners, fills, strict=True), lambda b: b[1].get("hatch")):
            shapes, alike = zip(*run, strict=True)
            lists: Properties = {name: [fill[name] for fill in alike] for name in alike[0]}
            self._add(PolyCollection(shapes, **{**lists, "hatch": hatch}))

    def _image(self, rgb: Floats, place: Window, interpolation: str) -> None:
        extent = (*place.x, *place.y)
        image = AxesImage(self.axes, extent=extent, origin="lower", interpolation=interpolation)
        image.set_data(np.rint(self.palette.pixels(rgb)).astype(np.uint8))
        self._add(image)

    def _text(self, text: Text) -> None:
        gap = {"left": 4, "centre": 0, "right": -4}[text.anchor] * self.pixel
        note = texts.Annotation(
            text.text,
            text.at,
            (0, gap) if text.upright else (gap, 0),
            xycoords=self.placing + self.axes.transData,
            textcoords="offset points",
            color=self.palette.plain(text.colour),
            ha=text.anchor.replace("centre", "center"),
            va="center_baseline",
            rotation=90 * text.upright,
            rotation_mode="anchor",
            fontsize="small",
            bbox=self.palette.backing(),
        )
        self._add(note)
