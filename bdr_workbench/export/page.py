"""Scenes on a page: legend above, caption below, and text that stays text."""

import io
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bdr_workbench.export.layers import draw_layer, marker
from bdr_workbench.scenes.parts import shortened
from bdr_workbench.scenes.scene import Axis, ColourScale, Key, Scene
from bdr_workbench.scenes.style import Theme

WIDTH = 6.5  # inches: the text width of a letter or A4 page
DPI = 300
_CAPTION_COLUMNS = 108
_LEGEND_COLUMNS = 112  # characters in a row of the legend
_KEY_COLUMNS = 6  # what a key's picture and spacing take of those
_TEXT_ROW = 0.16  # inches
_WIDE_FONTS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "PingFang SC",
    "Arial Unicode MS", "Nirmala UI", "Noto Sans Devanagari", "Noto Sans Thai",
)  # fmt: skip


def render(panels: Sequence[tuple[Scene, float]], file_format: str) -> bytes:
    """Scenes, each with its height in inches, one above the other under the first one's legend."""
    main = panels[0][0]
    caption = textwrap.wrap(main.caption, _CAPTION_COLUMNS)
    columns = _legend_columns(main.legend)
    text_rows = len(caption) + 1.2 * -(-len(main.legend) // columns)
    heights = [height for _, height in panels]
    with matplotlib.rc_context({**matplotlib.rcParamsDefault, **_style(main.theme)}):
        figure = Figure((WIDTH, sum(heights) + _TEXT_ROW * text_rows), layout="constrained")
        grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
        for axes, (scene, _) in zip(grid[:, 0], panels, strict=True):
            _draw_scene(figure, axes, scene)
        figure.align_ylabels(grid[:, 0])
        handles: list[Any] = [_handle(key) for key in main.legend]
        texts = [key.text for key in main.legend]
        figure.legend(handles, texts, loc="outside upper center", ncols=columns)
        figure.supxlabel("\n".join(caption), fontsize=7.5, color=main.theme.faint_ink)
        content = io.BytesIO()
        figure.savefig(content, format=file_format, dpi=DPI)
    return content.getvalue()


def _draw_scene(figure: Figure, axes: Axes, scene: Scene) -> None:
    axes.set(xlim=scene.x.limits, ylim=scene.y.limits, autoscale_on=False)
    for layer in scene.layers:
        draw_layer(axes, layer, scene.theme)
    if scene.diagram:
        axes.set_aspect("equal")
        axes.set_axis_off()
    _set_axis(axes.xaxis, scene.x)
    _set_axis(axes.yaxis, scene.y)
    if scene.x.ticks and sum(len(text) + 2 for _, text in scene.x.ticks) > 90:
        axes.tick_params("x", labelrotation=90)
    if scene.scale:
        _draw_scale(figure, axes, scene.scale)


def _set_axis(target: MatplotlibAxis, axis: Axis) -> None:
    target.set_label_text(shortened(axis.label, 90))
    if axis.ticks is not None:
        target.set_ticks([at for at, _ in axis.ticks], [text for _, text in axis.ticks])


def _draw_scale(figure: Figure, axes: Axes, scale: ColourScale) -> None:
    ramp = ScalarMappable(Normalize(0, 1), LinearSegmentedColormap.from_list("", scale.colours))
    bar = figure.colorbar(ramp, ax=axes, label=scale.title, aspect=30, pad=0.02)
    bar.set_ticks([0, 1], labels=[scale.low, scale.high])


def _handle(key: Key) -> tuple[Artist, ...]:
    parts: list[Artist] = [Patch(fc=key.patch, lw=0)] if key.patch else []
    if key.line:
        parts.append(Line2D([], [], color=key.line, lw=1.2))
    if key.symbol:
        style, factor = marker(key.symbol)
        size = factor * (7 if key.edge else 5)
        fill, edge = key.fill or "none", key.edge or "none"
        parts.append(Line2D([], [], ls="none", marker=style, ms=size, mfc=fill, mec=edge, mew=0.8))
    return tuple(parts)


def _legend_columns(keys: Sequence[Key]) -> int:
    """The most columns that fit the page; matplotlib fills them one after another."""
    widths = [len(key.text) + _KEY_COLUMNS for key in keys]
    for columns in range(len(keys), 1, -1):
        rows, longer = divmod(len(keys), columns)
        starts = [column * rows + min(column, longer) for column in range(columns + 1)]
        if sum(max(widths[a:b]) for a, b in pairwise(starts)) <= _LEGEND_COLUMNS:
            return columns
    return 1


@lru_cache
def _fonts() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"]


def _style(theme: Theme) -> dict[Any, Any]:
    return {
        "font.family": _fonts(),
        "font.size": 9,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
        "figure.facecolor": theme.paper,
        "axes.facecolor": theme.paper,
        "axes.edgecolor": theme.faint_ink,
        "axes.linewidth": 0.6,
        "axes.labelcolor": theme.ink,
        "text.color": theme.ink,
        "legend.frameon": False,
        "legend.fontsize": 8,
        "legend.handlelength": 1.5,
        "legend.handleheight": 1.2,
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.3,
        "legend.borderaxespad": 0.2,
        **{f"{axis}tick.color": theme.faint_ink for axis in "xy"},
        **{f"{axis}tick.labelsize": 8 for axis in "xy"},
        **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    }
