"""The sets of decisions that the results panel can count."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.model.analysis import Analysis, Results, Verdicts
from bdr_workbench.model.performance import Performance, rows_basis
from bdr_workbench.theory.scores import Scores


@dataclass(frozen=True, eq=False)
class Tally:
    name: str
    basis: str
    analysis: Analysis  # its rows are the ones that were decided
    decisions: Integers
    scores: Scores
    cases: Integers | slice

    @classmethod
    def of(cls, performance: Performance) -> "Tally":
        name = "held out" if performance.plan.refits else performance.plan.method
        decided = performance.decisions, performance.scores, performance.trial.cases
        return cls(name, performance.basis, performance.analysis, *decided)

    @classmethod
    def as_shown(cls, name: str, analysis: Analysis, verdicts: Verdicts) -> "Tally":
        return cls(
            name, rows_basis(analysis), analysis, verdicts.decisions, verdicts.scores, slice(None)
        )

    @property
    def risk(self) -> float:
        return self.analysis.headline_risk(self.scores)

    def table_rows(self, truth: int, action: int) -> Integers:
        """The rows in a cell of the confusion matrix."""
        rows = self.analysis.rows
        inside = (rows.labels[self.cases] == truth) & (self.decisions == action)
        return np.asarray(rows.table_rows[self.cases][inside])


def tallies(results: Results, performance: Performance | None) -> dict[str, Tally]:
    """Those of “headline”, “training” and “plotted” that exist. The rows on show stand in for a
    performance that is not there yet."""
    found, analysis = {}, results.analysis
    if performance:
        found["headline"] = Tally.of(performance)
        if performance.plan.method != analysis.split == "training" and results.whole:
            found["training"] = Tally.as_shown("training", analysis, results.whole)
        elif performance.training:
            found["training"] = Tally.of(performance.training)
    elif results.whole:
        found["headline"] = Tally.as_shown(analysis.split, analysis, results.whole)
    if found and results.plane:
        found["plotted"] = Tally.as_shown("as plotted", analysis, results.plane)
    return found
