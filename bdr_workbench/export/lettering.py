"""What surrounds the plots: title and legend above, caption below, each fitted by measure."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.textpath import text_to_path

from bdr_workbench.export.layers import marker
from bdr_workbench.export.palette import Palette
from bdr_workbench.scenes.scene import Key
from bdr_workbench.scenes.style import Theme

SMALL = 0.833  # matplotlib's "small", as a share of the text size
_TEXT_GAP, _COLUMN_GAP = 0.5, 1.3  # in ems of the legend
_WIDE_FONTS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "PingFang SC",
    "Arial Unicode MS", "Droid Sans Fallback", "Nirmala UI", "Noto Sans Devanagari",
    "Noto Sans Thai",
)  # fmt: skip


def text_width(text: str, size: float) -> float:
    """In points."""
    font = FontProperties(size=size)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def wrapped(text: str, room: float, size: float) -> str:
    """Broken into lines no wider than `room` points."""
    columns = len(text)
    while lines := textwrap.wrap(text, max(columns, 1)):
        widest = max(text_width(line, size) for line in lines)
        if widest <= room or columns <= 1:
            break
        columns = min(int(columns * room / widest), columns - 1)
    return "\n".join(lines)


def add_legend(figure: Figure, keys: Sequence[Key], palette: Palette, room: float) -> Any:
    size = SMALL * matplotlib.rcParams["font.size"]
    keys = [palette.key(key) for key in keys]
    frame = (palette.key_length + _TEXT_GAP + _COLUMN_GAP) * size
    names = [wrapped(key.text, room - frame, size) for key in keys]
    widths = [frame + max(text_width(line, size) for line in name.split("\n")) for name in names]
    handles: list[Any] = [_handle(key, palette, size) for key in keys]
    return figure.legend(
        handles,
        names,
        loc="upper center",
        ncols=_columns(widths, room + _COLUMN_GAP * size),
        frameon=False,
        fontsize=size,
        handlelength=palette.key_length,
        handleheight=1.4,
        handletextpad=_TEXT_GAP,
        columnspacing=_COLUMN_GAP,
        labelspacing=0.35,
        borderpad=0,
        borderaxespad=0,
    )


def _handle(key: Key, palette: Palette, size: float) -> tuple[Artist, ...]:
    parts: list[Artist] = [Patch(**palette.area(key.patch))] if key.patch else []
    if key.line:
        stroke = palette.line(key.line, key.dashed)
        parts.append(Line2D([], [], lw=0.15 * size, **stroke))
    if key.symbol:
        style, factor = marker(key.symbol)
        across, inks = (
            factor * size * (0.9 if key.edge else 0.65),
            palette.marker(key.fill, key.edge),
        )
        parts.append(Line2D([], [], ls="none", marker=style, ms=across, mew=0.09 * size, **inks))
    return tuple(parts) or (Line2D([], [], ls="none"),)


def _columns(widths: Sequence[float], room: float) -> int:
    """As few rows as fit, evenly filled; matplotlib fills one column after another."""
    for columns in dict.fromkeys(-(-len(widths) // rows) for rows in range(1, len(widths) + 1)):
        rows, longer = divmod(len(widths), columns)
        starts = [column * rows + min(column, longer) for column in range(columns + 1)]
        if sum(max(widths[a:b]) for a, b in pairwise(starts)) <= room:
            return columns
    return 1


@lru_cache
def _fonts() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"]


def settings(theme: Theme, font_size: float) -> dict[Any, Any]:
    """matplotlib's, whatever the user's own configuration of it says."""
    hairline = font_size / 15
    ticks = {"color": theme.faint_ink, "labelcolor": theme.ink, "labelsize": "small"}
    ticks_sizes = {"major.width": hairline, "major.size": font_size / 3, "major.pad": font_size / 3}
    return {
        **{k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"},
        "font.family": _fonts(),
        "font.size": font_size,
        "text.parse_math": False,
        "text.hinting": "no_hinting",  # so that a line has one width at every resolution
        "text.color": theme.ink,
        "svg.fonttype": "none",
        "svg.hashsalt": "bdr",
        "pdf.fonttype": 42,
        "image.composite_image": False,
        "hatch.linewidth": 0.4,
        "figure.facecolor": theme.paper,
        "axes.facecolor": theme.paper,
        "axes.edgecolor": theme.faint_ink,
        "axes.linewidth": hairline,
        "axes.labelcolor": theme.ink,
        **{f"{axis}tick.{k}": v for axis in "xy" for k, v in (ticks | ticks_sizes).items()},
    }
