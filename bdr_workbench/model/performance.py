"""How good the rule is: its scores on the judged rows, and its risk if the model is true."""

from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.folds import Plan, plan_of
from bdr_workbench.model.held_out import Trial, trial_of
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.theory import curves
from bdr_workbench.theory.loss import zero_one
from bdr_workbench.theory.model_risk import ModelRisk, RiskModel, Separation, gaussian_separation
from bdr_workbench.theory.rule import Posterior, conditional_risk, decide_many, posterior
from bdr_workbench.theory.scores import (
    Outcomes,
    Scores,
    best_constant,
    probability_scores,
    risk_interval,
    score,
    share,
)


def performance_of(
    analysis: Analysis,
    progress: Progress = unwatched,
    plan: Plan | None = None,
    patience: float = np.inf,
) -> "Performance":
    """Everything about the project's validation, computed now. Refits are kept for the next call.

    It raises InputError when there is nothing to judge (see `nothing_to_judge`) or a fold cannot
    be fitted. `model_risk_of(analysis)` needs no rows. For a reader, `model.scoreboard.scoreboard`
    spells all the figures out, and `scenes.performance_views` has the plots.
    """
    settled = plan or plan_of(analysis)
    if objection := nothing_to_judge(analysis):
        raise InputError(objection)
    return analysis.memo.get(
        "performance",
        settled,
        lambda: Performance(analysis, settled, trial_of(analysis, settled, progress, patience)),
        most=2,
    )


def nothing_to_judge(analysis: Analysis) -> str | None:
    if len(analysis.data.cases[plan_of(analysis).split].rows):
        return None
    if analysis.project.problem:
        return "There are no rows to judge. Draw some from the model."
    if len(analysis.data.sample.labels):
        return "No class has enough rows for one decision. Use fewer observations."
    return "There are no rows to judge."


def has_model_risk(analysis: Analysis) -> bool:
    fitted, empty = analysis.fitted, analysis.data.sample.counts == 0
    return fitted.density.normalised and not (fitted.is_estimated and analysis.priors[empty].any())


def model_risk_of(analysis: Analysis) -> ModelRisk | None:
    """The Bayes risk if the densities were true; None where they are not normalised."""
    fitted, sample = analysis.fitted, analysis.data.sample
    draws = analysis.data.cases["training"].size
    if not has_model_risk(analysis):
        return None
    model = fitted.memo.get(
        "risk model",
        None,
        lambda: RiskModel(fitted.density, len(sample.features), len(sample.classes), draws),
    )
    key = analysis.priors.tobytes(), analysis.loss
    return fitted.memo.get(
        "model risk", key, lambda: model.risk(analysis.priors, analysis.loss.values)
    )


def separation_of(analysis: Analysis) -> Separation | None:
    """d′ and the bounds on the Bayes error, for one observation of two Gaussians."""
    if analysis.data.cases["training"].size > 1:
        return None
    return gaussian_separation(analysis.fitted.density, analysis.priors)


def rows_basis(analysis: Analysis) -> str:
    by_hand = not analysis.fitted.is_estimated and not analysis.project.problem
    return f"{analysis.case_noun}s" + ", edited model" * by_hand


def positive_of(analysis: Analysis) -> int:
    name, classes = analysis.project.validation.positive, analysis.classes
    return classes.index(name) if name in classes else len(classes) - 1


