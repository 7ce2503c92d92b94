"""Playing a loss or a prior through a range."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent

from bdr_workbench.controller import Controller
from bdr_workbench.model.numbers import exact_number
from bdr_workbench.model.sweeping import sweep_targets, sweep_title
from bdr_workbench.ui.widgets import (
    Choice,
    Panel,
    Slider,
    button,
    column,
    described,
    entry,
    row,
)

_SECONDS = 5.0
_FRAME = 16  # milliseconds
_MOST_TARGETS = 1000


class SweepBar(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "sweepBar")
        contrast = controller.contrast
        self._target = Choice(lambda target: self.attempt(contrast.choose_sweep, *target), 12)
        described(self._target, "Swept", "The loss cell or the prior to sweep", "sweepTarget")
        self._start = entry("From", "Where the sweep starts", self._typed, "sweepStart")
        self._end = entry("To", "Where the sweep ends", self._typed, "sweepEnd")
        self._slider = Slider(self._slid, lambda _: contrast.cancel_sweep())
        described(self._slider, "Place in the sweep", "Drag to sweep by hand", "sweepSlider")
        description = "Play or pause. Escape puts the value back."
        self._play = button("Play", description, self._toggle, "sweepPlay")
        self._play.setProperty("framed", True)
        self._play.setMinimumWidth(56)
        self._play.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._timer, self._began, self._fraction = QTimer(self, interval=_FRAME), 0.0, 0.0
        self._timer.timeout.connect(self._advance)
        self.setLayout(
            column(
                row(self._play, self._target, self._start, self._slider, self._end), self.problem
            )
        )

    def refresh(self) -> None:
        if self.isHidden():
            return
        analysis, sweep = self.controller.analysis, self.controller.contrast.sweep
        if self.differs("sweep", sweep, analysis.loss.actions):
            targets = sweep_targets(analysis)
            if len(targets) > _MOST_TARGETS:
                targets = [
                    each
                    for each in targets
                    if each[0] in (sweep.truth, self.controller.tools.chosen)
                ]
            self._target.offer(
                [(each, sweep_title(*each)) for each in targets], (sweep.truth, sweep.action)
            )
            self._start.setText(exact_number(sweep.start))
            self._end.setText(exact_number(sweep.end))
        if not self.controller.contrast.is_playing:
            self._fraction = 0.0
            self._slider.show_share(sweep.fraction_of(analysis))

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._pause()
            self.controller.contrast.cancel_sweep()
            self._fraction = 0.0
        else:
            event.ignore()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        self._fraction %= 1.0
        self._began = time.monotonic() - self._fraction * _SECONDS
        self._play.setText("Pause")
        self._timer.start()
        self._go(self._fraction)

    def _advance(self) -> None:
        if not self.controller.contrast.is_playing:
            self._pause()
        else:
            self._go(min((time.monotonic() - self._began) / _SECONDS, 1.0))

    def _slid(self, fraction: float, _: object) -> None:
        self._pause()
        self._go(fraction)

    def _go(self, fraction: float) -> None:
        self._fraction = fraction
        self._slider.show_share(fraction)
        if not self.attempt(self.controller.contrast.sweep_to, fraction) or fraction == 1:
            self._pause()

    def _pause(self) -> None:
        self._timer.stop()
        self._play.setText("Play")

    def _typed(self, _: str) -> None:
        self.attempt(
            self.controller.contrast.type_sweep_range, self._start.text(), self._end.text()
        )
