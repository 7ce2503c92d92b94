"""Features and pairs of features, ranked by how well they tell the classes apart."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bdr_workbench.model.data import Data
from bdr_workbench.model.view import MOST_PAIR_FEATURES
from bdr_workbench.theory.separation import Separability

Pair = tuple[int, int]


@dataclass(frozen=True)
class Ranking:
    """Scores by feature index, the best first. With no rows there are none, and no order."""

    features: dict[int, float]
    pairs: dict[Pair, float]

    def best(self, count: int) -> list[int]:
        return sorted(list(self.features)[:count])


def ranking_of(data: Data) -> Ranking:
    return data.memo.get("ranking", (), lambda: _rank(data))


def _rank(data: Data) -> Ranking:
    indices = range(len(data.sample.features))
    if not len(data.sample.labels):
        return Ranking(
            dict.fromkeys(indices, np.nan), dict.fromkeys(combinations(indices, 2), np.nan)
        )
    scorer = Separability(data.sample)
    singles = dict(sorted(((i, scorer.score(i)) for i in indices), key=lambda item: -item[1]))
    pairs = scorer.pairs(np.array(indices))
    for pair in combinations(sorted(list(singles)[:MOST_PAIR_FEATURES]), 2):
        pairs[pair] = scorer.score(*pair)
    return Ranking(singles, dict(sorted(pairs.items(), key=lambda item: -item[1])))
