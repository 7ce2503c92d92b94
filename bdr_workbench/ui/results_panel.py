"""The results panel: the held-out risk beside the training risk, and the confusion matrix."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Results
from bdr_workbench.model.held_out import TooSlow
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.performance import Performance, has_model_risk
from bdr_workbench.model.scoreboard import model_risk_text, percent
from bdr_workbench.model.tallies import Tally, tallies
from bdr_workbench.phrases import counted
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.score_plots import confusion_fill
from bdr_workbench.ui.grid_view import MATRIX, Cell, Grid, GridView, Index
from bdr_workbench.ui.validation_form import MethodChoice
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Notice,
    Panel,
    button,
    column,
    described,
    heading,
    row,
    scaled_font,
)

_SPLITS = (("test", "the test rows"), ("training", "the training rows"))
_OFFERED_FOLDS = 10


def _line(name: str, tone: str = "faint") -> Label:
    label = Label(tone=tone)
    label.setObjectName(name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return label


class ResultsPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "resultsPanel")
        self._drawn = False  # nothing is validated before the window has been seen
        self._tally: Tally | None = None
        validation = controller.validation
        self._method = MethodChoice(self, "methodChoice")
        self._method.setMaximumWidth(160)
        self._split = Choice(lambda split: self.attempt(controller.data.judge_on, split), 14)
        described(self._split, "Rows shown", "The rows in the plots and the table", "splitChoice")
        self._pending = Label(tone="caution")
        self._risk = described(
            Label(),
            "Empirical risk",
            "The mean loss of the rule on all features. With priors other than the sample's, each "
            "class's mean loss is weighted by its prior.",
            "riskLabel",
        )
        self._risk.setFont(scaled_font(self.font(), 1.7, bold=True))
        self._basis, self._training = _line("basisLabel", ""), _line("trainingLabel")
        self._errors, self._model = _line("errorLabel", ""), _line("modelRiskLabel")
        self._weighted = _line("weightedLabel")
        self._weighted.setText("The risk weighs each class by its prior")
        self._plane, self._correct = _line("planeLabel"), _line("correctLabel")
        self._rule = Choice(lambda _: self.refresh(), 10)
        described(self._rule, "Decisions", "The decisions that the table counts", "confusionRule")
        self._confusion = described(
            GridView(**MATRIX),
            "Confusion matrix",
            "Click a cell, or press Enter, to select its rows",
            "confusionTable",
        )
        for signal in (self._confusion.clicked, self._confusion.activated):
            signal.connect(self._cell_chosen)
        self._notes = Notice("caution")
        self._notes.setObjectName("resultNotes")

        folds = partial(validation.set, "validation", method="folds", folds=_OFFERED_FOLDS)
        offers = (
            button(
                f"Use {_OFFERED_FOLDS} folds", "Quicker, and nearly the same", folds, "useFolds"
            ),
            button("Run it anyway", "Do every refit", validation.wait_for_refits, "runAnyway"),
        )
        for offer in offers:
            offer.setProperty("framed", True)
        self._offers, self._judged, self._shown_rows = QWidget(), QWidget(), QWidget()
        self._offers.setLayout(row(*offers, None))
        self._shown_rows.setLayout(row(Label("Plots show", "faint"), self._split))
        titles = row(
            Label("true class ↓", "faint"), None, Label("decided →", "faint"), None, self._rule
        )
        self._judged.setLayout(column(titles, self._confusion, spacing=0))
        headline = row(self._risk, column(self._basis, self._training, spacing=0), spacing=12)
        headline.setStretch(1, 1)
        headline.setAlignment(self._risk, Qt.AlignmentFlag.AlignVCenter)
        lines = self._weighted, self._errors, self._model, self._correct, self._plane
        self.setLayout(
            column(
                row(heading("Result"), self._pending, None, self._method),
                column(headline, *lines, spacing=2),
                self._judged,
                self._shown_rows,
                self.problem,
                self._notes,
                self._offers,
                spacing=4,
            )
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._drawn:
            self._drawn = True
            QTimer.singleShot(0, self, self.controller.announce)

    def refresh(self) -> None:
        controller, validation = self.controller, self.controller.validation
        results, analysis = controller.results, controller.analysis
        latest = validation.headline() if self._drawn else None
        performance, waiting = validation.performance, latest is None or latest.pending
        problem = latest.problem if latest and not waiting and results.whole else None
        # Until held-out figures come, those on show are right for what they say they are.
        stale = waiting if performance else controller.results_pending
        done = latest and latest.worker.activity and latest.worker.activity.fraction
        busy = f"updating… {done:.0%}" if done else "updating…"
        self._pending.setText(busy * (waiting or controller.results_pending))
        if self.differs("stale", stale):
            for widget in (self._risk, self._errors):
                widget.setEnabled(not stale)
        if self.differs("choices", analysis.fitted, analysis.project.validation, analysis.split):
            self._method.refresh()
            self._method.setVisible(self._method.count() > 1)
            self._split.offer(_SPLITS, analysis.split)
            self._shown_rows.setVisible(analysis.dataset.test is not None)
        chosen = self._rule.currentData()
        if self.differs("figures", results, performance, problem, self.theme, chosen):
            self._show_figures(results, performance, problem)
        self._show_model(results, has_rows=self._tally is not None)

    def _show_figures(
        self, results: Results, performance: Performance | None, problem: InputError | None
    ) -> None:
        found = tallies(results, performance)
        notes = performance.notes if performance else results.whole.notes if results.whole else ()
        self._notes.say(" ".join((str(problem), *notes) if problem else notes))
        self._offers.setVisible(isinstance(problem, TooSlow))
        for widget in (self._judged, self._errors):
            widget.setVisible(bool(found))
        self._weighted.setVisible(bool(found) and results.analysis.project.priors.mode != "sample")
        self._plane.setVisible("plotted" in found)
        self._training.setVisible("training" in found)
        chosen = self._rule.currentData()
        chosen = chosen if chosen in found else "headline"
        self._tally = found.get(chosen)
        if self._tally is None:
            return
        self._rule.offer([(key, each.name) for key, each in found.items()], chosen)
        self._rule.setVisible(len(found) > 1)
        self._show_confusion(self._tally)
        headline, scores = found["headline"], found["headline"].scores
        self._risk.setText(f"Risk {short_number(headline.risk, 4)}")
        self._basis.setText(headline.basis)
        extra = int(scores.confusion[:, len(headline.analysis.classes) :].sum())
        self._errors.setText(
            f"{scores.errors:,} of {scores.rows:,} wrong ({percent(scores.error_rate)})"
            + f", {extra:,} not classified" * bool(extra)
        )
        if training := found.get("training"):
            self._training.setText(f"{short_number(training.risk, 4)} on {training.basis}")
        if plotted := found.get("plotted"):
            self._plane.setText(
                f"Plotted rule ({counted(len(plotted.analysis.view.axes), 'feature')}): "
                f"{short_number(plotted.risk)} on {plotted.basis.partition(',')[0]}"
            )

    def _show_model(self, results: Results, has_rows: bool) -> None:
        """The figures if the model is true, which stand alone when there are no rows."""
        validation, cells = self.controller.validation, results.cells
        latest = validation.model()
        risk, current = latest.value and latest.value[0], validation.model_is_current
        if not self.differs("model", risk, current, cells, has_rows, results.analysis.fitted):
            return
        self._correct.setVisible(cells is not None)
        if cells:
            correct = short_number(cells.correct, 4)
            self._correct.setText(f"P(correct) {correct} if the model is true")
        text = model_risk_text(risk) if risk else "…"
        size = results.analysis.data.cases["training"].size
        self._model.setText(f"Risk {text} if the model is true" + f", n = {size:,}" * (size > 1))
        self._model.setVisible(has_rows and has_model_risk(results.analysis))
        self._model.setEnabled(current)
        self._model.setToolTip(f"The Bayes risk. Method: {risk.method}." if risk else "")
        if not has_rows:
            self._risk.setText(f"Risk {text}" if risk or not current else "No rows")
            self._risk.setEnabled(current)
            self._basis.setText("if the model is true" if risk else "")

    def _show_confusion(self, tally: Tally) -> None:
        analysis = tally.analysis
        theme, confusion, totals = self.theme, tally.scores.confusion, tally.scores.counts

        def cell(row: int, column: int) -> Cell:
            count = int(confusion[row, column])
            if not count:
                return Cell("0", ink=theme.faint_ink)
            share, classes = count / int(totals[row]), len(analysis.classes)
            return Cell(
                f"{count:,}", str(count), confusion_fill(row, column, share, classes, theme)
            )

        rows = looks(analysis, analysis.true_classes, theme)
        actions, digits = looks(analysis, analysis.loss.actions, theme), len(f"{totals.max():,}")
        self._confusion.show_grid(Grid(rows, actions, cell, theme, digits))

    def _cell_chosen(self, index: Index) -> None:
        if self._tally:
            select = self.controller.validation.select_cell
            self.attempt(select, self._tally, index.row(), index.column())
