"""The stages that follow priors and loss: posteriors → risks → decisions → scores."""

from dataclasses import dataclass, replace

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import Memo, cached_property
from bdr_workbench.datasets import Rows
from bdr_workbench.errors import InputError
from bdr_workbench.model.cases import Cases
from bdr_workbench.model.chart import DERIVED_AXES, MOST_DRAWN
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.plane import Plane, chart_inputs
from bdr_workbench.model.project import Project, Split
from bdr_workbench.model.source import Source
from bdr_workbench.model.view import PlaneKind, Point, View, Window
from bdr_workbench.phrases import counted, listed
from bdr_workbench.theory.closed_forms import MOST_ENUMERATED, Cells, enumerate_cells
from bdr_workbench.theory.dominance import never_chosen
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.projection import varying_numbers
from bdr_workbench.theory.rule import decide_many
from bdr_workbench.theory.scores import Scores, score

_QUICK_DRAW = 5_000_000  # rows × features²


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A rule's decisions on some cases, and how they turned out."""

    decisions: Integers
    scores: Scores
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Results:
    analysis: "Analysis"
    whole: Verdicts | None  # the rule on all features; None with nothing to judge
    plane: Verdicts | None  # the rule on the plane's features, when there are others
    cells: Cells | None  # the rule at every value of a discrete observation


