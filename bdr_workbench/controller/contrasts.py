"""Before and after: ghosts, the user's own thresholds, and sweeps."""

from dataclasses import replace

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.marks import Ghost
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.model.sweeping import Sweep, sweep_targets
from bdr_workbench.scenes.ghosts import ghost_of
from bdr_workbench.scenes.own_rule import copy_of_bayes_rule, own_rule_of


class Contrasts:
    def __init__(self, state: State) -> None:
        self.pinner = Worker(state.post, state.announce)
        self._state = state
        self._playing: tuple[Sweep, Analysis] | None = None  # with what it started from

    def pin(self, most_probable: bool = False) -> None:
        analysis = self._state.analysis
        self.pinner.submit(
            "Pinning the boundary",
            lambda _: ghost_of(analysis, most_probable),
            self._set_ghost,
            self._state.report,
        )

    def unpin(self) -> None:
        self.pinner.cancel()
        self._set_ghost(None)

    def start_own_rule(self) -> None:
        analysis = self._state.analysis
        if len(analysis.plane.axes) != 1 or analysis.plane.kind != "alone":
            raise InputError("Thresholds need the rule for one feature alone. Set y to (none).")
        own = copy_of_bayes_rule(analysis)
        self._state.edit("own thresholds", self._state.project.with_view(own_rule=own))

    def type_thresholds(self, text: str) -> None:
        if own := own_rule_of(self._state.analysis):
            own = replace(own, thresholds=tuple(map(parse_number, text.split())))
            self._state.edit("threshold", self._state.project.with_view(own_rule=own))

    def drop_own_rule(self) -> None:
        self._state.edit("own thresholds", self._state.project.with_view(own_rule=None))

    @property
    def sweep(self) -> Sweep:
        """The project's while its class and action exist, and otherwise one to start from."""
        analysis, sweep = self._state.analysis, self._state.project.view.sweep
        loss = analysis.loss
        if sweep and sweep.truth in loss.classes and sweep.action in (*loss.actions, None):
            return sweep
        return Sweep.of(analysis, *sweep_targets(analysis)[0])

    @property
    def is_playing(self) -> bool:
        """Any other edit ends a sweep."""
        if self._playing is None:
            return False
        untouched = self._state.project is self._playing[1].project
        return untouched or self._state.history.gesture is self._playing

    def choose_sweep(self, truth: str, action: str | None) -> None:
        self._set_sweep(Sweep.of(self._state.current(), truth, action))

    def type_sweep_range(self, start: str, end: str) -> None:
        self._set_sweep(replace(self.sweep, start=parse_number(start), end=parse_number(end)))

    def sweep_to(self, fraction: float) -> None:
        """The whole of a sweep is one step of undo."""
        if not (self._playing and self.is_playing):
            self._playing = self.sweep, self._state.current()
        sweep, start = self._playing
        swept = sweep.project_at(start, fraction)
        project = replace(self._state.project, loss=swept.loss, priors=swept.priors)
        # The range is kept, or it would follow the loss that it has just changed.
        self._state.edit("sweep", project.with_view(sweep=sweep), self._playing)

    def cancel_sweep(self) -> None:
        self._state.abandon(self._playing)

    def _set_sweep(self, sweep: Sweep) -> None:
        self._state.edit("range of the sweep", self._state.project.with_view(sweep=sweep))

    def _set_ghost(self, ghost: Ghost | None) -> None:
        self._state.edit("pinned boundary", self._state.project.with_view(ghost=ghost))
        self._state.announce()
