"""Judging the rule on rows that it was not fitted to. Nothing is computed until it is looked at."""

import math
from dataclasses import replace
from typing import Any

from bdr_workbench.controller.comparing import Comparing
from bdr_workbench.controller.latest import Latest
from bdr_workbench.controller.probing import Probing
from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.model.folds import Plan, plan_of, with_fold_by
from bdr_workbench.model.held_out import has_trial
from bdr_workbench.model.learning import learning_curve
from bdr_workbench.model.operating import loss_at, operating_point, path_of
from bdr_workbench.model.performance import (
    Performance,
    model_risk_of,
    nothing_to_judge,
    performance_of,
    positive_of,
)
from bdr_workbench.model.scoreboard import Section, model_section, scoreboard
from bdr_workbench.model.tallies import Tally
from bdr_workbench.model.view import Point
from bdr_workbench.phrases import listed
from bdr_workbench.progress import Progress
from bdr_workbench.scenes.performance_views import PERFORMANCE_VIEWS
from bdr_workbench.scenes.scene import Canvas, Figure
from bdr_workbench.scenes.style import Theme
from bdr_workbench.theory.model_risk import ModelRisk

_QUICK_SCORE = 30_000  # rows × actions
_QUICK_CURVE = 10_000
_QUICK_SECONDS = 0.0015
_PATIENCE = 20.0  # seconds of refits, past which folds are offered instead
_OF_THE_FIT = ("histogram", "q-q")  # no loss or prior changes these plots
_OF_THE_MODEL = ("learning-curve", "model-confusion")  # these need the model's own risk


