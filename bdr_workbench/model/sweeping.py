"""One loss cell or one prior, taken through a range."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bdr_workbench.errors import InputError
from bdr_workbench.model.numbers import short_number

if TYPE_CHECKING:  # a project holds its sweep
    from bdr_workbench.model.analysis import Analysis
    from bdr_workbench.model.project import Project

_GEOMETRIC_FROM = 20  # a range of losses wider than this ratio is swept in equal ratios


@dataclass(frozen=True)
class Sweep:
    truth: str
    action: str | None  # None sweeps the prior of `truth`
    start: float
    end: float

    def __post_init__(self) -> None:
        ends = (self.start, self.end)
        if self.start == self.end or not all(map(math.isfinite, ends)):
            raise InputError("A sweep runs between two different, finite numbers.")
        if self.action is None and not all(0 <= end <= 1 for end in ends):
            raise InputError("A prior is a probability. Sweep it between 0 and 1.")

    @classmethod
    def of(cls, analysis: "Analysis", truth: str, action: str | None) -> "Sweep":
        """Over a range that shows an effect."""
        if action is None:
            return cls(truth, None, 0.02, 0.98)
        usual = max((abs(c) for row in analysis.loss.cells for c in row if c < math.inf), default=0)
        if action in analysis.loss.extra_actions or action == truth:
            return cls(truth, action, 0.0, usual or 1.0)
        return cls(truth, action, (usual or 1.0) / 100, (usual or 1.0) * 100)

    def value(self, fraction: float) -> float:
        low, high = sorted((self.start, self.end))
        if self._is_geometric:
            between = self.start * (self.end / self.start) ** fraction
        else:
            between = self.start + fraction * (self.end - self.start)
        return float(f"{between:.{3 + max(0, round(math.log10(abs(high) / (high - low) or 1)))}g}")

    def fraction_of(self, analysis: "Analysis") -> float:
        """Where the present loss or prior lies in the range."""
        row, loss = analysis.classes.index(self.truth), analysis.loss
        if self.action is None:
            value = float(analysis.priors[row])
        else:
            value = loss.cells[row][loss.actions.index(self.action)]
        value = sorted((self.start, value, self.end))[1]
        if self._is_geometric:
            return math.log(value / self.start) / math.log(self.end / self.start)
        return (value - self.start) / (self.end - self.start)

    @property
    def _is_geometric(self) -> bool:
        low, high = sorted((self.start, self.end))
        return self.action is not None and low > 0 and high / low > _GEOMETRIC_FROM

    def label(self, fraction: float) -> str:
        return f"{sweep_title(self.truth, self.action)} = {short_number(self.value(fraction))}"

    def project_at(self, analysis: "Analysis", fraction: float) -> "Project":
        if (self.truth, self.action) not in sweep_targets(analysis):
            raise InputError("The swept class or action is gone. Choose what to sweep again.")
        project, value = analysis.project, self.value(fraction)
        if self.action is not None:
            loss = analysis.whole_loss.with_block([self.truth], [self.action], [[value]])
            return replace(project, loss=loss)
        priors = project.priors.with_value(
            analysis.classes, analysis.data.natural_priors, self.truth, value, typed=False
        )
        return replace(project, priors=priors)


def sweep_targets(analysis: "Analysis") -> list[tuple[str, str | None]]:
    """The costs of mistakes, then the priors, then the costs of right answers."""
    classes, actions = analysis.classes, analysis.loss.actions
    return [
        *((truth, action) for truth in classes for action in actions if action != truth),
        *((truth, None) for truth in classes),
        *((truth, truth) for truth in classes),
    ]


def sweep_title(truth: str, action: str | None) -> str:
    return f"prior of {truth}" if action is None else f"loss of {truth} → {action}"
