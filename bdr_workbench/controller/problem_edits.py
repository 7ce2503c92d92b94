"""Problems without data: drawing rows from one, and estimating from those rows."""

from dataclasses import replace

from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.problem import Problem
from bdr_workbench.model.project import Structure
from bdr_workbench.model.source import Source


class ProblemEdits:
    def __init__(self, state: State) -> None:
        self._state = state

    def draw_rows(self, count: int, seed: int) -> None:
        self._problem()
        self._state.edit("draw rows", self._state.current().with_drawn_rows(count, seed))

    def clear_rows(self) -> None:
        project = self._state.project
        source = Source(self._problem().table(project.source.table.name))
        self._state.edit("clear rows", project.with_source(source))

    def estimate_from_rows(self) -> None:
        """Forget the typed parameters, and treat the drawn rows as any other data."""
        problem, project = self._problem(), self._state.project
        sizes = self._state.current().data.class_sizes
        if problem.kind == "posterior" or not all(sizes.values()):
            raise InputError("Every class needs some rows to be estimated from. Draw more rows.")
        estimated = replace(
            project,
            problem=None,
            settings=replace(project.settings, model=problem.model),
            structure=Structure(problem.order) if problem.order else project.structure,
            priors=project.priors if project.priors.mode == "custom" else Priors(),
        )
        self._state.edit("estimate from the rows", estimated)

    def _problem(self) -> Problem:
        problem = self._state.project.problem
        if problem is None:
            raise InputError("These parameters are estimated from data. Start a new problem.")
        return problem
