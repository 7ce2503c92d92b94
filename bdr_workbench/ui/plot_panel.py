"""The Regions tab: the main plot over the posteriors, with their controls."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.scenes.guides import probe_guide, probe_key, profile_probe_guide, section_guide
from bdr_workbench.scenes.profile import profile_scene
from bdr_workbench.scenes.views import figure_of, main_view
from bdr_workbench.ui.legend import Legend
from bdr_workbench.ui.regions_plot import RegionsPlot
from bdr_workbench.ui.scene_view import SceneView
from bdr_workbench.ui.widgets import Choice, Label, Panel, button, column, described, row

_SHADINGS = (("regions", "Decision regions"), ("posterior", "Posterior map"), ("risk", "Risk map"))
_PLOT_HELP = (
    "Click to probe, drag to pan, scroll to zoom, double-click to see all rows, Shift-drag to "
    "select rows. Drag A, B or the line between them to move the section.\n"
    "Keys: arrows pan, + and − zoom, Shift+arrows move the probe, Ctrl+arrows A, Alt+arrows B."
)


class PosteriorPlot(SceneView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pressed = event.buttons() & Qt.MouseButton.LeftButton
        if pressed and self.shown and self.plot_area().contains(event.position()):
            self._controller.view.probe_section(self.to_data(event.position())[0])


class PlotPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        view = controller.view
        self._across = Choice(lambda name: self.attempt(view.set_axis, 0, name))
        self._up = Choice(lambda name: self.attempt(view.set_axis, 1, name))
        self._shading = Choice(lambda shading: self.attempt(view.set_show, shading), 12)
        self.regions, self.posteriors = RegionsPlot(controller), PosteriorPlot(controller)
        self.legend, self._caption = Legend(), Label(tone="faint", wrap=True)
        described(self._across, "Feature across", "The feature on the horizontal axis", "xChoice")
        described(self._up, "Feature up", "The feature on the vertical axis, if any", "yChoice")
        described(self._shading, "Show", "What colours the plane", "showChoice")
        described(self.regions, "Decision regions", "", "regionsPlot")
        described(self.posteriors, "Posteriors along the section line", "", "posteriorPlot")
        self.regions.setAccessibleDescription(_PLOT_HELP)
        self._caption.setObjectName("caption")
        for choice in (self._across, self._up, self._shading):
            choice.setMaximumWidth(240)

        controls = row(
            Label("x"), self._across, Label(" y"), self._up, Label(" show"), self._shading
        )
        controls.addStretch()
        best = "Show the two features that separate the classes best"
        controls.addWidget(button("Best pair", best, view.show_best_axes, "bestPair"))
        fit = button("Fit", f"Show all rows.\n\n{_PLOT_HELP}", lambda: view.set_window(None), "fit")
        controls.addWidget(fit)
        controls.setContentsMargins(14, 8, 10, 2)
        self._caption.setContentsMargins(14, 0, 14, 6)
        upper = QWidget()
        upper.setLayout(column(self.legend, self.regions, self._caption, spacing=2))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for widget, share, least in ((upper, 3, 220), (self.posteriors, 1, 130)):
            widget.setMinimumHeight(least)
            splitter.addWidget(widget)
            splitter.setStretchFactor(splitter.count() - 1, share)
        splitter.setSizes([3000, 1000])
        self.setLayout(column(controls, self.problem, splitter))
        # Queued, because the view box reports a new size from inside a layout pass.
        self.regions.canvas_changed.connect(self.refresh, Qt.ConnectionType.QueuedConnection)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        analysis, theme = self.controller.analysis, self.theme
        view = analysis.view
        if self.differs("controls", analysis.data, view.axes, view.show):
            features = [(name, name) for name in analysis.data.sample.features]
            self._across.offer(features, view.axes[0])
            self._up.offer([(None, "(none)"), *features], (*view.axes, None)[1])
            self._shading.offer(_SHADINGS, view.show)
            self._shading.setEnabled(len(view.axes) == 2)

        canvas = self.controller.drafts.canvas_for(self.regions.canvas(theme))
        stale = self.controller.fit_pending
        if not self.differs("plots", analysis, canvas, stale):
            return
        self.regions.figure = figure_of(analysis, main_view(analysis))
        self.posteriors.figure = figure_of(analysis, "profile")
        scene = self.regions.figure.draw(canvas)
        guides = (*section_guide(analysis, theme), *probe_guide(analysis, scene))
        self.regions.show_scene(scene, guides)
        self.posteriors.show_scene(
            profile_scene(analysis, canvas), profile_probe_guide(analysis, theme)
        )
        self.legend.show_scene(scene, probe_key(analysis, theme))
        self._caption.setText(
            f"Out of date: estimating… {scene.caption}" if stale else scene.caption
        )
        if self.differs("axis", scene.y, canvas.height):
            width = max(self.regions.widest_tick(), self.posteriors.widest_tick())
            self.regions.set_axis_width(width)
            self.posteriors.set_axis_width(width)
