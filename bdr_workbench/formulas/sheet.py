"""Which cards apply to a project, the most specific first."""

from collections.abc import Callable
from typing import Any, TypeVar

from bdr_workbench.formulas.card import Card
from bdr_workbench.formulas.discrete_cards import chain_card, correct_card
from bdr_workbench.formulas.evidence import Evidence
from bdr_workbench.formulas.gaussian_cards import distance_card, hyperplane_card, sigmoid_card
from bdr_workbench.formulas.rule_cards import map_card, rule_card
from bdr_workbench.formulas.situation import Situation
from bdr_workbench.formulas.threshold_cards import gap_card, ratio_card
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.explanation import explain
from bdr_workbench.theory.markov import forecast

Value = TypeVar("Value")


def probe_inputs(analysis: Analysis) -> tuple[object, ...]:
    """All that the probed observation depends on."""
    gaze = analysis.view.gaze
    place = (gaze.probe, gaze.probed_row, gaze.observations)
    return (analysis.fitted, analysis.split, analysis.view.axes, *place)


class Sheet:
    """Makes the cards, and keeps the work that an edit of the loss leaves valid."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def cards(self, analysis: Analysis, results: Results, all_features: bool = False) -> list[Card]:
        """The sums over all cells come from `results`, which may be a moment behind."""
        why = explain(analysis, all_features)
        inputs = (probe_inputs(analysis), all_features)
        probed = chosen = self._keep("probed", inputs, lambda: Evidence.probed(analysis, why))
        if all_features and len(probed.features) < len(analysis.dataset.features):
            chosen = self._keep("all", analysis.fitted, lambda: Evidence.unprobed(analysis))
        now, problem = Situation(analysis, why, probed, chosen), analysis.project.problem
        if problem and problem.kind == "posterior":
            return [rule_card(now, observed=False)]

        two, part = len(analysis.classes) == 2, chosen.gaussian
        cards = [
            self._over_cells(results),
            gap_card(now),
            hyperplane_card(now, part) if two and part and part.shared else None,
            distance_card(now, part) if part else None,
            sigmoid_card(now, probed.gaussian) if two and probed.gaussian else None,
            ratio_card(now) if two else None,
            map_card(now),
            rule_card(now, observed=True),
        ]
        return [card for card in cards if card]

    def _over_cells(self, results: Results) -> Card | None:
        analysis, cells = results.analysis, results.cells
        if not analysis.data.order:
            return correct_card(analysis, cells) if cells else None

        def at_random() -> float:
            assert cells is not None
            return forecast(cells.belief.probabilities.T, shares=cells.evidence).random_accuracy

        inputs = (analysis.fitted, analysis.project.priors)
        return chain_card(analysis, cells, lambda: self._keep("random", inputs, at_random))

    def _keep(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        if name not in self._kept or self._kept[name][0] != inputs:
            self._kept[name] = (inputs, make())
        value: Value = self._kept[name][1]
        return value
