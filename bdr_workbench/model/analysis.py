"""The stages that follow priors and loss: posteriors → risks → decisions → scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets import Rows
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.plane import Plane
from bdr_workbench.model.project import Point, Project, Split, View, Window
from bdr_workbench.phrases import listed
from bdr_workbench.theory.dominance import never_chosen
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.rule import decide_many
from bdr_workbench.theory.scores import Scores, score


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A rule's decisions on some rows, and how they turned out."""

    decisions: Integers
    scores: Scores
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Results:
    analysis: "Analysis"
    whole: Verdicts  # the rule on all features
    plane: Verdicts | None  # the rule on the plane's features, when there are others


class Analysis:
    """A project applied to its fitted densities."""

    def __init__(self, project: Project, fitted: Fitted | None = None) -> None:
        self.project = project
        self.fitted = fitted or Fitted(project.fit_request)
        self.data = self.fitted.data
        self.dataset = self.data.dataset
        self.classes = self.data.classes
        self.priors = project.priors.values(self.classes, self.data.sample.counts)
        self.whole_loss = project.loss or LossMatrix.zero_one(self.data.whole.class_names)
        self.loss = self.whole_loss.for_classes(self.classes)
        self.split: Split = project.judged if self.dataset.test else "training"

    @property
    def rows(self) -> Rows:
        return self.data.rows(self.split)

    @property
    def true_classes(self) -> tuple[str, ...]:
        """The classes that the judged rows can have."""
        return self.classes + (self.dataset.unseen_classes if self.split == "test" else ())

    @cached_property
    def view(self) -> View:
        """The project's view, with its axes settled."""
        view = self.project.view
        usable = view.axes and set(view.axes) <= set(self.data.sample.features)
        return view.on_axes(view.axes if usable else self.data.best_axes)

    @cached_property
    def plane(self) -> Plane:
        return self.fitted.plane(self.view.axes, self.split)

    @property
    def window(self) -> Window:
        return self.view.gaze.window or self.plane.home

    @property
    def section(self) -> tuple[Point, Point]:
        return self.view.section or self.plane.default_section

    @cached_property
    def unused_actions(self) -> tuple[str, ...]:
        return tuple(self.loss.actions[a] for a in never_chosen(self.loss.values, self.priors))

    @property
    def verdict_inputs(self) -> tuple[object, ...]:
        """All that `results` depends on."""
        return (self.fitted, self.project.priors, self.loss, self.split, self.view.axes)

    def decide(self, log_density: Floats) -> Integers:
        return decide_many(log_density, self.priors, self.loss.values)[0]

    def headline_risk(self, scores: Scores) -> float:
        """The figure that the rule minimises."""
        return scores.risk if self.project.priors.mode == "sample" else scores.risk_at_priors

    def results(self) -> Results:
        plane = None if self.plane.is_whole else self._judge(self.plane.log_density)
        return Results(self, self.verdicts(), plane)

    def verdicts(self) -> Verdicts:
        return self._judge(self.fitted.log_density(self.split))

    def _judge(self, log_density: Floats) -> Verdicts:
        return self.scored(*decide_many(log_density, self.priors, self.loss.values))

    def scored(self, decisions: Integers, unexplained: int) -> Verdicts:
        unseen = self.true_classes[len(self.classes) :]
        scores = score(self.rows.labels, decisions, self.loss.values, self.priors, len(unseen))
        notes = []
        if unexplained:
            notes.append(
                f"No class can produce {unexplained:,} of the rows, so the priors decide those."
            )
        if unseen:
            notes.append(f"A row of {listed(unseen)} costs its action's largest finite loss.")
        absent = np.flatnonzero(~scores.confusion[: len(self.classes)].any(axis=1))
        if len(absent):
            notes.append(
                f"The test rows hold no {listed([self.classes[index] for index in absent])}, so "
                "the risk at the priors weighs the other classes only."
            )
        return Verdicts(decisions, scores, tuple(notes))
