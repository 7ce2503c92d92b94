"""The Compare tab: every suitable family on the same folds, and the tuning of one setting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QSplitter, QToolButton, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.comparison import best_of, comparison_objection, comparison_plan, dials
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.performance import Performance
from bdr_workbench.model.view import Point
from bdr_workbench.phrases import quoted, shortened
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.settings import OPTIONS, Settings
from bdr_workbench.ui.chart_view import ChartView
from bdr_workbench.ui.figure_pane import FigurePane
from bdr_workbench.ui.standings_table import StandingsTable
from bdr_workbench.ui.widgets import Choice, Label, Page, button, column, described, row

_INVITATION = (
    "Which model suits these rows?\n\nCompare models fits every suitable family to the same folds, "
    "and ranks them under your loss and priors."
)
_TABLE_HELP = (
    "Click a row, or press Enter, to use its model. Click a heading, or press Space, to sort."
)


class TuningPlot(ChartView):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self._chosen = chosen

    def pressed_at(self, place: Point) -> None:
        self._chosen(round(place[0]))


def _framed(text: str, description: str, clicked: Callable[[], object], name: str) -> QToolButton:
    made = button(text, description, clicked, name)
    made.setProperty("framed", True)
    return made


class CompareTab(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "compareTab")
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._comparing = comparing = controller.validation.compare
        self._best: Settings | None = None
        adopt, run = partial(self.attempt, comparing.adopt), partial(self.attempt, comparing.run)
        self._run = _framed("Compare models", "Try every family on the same folds", run, "compare")
        self._cancel = _framed(
            "Cancel", "Stop; finished rows stay", comparing.cancel, "stopComparing"
        )
        self._progress = described(
            QProgressBar(textVisible=False), "Progress", "", "compareProgress"
        )
        self._progress.setMaximumSize(140, 12)
        self._summary = described(Label(tone="faint"), "Comparison", "", "compareSummary")
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.table = described(
            StandingsTable(comparing, adopt),
            "Models",
            "Click a row to use its model",
            "compareTable",
        )
        self.table.setAccessibleDescription(_TABLE_HELP)
        self._summary.setToolTip(_TABLE_HELP)
        self._message = described(Label(tone="faint", wrap=True), "No table", "", "compareMessage")
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(40)

        self._dial = described(Choice(lambda _: None, 20), "Setting", "The setting to tune", "dial")
        self._dial.setMaximumWidth(340)
        self._tune = _framed("Tune", "Try a range of values on the same folds", self._tuned, "tune")
        self._use = _framed(
            "Use the best",
            "Use the value with the least risk. A click on the curve uses any other.",
            lambda: adopt(self._best),
            "useBest",
        )
        self.pane = FigurePane(TuningPlot(lambda place: adopt(comparing.ladder[place])))
        described(self.pane.view, "Tuning curve", "Click a value to use it", "tuningPlot")
        self.pane.setMinimumHeight(240)
        self.pane.setContentsMargins(0, 6, 0, 0)
        for part in (self.table, self._message):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

        top = row(self._run, self._summary, self._progress, self._cancel, spacing=10)
        top.setStretch(1, 1)
        top.setContentsMargins(14, 8, 10, 0)
        tuning = row(self._tune, self._dial, None, self._use, spacing=10)
        tuning.setStretch(1, 4)
        tuning.setContentsMargins(14, 0, 10, 6)
        self.problem.setContentsMargins(14, 0, 10, 0)
        upper = QWidget(minimumHeight=180)
        upper.setLayout(column(self.table, self._message, tuning))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for half in (upper, self.pane):
            splitter.addWidget(half)
        splitter.setSizes([3000, 2200])
        layout = column(top, self.problem, splitter)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        analysis, comparing, theme = self.controller.analysis, self._comparing, self.theme
        objection = comparison_objection(analysis)
        if self.differs("dials", analysis.data, analysis.fitted.family, objection):
            self._offer_dials(objection)
        table, standings = comparing.families.table(theme), list(comparing.tuning.table(theme))
        order, in_use = (comparing.sorted_by, comparing.descending), analysis.fitted.settings
        if self.differs("table", list(table), order, in_use, theme):
            self.table.show_table(table, in_use, theme)
        started = bool(comparing.families.entrants)
        self.table.setVisible(started)
        self._message.setVisible(not started)
        self._message.setText(objection or _INVITATION)
        self._show_progress(next(filter(None, (each.performance for each in table)), None))

        self.pane.setVisible(bool(comparing.tuning.entrants))
        if self.differs("tuning", standings, comparing.ladder, theme):
            best, option = best_of(standings), comparing.dial[1]
            self._best = best.candidate.settings if best else None
            self._use.setVisible(best is not None)
            if best:
                self._use.setText(f"Use {option} {short_number(getattr(self._best, option))}")
            if comparing.tuning.entrants:
                self.pane.show_figure(comparing.tuning_figure(standings), theme)

    def _offer_dials(self, objection: str | None) -> None:
        analysis = self.controller.analysis
        self._dials = [] if objection else dials(analysis)
        own = [each for each in self._dials if each[0] == analysis.fitted.family.name]
        entries = [
            (" ".join(each), f"{OPTIONS[each[1]].title} · {FAMILIES[each[0]].title}")
            for each in self._dials
        ]
        self._dial.offer(entries, " ".join(next(iter(own + self._dials), ())))
        self._run.setEnabled(not objection)
        for control in (self._tune, self._dial):
            control.setVisible(bool(entries))

    def _show_progress(self, judged: Performance | None) -> None:
        contests = self._comparing.families, self._comparing.tuning
        shares = [each.progress for each in contests if each.progress is not None]
        self._progress.setVisible(bool(shares))
        self._cancel.setVisible(bool(shares))
        self._progress.setValue(round(100 * min(shares, default=0)))
        stale = any(each.entrants and each.latest.pending for each in contests)
        title = comparison_plan(self.controller.analysis).title
        parts = []
        if judged:
            action, risk = judged.best_constant
            baseline = f"always {quoted(shortened(action, 16))}: {short_number(risk, 4)}"
            hint = "updating…" if stale or shares else "click a row to use it"
            parts = [f"held out, {title}", baseline, hint]
        self._summary.setText(" · ".join(parts))

    def _tuned(self) -> None:
        self.attempt(self._comparing.tune, self._dials[self._dial.currentIndex()])
