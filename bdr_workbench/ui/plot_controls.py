"""What the main plot shows, and the tools to work on it, which sit in the tool bar."""

from functools import partial

from PySide6.QtGui import QKeySequence, QStandardItemModel
from PySide6.QtWidgets import QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.controller.tools import Tool
from bdr_workbench.model.chart import DERIVED_AXES
from bdr_workbench.model.view import PlaneKind
from bdr_workbench.scenes.belief import is_bare
from bdr_workbench.scenes.closed_forms import gaussian_pair, has_hyperplane
from bdr_workbench.scenes.own_rule import own_rule_of
from bdr_workbench.scenes.views import MAIN_VIEWS, main_view, main_views, shows_plane
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Panel,
    button,
    column,
    described,
    menu_button,
    row,
    tip,
    toggle,
)

_PLANES: dict[PlaneKind, tuple[str, str]] = {
    "alone": ("x and y alone", "The rule that sees only the plotted features."),
    "slice": ("Full-rule slice", "The rule on all features, with the others held fixed."),
    "fisher": ("Fisher's axes", "A slice along the directions that part the class means most."),
    "principal": ("Principal axes", "A slice along the directions in which the rows spread most."),
}
_TOOLS: dict[Tool, str] = {
    "probe": "Hover or click for the decision, drag to pan, scroll to zoom, Shift-drag to select",
    "move": "Drag a Gaussian class's mean, or stretch and turn it by its handles",
    "paint": "Add, move, erase and relabel points, on a copy of the data or an empty canvas",
}
_LAYERS = {
    "regions": "Region colours",
    "points": "Points",
    "errors": "Rings on errors",
    "shapes": "Means and ellipses",
    "section": "Section line",
    "probe": "Probe",
    "hyperplane": "Hyperplane: w and x₀",
    "sigmoid": "Sigmoid over the posterior",
}


class PlotControls(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "plotControls")
        view, attempt = controller.view, self.attempt
        self._across = Choice(partial(attempt, view.set_axis, 0))
        self._up = Choice(partial(attempt, view.set_axis, 1))
        self._plane = Choice(partial(attempt, view.set_plane), 9)
        self._show = Choice(partial(attempt, view.set_show), 9)
        described(self._across, "Feature across", "The feature on the horizontal axis", "xChoice")
        described(self._up, "Feature up", "The feature on the vertical axis, if any", "yChoice")
        described(self._plane, "Plane", "What becomes of the features not plotted", "planeChoice")
        described(self._show, "Show", "What the main plot shows", "showChoice")
        for choice in (self._across, self._up, self._plane, self._show):
            choice.setMaximumWidth(240)
        self._tools = {
            tool: toggle(
                tool.title(), f"{text} (Ctrl+{key})", partial(self._take, tool), f"{tool}Tool"
            )
            for key, (tool, text) in enumerate(_TOOLS.items(), 1)
        }
        for key, each in enumerate(self._tools.values(), 1):
            each.setShortcut(QKeySequence(f"Ctrl+{key}"))
        layers, self._layers = menu_button(
            "Layers", "Switch parts of the plot on and off", "layers"
        )
        self._layers.aboutToShow.connect(self._list_layers)
        ghosts, self._ghosts = menu_button("Ghost", "Lay another rule over this one", "ghosts")
        self._ghosts.aboutToShow.connect(self._list_ghosts)
        self.sweep = toggle(
            "Sweep", "Play a loss or a prior through a range", controller.announce, "sweep"
        )
        best = "Show the two features that separate the classes best"
        self._on_plane = [
            *self._tools.values(),
            layers,
            ghosts,
            button("Best pair", best, view.show_best_axes, "bestPair"),
            button("Fit", "Show all rows", partial(view.set_window, None), "fit"),
        ]
        self._axes: list[QWidget] = [Label(" x"), self._across, Label(" y"), self._up]
        choices = row(Label("show"), self._show, *self._axes, self._plane)
        for place in (1, 3, 5, 6):
            choices.setStretch(place, 100)
        choices.addStretch(1)
        self.setLayout(column(choices, self.problem, spacing=4))
        aids = row(layers, ghosts, self.sweep, *self._on_plane[-2:], spacing=2)
        self.tools = QWidget(enabled=False)
        self.tools.setLayout(row(row(*self._tools.values(), spacing=2), aids, None, spacing=18))

    def refresh(self) -> None:
        analysis = self.controller.analysis
        view, features, offered = analysis.view, analysis.data.sample.features, main_views(analysis)
        if self.differs(
            "choices", features, view.axes, view.plane, view.show, offered, is_bare(analysis)
        ):
            entries = [(name, name) for name in (*features, *DERIVED_AXES.get(view.plane, ()))]
            derived = view.plane in DERIVED_AXES
            self._across.offer(entries[: len(entries) - derived], view.axes[0])
            across = entries[len(features) : len(features) + derived]
            self._up.offer(
                [(None, "(none)"), *(e for e in entries if e not in across)], (*view.axes, None)[1]
            )
            self._plane.offer([(kind, text) for kind, (text, _) in _PLANES.items()], view.plane)
            self._plane.setVisible(len(features) > 1 and shows_plane(analysis))
            titles = [(name, MAIN_VIEWS[name].title) for name in offered]
            self._show.offer(
                [("regions", "Risk of each action"), *titles[1:]] if is_bare(analysis) else titles,
                main_view(analysis),
            )
            for tool_button in self._on_plane:
                tool_button.setEnabled(shows_plane(analysis))
            for widget in self._axes:
                widget.setVisible(shows_plane(analysis))
        if self.differs("planes", analysis.data, view.axes):
            items = self._plane.model()
            assert isinstance(items, QStandardItemModel)
            for place, (kind, (_, description)) in enumerate(_PLANES.items()):
                whole = kind == "slice" and set(features) == set(view.axes)
                objection = "Every feature is plotted." if whole else analysis.plane_objection(kind)
                items.item(place).setEnabled(not objection)
                items.item(place).setToolTip(tip(objection or description))
        for tool, each in self._tools.items():
            each.setChecked(tool == self.controller.tools.held.tool)

    def _take(self, tool: Tool) -> None:
        self.controller.tools.take(tool=tool)
        self.refresh()

    def _list_layers(self) -> None:
        analysis = self.controller.analysis
        applies = {"hyperplane": has_hyperplane(analysis), "sigmoid": bool(gaussian_pair(analysis))}
        self._layers.clear()
        for name, text in _LAYERS.items():
            shown = name not in analysis.view.hidden
            action = self._layers.addAction(
                text, partial(self.controller.view.set_layer, name, not shown)
            )
            action.setCheckable(True)
            action.setChecked(shown)
            if not applies.get(name, True):
                action.setEnabled(False)
                action.setToolTip(
                    "For two Gaussian classes" + ", with one covariance" * (name == "hyperplane")
                )

    def _list_ghosts(self) -> None:
        analysis, contrast, menu = self.controller.analysis, self.controller.contrast, self._ghosts
        menu.clear()
        menu.addAction("Pin this boundary", lambda: contrast.pin())
        menu.addAction("Pin the MAP boundary", lambda: contrast.pin(most_probable=True))
        menu.addAction("Remove the pinned boundary", contrast.unpin).setEnabled(
            bool(analysis.view.ghost)
        )
        menu.addSeparator()
        own = menu.addAction(
            "Set thresholds of your own", partial(self.attempt, contrast.start_own_rule)
        )
        own.setEnabled(own_rule_of(analysis) is None)
