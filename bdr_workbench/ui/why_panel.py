"""Why this decision: from prior and likelihood to posterior, risk and action."""

import math

from PySide6.QtWidgets import QCheckBox, QLineEdit

from bdr_workbench.controller import Controller
from bdr_workbench.model.explanation import explain, observations_text, probed_row
from bdr_workbench.model.numbers import exact_number, number_from_log, short_number
from bdr_workbench.scenes.parts import looks, shortened
from bdr_workbench.scenes.style import region_colour
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.widgets import Label, Panel, column, described, heading, row

_COLUMNS = ("prior", "likelihood", "posterior", "risk")
_LIKELIHOOD, _POSTERIOR, _RISK = 1, 2, 3


class WhyPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "whyPanel")
        self._whole = described(
            QCheckBox("all features"),
            "Use all features",
            "Explain the rule on all features, not the plotted one. Click a row's point first.",
            "whyAllFeatures",
        )
        self._whole.toggled.connect(lambda _: self.refresh())
        self._subject, self._decision = Label(tone="faint", wrap=True), Label(wrap=True)
        self._subject.setObjectName("whySubject")
        self._decision.setObjectName("whyDecision")
        self._table = described(GridView(most_rows=7), "Why this decision", "", "whyTable")
        self._typed = described(
            QLineEdit(placeholderText="Type or paste observations", clearButtonEnabled=True),
            "Observations",
            "Values of the plotted feature, between spaces or commas, for one decision.",
            "typedObservations",
        )
        self._typed.setMaxLength(2**20)
        self._typed.textEdited.connect(
            lambda text: self.attempt(controller.view.probe_observations, text)
        )
        self.setLayout(
            column(
                row(heading("Why this decision"), None, self._whole),
                self._typed,
                self.problem,
                self._subject,
                self._table,
                self._decision,
                spacing=4,
            )
        )

    def refresh(self) -> None:
        analysis, theme = self.controller.analysis, self.theme
        gaze, whole = analysis.view.gaze, self._whole.isChecked()
        if not self.differs(
            "why",
            analysis.verdict_inputs,
            gaze.probe,
            gaze.probed_row,
            gaze.observations,
            whole,
            theme,
        ):
            return
        self._whole.setVisible(not analysis.plane.is_whole)
        self._whole.setEnabled(probed_row(analysis) is not None)
        why = explain(analysis, whole)
        problem, plane = analysis.project.problem, analysis.plane
        is_bare = problem is not None and problem.kind == "posterior"
        self._typed.setVisible(len(plane.axes) == 1 and not is_bare and not analysis.data.order)
        if not self._typed.hasFocus():
            self._typed.setText(observations_text(gaze.observations, plane.features[0]))
        untouched = gaze.probe is None and gaze.probed_row is None and not gaze.observations
        self._subject.setText(f"{why.subject}." + " Click the plot." * untouched)
        self._subject.setVisible(not is_bare)
        actions = looks(analysis, analysis.loss.actions, theme)
        self._decision.setText(
            f"Decide {shortened(actions[why.decision].name, 40)}: the least risk."
        )

        def cell(row: int, column: int) -> Cell:
            chosen = row == why.decision
            fill = region_colour(actions[row], theme) if chosen else None
            if column == _RISK:
                risk = why.risks[row]
                return Cell(short_number(risk), exact_number(risk), fill, bold=chosen)
            if row >= len(why.priors):
                return Cell("", fill=fill)
            if column not in (_LIKELIHOOD, _POSTERIOR):
                return Cell(short_number(why.priors[row]), exact_number(why.priors[row]), fill)
            log = float((why.log_likelihoods if column == _LIKELIHOOD else why.log_posteriors)[row])
            exact = exact_number(math.exp(log)) if abs(log) < 700 else ""
            return Cell(number_from_log(log), exact, fill)

        self._table.show_grid(Grid(actions, _COLUMNS, cell, theme))