class Validating:
    def __init__(self, state: State, probe: Probing) -> None:
        self._state, self._probe = state, probe
        self.plot = "roc"
        self.compare = Comparing(state)
        self._headline = Latest[Performance](state, "Validating")
        self._model = Latest[tuple[ModelRisk | None, Section]](state, "Finding the model's risk")
        self._board = Latest[list[Section]](state, "Scoring")
        self._figure = Latest[Figure](state, "Drawing the plot")
        own = self._headline, self._model, self._board, self._figure
        self.workers = (*self.compare.workers, *(each.worker for each in own))
        self._waited_for: object = None
        self._modelled = state.project.fit_request
        self._model_work: object = None  # the kind of work that the last exact model risk took

    def set(self, name: str, **changes: Any) -> None:
        project = self._state.project
        self._state.edit(name, replace(project, validation=replace(project.validation, **changes)))

    def set_fold_by(self, column: str | None) -> None:
        self._state.edit("rows kept together", with_fold_by(self._state.project, column))

    def show_plot(self, name: str) -> None:
        self.plot = name
        self._state.announce()

    def wait_for_refits(self) -> None:
        """Go through with a leave-one-out, however long it takes."""
        self._waited_for = self._state.analysis.fitted
        self._state.announce()

    def headline(self) -> Latest[Performance]:
        analysis, (fitted, plan, patience) = self._state.analysis, self._subject

        def work(progress: Progress) -> Performance:
            performance = performance_of(analysis, progress, plan, patience)
            _ = performance.notes, analysis.split == "test" and performance.training
            return performance

        ready = all(
            each.method == analysis.split or has_trial(analysis, each)
            for each in (plan, Plan("training"))
        )
        quick = bool(nothing_to_judge(analysis)) or (ready and self._work <= _QUICK_SCORE)
        self._headline.ask((fitted, plan, patience), self._inputs, work, quick, patient=True)
        return self._headline

    @property
    def performance(self) -> Performance | None:
        """The latest for the densities on show; its loss and priors may lag."""
        return self._headline.value if self._headline.is_about(self._subject) else None

    def model(self) -> Latest[tuple[ModelRisk | None, Section]]:
        """It comes after the held-out figures, because its first use imports a large library."""
        analysis, latest = self._state.analysis, self._model
        if not analysis.fitted.request.has_classes_of(self._modelled):
            latest.forget()  # a figure that lags may be shown, but never one of other data
        self._modelled = analysis.fitted.request
        if self._headline.is_about(self._subject):
            fitted, loss = analysis.fitted, analysis.loss
            shape = (fitted.settings, analysis.data.sample.points.shape, analysis.cases.size)
            kind = (shape, loss.values.shape, fitted.is_estimated, latest.is_about(fitted))

            def work(_: Progress) -> tuple[ModelRisk | None, Section]:
                found = model_risk_of(analysis), model_section(analysis)
                self._model_work = None if found[0] and found[0].standard_error else kind
                return found

            quick = kind == self._model_work and latest.seconds < _QUICK_SECONDS
            latest.ask(fitted, (analysis.project.priors, loss), work, quick, patient=True)
        return latest

    @property
    def model_is_current(self) -> bool:
        return self._model.is_about(self._state.analysis.fitted) and not self._model.pending

    def board(self) -> Latest[list[Section]]:
        if performance := self.performance:
            quick = self._work <= _QUICK_CURVE
            self._board.ask(
                self._subject, performance, lambda _: scoreboard(performance), quick, True
            )
        return self._board

    def figure(self, theme: Theme) -> Latest[Figure]:
        analysis, name, latest = self._state.analysis, self.plot, self._figure
        kind, of_scores = PERFORMANCE_VIEWS[name], name not in _OF_THE_FIT + _OF_THE_MODEL

        def work(progress: Progress) -> Figure:
            if objection := kind.objection(analysis):
                raise InputError(objection)
            if of_scores:
                performance_of(analysis, progress, patience=patience)
            if name == "learning-curve":
                learning_curve(analysis, progress)
            # None of these plots depends on the canvas's size.
            scene = kind.draw(analysis, Canvas(800, 600, theme))
            return Figure(name, lambda on: scene if on.theme == theme else kind.draw(analysis, on))

        subject, patience = self._subject, self._subject[2]
        if self._headline.is_about(subject) or not of_scores:
            chosen = analysis.project.validation
            inputs = (chosen.feature, analysis.view.axes) if name in _OF_THE_FIT else self._inputs
            quick = of_scores and self._work <= _QUICK_CURVE and self.performance is not None
            latest.ask((subject, chosen.folds, chosen.seed, name), (inputs, theme), work, quick)
        return latest

    def hide_details(self) -> None:
        self._board.drop()
        self._figure.drop()

    def select_cell(self, tally: Tally, truth: int, action: int) -> None:
        """Select the rows in a cell of the confusion matrix, and show the split that has them."""
        state = self._state
        if tally.analysis.data is state.analysis.data and not state.fit_pending:
            if tally.analysis.split != state.analysis.split:
                state.edit("rows shown", replace(state.project, judged=tally.analysis.split))
            self._probe.select(tally.table_rows(truth, action))

    def move_operating_point(self, place: Point, gesture: object = None) -> None:
        """Set the cost of a miss so that the rule works as near to a place as it can."""
        if (performance := self.performance) and performance.roc:
            self._operate_at(performance, path_of(performance).nearest(place), gesture)

    def step_operating_point(self, steps: int) -> None:
        """Move some rows along the ROC; upwards finds more of the positive class."""
        if (performance := self.performance) and performance.roc:
            path = path_of(performance)
            reachable, now = path.reachable, path.nearest(operating_point(performance))
            point = now + steps * max(len(reachable) // 500, 1)
            self._operate_at(performance, min(max(point, reachable[0]), reachable[-1]), None)

    def _operate_at(self, performance: Performance, point: int, gesture: object) -> None:
        analysis = self._state.current()
        # Figures that lag behind some other edit would take that edit back.
        if self._headline.pending and self._state.history.gesture != (gesture or object()):
            return
        path, extra = path_of(performance), analysis.loss.extra_actions
        if math.dist(path.points[point], operating_point(performance)) < 1e-12:
            if extra and point == path.reachable[-1]:
                raise InputError(
                    f"No cost of a miss moves the point further, because {listed(extra)} takes the "
                    "doubtful rows. Raise that loss, or remove the action."
                )
            return  # the user's own costs are worth more than round ones that do the same
        names = analysis.classes, analysis.loss.actions
        loss = analysis.whole_loss.with_block(*names, loss_at(performance, point))
        self._state.edit("operating point", replace(self._state.project, loss=loss), gesture)

    @property
    def _subject(self) -> tuple[object, Plan, float]:
        analysis = self._state.analysis
        patience = math.inf if self._waited_for is analysis.fitted else _PATIENCE
        return analysis.fitted, plan_of(analysis), patience

    @property
    def _inputs(self) -> object:
        analysis = self._state.analysis
        return analysis.project.priors, analysis.loss, positive_of(analysis)

    @property
    def _work(self) -> int:
        analysis = self._state.analysis
        rows = max(len(cases.rows) for cases in analysis.data.cases.values())
        return rows * len(analysis.loss.actions)
