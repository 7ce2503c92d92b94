"""A plot that can be clicked."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from bdr_workbench.model.view import Point
from bdr_workbench.ui.scene_view import SceneView


class ChartView(SceneView):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.plot_area().contains(event.position())
        if event.button() == Qt.MouseButton.LeftButton and self.shown and inside:
            self.pressed_at(self.to_data(event.position()))

    def pressed_at(self, place: Point) -> None:
        raise NotImplementedError
