"""A plot whose axes change their titles, and that can be clicked."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from bdr_workbench.model.project import Point
from bdr_workbench.scenes.scene import Layer, Scene
from bdr_workbench.ui.scene_view import SceneView


class ChartView(SceneView):
    def show_scene(self, scene: Scene, guides: Sequence[Layer] = ()) -> None:
        old = self.shown
        super().show_scene(scene, guides)
        if old is None or (old.x.label, old.y.label) != (scene.x.label, scene.y.label):
            for axis in self._axes.values():
                axis.resizeEvent()  # pyqtgraph centres a title only then

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.plot_area().contains(event.position())
        if event.button() == Qt.MouseButton.LeftButton and self.shown and inside:
            self.pressed_at(self.to_data(event.position()))

    def pressed_at(self, place: Point) -> None:
        raise NotImplementedError