class Analysis:
    """A project applied to its densities."""

    def __init__(self, project: Project, fitted: Fitted | None = None) -> None:
        self.project, self.memo = project, Memo()
        self.fitted = fitted or Fitted(project.fit_request)
        self.data = self.fitted.data
        self.dataset = self.data.dataset
        self.classes = self.data.classes
        self.priors = project.priors.values(self.classes, self.data.natural_priors)
        every_class = self.data.whole.class_names
        self.whole_loss = project.loss or LossMatrix.zero_one(every_class)
        if strangers := set(every_class) - set(self.whole_loss.classes):
            raise InputError(f"The loss has no row for {listed(sorted(strangers))}.")
        self.loss = self.whole_loss.for_classes(self.classes)
        self.split: Split = project.judged if self.dataset.test else "training"
        self._plane: Plane | None = None

    def following(self, project: Project) -> "Analysis":
        """Another project on the same estimate, and on the same plane if that still applies."""
        fitted = self.fitted
        if project.by_hand != fitted.request.by_hand:
            fitted = Fitted(replace(fitted.request, by_hand=project.by_hand), fitted)
        analysis = Analysis(project, fitted)
        if analysis.plane_inputs == self.plane_inputs:
            analysis._plane = self._plane
        return analysis

    def standing_in(self, project: Project) -> "Analysis":
        """A project's own rows under these densities, until it has its own."""
        analysis = Analysis(project, self.fitted.standing_in(project.fit_request))
        if (analysis.view.axes, analysis.view.plane) == (self.view.axes, "alone"):
            analysis.plane.borrow_pictures(self.plane)
        return analysis

    def showing(self, show: str) -> "Analysis":
        return self if show == self.view.show else self.following(self.project.with_view(show=show))

    def with_loss(self, loss: LossMatrix) -> Project:
        """The project with this loss for the classes that are on; the others keep their rows."""
        whole = self.whole_loss
        for action in set(whole.extra_actions) - set(loss.extra_actions):
            whole = whole.without_action(action)
        for action in loss.extra_actions:
            if action not in whole.extra_actions:
                whole = whole.with_action(action, loss.values[:, loss.actions.index(action)].max())
        return replace(self.project, loss=whole.with_block(loss.classes, loss.actions, loss.values))

    def with_drawn_rows(self, count: int, seed: int) -> Project:
        """The project with a seeded sample from its typed problem."""
        problem, title = self.project.problem, self.project.source.table.name
        assert problem is not None
        priors = dict(zip(self.classes, self.priors.tolist(), strict=True))
        return self.project.with_source(Source(problem.drawn(title, priors, count, seed)))

    @property
    def cases(self) -> Cases:
        return self.data.cases[self.split]

    @property
    def rows(self) -> Rows:
        """The judged cases: rows, or the means of groups of rows."""
        return self.cases.rows

    @property
    def case_noun(self) -> str:
        kind = (
            "drawn" if self.project.problem else "painted" if self.data.is_painted else self.split
        )
        return f"{kind} {'row' if self.cases.group_of is None else 'group'}"

    @property
    def true_classes(self) -> tuple[str, ...]:
        """The classes that the judged rows can have."""
        return self.classes + (self.dataset.unseen_classes if self.split == "test" else ())

    @cached_property
    def view(self) -> View:
        """The project's view, with its axes and its kind of plane settled."""
        view, features = self.project.view, self.data.sample.features
        if view.plane in DERIVED_AXES and not self.plane_objection(view.plane):
            return view.on_axes(DERIVED_AXES[view.plane])
        usable = view.axes and set(view.axes) <= set(features)
        view = view.of_features(view.axes if usable else self.data.best_axes)
        return view if len(view.axes) < len(features) else replace(view, plane="alone")

    @property
    def has_images(self) -> bool:
        return self.dataset.image_shape is not None and len(self.rows) > 0

    @property
    def pictures_a_row(self) -> bool:
        """The templates always show some row, and the probe explains it by all its pixels."""
        return self.view.show == "templates" and self.has_images

    @property
    def explains_all_features(self) -> bool:
        return self.view.gaze.all_features or self.pictures_a_row

    def plane_objection(self, kind: PlaneKind) -> str | None:
        if kind in DERIVED_AXES and len(varying_numbers(self.data.sample)) < 2:
            return "These axes are found from rows with at least two numeric features."
        if kind == "fisher" and np.count_nonzero(self.data.sample.counts) < 2:
            return "Fisher's axes are found from the rows of at least two classes."
        return None

    @property
    def plane_inputs(self) -> tuple[object, ...]:
        view = self.view
        return self.fitted, self.split, view.axes, view.plane, view.anchor * (view.plane != "alone")

    @property
    def is_drawable(self) -> bool:
        """Whether the plane needs no pass over all rows."""
        if self._plane is not None:
            return True
        if not self.data.memo.has("chart", chart_inputs(self.split, self.view)):
            return False
        if self.view.plane == "alone":
            return not self.fitted.family.slow
        work = min(len(self.rows), MOST_DRAWN) * len(self.dataset.features) ** 2
        return self.fitted.has_log_density(self.split) or work <= _QUICK_DRAW

    @property
    def plane(self) -> Plane:
        if self._plane is None:
            self._plane = Plane(self.fitted, self.split, self.view)
        return self._plane

    @property
    def window(self) -> Window:
        return self.view.gaze.window or self.plane.home

    @property
    def section(self) -> tuple[Point, Point]:
        return self.view.section or self.plane.default_section

    @cached_property
    def unused_actions(self) -> tuple[str, ...]:
        possible = None
        if self.project.problem and np.isinf(self.loss.values).any():
            # A typed zero can rule out the very class that makes an action's loss infinite.
            if self.cells:
                possible = self.cells.log_density > -np.inf
            elif (
                any(feature.categories for feature in self.dataset.features)
                or self.fitted.cell_count
            ):
                return ()
        unused = never_chosen(self.loss.values, self.priors, possible)
        return tuple(self.loss.actions[action] for action in unused)

    @property
    def cell_count(self) -> int:
        """How many cells `cells` lists."""
        count = self.fitted.cell_count
        return count if count <= MOST_ENUMERATED and self.cases.size == 1 else 0

    @cached_property
    def cells(self) -> Cells | None:
        if not self.cell_count:
            return None
        features = len(self.dataset.features)
        return enumerate_cells(self.fitted.density, features, self.priors, self.loss.values)

    @property
    def rule_inputs(self) -> tuple[object, ...]:
        """All that the decisions of the rule on all features depend on."""
        return self.fitted, self.project.priors, self.loss, self.split

    @property
    def verdict_inputs(self) -> tuple[object, ...]:
        """All that `results` depends on."""
        plotted = self.view.axes if self.view.plane == "alone" else ()
        return (*self.rule_inputs, plotted)

    def decide(self, log_density: Floats) -> Integers:
        return decide_many(log_density, self.priors, self.loss.values)[0]

    def headline_risk(self, scores: Scores) -> float:
        """The figure that the rule minimises."""
        return scores.risk if self.project.priors.mode == "sample" else scores.risk_at_priors

    def results(self) -> Results:
        if not len(self.rows):
            return Results(self, None, None, self.cells)
        plane = None if self.plane.is_whole else self._judge(self.plane.log_density)
        return Results(self, self.verdicts(), plane, self.cells)

    def verdicts(self) -> Verdicts:
        return self._judge(self.fitted.log_density(self.split))

    def _judge(self, log_density: Floats) -> Verdicts:
        return self.scored(*decide_many(log_density, self.priors, self.loss.values))

    def scored(self, decisions: Integers, unexplained: int) -> Verdicts:
        unseen = self.true_classes[len(self.classes) :]
        scores = score(self.rows.labels, decisions, self.loss.values, self.priors, len(unseen))
        notes = []
        if unexplained:
            cases = counted(unexplained, self.case_noun)
            notes.append(f"No class can produce {cases}, so the priors decide there.")
        if unseen:
            notes.append(f"A row of {listed(unseen)} costs its action's largest finite loss.")
        absent = np.flatnonzero(~scores.confusion[: len(self.classes)].any(axis=1))
        if len(absent):
            notes.append(
                f"The {self.case_noun}s hold no {listed(self.classes[index] for index in absent)}, "
                "so the risk at the priors weighs the other classes only."
            )
        if self.cases.group_of is not None and (spare := int((self.cases.group_of < 0).sum())):
            notes.append(f"Not judged: {counted(spare, 'row')} too few for a whole group.")
        return Verdicts(decisions, scores, tuple(notes))
