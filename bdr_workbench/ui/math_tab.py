"""The Mathematics tab: a column of cards with the formulas that apply and their numbers."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.formulas.card import Card
from bdr_workbench.formulas.sheet import Sheet
from bdr_workbench.model.probe import has_all_features, probe_inputs
from bdr_workbench.ui.math_card import CardView
from bdr_workbench.ui.why_panel import AllFeatures
from bdr_workbench.ui.widgets import Label, Page, column, described, row

_WIDEST = 860  # longer lines are hard to read


class MathTab(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "mathTab")
        self._sheet = Sheet()
        self._views: dict[str, CardView] = {}
        self._whole = AllFeatures(controller, "mathAllFeatures")
        self._hint = Label(tone="faint", wrap=True)
        self._hint.setObjectName("mathHint")
        controls = row(self._hint, self._whole, spacing=12)
        controls.setStretch(0, 1)
        controls.setContentsMargins(14, 8, 14, 0)

        self._cards = column(spacing=12)
        strip = QWidget(maximumWidth=_WIDEST)
        strip.setLayout(column(self._cards, None))
        centred = row(spacing=0)
        centred.addWidget(strip)
        centred.setContentsMargins(12, 2, 12, 12)
        content = QWidget()
        content.setLayout(centred)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        described(
            self._area, "Formulas", "The rule as formulas, with the probe's numbers", "mathCards"
        )
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setWidget(content)
        self.setLayout(column(controls, self._area))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        controller = self.controller
        analysis, results = controller.analysis, controller.results
        self._whole.refresh()
        self._hint.setText(self._hint_text() + " Updating…" * controller.results_pending)
        if self.differs("project name", analysis.project.source.table.name):
            self._area.verticalScrollBar().setValue(0)
        inputs = (analysis.verdict_inputs, probe_inputs(analysis), results.cells)
        if self.differs("cards", *inputs, self.theme):
            self._show_cards(self._sheet.cards(analysis, results))

    def _hint_text(self) -> str:
        analysis = self.controller.analysis
        problem = analysis.project.problem
        if problem and problem.kind == "posterior":
            return "The numbers follow the typed posterior and the loss."
        if (
            self._whole.isChecked()
            and not analysis.plane.is_whole
            and not has_all_features(analysis)
        ):
            return (
                "The probe has only the plotted features. Pick a row in Regions or Table for all."
            )
        return "The numbers follow the probe. Move it in Regions, or pick a row in Table."

    def _show_cards(self, cards: list[Card]) -> None:
        for key in self._views.keys() - {card.key for card in cards}:
            gone = self._views.pop(key)
            gone.setParent(None)
            gone.deleteLater()
        stops: list[QWidget] = [self._whole, self._area]
        for place, card in enumerate(cards):
            if card.key not in self._views:
                self._views[card.key] = CardView(card)
                self._cards.insertWidget(place, self._views[card.key])
            view = self._views[card.key]
            view.show_card(card, self.controller.analysis, self.theme)
            stops += view.focus_stops()
        # Widgets join the end of the window's tab order as they are made.
        if self.differs("stops", *stops):
            for earlier, later in pairwise(stops):
                QWidget.setTabOrder(earlier, later)