class Performance:
    """A trial under an analysis's priors and loss. All but the basics is computed when asked for.

    `scores` has the confusion matrix, and `risk` is the headline. A rate with no rows is None.
    """

    def __init__(self, analysis: Analysis, plan: Plan, trial: Trial) -> None:
        # An analysis of its own, whose rows are those of the judged split.
        self.analysis = analysis = Analysis(
            replace(analysis.project, judged=plan.split), analysis.fitted
        )
        self.plan, self.trial, self.positive = plan, trial, positive_of(analysis)
        self.at_priors = analysis.project.priors.mode != "sample"
        self.labels: Integers = analysis.rows.labels[trial.cases]
        self._evidence, lost = trial.evidence(analysis.project.priors.mode, analysis.priors)
        self.decisions, unexplained = self._decided(analysis.loss.values)
        self._unexplained = lost + unexplained
        self.scores = self._scored(self.decisions)
        self.risk = analysis.headline_risk(self.scores)

    @property
    def basis(self) -> str:
        """What the figures were measured on, such as “held out, 5 folds”."""
        plan = self.plan
        if plan.refits:
            return f"held out, {plan.title}" + (f" by {plan.fold_by}" if plan.fold_by else "")
        return rows_basis(self.analysis)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        def about_the_rows() -> tuple[str, ...]:
            any_decisions = np.zeros(len(self.analysis.rows), dtype=np.int16)
            return self.analysis.scored(any_decisions, self._unexplained).notes

        return self.trial.notes + self.trial.memo.get("notes", self._unexplained, about_the_rows)

    @cached_property
    def training(self) -> "Performance | None":
        """The same rule on the rows that it was fitted to, unless those are the judged ones."""
        if self.plan.method == "training" or not len(self.analysis.data.cases["training"].rows):
            return None
        plan = Plan("training")
        return Performance(self.analysis, plan, trial_of(self.analysis, plan))

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """95% confidence for `risk`; None when that is infinite."""
        usable = ~np.isin(self.analysis.loss.actions, self.analysis.unused_actions)
        return risk_interval(self.scores, self.at_priors, usable)

    @cached_property
    def map_risk(self) -> float:
        """What always deciding the most probable class would cost, under this loss."""
        decisions = self._decided(zero_one(self.analysis.priors))[0]
        return self.analysis.headline_risk(self._scored(decisions))

    @property
    def best_constant(self) -> tuple[str, float]:
        action, risk = best_constant(self.scores, self.at_priors)
        return self.analysis.loss.actions[action], risk

    @property
    def class_errors(self) -> dict[str, float | None]:
        count = len(self.analysis.classes)
        return {
            name: share(row[:count].sum() - (row[index] if index < count else 0), row.sum())
            for index, (name, row) in enumerate(
                zip(self.analysis.true_classes, self.scores.confusion, strict=True)
            )
        }

    @property
    def reject_rate(self) -> float:
        """The share of the rows that got an extra action."""
        return int(self.scores.confusion[:, len(self.analysis.classes) :].sum()) / self.scores.rows

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes.of(self.scores.confusion, self.positive)

    @cached_property
    def log_loss_and_brier(self) -> tuple[float, float]:
        return self.trial.memo.get(
            "scores",
            self.analysis.project.priors,
            lambda: probability_scores(self.belief, self.labels, self._row_weights),
        )

    @cached_property
    def roc(self) -> curves.Roc | None:
        """None unless the rows hold both the positive class and another."""
        if not 0 < self.scores.counts[self.positive] < self.scores.rows:
            return None
        return self.trial.memo.get(
            "roc",
            (self.analysis.project.priors, self.positive),
            lambda: curves.Roc.of(
                curves.log_odds(self.belief, self.positive), self.labels == self.positive
            ),
        )

    @property
    def stakes(self) -> curves.Stakes | None:
        weights = self.scores.weights(self.at_priors)
        return curves.Stakes.of(self.analysis.loss.values, weights, self.positive)

    @cached_property
    def reject_curve(self) -> Floats:
        """Rows are given up in the order of the risk of their best class."""
        loss = self.analysis.loss.values[:, : len(self.analysis.classes)]
        doubt = conditional_risk(self.belief, loss).min(axis=0)
        return curves.reject_curve(doubt, self._decided(loss)[0] != self.labels)

    @cached_property
    def reliability(self) -> Floats:
        chances = self.belief.probabilities[self.positive]
        return curves.reliability(chances, self.labels == self.positive, self._row_weights)

    @cached_property
    def belief(self) -> Posterior:
        return posterior(self._evidence, self.analysis.priors)

    @property
    def _row_weights(self) -> Floats:
        weights = self.scores.weights(self.at_priors) / np.maximum(self.scores.counts, 1)
        return np.asarray(weights[self.labels])

    def _decided(self, loss: Floats) -> tuple[Integers, int]:
        return decide_many(self._evidence, self.analysis.priors, loss)

    def _scored(self, decisions: Integers) -> Scores:
        analysis = self.analysis
        unseen = len(analysis.true_classes) - len(analysis.classes)
        return score(self.labels, decisions, analysis.loss.values, analysis.priors, unseen)
