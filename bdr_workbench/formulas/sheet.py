"""Which cards apply to a project, the most specific first."""

from bdr_workbench.caching import Memo
from bdr_workbench.formulas.card import Card
from bdr_workbench.formulas.discrete_cards import chain_card, correct_card
from bdr_workbench.formulas.evidence import Evidence
from bdr_workbench.formulas.gaussian_cards import distance_card, hyperplane_card, sigmoid_card
from bdr_workbench.formulas.rule_cards import map_card, rule_card
from bdr_workbench.formulas.situation import Situation
from bdr_workbench.formulas.threshold_cards import gap_card, ratio_card
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.explanation import explain


class Sheet:
    """Makes the cards, and keeps the work that an edit of the loss leaves valid."""

    def __init__(self) -> None:
        self._memo = Memo()

    def cards(self, analysis: Analysis, results: Results) -> list[Card]:
        """The sums over all cells come from `results`, which may be a moment behind."""
        why = explain(analysis)
        seen = why.observation
        probed = chosen = self._memo.get("probed", seen, lambda: Evidence.of(seen))
        if analysis.explains_all_features and len(probed.features) < len(analysis.dataset.features):
            chosen = self._memo.get("all", analysis.fitted, lambda: Evidence.unprobed(analysis))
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
            return cells.correct_at_random

        return chain_card(analysis, cells, at_random)
