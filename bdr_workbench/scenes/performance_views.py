"""The views that judge the rule."""

from bdr_workbench.scenes.view import PlotKind

PERFORMANCE_VIEWS: dict[str, PlotKind] = {}
