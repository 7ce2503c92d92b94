"""Comparing families and tuning a setting, one candidate after another in the background."""

from dataclasses import replace
from functools import partial

from bdr_workbench.controller.latest import Latest
from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.model import comparison
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.comparison import Candidate, Dial, Standing
from bdr_workbench.progress import Progress
from bdr_workbench.scenes.region_map import Pixels
from bdr_workbench.scenes.scene import Figure
from bdr_workbench.scenes.score_plots import tuning_scene
from bdr_workbench.scenes.style import Theme
from bdr_workbench.scenes.thumbnail import thumbnail
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.settings import Settings

Table = dict[Standing, Pixels | None]  # each with a picture of its regions


class Contest:
    """Its results hold while the rows and the folds stay; the loss and priors may change."""

    def __init__(self, state: State, pictured: bool) -> None:
        self.entrants: list[Settings] = []
        self.runner = Worker(state.post, state.announce)
        self.latest = Latest[Table](state, "Ranking the models")
        self._state, self._pictured = state, pictured
        self._ground: object = None
        self._candidates: tuple[Candidate, ...] = ()

    @property
    def progress(self) -> float | None:
        """None when it is not running."""
        if activity := self.runner.activity:
            return (len(self._candidates) + (activity.fraction or 0)) / len(self.entrants)
        return None

    def start(self, entrants: list[Settings]) -> None:
        analysis = self._state.current()
        if self._state.fit_pending:
            raise InputError("The classes are still being estimated. Wait a moment, or cancel.")
        if objection := comparison.comparison_objection(analysis):
            raise InputError(objection)
        self.entrants, self._candidates, self._ground = entrants, (), _ground_of(analysis)
        self._run_next(analysis)

    def cancel(self) -> None:
        """What has finished stays."""
        self.runner.cancel()
        self._state.announce()

    def keep_valid(self) -> None:
        if self.entrants and _ground_of(self._state.analysis) != self._ground:
            self.runner.cancel()
            self.latest.drop()
            self.entrants, self._candidates, self.latest.value = [], (), None

    def table(self, theme: Theme) -> Table:
        if not self._candidates:
            return {}
        analysis, candidates = self._state.analysis, self._candidates
        project = replace(analysis.project, view=analysis.view)
        plan, window = comparison.comparison_plan(analysis), analysis.plane.home

        def work(progress: Progress) -> Table:
            table: Table = {}
            for candidate in candidates:
                progress(len(table) / len(candidates), "Ranking the models")
                standing = candidate.under(project, plan)
                _ = standing.performance and standing.performance.interval
                drawn = candidate.analysis if self._pictured else None
                table[standing] = thumbnail(drawn, window, theme) if drawn else None
            return table

        inputs = (candidates, project.priors, analysis.loss, analysis.view.axes, theme)
        self.latest.ask(candidates[0], inputs, work, patient=self._pictured)
        return self.latest.value or {} if self.latest.is_about(candidates[0]) else {}

    def _run_next(self, analysis: Analysis) -> None:
        if len(self._candidates) == len(self.entrants):
            self._state.announce()
            return

        def done(candidate: Candidate) -> None:
            self._candidates += (candidate,)
            self._run_next(analysis)

        settings = self.entrants[len(self._candidates)]
        text = f"Trying {FAMILIES[settings.model or ''].title}"

        def work(progress: Progress) -> Candidate:
            plan = comparison.comparison_plan(analysis)
            return comparison.tried(analysis, settings, plan, lambda part, _: progress(part, text))

        self.runner.submit(text, work, done, self._state.report)


def _ground_of(analysis: Analysis) -> object:
    request = replace(analysis.fitted.request, settings=Settings())
    return request, comparison.comparison_plan(analysis)


class Comparing:
    def __init__(self, state: State) -> None:
        self._state = state
        self.families, self.tuning = Contest(state, pictured=True), Contest(state, pictured=False)
        self.dial: Dial = ("", "")  # the one that was tuned last
        self.sorted_by, self.descending = "risk", False
        contests = self.families, self.tuning
        self.workers = tuple(w for each in contests for w in (each.runner, each.latest.worker))
        state.on_change += [each.keep_valid for each in contests]

    def run(self) -> None:
        self.families.start(comparison.family_settings(self._state.analysis))

    def tune(self, dial: Dial) -> None:
        self.dial = dial
        self.tuning.start(comparison.dial_settings(self._state.analysis, dial))

    def cancel(self) -> None:
        self.families.cancel()
        self.tuning.cancel()

    def sort_by(self, key: str) -> None:
        """The same key again turns the order round."""
        self.sorted_by, self.descending = key, key == self.sorted_by and not self.descending
        self._state.announce()

    def adopt(self, settings: Settings) -> None:
        self._state.edit("model", comparison.with_settings(self._state.project, settings))

    @property
    def ladder(self) -> list[Settings]:
        """What is being tuned, by rising value."""
        return sorted(self.tuning.entrants, key=lambda each: getattr(each, self.dial[1]))

    def tuning_figure(self, standings: list[Standing]) -> Figure:
        option = self.dial[1]
        values = [getattr(each, option) for each in self.ladder]
        return Figure("tuning", partial(tuning_scene, standings, option, values))
