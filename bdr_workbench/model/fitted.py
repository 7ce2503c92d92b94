"""The stages that no loss, prior or view changes: data → densities → log densities."""

from dataclasses import replace
from functools import cached_property

from bdr_workbench.arrays import Floats
from bdr_workbench.model.data import Data
from bdr_workbench.model.project import FitRequest, Split
from bdr_workbench.theory.density import Density, Family
from bdr_workbench.theory.families import FAMILIES, family_for
from bdr_workbench.theory.mixed import fit_density


class Fitted:
    """Densities for a request, estimated or typed, with what has been computed from them."""

    def __init__(self, request: FitRequest, previous: "Fitted | None" = None) -> None:
        self.request = request
        same_data = previous and replace(previous.request, settings=request.settings) == request
        self.data: Data = previous.data if previous and same_data else Data(request)
        model = request.settings.model or ("joint-table" if self.data.order else None)
        self.family: Family = (
            FAMILIES[request.problem.model]
            if request.problem
            else family_for(model, self.data.sample)
        )
        self.settings = replace(request.settings, model=self.family.name)
        self._log_densities: dict[Split, Floats] = {}

    @property
    def is_estimated(self) -> bool:
        """Whether the densities follow from the rows alone, so that they can be refitted."""
        return self.request.problem is None

    @cached_property
    def density(self) -> Density:
        """p(x|j) for one observation."""
        if self.request.problem:
            return self.request.problem.density(self.data.classes)
        return fit_density(self.data.sample, self.settings)

    @cached_property
    def cell_count(self) -> int:
        """How many values an observation can take; 0 if a feature is continuous."""
        count = 1
        for index in range(len(self.data.sample.features)):
            levels = self.density.levels(index)
            if levels is None:
                return 0
            count *= max(len(levels), 1)
        return count

    def log_density(self, split: Split) -> Floats:
        """Class × case."""
        if split not in self._log_densities:
            self._log_densities[split] = self.data.cases[split].log_density(self.density)
        return self._log_densities[split]
