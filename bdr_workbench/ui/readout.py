"""The card beside the pointer: posteriors, risks and the decision at that place."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bdr_workbench.model.explanation import Explanation
from bdr_workbench.model.numbers import short_number
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.style import LIGHT, Look, Theme
from bdr_workbench.ui.symbols import colour, draw_look
from bdr_workbench.ui.widgets import scaled_font

_MOST_ACTIONS = 4
_PAD, _AWAY = 7, 16  # pixels
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Readout(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("readout")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFont(scaled_font(self.font(), 0.92))
        self.lines: list[tuple[Look, str, str]] = []  # the decision first
        self._theme, self._column = LIGHT, self.fontMetrics().horizontalAdvance("posterior ") + 6
        self.hide()

    def show_at(
        self, at: QPoint, why: Explanation, actions: tuple[Look, ...], theme: Theme
    ) -> None:
        others = [a for a in np.argsort(why.risks, kind="stable").tolist() if a != why.decision]
        chances = [f"{chance:.3f}" for chance in np.exp(why.log_posteriors)]
        self._theme, self.lines = (
            theme,
            [
                (actions[a], "".join(chances[a : a + 1]), short_number(why.risks[a]))
                for a in [why.decision, *others][:_MOST_ACTIONS]
            ],
        )
        metrics = self.fontMetrics()
        names = max(metrics.horizontalAdvance(shortened(look.name, 18)) for look in actions[:30])
        width = 2 * _PAD + 24 + max(names, 40) + 2 * self._column
        height = 2 * _PAD + (len(self.lines) + 1) * metrics.height()
        room = self.parentWidget().size()  # type: ignore[union-attr]
        left = at.x() + _AWAY if at.x() + _AWAY + width < room.width() else at.x() - _AWAY - width
        top = at.y() + _AWAY if at.y() + _AWAY + height < room.height() else at.y() - _AWAY - height
        self.setGeometry(left, top, width, height)
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, step = self._theme, self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(theme.rule))
            painter.setBrush(colour(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            for place, (look, chance, risk) in enumerate(
                [(None, "posterior", "risk"), *self.lines]
            ):
                line = QRectF(_PAD, _PAD + place * step, self.width() - 2 * _PAD, step)
                if look:
                    draw_look(painter, QPointF(_PAD + 5, line.center().y()), look)
                painter.setFont(scaled_font(self.font(), 1.0, bold=place == 1))
                painter.setPen(colour(theme.ink if look else theme.faint_ink))
                name = shortened(look.name, 18) if look else "decide"
                painter.drawText(line.adjusted(16, 0, 0, 0), _LEFT, name)
                painter.drawText(line.adjusted(0, 0, -self._column, 0), _RIGHT, chance)
                painter.drawText(line, _RIGHT, risk)
