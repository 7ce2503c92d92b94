"""The results panel: empirical risk, errors and the confusion matrix."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.model.analysis import Results, Verdicts
from bdr_workbench.model.numbers import short_number
from bdr_workbench.phrases import counted
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.style import blend
from bdr_workbench.theory.scores import Scores
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Notice,
    Panel,
    column,
    described,
    heading,
    row,
    scaled_font,
)

_SPLITS = (("test", "on the test rows"), ("training", "on the training rows"))


class ResultsPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "resultsPanel")
        self._split = Choice(lambda split: self.attempt(controller.data.judge_on, split), 14)
        described(self._split, "Rows judged", "The rows that are scored and drawn", "splitChoice")
        self._pending = Label(tone="caution")
        self._risk = described(
            Label(),
            "Empirical risk",
            "The mean loss. With priors other than the sample's, each class's mean loss is "
            "weighted by its prior.",
            "riskLabel",
        )
        self._risk.setFont(scaled_font(self.font(), 1.7, bold=True))
        self._basis, self._errors, self._plane = Label(tone="faint"), Label(), Label(tone="faint")
        self._correct = Label(tone="faint")
        self._correct.setObjectName("correctLabel")
        self._errors.setObjectName("errorLabel")
        self._plane.setObjectName("planeLabel")
        for label in (self._risk, self._basis, self._errors, self._plane, self._correct):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rule = Choice(lambda _: self.refresh(), 12)
        described(self._rule, "Rule", "The rule whose decisions the table counts", "confusionRule")
        self._confusion = described(GridView(most_rows=7), "Confusion matrix", "", "confusionTable")
        self._notes = Notice("caution")
        titles = row(
            Label("true class ↓", "faint"), None, Label("decided →", "faint"), None, self._rule
        )
        self._judged = QWidget()
        self._judged.setLayout(column(titles, self._confusion, spacing=0))
        self.setLayout(
            column(
                row(heading("Result"), self._pending, None, self._split),
                column(
                    self._risk, self._basis, self._errors, self._plane, self._correct, spacing=2
                ),
                self._judged,
                self.problem,
                self._notes,
                spacing=4,
            )
        )

    def refresh(self) -> None:
        results, pending = self.controller.results, self.controller.results_pending
        analysis = results.analysis
        if self.differs("pending", pending):
            self._pending.setText("updating…" if pending else "")
            for widget in (self._risk, self._errors):
                widget.setEnabled(not pending)
        if self.differs(
            "choices", analysis.data, analysis.view.axes, self.controller.analysis.split
        ):
            self._split.offer(_SPLITS, self.controller.analysis.split)
            self._split.setVisible(analysis.dataset.test is not None)
            rules = ((False, "all features"), (True, "as plotted"))
            self._rule.offer(rules, bool(self._rule.currentData()))
            self._rule.setVisible(results.plane is not None)
            self._plane.setVisible(results.plane is not None)
        if self.differs("figures", results, self.theme, self._rule.currentData()):
            verdicts = (results.plane if self._rule.currentData() else None) or results.whole
            self._judged.setVisible(verdicts is not None)
            self._errors.setVisible(verdicts is not None)
            self._show_model_figures(results)
            self._notes.say(" ".join(results.whole.notes) if results.whole else "")
            if results.whole and verdicts:
                self._show_figures(results, results.whole.scores)
                self._show_confusion(results, verdicts)

    def _show_model_figures(self, results: Results) -> None:
        """Exact figures for a discrete observation, which stand alone when there are no rows."""
        cells = results.cells
        self._correct.setVisible(cells is not None)
        if cells:
            self._correct.setText(
                f"P(correct) {short_number(cells.correct, 4)} if the model is true"
            )
        if results.whole is None:
            self._risk.setText(f"Risk {short_number(cells.risk, 4)}" if cells else "No rows")
            remedy = "Draw some to measure the risk." if results.analysis.project.problem else ""
            self._basis.setText("exact, if the model is true" if cells else remedy)

    def _show_figures(self, results: Results, scores: Scores) -> None:
        analysis = results.analysis
        self._risk.setText(f"Risk {short_number(analysis.headline_risk(scores), 4)}")
        features = len(analysis.dataset.features)
        basis = [
            f"{analysis.case_noun}s",
            f"all {features:,} features" if features > 1 else "1 feature",
        ]
        basis += ["at your priors"] * (analysis.project.priors.mode != "sample")
        self._basis.setText(" · ".join(basis))
        errors = (
            f"{scores.errors:,} of {scores.rows:,} wrong ({short_number(100 * scores.error_rate)}%)"
        )
        extra = int(scores.confusion[:, len(analysis.classes) :].sum())
        self._errors.setText(f"{errors}, {extra:,} not classified" if extra else errors)
        if results.plane:
            plotted = results.plane.scores
            self._plane.setText(
                f"Plotted rule ({counted(len(analysis.view.axes), 'feature')}): risk "
                f"{short_number(analysis.headline_risk(plotted))}, {plotted.errors:,} wrong"
            )

    def _show_confusion(self, results: Results, verdicts: Verdicts) -> None:
        analysis, theme, confusion = results.analysis, self.theme, verdicts.scores.confusion
        totals, colours, class_count = confusion.sum(axis=1), chrome(theme), len(analysis.classes)

        def cell(row: int, column: int) -> Cell:
            count = int(confusion[row, column])
            if not count:
                return Cell("0", ink=theme.faint_ink)
            hue = colours.accent if row == column else colours.cost
            hue = theme.faint_ink if column >= class_count else hue
            weight = round(0.1 + 0.22 * (count / int(totals[row])) ** 0.5, 2)
            return Cell(f"{count:,}", str(count), blend(theme.paper, hue, weight))

        rows = looks(analysis, analysis.true_classes, theme)
        self._confusion.show_grid(
            Grid(rows, looks(analysis, analysis.loss.actions, theme), cell, theme)
        )
