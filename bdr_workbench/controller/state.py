"""The current project, and the analysis and results that keep up with it."""

from collections.abc import Callable
from dataclasses import replace

from bdr_workbench.controller.history import History
from bdr_workbench.controller.worker import Post, Worker
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.project import Project
from bdr_workbench.model.view import Gaze
from bdr_workbench.progress import Progress
from bdr_workbench.theory.families import FAMILIES

_QUICK_FIT = 2_000_000  # rows × features²: a few milliseconds for each class
_QUICK_SCORE = 60_000  # rows × actions


def prepare(project: Project, previous: Fitted | None = None) -> Results:
    """Do all the slow work for a project, so that showing it and editing its loss are quick."""
    request = project.fit_request
    is_same = previous and previous.request == request and not previous.is_stand_in
    fitted = previous if previous and is_same else Fitted(request, previous)
    analysis = Analysis(project, fitted)
    analysis.plane.warm_up()
    _ = fitted.data.objections, analysis.section
    return analysis.results()


class State:
    """`project` is what the user has asked for; `analysis` and `results` may lag behind it."""

    def __init__(self, project: Project, post: Post | None = None) -> None:
        self.on_change: list[Callable[[], None]] = []
        self.on_problem: list[Callable[[str], None]] = []  # for failures in the background
        self.on_fitted: list[Callable[[Analysis], None]] = []  # in the background, before it shows
        self.post = post
        self.fitter, self.scorer = Worker(post, self.announce), Worker(post, self.announce)
        self.results = prepare(project)
        self.analysis = self.results.analysis
        self.history = self._last_good = History(project)
        self._fitting: tuple[object, object] | None = None  # what is being fitted, and its gesture

    @property
    def project(self) -> Project:
        return self.history.present

    @property
    def fit_pending(self) -> bool:
        """Whether the densities or the plane on show are about to be replaced."""
        return self._fitting is not None

    @property
    def classes_pending(self) -> bool:
        """Whether the classes on show are about to be replaced."""
        return not self.project.fit_request.has_classes_of(self.analysis.fitted.request)

    @property
    def results_pending(self) -> bool:
        stale = self.results.analysis.verdict_inputs != self.analysis.verdict_inputs
        return stale or self.fit_pending

    def current(self) -> Analysis:
        """The analysis for an edit that names classes."""
        if self.classes_pending:
            raise InputError("The classes are still being estimated. Wait a moment, or cancel.")
        return self.analysis

    def edit(self, name: str, project: Project, gesture: object = None) -> None:
        """Make an undoable edit. If it cannot be used, the present state stays."""
        if project != self.project:
            self._move_to(self.history.after(name, project, gesture))

    def adopt(self, name: str, prepared: Results) -> None:
        """Switch to a project whose slow work is done."""
        self.history = self.history.after(name, prepared.analysis.project)
        self.fitter.cancel()
        self._fit_done(prepared)

    def look(self, gaze: Gaze) -> None:
        self._move_to(replace(self.history, present=self.project.looking(gaze)))

    def forget(self, project: Project) -> None:
        """Drop the undo step back to a project, if that is the only one."""
        if [step.project for step in self.history.past] == [project]:
            self._move_to(History(self.project))

    def undo(self) -> None:
        if self.history.past:
            self._move_to(self.history.undone())

    def redo(self) -> None:
        if self.history.future:
            self._move_to(self.history.redone())

    def abandon(self, gesture: object) -> None:
        """Take back a gesture that is still under way."""
        if gesture is not None and gesture == self.history.gesture:
            self._move_to(replace(self.history.undone(), future=()))

    def cancel_fit(self) -> None:
        """Go back to the last project that was estimated."""
        self.fitter.cancel()
        self._fitting = None
        self._move_to(self._last_good)

    def announce(self) -> None:
        for listener in self.on_change:
            listener()

    def report(self, error: Exception) -> None:
        """Tell the user of a failure in the background; a fault of ours is raised as usual."""
        if isinstance(error, MemoryError):
            error = InputError("There is not enough memory for that. Use fewer rows or features.")
        if not isinstance(error, InputError) or not self.on_problem:
            raise error
        for listener in self.on_problem:
            listener(str(error))

    def _move_to(self, history: History) -> None:
        project, shown = history.present, self.analysis
        request, fitted = project.fit_request, shown.fitted
        following = shown.following(project) if fitted.serves(request) else None
        if following and following.is_drawable:
            _ = following.plane  # refuses parameters that define no density
            self.fitter.cancel()
            self.analysis, self._fitting = following, None
            self.history = self._last_good = history
            self._keep_results_up()
        elif self.post is None or _is_quick_to_fit(project):
            prepared = prepare(project, fitted)
            self.history = history
            self._fit_done(prepared)
            return
        else:
            if request.has_classes_of(fitted.request):
                self.analysis = _meanwhile(shown, project)
            self.history = history
            self._prepare_later(project, self.analysis.fitted)
        self.announce()

    def _prepare_later(self, project: Project, fitted: Fitted) -> None:
        view, gesture = project.view, self.history.gesture
        wanted = (project.fit_request, view.axes, view.plane, view.anchor, project.judged)
        # A gesture's running job is left to finish, so that fits keep arriving while it lasts.
        if self._fitting and (
            wanted == self._fitting[0] or (gesture and gesture is self._fitting[1])
        ):
            return
        self._fitting = wanted, gesture

        def fit(_: Progress) -> Results:
            prepared = prepare(project, fitted)
            for listener in self.on_fitted:
                listener(prepared.analysis)
            return prepared

        self.fitter.submit("Estimating the classes", fit, self._fit_done, self._fit_failed)

    def _fit_done(self, prepared: Results) -> None:
        self.scorer.cancel()
        self._fitting, self.results, self.analysis = None, prepared, prepared.analysis
        self._move_to(self.history)

    def _fit_failed(self, error: Exception) -> None:
        self.cancel_fit()
        self.report(error)

    def _keep_results_up(self) -> None:
        analysis = self.analysis
        # A running job is left to finish, so that figures keep arriving during a long drag.
        if not self.results_pending or self.scorer.activity:
            return
        if self.post is None or _is_quick_to_score(analysis):
            self.results = analysis.results()
        else:
            self.scorer.submit(
                "Scoring", lambda _: self.analysis.results(), self._scored, self.report, rests=True
            )

    def _scored(self, results: Results) -> None:
        self.results = results
        if not self.fit_pending:
            self._keep_results_up()
        self.announce()


def _is_quick_to_fit(project: Project) -> bool:
    family = FAMILIES.get(project.settings.model or "")
    work = len(project.source.table) * max(len(project.roles.features), 8) ** 2
    return work <= _QUICK_FIT and not (family and family.slow and not project.problem)


def _is_quick_to_score(analysis: Analysis) -> bool:
    rows, features = len(analysis.rows), len(analysis.dataset.features)
    if not analysis.fitted.has_log_density(analysis.split) and rows * features**2 > _QUICK_FIT:
        return False
    return (rows + analysis.cell_count * features) * len(analysis.loss.actions) <= _QUICK_SCORE


def _meanwhile(shown: Analysis, project: Project) -> Analysis:
    """Until a new estimate comes, the loss, the priors and any painted rows meet the old one."""
    old = shown.project
    if project.source.painted and old.source.painted and project.source is not old.source:
        return shown.standing_in(replace(project, settings=old.settings, structure=old.structure))
    kept = project.with_view(axes=old.view.axes, plane=old.view.plane, anchor=old.view.anchor)
    return shown.following(replace(kept, judged=shown.split, by_hand=old.by_hand))
