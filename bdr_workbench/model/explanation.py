"""Why the rule decides as it does for an observation."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.probe import Observation, probed_observation
from bdr_workbench.theory.rule import conditional_risk, decide, is_zero, posterior


@dataclass(frozen=True, eq=False)
class Explanation:
    """One value per class, then one risk per action."""

    observation: Observation
    priors: Floats
    log_likelihoods: Floats
    log_posteriors: Floats
    risks: Floats
    decision: int

    @property
    def subject(self) -> str:
        return self.observation.subject


def explain(analysis: Analysis, observation: Observation | None = None) -> Explanation:
    """By default, at the probe."""
    observation = observation or probed_observation(analysis)
    log_density = observation.log_density
    belief = posterior(log_density, analysis.priors)
    return Explanation(
        observation,
        analysis.priors,
        np.where(is_zero(log_density), -np.inf, log_density)[:, 0],
        belief.log[:, 0],
        conditional_risk(belief, analysis.loss.values)[:, 0],
        int(decide(belief, analysis.loss.values)[0]),
    )
