"""A plot between its legend and its caption."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bdr_workbench.scenes.scene import Figure
from bdr_workbench.scenes.style import LIGHT, Theme
from bdr_workbench.ui.legend import Legend
from bdr_workbench.ui.scene_view import SceneView
from bdr_workbench.ui.widgets import Label, column


class FigurePane(QWidget):
    """Draws its figure again whenever its size changes."""

    def __init__(self, view: SceneView | None = None) -> None:
        super().__init__()
        self.view, self.legend = view or SceneView(), Legend()
        self.caption, self._theme = Label(tone="faint", wrap=True), LIGHT
        self.caption.setContentsMargins(14, 0, 14, 6)
        self.setLayout(column(self.legend, self.view, self.caption, spacing=2))
        # Queued, because the view box reports a new size from inside a layout pass.
        self.view.canvas_changed.connect(self.draw, Qt.ConnectionType.QueuedConnection)

    def show_figure(self, figure: Figure, theme: Theme) -> None:
        self.view.figure, self._theme = figure, theme
        self.draw()

    def draw(self) -> None:
        if self.view.figure:
            scene = self.view.figure.draw(self.view.canvas(self._theme))
            self.view.show_scene(scene)
            self.view.set_axis_width(self.view.widest_tick())
            self.legend.show_scene(scene)
            self.caption.setText(scene.caption)
