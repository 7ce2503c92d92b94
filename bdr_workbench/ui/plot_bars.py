"""Rows of controls that appear above the main plot only while they apply."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit

from bdr_workbench.controller import Controller
from bdr_workbench.controller.tools import Brush
from bdr_workbench.model.generators import GENERATORS
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.painting import MOST_PAINTED, painting_objection
from bdr_workbench.model.shaping import is_shapeable
from bdr_workbench.scenes.own_rule import own_rule_of
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.views import main_view, shows_plane
from bdr_workbench.ui.symbols import look_icon
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Panel,
    button,
    column,
    described,
    entry,
    menu_button,
    row,
    spin_box,
    toggle,
)

_BRUSHES: dict[Brush, str] = {
    "brush": "Spray points of the chosen class",
    "point": "Add one point of the chosen class",
    "move": "Drag the points under the brush",
    "erase": "Remove the points under the brush",
    "relabel": "Give the points under the brush the chosen class",
}


class PaintBar(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "paintBar")
        tools, paint = controller.tools, controller.paint
        self._brushes = {
            brush: toggle(brush.title(), text, partial(self._take, brush), f"{brush}Brush")
            for brush, text in _BRUSHES.items()
        }
        self._class = Choice(lambda name: tools.take(class_name=name))
        described(self._class, "Class", "The class that is painted", "paintClass")
        self._class.setMaximumWidth(180)
        size = spin_box(4, 80, lambda radius: tools.take(radius=radius), "size ")
        described(size, "Brush size", "The brush's radius in pixels", "brushSize")
        size.setValue(tools.held.radius)
        add = button(
            "Add a class",
            "Add a class to paint",
            partial(self.attempt, paint.add_class),
            "addClass",
        )
        self._count = described(
            spin_box(4, MOST_PAINTED), "Points", "How many points to generate", "shapeCount"
        )
        self._count.setSuffix(" points")
        self._count.setValue(300)
        self._seed = described(
            spin_box(0, 9999, prefix="seed "),
            "Seed",
            "The same seed gives the same points",
            "shapeSeed",
        )
        fresh, menu = menu_button(
            "Start afresh", "An empty canvas, or generated points", "freshCanvas"
        )
        menu.addAction("Empty canvas", partial(self._start, paint.start_blank))
        for shape in GENERATORS:
            menu.addAction(shape, partial(self._generate, shape))
        self._hint = Label(tone="faint", wrap=True)
        second = row(fresh, self._count, self._seed, self._hint)
        second.setStretch(3, 1)
        first = row(row(*self._brushes.values(), spacing=2), self._class, add, size)
        first.addStretch()
        self.setLayout(column(first, second, self.problem, spacing=4))

    def refresh(self) -> None:
        analysis, tools = self.controller.analysis, self.controller.tools
        self.setVisible(tools.held.tool == "paint" and shows_plane(analysis))
        if self.isHidden():
            return
        for brush, each in self._brushes.items():
            each.setChecked(brush == tools.held.brush)
        classes = looks(analysis, analysis.data.listed_classes, self.theme)
        if self.differs("classes", classes, tools.chosen):
            self._class.offer([(look.name, look.name) for look in classes], tools.chosen)
            for place, look in enumerate(classes):
                self._class.setItemIcon(place, look_icon(look))
        copies = "" if analysis.data.is_painted else "The first stroke makes a copy to paint on."
        self._hint.setText(painting_objection(analysis) or copies)

    def _take(self, brush: Brush) -> None:
        self.controller.tools.take(brush=brush)
        self.refresh()

    def _generate(self, shape: str) -> None:
        self._start(self.controller.paint.generate, shape, self._count.value(), self._seed.value())

    def _start(self, *intention: Any) -> None:
        """From one canvas to the next is an ordinary edit, but other work is asked about first."""
        if self.controller.project.source.painted:
            self.attempt(*intention)
        else:
            self.controller.open.when_safe(partial(self.attempt, *intention))


class MoveHint(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "moveHint")
        self._hint = Label(tone="faint", wrap=True)
        self.setLayout(row(self._hint))

    def refresh(self) -> None:
        analysis = self.controller.analysis
        self.setVisible(self.controller.tools.held.tool == "move" and shows_plane(analysis))
        if not self.isHidden():
            self._hint.setText(
                "Drag a mean, or a square handle to stretch and turn its class. Escape cancels."
                if is_shapeable(analysis)
                else "Means can be moved in the Gaussian models, once every class has rows."
            )


class ThresholdBar(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "thresholdBar")
        typed = partial(self.attempt, controller.contrast.type_thresholds)
        self._field: QLineEdit = entry(
            "Your thresholds", "Type them between spaces, or drag them", typed, "ownThresholds"
        )
        self._field.setMinimumWidth(120)
        self._field.setMaximumWidth(self.maximumWidth())
        drop = button(
            "Remove", "Remove your thresholds", controller.contrast.drop_own_rule, "dropThresholds"
        )
        self.setLayout(column(row(Label("Your thresholds"), self._field, drop), self.problem))

    def refresh(self) -> None:
        own = own_rule_of(self.controller.analysis)
        self.setVisible(own is not None and shows_plane(self.controller.analysis))
        if own and self.differs("thresholds", own):
            self._field.setText("  ".join(short_number(x, 7) for x in own.thresholds))


class RowBar(Panel):
    """Steps through the images."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "rowBar")
        step = controller.probe.step
        steps = [
            button(text, description, partial(self.attempt, step, way, errors), name)
            for text, description, way, errors, name in (
                ("‹ Row", "The row before", -1, False, "previousRow"),
                ("Row ›", "The next row", 1, False, "nextRow"),
                ("‹ Error", "The error before (Page Up)", -1, True, "previousError"),
                ("Error ›", "The next error (Page Down)", 1, True, "nextError"),
            )
        ]
        for each in steps:
            each.setProperty("framed", True)
        self.setLayout(column(row(None, *steps, None), self.problem))

    def refresh(self) -> None:
        self.setVisible(main_view(self.controller.analysis) == "templates")
