"""The Regions tab: the main plot over the plot along the section line, with their controls."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.probe import is_placed
from bdr_workbench.scenes.belief import is_bare
from bdr_workbench.scenes.guides import handle_guide, probe_mark, profile_probe_guide, section_guide
from bdr_workbench.scenes.profile import PROFILES
from bdr_workbench.scenes.scene import Overlay, Scene
from bdr_workbench.scenes.views import figure_of, main_view, shows_plane
from bdr_workbench.ui.caption import Caption
from bdr_workbench.ui.legend import Legend
from bdr_workbench.ui.plot_bars import MoveHint, PaintBar, RowBar, ThresholdBar
from bdr_workbench.ui.plot_controls import PlotControls
from bdr_workbench.ui.regions_plot import RegionsPlot
from bdr_workbench.ui.scene_view import SceneView
from bdr_workbench.ui.slice_bar import SliceBar
from bdr_workbench.ui.sweep_bar import SweepBar
from bdr_workbench.ui.widgets import Choice, Page, Panel, column, described, row

_PLOT_HELP = (
    "Arrows pan, + and − zoom, Shift+arrows move the probe, Ctrl+arrows and Alt+arrows the ends "
    "of the section line. The Help menu lists the keys of each tool."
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
            self._controller.probe.on_section(self.to_data(event.position())[0])


class PlotPanel(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._controls, self._sweep = PlotControls(controller), SweepBar(controller)
        self.tools = self._controls.tools
        bars = (PaintBar, MoveHint, SliceBar, ThresholdBar, RowBar)
        self._bars: list[Panel] = [self._controls, *(bar(controller) for bar in bars), self._sweep]
        for bar in self._bars[1:]:
            bar.hide()
        self.regions = RegionsPlot(controller, self.attempt)
        self.posteriors = PosteriorPlot(controller)
        described(self.regions, "Decision regions", _PLOT_HELP, "regionsPlot")
        described(
            self.posteriors, "Along the section line", "Click to move the probe", "posteriorPlot"
        )
        self.legend, self._caption = Legend(), Caption()
        self._profile = Choice(controller.view.set_profile, 12)
        described(self._profile, "Lower plot", "What the plot below shows", "profileChoice")
        self._drawn_axes: tuple[str, ...] = ()

        controls = column(*self._bars, self.problem, spacing=4)
        controls.setContentsMargins(14, 8, 10, 0)
        foot = row(self._caption, spacing=10)
        foot.setStretch(0, 1)
        foot.addWidget(self._profile, 0, Qt.AlignmentFlag.AlignBottom)
        foot.setContentsMargins(14, 0, 14, 6)
        upper = QWidget()
        upper.setLayout(column(self.legend, self.regions, foot, spacing=2))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for widget, share, least in ((upper, 3, 220), (self.posteriors, 1, 140)):
            widget.setMinimumHeight(least)
            splitter.addWidget(widget)
            splitter.setStretchFactor(splitter.count() - 1, share)
        splitter.setSizes([3300, 1000])
        layout = column(controls, splitter, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        # Queued, because the view box reports a new size from inside a layout pass.
        self.regions.canvas_changed.connect(self.refresh, Qt.ConnectionType.QueuedConnection)

    def showEvent(self, event: QShowEvent) -> None:
        self.tools.setEnabled(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.tools.setEnabled(False)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        controller = self.controller
        analysis, full = controller.analysis, self.regions.canvas(self.theme)
        self._sweep.setVisible(self._controls.sweep.isChecked())
        for bar in self._bars:
            bar.show_state(self.theme)
        has_lower = main_view(analysis) not in ("chain", "templates")
        self.posteriors.setVisible(has_lower)
        self._profile.setVisible(has_lower and not is_bare(analysis))
        self._profile.offer(list(PROFILES.items()), analysis.view.profile)

        canvas, stale = controller.drafts.canvas_for(full), controller.fit_pending
        if not self.differs("plots", analysis, canvas, stale, controller.tools.held.tool):
            return
        self.regions.figure = figure_of(analysis, main_view(analysis))
        self.posteriors.figure = figure_of(analysis, "profile")
        if canvas is None:
            self._keep_old_picture()
            return
        scene, self._drawn_axes = self.regions.figure.draw(canvas), analysis.plane.axes
        if has_lower:
            self._show_lower(self.posteriors.figure.draw(self.posteriors.canvas(self.theme)))
        self._show_main(scene)
        state = "Estimating… " if stale else "Sharpening… " if canvas != full else ""
        self._caption.say(scene.caption, state)
        if self.differs("axis", scene.y, canvas.height, analysis.view.profile):
            plots = [plot for plot in (self.regions, self.posteriors) if plot.shown]
            width = max(plot.widest_tick() for plot in plots)
            for plot in plots:
                plot.set_axis_width(width)

    def _keep_old_picture(self) -> None:
        """While the new one is computed, the old one follows the window."""
        analysis, old = self.controller.analysis, self.regions.shown
        if old and shows_plane(analysis) and self._drawn_axes == analysis.plane.axes:
            x, y = (
                replace(old.x, limits=analysis.window.x),
                replace(old.y, limits=analysis.window.y),
            )
            self._show_main(replace(old, x=x, y=y if len(self._drawn_axes) == 2 else old.y))
        elif old:
            self._caption.say(old.caption, "Out of date: drawing… ")

    def _show_main(self, scene: Scene) -> None:
        analysis, theme = self.controller.analysis, self.theme
        self.regions.show_scene(scene)
        idle = Overlay()
        if shows_plane(analysis):
            idle = idle if is_placed(analysis) else probe_mark(analysis, scene.y.limits, theme)
            handles = handle_guide(
                analysis, self.controller.grips.handles(self.regions.pixel), theme
            )
            self.regions.show_scene(
                scene, (*section_guide(analysis, theme), *idle.layers, *handles)
            )
        # The plots share one legend, to which the lower adds only its dashed curves.
        lower = self.posteriors.shown if self.posteriors.isVisible() else None
        dashed = [key for key in lower.legend if key.dashed] if lower else []
        self.legend.show_scene(scene, *idle.keys, *dashed)

    def _show_lower(self, scene: Scene) -> None:
        analysis = self.controller.analysis
        guides = (
            () if is_bare(analysis) else profile_probe_guide(analysis, scene.y.limits, self.theme)
        )
        self.posteriors.show_scene(scene, guides)
