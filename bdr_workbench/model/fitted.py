"""The stages that no loss, prior or view changes: data → densities → log densities."""

from dataclasses import replace

from bdr_workbench.arrays import Floats
from bdr_workbench.caching import Memo, cached_property
from bdr_workbench.model.by_hand import HandSet, adjusted, gaussian_part, in_force
from bdr_workbench.model.data import Data
from bdr_workbench.model.project import FitRequest, Split
from bdr_workbench.theory.density import Density, Family
from bdr_workbench.theory.families import FAMILIES, family_for
from bdr_workbench.theory.mixed import fit_density


class Fitted:
    """Densities for a request, estimated or typed, with what has been computed from them."""

    def __init__(self, request: FitRequest, previous: "Fitted | None" = None) -> None:
        self.request, self.memo = request, Memo()
        same_data = previous and request.has_data_of(previous.request)
        self.data: Data = previous.data if previous and same_data else Data(request)
        model = request.settings.model or ("joint-table" if self.data.order else None)
        self.family: Family = (
            FAMILIES[request.problem.model]
            if request.problem
            else family_for(model, self.data.sample)
        )
        self.settings = replace(request.settings, model=self.family.name)
        self.is_stand_in = False
        self._estimate: Density | None = (
            previous._estimate if previous and previous.serves(request) else None
        )
        self._log_densities: dict[Split, Floats] = {}

    def serves(self, request: FitRequest) -> bool:
        """Whether a request needs no other estimate than this one."""
        return not self.is_stand_in and request.has_estimate_of(self.request)

    def standing_in(self, request: FitRequest) -> "Fitted":
        """These densities on other rows, until those have their own."""
        fitted = Fitted(request)
        fitted.is_stand_in, fitted._estimate = True, self.estimate
        return fitted

    @property
    def estimate(self) -> Density:
        """The densities before any edit by hand."""
        if self._estimate is None:
            problem, data = self.request.problem, self.data
            self._estimate = (
                problem.density(data.classes)
                if problem
                else fit_density(data.sample, self.settings)
            )
        return self._estimate

    @cached_property
    def by_hand(self) -> tuple[HandSet, ...]:
        """The edits that are in force."""
        edits, data = self.request.by_hand, self.data
        part = gaussian_part(self.estimate, len(data.sample.features)) if edits else None
        return in_force(edits, part[0], data.classes, self.family.name) if part else ()

    def settings_of(self, family: Family) -> set[str]:
        """The settings that have a say when this data is fitted with a family."""
        has_tables = not self.data.sample.is_numeric.all()
        return set() if self.request.problem else {*family.settings, *["smoothing"] * has_tables}

    @property
    def is_estimated(self) -> bool:
        """Whether the densities follow from the rows alone, so that they can be refitted."""
        return self.request.problem is None and not self.by_hand

    @cached_property
    def density(self) -> Density:
        """p(x|j) for one observation."""
        if not self.by_hand:
            return self.estimate
        return adjusted(self.estimate, self.by_hand, self.data.classes, self.family.name)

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

    def has_log_density(self, split: Split) -> bool:
        return split in self._log_densities

    def log_density(self, split: Split) -> Floats:
        """Class × case."""
        if split not in self._log_densities:
            self._log_densities[split] = self.data.cases[split].log_density(self.density)
        return self._log_densities[split]
