"""The Performance tab: how the rule is judged, its scores, and one plot at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.fit_checks import checked_feature
from bdr_workbench.model.performance import positive_of
from bdr_workbench.model.tallies import Tally
from bdr_workbench.model.view import Point
from bdr_workbench.scenes.performance_views import PERFORMANCE_VIEWS
from bdr_workbench.ui.chart_view import ChartView
from bdr_workbench.ui.figure_pane import FigurePane
from bdr_workbench.ui.score_list import ScoreList
from bdr_workbench.ui.validation_form import ValidationForm
from bdr_workbench.ui.widgets import Choice, Label, Page, Panel, column, described, row, scroll_area

_PLOTS = [(name, kind.title) for name, kind in PERFORMANCE_VIEWS.items()]
_STEPS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_Left: -1}
_HINTS = {
    "roc": "Drag the point, or use the arrow keys, to set the loss.",
    "confusion": "Click a cell to select its rows.",
}
_SCORES_WIDTH = 244


class PerformancePlot(ChartView):
    """The ROC's operating point can be dragged, and a confusion cell can be clicked."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel, self._validation = panel, panel.controller.validation
        self._gesture: object = None

    def pressed_at(self, place: Point) -> None:
        if self._shows("roc"):
            self._gesture = object()
            self._drag_to(place)
        elif self._shows("confusion") and (performance := self._validation.performance):
            cell = round(-place[1]), round(place[0])
            self._panel.attempt(self._validation.select_cell, Tally.of(performance), *cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._drag_to(self.to_data(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = _STEPS.get(Qt.Key(event.key()))
        if event.key() == Qt.Key.Key_Escape and self._gesture:
            gesture, self._gesture = self._gesture, None
            self._panel.controller.abandon(gesture)
        elif steps and self._shows("roc"):
            far = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._panel.attempt(self._validation.step_operating_point, steps * (10 if far else 1))
        else:
            event.ignore()

    def _drag_to(self, place: Point) -> None:
        self._panel.attempt(self._validation.move_operating_point, place, self._gesture)

    def _shows(self, name: str) -> bool:
        return self.figure is not None and self.figure.name == name


class PerformanceTab(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "performanceTab")
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        change = controller.validation.set
        self._form = ValidationForm(controller)
        self._plot = Choice(controller.validation.show_plot, 12)
        self._positive = Choice(
            lambda name: self.attempt(partial(change, "positive class", positive=name))
        )
        self._feature = Choice(lambda name: self.attempt(partial(change, "feature", feature=name)))
        self.scores, self.pane = ScoreList(), FigurePane(PerformancePlot(self))
        described(self._plot, "Plot", "What the plot shows", "performanceChoice")
        described(
            self._positive, "Positive class", "The class set against the rest", "positiveClass"
        )
        described(
            self._feature, "Feature", "The feature whose values are counted", "checkedFeature"
        )
        described(self.pane.view, "Performance plot", "The chosen plot", "performancePlot")
        described(self.scores, "Scores", "", "scoreList")
        self._basis, self._hint = Label(tone="faint", wrap=True), Label(tone="faint", wrap=True)
        self._basis.setObjectName("scoreBasis")
        self._hint.setContentsMargins(14, 0, 14, 6)
        self._message = described(Label(tone="faint", wrap=True), "No plot", "", "plotMessage")
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(40)
        for choice in (self._plot, self._feature):
            choice.setMaximumWidth(240)

        listing = QWidget()
        listing.setLayout(column(self._basis, self.scores, None, spacing=0))
        listing.setContentsMargins(0, 0, 8, 6)
        area = described(scroll_area(listing), "Scores", "The rule's scores", "scoreArea")
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for widget in (area.viewport(), listing):
            widget.setAutoFillBackground(False)
        positive = row(Label("positive"), self._positive)
        positive.setContentsMargins(0, 0, 8, 0)
        left = QWidget()
        left.setLayout(column(positive, area))
        left.setFixedWidth(_SCORES_WIDTH)

        self._stack = QStackedLayout()
        for page in (self.pane, self._message):
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._stack.addWidget(page)
        chooser = row(Label("show"), self._plot, self._feature, None)
        chooser.setContentsMargins(14, 0, 10, 0)
        for place in (1, 2):
            chooser.setStretch(place, 9)
        right = column(chooser, self._stack, self._hint, spacing=4)
        right.setStretch(1, 1)
        layout = column(self._form, self.problem, row(left, right, spacing=6), spacing=8)
        layout.setContentsMargins(14, 8, 0, 0)
        self.setLayout(layout)

    def hideEvent(self, event: QHideEvent) -> None:
        self.controller.validation.hide_details()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        analysis, validation = self.controller.analysis, self.controller.validation
        self._form.show_state(self.theme)
        chosen = analysis.project.validation, analysis.view.axes, validation.plot
        if self.differs("choices", analysis.data, *chosen):
            classes, features = analysis.classes, analysis.data.sample.features
            self._plot.offer(_PLOTS, validation.plot)
            self._positive.offer([(name, name) for name in classes], classes[positive_of(analysis)])
            self._feature.offer(
                [(name, name) for name in features], features[checked_feature(analysis)]
            )
            self._feature.setVisible(validation.plot == "histogram")
        waiting = validation.headline().pending
        self._show_scores(waiting)
        self._show_plot(waiting)

    def _show_scores(self, waiting: bool) -> None:
        validation = self.controller.validation
        board, model, problem = (
            validation.board(),
            validation.model(),
            validation.headline().problem,
        )
        sections = [] if problem else list(board.value or ())
        if model.value:
            sections.insert(1, model.value[1])
        if self.differs("scores", sections):
            self.scores.show_sections(sections)
        performance = validation.performance
        pending = waiting or (board.pending and not problem) or not validation.model_is_current
        basis = (
            performance.basis if performance else str(problem) if problem and not waiting else ""
        )
        self._basis.setText(" · ".join(filter(None, [basis, "updating…" * pending])))

    def _show_plot(self, waiting: bool) -> None:
        latest = self.controller.validation.figure(self.theme)
        figure, pending = latest.value, latest.pending or waiting
        if figure and figure.name != self.controller.validation.plot:
            figure = None
        if not self.differs("plot", figure, pending, latest.problem):
            return
        self._stack.setCurrentWidget(self.pane if figure else self._message)
        self._message.setText("Working…" if pending else str(latest.problem or ""))
        hint = _HINTS.get(figure.name, "") if figure else ""
        self._hint.setText("Out of date: updating…" if figure and pending else hint)
        self.pane.view.setAccessibleDescription(hint or self._plot.currentText())
        cursor = Qt.CursorShape.PointingHandCursor if hint else Qt.CursorShape.ArrowCursor
        self.pane.view.viewport().setCursor(cursor)
        if figure and figure is not self.pane.view.figure:
            self.pane.show_figure(figure, self.theme)
