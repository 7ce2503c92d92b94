"""The Pairs tab: a matrix of small region plots, beside the features ranked."""

import math

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.pairs import ranking_of
from bdr_workbench.model.view import MOST_PAIR_FEATURES
from bdr_workbench.scenes.pairs import Matrix, pairs_objection
from bdr_workbench.scenes.views import figure_of
from bdr_workbench.ui.figure_pane import FigurePane
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.scene_view import SceneView
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Page,
    button,
    column,
    described,
    row,
    spin_box,
)

_RANKINGS = ((False, "Features, ranked"), (True, "Pairs, ranked"))
_SCORE = (
    "A score is the mean probability that a simple model gives the true class, on the training "
    "rows. Click a line, or press Enter, to plot it."
)


class _PairsPlot(SceneView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.matrix: Matrix | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (features := self._under(event)):
            self._controller.view.open_features(features)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(
            shapes.PointingHandCursor if self._under(event) else shapes.ArrowCursor
        )

    def _under(self, event: QMouseEvent) -> list[int]:
        return self.matrix.features_at(self.to_data(event.position())) if self.matrix else []


class _PairsPane(FigurePane):
    def __init__(self, controller: Controller) -> None:
        self.plot = described(
            _PairsPlot(controller), "Pairs of features", "Click a pair to open it", "pairsPlot"
        )
        super().__init__(self.plot)
        self._controller = controller

    def draw(self) -> None:
        """Only once the slow part has come from the background."""
        if self.isVisible() and self.view.figure:
            self.plot.matrix = self._controller.drafts.pairs_for(self.view.canvas(self._theme))
            if self.plot.matrix:
                super().draw()


class PairsTab(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._pane, self._absent = _PairsPane(controller), Label(tone="faint", wrap=True)
        self._count = spin_box(2, MOST_PAIR_FEATURES, controller.view.set_pair_features, "show ")
        described(
            self._count,
            "Features shown",
            "How many of the best features the matrix shows",
            "pairCount",
        )
        self._kind = described(Choice(lambda _: self.refresh()), "Ranking", _SCORE, "rankingChoice")
        self._kind.offer(_RANKINGS, False)
        self._table = described(
            GridView(), "Ranking", "The best first; click one to plot it", "rankingTable"
        )
        self._table.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self._table.stretches = False
        self._table.clicked.connect(self._open)
        self._table.activated.connect(self._open)
        self._listed: list[tuple[int, ...]] = []
        self._kept = described(
            spin_box(1, 1), "Features to keep", "How many features to keep", "keptCount"
        )
        description = (
            "Use only this many of the best features. They are chosen on all training rows, so "
            "folds then flatter the rule; a test set does not."
        )
        self._keep = button("Keep the best", description, self._keep_best, "keepBest")
        self._keep.setProperty("framed", True)
        self._side = QWidget()
        self._side.setFixedWidth(230)
        self._side.setLayout(
            column(
                row(self._kind, self._count), self._table, row(self._keep, self._kept), self.problem
            )
        )
        layout = row(self._pane, self._absent, self._side)
        layout.setContentsMargins(0, 8, 10, 8)
        layout.setStretch(0, 1)
        self._absent.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(layout)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        analysis = self.controller.analysis
        objection, data = pairs_objection(analysis), analysis.data
        self._absent.setText(objection or "")
        self._absent.setVisible(bool(objection))
        for widget in (self._pane, self._side):
            widget.setVisible(not objection)
        if objection:
            self._pane.view.figure = None
            return
        with QSignalBlocker(self._count):
            self._count.setValue(analysis.view.pair_features)
        if self.differs("matrix", analysis, self.theme) or self._pane.plot.matrix is None:
            self._pane.show_figure(figure_of(analysis, "pairs"), self.theme)
        if self._pane.plot.matrix and self.differs(
            "ranking", data, self._kind.currentData(), self.theme
        ):
            self._show_ranking()

    def _show_ranking(self) -> None:
        analysis = self.controller.analysis
        ranking, names = ranking_of(analysis.data), analysis.data.sample.features
        scores: dict[tuple[int, ...], float] = {(i,): s for i, s in ranking.features.items()}
        if self._kind.currentData():
            scores = dict(ranking.pairs.items())
        listed = self._listed = list(scores)

        def cell(row: int, column: int) -> Cell:
            score = scores[listed[row]]
            if column:
                return Cell("" if math.isnan(score) else f"{score:.3f}")
            return Cell(" + ".join(names[index] for index in listed[row]))

        self._table.show_grid(Grid(len(listed), ["plot", "score"], cell, self.theme))
        self._table.setColumnWidth(0, 162)
        self._table.setColumnWidth(1, 50)
        self._kept.setMaximum(len(names))
        self._kept.setValue(min(len(names), 2))
        fixed = analysis.project.problem or analysis.data.is_painted or analysis.data.order
        for widget in (self._keep, self._kept):
            widget.setVisible(not fixed)

    def _open(self, index: QModelIndex) -> None:
        if self._pane.plot.matrix:
            self.controller.view.open_features(self._listed[index.row()])

    def _keep_best(self) -> None:
        self.attempt(self.controller.data.keep_best, self._kept.value())
