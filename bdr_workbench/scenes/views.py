"""The registry of views: each is a function from an analysis to a scene."""

from functools import partial

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.scenes.belief import (
    belief_objection,
    belief_scene,
    is_bare,
    posterior_bars,
    risk_bars,
)
from bdr_workbench.scenes.chain import chain_objection, chain_scene
from bdr_workbench.scenes.closed_forms import threshold_objection, threshold_scene
from bdr_workbench.scenes.pairs import pairs_objection, pairs_scene
from bdr_workbench.scenes.performance_views import PERFORMANCE_VIEWS
from bdr_workbench.scenes.plot_kind import PlotKind
from bdr_workbench.scenes.profile import profile_scene
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Canvas, Figure, Scene
from bdr_workbench.scenes.templates import templates_objection, templates_scene


def _on_plane(shading: str, analysis: Analysis, canvas: Canvas) -> Scene:
    if is_bare(analysis):
        return (posterior_bars if shading == "posterior" else risk_bars)(analysis, canvas)
    if shading != "regions" and len(analysis.plane.axes) == 1:
        profile = "posteriors" if shading == "posterior" else "risks"
        return profile_scene(
            analysis.following(analysis.project.with_view(profile=profile)), canvas
        )
    return regions_scene(analysis.showing(shading), canvas)


PLANE_VIEWS = {
    "regions": PlotKind("Decision regions", partial(_on_plane, "regions")),
    "posterior": PlotKind("Posterior map", partial(_on_plane, "posterior")),
    "risk": PlotKind("Risk map", partial(_on_plane, "risk")),
}
MAIN_VIEWS = {
    **PLANE_VIEWS,
    "belief": PlotKind("Risk against belief", belief_scene, belief_objection),
    "gap-threshold": PlotKind("T against λ₁", threshold_scene, threshold_objection),
    "chain": PlotKind("Chain diagram", chain_scene, chain_objection),
    "templates": PlotKind("Templates", templates_scene, templates_objection),
}
VIEWS = {
    **MAIN_VIEWS,
    "profile": PlotKind("Along the section line", profile_scene),
    "pairs": PlotKind("Pairs", pairs_scene, pairs_objection),
    **PERFORMANCE_VIEWS,
}


def main_views(analysis: Analysis) -> list[str]:
    """What the main plot can show. A single feature has its maps in the plot below."""
    maps = ("posterior", "risk") if len(analysis.plane.axes) == 1 else ()
    return [n for n, view in MAIN_VIEWS.items() if n not in maps and not view.objection(analysis)]


def main_view(analysis: Analysis) -> str:
    """The project's own view, as long as it applies."""
    name = analysis.view.show
    return name if name == "regions" or name in main_views(analysis) else "regions"


def shows_plane(analysis: Analysis) -> bool:
    return main_view(analysis) in PLANE_VIEWS and not is_bare(analysis)


def figure_of(analysis: Analysis, name: str) -> Figure:
    if objection := VIEWS[name].objection(analysis):
        raise InputError(f"The view “{name}” does not apply. {objection}")
    return Figure(name, partial(VIEWS[name].draw, analysis))
