"""Where the decision changes along a line."""

from collections.abc import Callable

import numpy as np

from bdr_workbench.arrays import Floats, Integers

_PROBES = 65


def decision_intervals(
    decide_at: Callable[[Floats], Integers], positions: Floats, decisions: Integers, rounds: int
) -> tuple[Floats, Integers]:
    """The edges of the runs of one decision, and each run's decision.

    Every round narrows each change 64-fold, and finds any thin run that hides inside it.
    """
    ends, first = positions[[0, -1]], decisions[:1]
    places, found = positions[None, :], decisions[None, :]
    for remaining in range(rounds, -1, -1):
        bracket, step = np.nonzero(found[:, 1:] != found[:, :-1])
        lower, upper = places[bracket, step], places[bracket, step + 1]
        before, after = found[bracket, step], found[bracket, step + 1]
        # Many changes at once are rounding noise around a tie, which no probing resolves.
        if not remaining or not 0 < len(bracket) <= 4 * _PROBES:
            break
        places = np.linspace(lower, upper, _PROBES, axis=1)
        found = decide_at(places.ravel()).reshape(places.shape)
        found[:, 0], found[:, -1] = before, after
    edges = np.concatenate([ends[:1], (lower + upper) / 2, ends[1:]])
    return edges, np.concatenate([first, after])
