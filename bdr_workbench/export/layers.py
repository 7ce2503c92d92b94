"""A scene's layers as matplotlib artists."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch, PathPatch, Polygon
from matplotlib.path import Path

from bdr_workbench.scenes.region_map import BOUNDARY_WIDTH, RegionMap
from bdr_workbench.scenes.scene import (
    Area,
    Boxes,
    Inset,
    Layer,
    Line,
    Markers,
    Picture,
    Steady,
    Text,
)
from bdr_workbench.scenes.style import Theme, outline_of, shaded

POINTS_PER_PIXEL = 0.62  # a page is read closer than a screen, so a little under 72 / 96
_ORDER = 2  # one z-order for all, so that layers stack in the order given


def marker(symbol: str) -> tuple[MarkerStyle, float]:
    """A symbol, and the factor that undoes matplotlib's scaling of it to a unit box."""
    if symbol == "circle":
        return MarkerStyle("o"), 1.0
    corners = outline_of(symbol)
    return MarkerStyle(Path(np.vstack([corners, corners[:1]]), closed=True)), 2 * np.abs(
        corners
    ).max()


def draw_layer(axes: Axes, layer: Layer, theme: Theme) -> None:
    match layer:
        case Steady(layers):
            for part in layers:
                draw_layer(axes, part, theme)
        case Inset(place, limits, layers):
            (left, right), (bottom, top) = place.x, place.y
            inset = axes.inset_axes(
                (left, bottom, right - left, top - bottom), transform=axes.transData
            )
            inset.set(xlim=limits.x, ylim=limits.y, autoscale_on=False, xticks=[], yticks=[])
            inset.spines[:].set_color(theme.rule)
            draw_layer(inset, Steady(layers), theme)
        case RegionMap():
            _draw_regions(axes, layer)
        case Markers():
            style, factor = marker(layer.symbol)
            axes.plot(
                *layer.points.T,
                linestyle="none",
                marker=style,
                markersize=layer.size * factor * POINTS_PER_PIXEL,
                markerfacecolor=layer.fill or "none",
                markeredgecolor=layer.edge,
                markeredgewidth=layer.edge_width * POINTS_PER_PIXEL,
                zorder=_ORDER,
            )
        case Line():
            _draw_line(axes, layer)
        case Area(points, colour, opacity):
            axes.add_artist(Polygon(points, fc=colour, alpha=opacity, lw=0, zorder=_ORDER))
        case Boxes(sides, colours):
            corners = list(sides[:, [0, 2, 1, 2, 1, 3, 0, 3]].reshape(-1, 4, 2))
            boxes = PolyCollection(corners, facecolors=colours, lw=0, zorder=_ORDER)
            axes.add_collection(boxes, autolim=False)
        case Picture(shades, place):
            axes.imshow(
                shaded(shades, theme) / 255,
                extent=(*place.x, *place.y),
                aspect=axes.get_aspect(),
                interpolation="none",
                zorder=_ORDER,
            )
        case Text(at, text, colour, anchor, upright):
            offset = {"left": 3, "centre": 0, "right": -3}[anchor]
            axes.annotate(
                text,
                at,
                (offset, 0),
                textcoords="offset points",
                color=colour,
                ha=anchor.replace("centre", "center"),
                va="center_baseline",
                rotation=90 * upright,
                rotation_mode="anchor",
                fontsize="small",
                zorder=_ORDER,
            )


def _draw_line(axes: Axes, line: Line) -> None:
    width, dashes = line.width * POINTS_PER_PIXEL, (0, (4, 3)) if line.dashed else "-"
    if line.arrow:
        style = "-|>,head_length=4.5,head_width=1.6"
        arrow = FancyArrowPatch(
            path=Path(line.points), arrowstyle=style, color=line.colour, lw=width, zorder=_ORDER
        )
        axes.add_artist(arrow)
    else:
        axes.plot(*line.points.T, color=line.colour, lw=width, ls=dashes, zorder=_ORDER)


def _draw_regions(axes: Axes, regions: RegionMap) -> None:
    if regions.shading is not None:
        rgb = (regions.shading[..., None] >> np.array([16, 8, 0], dtype=np.uint32)).astype(np.uint8)
        axes.imshow(
            rgb, extent=regions.extent, origin="lower", aspect="auto", interpolation="bilinear"
        )
    borders = []
    for outline in regions.outlines():
        borders += outline.borders
        if regions.shading is None:
            area = Path.make_compound_path(*(Path(*part) for part in outline.areas))
            # add_patch would walk every vertex to update limits that are already set.
            axes.add_artist(
                PathPatch(area, fc=regions.colours[outline.action], lw=0, zorder=_ORDER)
            )
    width = BOUNDARY_WIDTH * POINTS_PER_PIXEL
    lines = LineCollection(borders, colors=regions.ink, lw=width, joinstyle="round", zorder=_ORDER)
    axes.add_collection(lines, autolim=False)
