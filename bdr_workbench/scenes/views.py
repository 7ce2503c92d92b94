"""The registry of views: each is a function from an analysis to a scene."""

from collections.abc import Callable
from functools import partial

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.scenes.profile import profile_scene
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Canvas, Scene

SceneMaker = Callable[[Analysis, Canvas], Scene]


def _shaded(shading: str, analysis: Analysis, canvas: Canvas) -> Scene:
    if shading == "posterior" and len(analysis.plane.axes) == 1:
        return profile_scene(analysis, canvas)
    return regions_scene(analysis.showing(shading), canvas)


VIEWS: dict[str, SceneMaker] = {
    "regions": partial(_shaded, "regions"),
    "posterior": partial(_shaded, "posterior"),
    "risk": partial(_shaded, "risk"),
    "profile": profile_scene,
}
