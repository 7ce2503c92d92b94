"""The rule at the probed point: what every card is made from."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.caching import cached_property
from bdr_workbench.formulas.card import Text
from bdr_workbench.formulas.evidence import Evidence
from bdr_workbench.formulas.program import Program, numbered
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.explanation import Explanation
from bdr_workbench.model.probe import probed_row
from bdr_workbench.phrases import counted, listed, quoted
from bdr_workbench.theory.closed_forms import log_ratio_threshold
from bdr_workbench.theory.rule import TIE, Posterior, decide, log_of, posterior

UNEXPLAINED = Text("No class can produce this observation, so the priors stand in as posteriors.")


def tie_remarks(values: Floats, winner: int) -> list[Text]:
    """Equal zeros and infinities are limits, which the rule can still tell apart."""
    best = values[winner]
    tied = 0 < abs(best) < np.inf and np.isclose(values, best, rtol=TIE, atol=0).sum() > 1
    return [Text("This is a tie and goes to the first in order.")] * bool(tied)


@dataclass(frozen=True, eq=False)
class Situation:
    analysis: Analysis
    why: Explanation
    probed: Evidence
    chosen: Evidence  # on the features asked for, which the probe may have no values of

    @property
    def priors(self) -> Floats:
        return self.analysis.priors

    @property
    def loss(self) -> Floats:
        return self.analysis.loss.values

    @cached_property
    def belief(self) -> Posterior:
        return posterior(self.probed.log_density, self.priors)

    @cached_property
    def log_joint(self) -> Floats:
        return self.why.log_likelihoods + log_of(self.priors)

    @cached_property
    def most_probable(self) -> int:
        return int(decide(self.belief, 1 - np.eye(len(self.priors)))[0])

    @cached_property
    def zero_one(self) -> bool:
        return np.array_equal(self.loss, 1 - np.eye(len(self.priors)))

    @cached_property
    def log_threshold(self) -> float | None:
        return log_ratio_threshold(self.priors, self.loss)

    @property
    def no_threshold(self) -> Text:
        """Why `log_threshold` is None."""
        if self.loss.shape[1] > 2:
            return Text(
                "With an extra action no single threshold decides. Compare the risks in the rule."
            )
        return Text(
            "This needs each error to cost more than the right answer, and under the current loss "
            "one does not. Compare the risks in the rule."
        )

    def action(self, index: int) -> str:
        name = self.analysis.loss.actions[index]
        return name if name == str(index) else f"{index} ({quoted(name)})"

    @property
    def pair(self) -> str:
        first, second = map(quoted, self.analysis.classes)
        return f"Class 0 is {first} and class 1 is {second}."

    def subject(self, evidence: Evidence) -> Text:
        if evidence is self.probed:
            place = "At the probe: " * (probed_row(self.analysis) is None)
            return Text(f"{place}{self.why.subject}.", "subject")
        return self.scope(evidence)

    def scope(self, evidence: Evidence) -> Text:
        names = [feature.name for feature in evidence.features]
        features = listed(names) if len(names) <= 2 else f"all {counted(len(names), 'feature')}"
        return Text(f"On {features}.", "subject")

    def map_remarks(self) -> list[Text]:
        """For the cards that hold under 0/1 loss."""
        remarks = tie_remarks(self.belief.probabilities[:, 0], self.most_probable)
        if self.zero_one:
            return remarks
        same = self.why.decision == self.most_probable
        outcome = "agrees here" if same else f"decides {self.action(self.why.decision)} here"
        other = f"This is the rule for 0/1 loss. The current loss is not 0/1; its rule {outcome}."
        return [*remarks, Text(other)]

    def program(self, *legend: str) -> Program:
        return Program(
            legend=(numbered("Classes and actions", self.analysis.loss.actions), *legend)
        )
