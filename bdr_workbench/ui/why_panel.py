"""Why this decision: from prior and likelihood to posterior, risk and action."""

import math
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from bdr_workbench.controller import Controller
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.numbers import exact_number, number_from_log, short_number
from bdr_workbench.model.probe import (
    has_all_features,
    is_placed,
    observations_text,
    probe_inputs,
    probe_values,
    value_text,
)
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.belief import is_bare
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.style import region_colour
from bdr_workbench.scenes.views import shows_plane
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import Label, Panel, column, described, heading, row, toggle

_COLUMNS = ("prior", "likelihood", "posterior", "risk")
_LIKELIHOOD, _POSTERIOR, _RISK = 1, 2, 3


class AllFeatures(QCheckBox):
    def __init__(self, controller: Controller, object_name: str) -> None:
        super().__init__("all features")
        description = (
            "Explain the rule on all features, not the plotted one. It needs a probe that has "
            "them: a row, or typed values."
        )
        described(self, "Use all features", description, object_name)
        self._controller = controller
        self.clicked.connect(lambda ticked: controller.probe.use_all_features(ticked))

    def refresh(self) -> None:
        analysis = self._controller.analysis
        self.setChecked(analysis.explains_all_features)
        self.setVisible(not (analysis.plane.is_whole or analysis.pictures_a_row))


class WhyPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "whyPanel")
        self._whole = AllFeatures(controller, "whyAllFeatures")
        self._fold = toggle(
            "Type", "Type the probe's value in any feature", self.refresh, "typeProbe"
        )
        self._values = described(
            GridView(most_rows=5),
            "The probe's values",
            "Type a value, or nothing to leave a feature out",
            "probeTable",
        )
        self._values.grid_model.edited = partial(
            self.attempt_in_cell, lambda row, _, text: controller.probe.type_value(row, text)
        )
        self._subject, self._decision = Label(tone="faint", wrap=True), Label(wrap=True)
        self._subject.setObjectName("whySubject")
        self._decision.setObjectName("whyDecision")
        self._table = described(
            GridView(most_rows=12),
            "Why this decision",
            "From prior and likelihood to risk, at the probe",
            "whyTable",
        )
        self._typed = described(
            QLineEdit(placeholderText="Type or paste observations", clearButtonEnabled=True),
            "Observations",
            "Values of the plotted feature, between spaces or commas, for one decision.",
            "typedObservations",
        )
        self._typed.setMaxLength(2**20)
        self._typed.textEdited.connect(
            lambda text: self.attempt(controller.probe.type_observations, text)
        )
        self.setLayout(
            column(
                row(heading("Why this decision"), None, self._whole, self._fold, spacing=2),
                self._values,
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
        gaze, plane, bare = analysis.view.gaze, analysis.plane, is_bare(analysis)
        inputs = (analysis.verdict_inputs, probe_inputs(analysis), self._fold.isChecked(), theme)
        if not self.differs("why", *inputs, analysis.view.show):
            return
        why = explain(analysis)
        self._whole.refresh()
        self._whole.setEnabled(has_all_features(analysis))
        self._fold.setVisible(not bare)
        self._values.setVisible(self._fold.isChecked() and not bare)
        if self._fold.isChecked():
            self._show_values()
        self._typed.setVisible(len(plane.axes) == 1 and not bare and not analysis.data.order)
        if not self._typed.hasFocus():
            self._typed.setText(observations_text(gaze.observations, plane.features[0]))
        can_click = shows_plane(analysis) and not is_placed(analysis)
        self._subject.setText(f"{why.subject}." + " Click the plot." * can_click)
        self._subject.setVisible(not bare)
        actions = looks(analysis, analysis.loss.actions, theme)
        is_tied = (why.risks == why.risks[why.decision]).sum() > 1
        reason = "it ties for the least risk" if is_tied else "the least risk"
        self._decision.setText(f"Decide {shortened(actions[why.decision].name, 40)}: {reason}.")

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

    def _show_values(self) -> None:
        analysis, theme = self.controller.analysis, self.theme
        features, values = analysis.dataset.features, probe_values(analysis).tolist()

        def cell(row: int, column: int) -> Cell:
            frame = chrome(theme).danger if (row, column) == self.refused else None
            if math.isnan(values[row]):
                return Cell("left out", " ", ink=theme.faint_ink, frame=frame)
            exact = "" if features[row].categories else exact_number(values[row])
            return Cell(value_text(values[row], features[row], 6), exact, frame=frame)

        self._values.show_grid(Grid(analysis.data.sample.features, ["value"], cell, theme))
