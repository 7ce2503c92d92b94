"""The registry of views: each is a function from an analysis to a scene."""

from functools import partial

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.scenes.performance_views import PERFORMANCE_VIEWS
from bdr_workbench.scenes.profile import profile_scene
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Canvas, Figure, Scene
from bdr_workbench.scenes.view import PlotKind


def _shaded(shading: str, analysis: Analysis, canvas: Canvas) -> Scene:
    if shading == "posterior" and len(analysis.plane.axes) == 1:
        return profile_scene(analysis, canvas)
    return regions_scene(analysis.showing(shading), canvas)


MAIN_VIEWS = {
    "regions": PlotKind("Decision regions", partial(_shaded, "regions")),
    "posterior": PlotKind("Posterior map", partial(_shaded, "posterior")),
    "risk": PlotKind("Risk map", partial(_shaded, "risk")),
}
VIEWS = {
    **MAIN_VIEWS,
    "profile": PlotKind("Along the section line", profile_scene),
    **PERFORMANCE_VIEWS,
}


def main_view(analysis: Analysis) -> str:
    """The project's own view, as long as it applies."""
    name = analysis.view.show
    return name if name in MAIN_VIEWS and not MAIN_VIEWS[name].objection(analysis) else "regions"


def figure_of(analysis: Analysis, name: str) -> Figure:
    if objection := VIEWS[name].objection(analysis):
        raise InputError(f"The view “{name}” does not apply. {objection}")
    return Figure(name, partial(VIEWS[name].draw, analysis))
