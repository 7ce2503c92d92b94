"""Which plots make up a figure, and the figure as a still or as an animated sweep."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bdr_workbench.errors import InputError
from bdr_workbench.export.files import file_format, write_file
from bdr_workbench.export.wording import full_caption
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.figure_style import CM_PER_INCH, FigureStyle
from bdr_workbench.model.sweeping import Sweep
from bdr_workbench.phrases import listed
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.scenes.guides import section_guide
from bdr_workbench.scenes.scene import Canvas, Figure, Scene
from bdr_workbench.scenes.views import VIEWS, figure_of, main_view, shows_plane

if TYPE_CHECKING:
    from bdr_workbench.export.page import Page

FORMATS = {"pdf": "PDF", "svg": "SVG drawing", "png": "PNG image", "gif": "Animated GIF"}
BOTH = "both"  # the main plot over the posteriors, as in the window
FIGURES = (*VIEWS, BOTH)
FRAMES = 41
_FRAME_TIME, _END_TIME = 100, 900  # milliseconds
_WIDEST_GIF = 960  # pixels


@dataclass(frozen=True)
class Plate:
    """The plots of one exported figure, and the analysis that they show."""

    name: str
    analysis: Analysis
    figures: tuple[Figure, ...]

    @classmethod
    def of(cls, analysis: Analysis, name: str | None = None) -> "Plate":
        """A view by name; by default, the main plot."""
        name = name or main_view(analysis)
        if name not in FIGURES:
            raise InputError(f"There is no view “{name}”. Choose from {', '.join(FIGURES)}.")
        if name != BOTH:
            return cls(name, analysis, (figure_of(analysis, name),))
        main = figure_of(analysis, main_view(analysis))

        def with_section(canvas: Canvas) -> Scene:
            scene = main.draw(canvas)
            guide = section_guide(analysis, canvas.theme) if shows_plane(analysis) else ()
            return replace(scene, layers=scene.layers + guide)

        if main.name in ("chain", "templates"):  # the window has no plot under these either
            return cls(name, analysis, (main,))
        return cls(name, analysis, (Figure(BOTH, with_section), figure_of(analysis, "profile")))

    def page(self, style: FigureStyle, swept: bool = False) -> "Page":
        from bdr_workbench.export.page import Page

        return Page(style, style.title(self.name), partial(full_caption, self.analysis, swept))

    def render(self, style: FigureStyle, form: str) -> bytes:
        return self.page(style).render(self.figures, form)

    def frame(self, page: "Page", sweep: Sweep, fraction: float) -> bytes:
        swept = self.analysis.following(sweep.project_at(self.analysis, fraction))
        return page.render(Plate.of(swept, self.name).figures, "png", sweep.label(fraction))

    def animate(self, style: FigureStyle, sweep: Sweep, progress: Progress) -> bytes:
        from PIL import Image

        page, frames = self.page(for_animation(style), swept=True), []
        for number in range(FRAMES):
            progress(number / FRAMES, "Drawing the sweep")
            frame = self.frame(page, sweep, number / (FRAMES - 1))
            frames.append(Image.open(io.BytesIO(frame)).convert("RGB"))
        # One palette for all frames, or their flat colours would flicker.
        width, height = frames[0].size
        sample = b"".join(frame.tobytes() for frame in frames[:: FRAMES // 4])
        palette = Image.frombytes("RGB", (width, 5 * height), sample).quantize(255)
        first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
        times, content = [_END_TIME, *[_FRAME_TIME] * (FRAMES - 2), _END_TIME], io.BytesIO()
        first.save(content, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
        return content.getvalue()


def on_axes(analysis: Analysis, keys: Sequence[str]) -> Analysis:
    """On the plane of these features, each given by its name or its column's position."""
    features = analysis.dataset.feature_names
    axes = tuple(key if key in features else analysis.data.table.column(key).name for key in keys)
    if len(set(axes)) != len(axes) or len(axes) not in (1, 2):
        raise InputError("The axes are one feature, or two different ones.")
    if unused := [name for name in axes if name not in features]:
        raise InputError(f"{listed(unused)} cannot be an axis. Choose among the features.")
    return analysis.following(replace(analysis.project, view=analysis.view.of_features(axes)))


def for_animation(style: FigureStyle) -> FigureStyle:
    return at_most(style, _WIDEST_GIF, _WIDEST_GIF)


def at_most(style: FigureStyle, width: float, height: float) -> FigureStyle:
    """At a resolution that gives about this many pixels or fewer."""
    fitting = CM_PER_INCH * min(width / style.width, height / style.height)
    return replace(style, dpi=max(min(int(fitting), style.dpi), 50))


def save_figure(
    plate: Plate,
    style: FigureStyle,
    path: Path,
    sweep: Sweep | None = None,
    progress: Progress = unwatched,
) -> None:
    form = file_format(path, "A figure", FORMATS)
    if form != "gif":
        content = plate.render(style, form)
    elif sweep:
        content = plate.animate(style, sweep, progress)
    else:
        raise InputError("A GIF shows a sweep. Choose the loss or the prior to sweep.")
    write_file(path, content, progress=progress)
