"""Plots on a page of an exact size, with text that stays text."""

import io
import math
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure as Sheet
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from bdr_workbench.errors import InputError
from bdr_workbench.export.layers import draw_layers
from bdr_workbench.export.lettering import SMALL, add_legend, settings, text_width, wrapped
from bdr_workbench.export.palette import GreyPalette, Palette
from bdr_workbench.model.figure_style import CM_PER_INCH, FigureStyle
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import Canvas, Figure, Scene
from bdr_workbench.scenes.style import DARK, LIGHT

_PIXELS_TO_THE_EM = 15.6  # so that the text within a plot has its size on screen, 13 pixels
_LEAST_SAMPLES, _MOST_SAMPLES = 800, 1600  # of a region map, along the longer side
_MOST_PIXELS = 150_000_000
_LEAST_EMS = 14  # the room for a plot with its axes, each way
_LOWER_SHARE = 0.36  # of the first plot's height, for each plot under it
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_one_at_a_time = threading.Lock()  # matplotlib's settings are global


class Page:
    """Draws plots one above the other, under the first one's legend.

    Later drawings keep the first one's layout, so that the frames of an animation hold still.
    """

    def __init__(self, style: FigureStyle, title: str, captioned: Callable[[str], str]) -> None:
        self._style, self._title, self._captioned = style, title, captioned
        self._theme = DARK if style.look == "dark" else LIGHT
        self._em, self._pixel = style.font_size, style.font_size / _PIXELS_TO_THE_EM
        self._width, self._height = (cm / CM_PER_INCH * 72 for cm in (style.width, style.height))
        if self._width * self._height * (style.dpi / 72) ** 2 > _MOST_PIXELS:
            raise InputError("That figure would be enormous. Lower its size or its resolution.")
        if self._width < _LEAST_EMS * self._em:
            raise InputError(
                "The text leaves no room for the plot. Make it smaller or the figure wider."
            )
        self.scenes: list[Scene] = []  # as last drawn
        self.places: list[Bbox] = []  # of the plots, as shares of the page

    def render(self, figures: Sequence[Figure], file_format: str, subtitle: str = "") -> bytes:
        shares = [1.0] + [_LOWER_SHARE] * (len(figures) - 1)
        sizes = [
            (self._width - 5 * self._em, 0.75 * self._height * s / sum(shares)) for s in shares
        ]
        guesses = [self._canvas(*size) for size in sizes]
        scenes = [figure.draw(guess) for figure, guess in zip(figures, guesses, strict=True)]
        palette = (GreyPalette if self._style.look == "grey" else Palette)(scenes)
        inks = {name: palette.plain(getattr(self._theme, name)) for name in ("ink", "faint_ink")}
        theme = replace(self._theme, **inks)  # type: ignore[arg-type]
        with _one_at_a_time, matplotlib.rc_context(settings(theme, self._em)):
            sheet = Sheet((self._width / 72, self._height / 72), dpi=288)
            FigureCanvasAgg(sheet)
            room = self._letter(sheet, scenes, subtitle, palette)
            plots = list(sheet.subplots(len(scenes), squeeze=False, height_ratios=shares)[:, 0])
            for axes, scene in zip(plots, scenes, strict=True):
                self._frame(axes, scene, palette)
            self._arrange(sheet, plots, room)
            self.scenes = []
            for axes, figure, scene, guess in zip(plots, figures, scenes, guesses, strict=True):
                if not _stretches(scene, guess):
                    scene = figure.draw(self._canvas(*axes.bbox.size * 72 / sheet.dpi))
                    _set_scales(axes, scene)
                draw_layers(axes, scene, palette, self._pixel)
                self.scenes.append(scene)
            return self._saved(sheet, file_format)

    def _canvas(self, width: float, height: float) -> Canvas:
        """For a plot of this many points."""
        longer = max(width, height) / self._pixel
        ratio = max(min(max(1.25 * longer, _LEAST_SAMPLES), _MOST_SAMPLES) / longer, 1.0)
        across, up = (max(round(side / self._pixel * ratio), 8) for side in (width, height))
        return Canvas(across, up, self._theme, ratio)

    def _letter(self, sheet: Sheet, scenes: list[Scene], subtitle: str, palette: Palette) -> Bbox:
        """Add the title, legend and caption, and return the room that is left between them."""
        scene, em, gap = scenes[0], self._em, 0.5 * self._em
        room = self._width - 2 * gap

        def text(words: str, size: float, **more: Any) -> Any:
            lines = wrapped(words, room, size)
            return sheet.text(0.5, 0, lines, size=size, **more)

        def height(artist: Any) -> float:
            return float(artist.get_window_extent().height) * 72 / sheet.dpi + gap

        titles = [(self._title, 1.3 * em), (subtitle, 1.1 * em)]
        above = [text(*each, ha="center", va="top") for each in titles if each[0].strip()]
        # A lower plot shares the classes of the first, and adds only its dashed curves.
        keys = (*scene.legend, *(key for each in scenes[1:] for key in each.legend if key.dashed))
        above += [add_legend(sheet, keys, palette, room)] if keys else []
        heights = list(map(height, above))
        words = self._captioned(scene.caption) if self._style.caption else ""
        caption = text(words, 0.8 * em, color=palette.plain(self._theme.faint_ink), va="bottom")
        below = height(caption) + gap / 2 if words else 0.0
        if not self.places:
            # The page grows before a long legend or caption squeezes the plots to nothing.
            self._height = max(
                self._height,
                sum(heights) + below + max(0.6 * self._height, _LEAST_EMS * em * len(scenes)),
            )
            sheet.set_figheight(self._height / 72)
        caption.set_position((gap / self._width, gap / self._height))
        top = self._height - gap
        for artist, taken in zip(above, heights, strict=True):
            place = artist.set_bbox_to_anchor if artist in sheet.legends else artist.set_position
            place((0.5, top / self._height))
            top -= taken
        return Bbox([[0, below / self._height], [1, min((top + gap / 2) / self._height, 1)]])

    def _frame(self, axes: Axes, scene: Scene, palette: Palette) -> None:
        _set_scales(axes, scene)
        if scene.diagram:
            axes.set_axis_off()
        for target, axis, room in (
            (axes.xaxis, scene.x, self._width - 6 * self._em),
            (axes.yaxis, scene.y, 0.6 * self._height),
        ):
            target.set_label_text(wrapped(shortened(axis.label, 90), room, self._em))
        if self._crowded(scene):
            axes.tick_params("x", labelrotation=90)
        if scale := scene.scale:
            ramp = LinearSegmentedColormap.from_list("", list(map(palette.plain, scale.colours)))
            strip = axes.inset_axes((1.02, 0, 1.2 * self._em / self._width, 1))
            bar = axes.figure.colorbar(ScalarMappable(Normalize(0, 1), ramp), cax=strip)
            bar.set_label(scale.title, labelpad=-self._em)
            bar.set_ticks([0, 1], labels=[scale.low, scale.high])

    def _crowded(self, scene: Scene) -> bool:
        """Whether the names along the bottom would run into each other."""
        unit = (self._width - 5 * self._em) / (scene.x.limits[1] - scene.x.limits[0])
        ticks = sorted((at, text_width(text, SMALL * self._em)) for at, text in scene.x.ticks or ())
        return any((b - a) * unit < (u + v) / 2 + 2 for (a, u), (b, v) in pairwise(ticks))

    def _arrange(self, sheet: Sheet, plots: list[Axes], room: Bbox) -> None:
        sheet.align_ylabels(plots)
        if not self.places:
            pad = 0.45 * self._em / 72
            ConstrainedLayoutEngine(h_pad=pad, w_pad=pad, rect=room.bounds).execute(sheet)
            self.places = [axes.get_position(original=True) for axes in plots]
        for axes, place in zip(plots, self.places, strict=True):
            axes.set_position(place)

    def _saved(self, sheet: Sheet, file_format: str) -> bytes:
        dpi, content = self._style.dpi, io.BytesIO()
        sheet.savefig(content, format=file_format, dpi=dpi, metadata=_UNDATED.get(file_format))
        if file_format == "svg":  # a control character in a name would spoil the whole file
            return _NOT_XML.sub("\ufffd", content.getvalue().decode()).encode()
        return content.getvalue()


def _stretches(scene: Scene, canvas: Canvas) -> bool:
    """Regions are slow to compute and fit any shape, unless they keep one scale both ways."""
    (left, right), (bottom, top) = scene.x.limits, scene.y.limits
    is_to_scale = math.isclose((right - left) / canvas.width, (top - bottom) / canvas.height)
    return not is_to_scale and any(isinstance(layer, RegionMap) for layer in scene.layers)


def _set_scales(axes: Axes, scene: Scene) -> None:
    for target, axis in ((axes.xaxis, scene.x), (axes.yaxis, scene.y)):
        if axis.ticks is not None:
            target.set_ticks([at for at, _ in axis.ticks], [text for _, text in axis.ticks])
    axes.set(xlim=scene.x.limits, ylim=scene.y.limits, autoscale_on=False)
