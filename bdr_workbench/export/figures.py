"""Which scenes make up a figure, and saving it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bdr_workbench.errors import InputError
from bdr_workbench.export.files import write_file
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.scenes.guides import section_guide
from bdr_workbench.scenes.profile import profile_scene
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Canvas, Scene
from bdr_workbench.scenes.style import LIGHT
from bdr_workbench.scenes.views import VIEWS, figure_of

FORMATS = ("png", "svg", "pdf")
BOTH = "both"  # the main plot over the posteriors, as in the window
FIGURES = (*VIEWS, BOTH)
PAGE = Canvas(798, 598, LIGHT)
_MAIN_HEIGHT, _PROFILE_HEIGHT = 4.2, 2.1  # inches


def figure_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(
            f"A figure cannot be saved as “{path.name}”. End the name in .png, .svg or .pdf."
        )
    return suffix


def save_figure(analysis: Analysis, figure: str, path: Path, inputs: Iterable[Path] = ()) -> None:
    file_format = figure_format(path)
    from bdr_workbench.export.page import render

    content = render(_panels(analysis, figure), file_format)
    write_file(path, content, (*analysis.project.source.files, *inputs))


def _panels(analysis: Analysis, figure: str) -> list[tuple[Scene, float]]:
    if figure != BOTH:
        height = _PROFILE_HEIGHT if figure == "profile" else _MAIN_HEIGHT
        return [(figure_of(analysis, figure).draw(PAGE), height)]
    main = regions_scene(analysis, PAGE)
    main = replace(main, layers=main.layers + section_guide(analysis, PAGE.theme))
    return [(main, _MAIN_HEIGHT), (profile_scene(analysis, PAGE), _PROFILE_HEIGHT)]
