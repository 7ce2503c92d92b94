"""Where a slice stands among the features that it does not show."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.probe import value_text
from bdr_workbench.scenes.views import shows_plane
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Panel,
    Slider,
    button,
    column,
    described,
    entry,
    row,
)

_SLIDERS = 4


class _FeatureSlider(QWidget):
    """With more features than sliders, each slider's feature can be chosen."""

    def __init__(self, controller: Controller, attempt: Callable[..., bool], place: int) -> None:
        super().__init__()
        self._controller, self._attempt, self._place = controller, attempt, place
        self._feature = Choice(lambda _: self.refresh(), 8)
        described(
            self._feature,
            "Feature held",
            "The feature that this slider sets",
            f"sliceFeature{place}",
        )
        self._slider = Slider(self._slid, controller.abandon)
        described(self._slider, "Its value", "Drag to move the slice", f"sliceSlider{place}")
        self._value = entry(
            "Its value",
            "Type a value, or nothing to leave the feature out",
            self._typed,
            f"sliceValue{place}",
        )
        self.setLayout(row(self._feature, self._slider, self._value, spacing=4))

    def offer(self, others: list[tuple[int, str]]) -> None:
        self.setVisible(self._place < len(others))
        self._feature.offer(others, others[self._place][0] if self._place < len(others) else None)

    def refresh(self) -> None:
        if (index := self._feature.currentData()) is not None:
            analysis = self._controller.analysis
            value, (low, high) = float(analysis.plane.anchor[index]), analysis.data.limits[index]
            self._slider.show_share(np.nan_to_num((value - low) / (high - low or 1.0)))
            self._value.setText(value_text(value, analysis.dataset.features[index]))
            self._value.setCursorPosition(0)

    def _slid(self, share: float, gesture: object) -> None:
        index = self._feature.currentData()
        self._attempt(self._controller.view.slide_anchor, index, share, gesture)

    def _typed(self, text: str) -> None:
        self._attempt(self._controller.view.type_anchor, self._feature.currentData(), text)


class SliceBar(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "sliceBar")
        view, grid = controller.view, QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(2)
        self._sliders = [_FeatureSlider(controller, self.attempt, n) for n in range(_SLIDERS)]
        for place, slider in enumerate(self._sliders):
            grid.addWidget(slider, *divmod(place, 2))
        through = button(
            "this row",
            "Slice through the probed row or the typed probe",
            partial(self.attempt, view.slice_through_probe),
            "throughRow",
        )
        centre = button(
            "the centre",
            "Slice through the means and the commonest categories",
            view.centre_slice,
            "throughCentre",
        )
        for each in (through, centre):
            each.setProperty("framed", True)
        self.setLayout(
            column(
                grid,
                row(Label("Slice through", "faint"), through, centre, None),
                self.problem,
                spacing=4,
            )
        )

    def refresh(self) -> None:
        analysis = self.controller.analysis
        plane, features = analysis.plane, analysis.data.sample.features
        self.setVisible(plane.kind != "alone" and shows_plane(analysis))
        if self.isHidden():
            return
        if self.differs("features", features, plane.axes):
            moving = set(plane.chart.projection.columns.tolist())
            # A feature that never varies has nowhere to slide.
            varies = np.diff(analysis.data.limits)[:, 0] > 0
            others = [(i, name) for i, name in enumerate(features) if i not in moving and varies[i]]
            for slider in self._sliders:
                slider.offer(others)
        if self.differs("values", features, plane.axes, plane.anchor.tobytes()):
            for slider in self._sliders:
                slider.refresh()
