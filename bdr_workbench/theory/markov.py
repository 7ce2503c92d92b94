"""Predicting a Markov chain's next state from its last N.

A history is the last N states, oldest first. Histories are numbered as numbers in base S, so a
transition matrix has S^N rows and S columns.
"""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError

MOST_HISTORIES = 100_000
_MOST_CELLS = 10_000_000
_MOST_DENSE = 512  # histories up to which the stationary distribution comes from matrix powers


@dataclass(frozen=True, eq=False)
class Lagged:
    histories: Integers  # row × N
    following: Integers
    positions: Integers  # of `following` in the sequence


def lagged(states: ArrayLike, order: int) -> Lagged:
    """A row for each state that follows `order` others with no gap (NaN or a negative index)."""
    if order < 1:
        raise InputError(f"The order must be 1 or more, not {order}.")
    sequence = np.nan_to_num(np.asarray(states, dtype=float), nan=-1).astype(np.intp)
    steps = np.arange(len(sequence))
    last_gap = np.maximum.accumulate(np.where(sequence < 0, steps, -1))
    positions = np.flatnonzero(steps - last_gap > order)
    if not len(positions):
        raise InputError(
            f"The sequence never runs for {order + 1:,} states without a gap. Use a lower order."
        )
    if len(positions) * order > 20 * _MOST_CELLS:
        raise InputError(f"Order {order:,} would take too much memory. Use a lower order.")
    windows = np.lib.stride_tricks.sliding_window_view(sequence, order)
    return Lagged(windows[positions - order], sequence[positions], positions)


def all_histories(state_count: int, order: int) -> Integers:
    """The history of each row of a transition matrix."""
    return np.column_stack(
        np.unravel_index(np.arange(_history_count(state_count, order)), (state_count,) * order)
    )


def checked_transitions(values: ArrayLike) -> Floats:
    """Check a transition matrix that comes from outside."""
    try:
        matrix = np.array(values, dtype=float, ndmin=2)
    except (TypeError, ValueError):
        raise InputError(
            "A transition matrix is a table of numbers with equally long rows."
        ) from None
    _order(matrix)
    for number, row in enumerate(matrix, start=1):
        if not (row >= 0).all() or abs(row.sum() - 1) > 1e-6:
            raise InputError(
                f"Row {number} of the transition matrix must hold probabilities that sum to 1."
            )
    return np.asarray(matrix / matrix.sum(axis=1, keepdims=True))


def stationary(transitions: Floats, start: Floats | None = None) -> Floats:
    """The long-run share of each history.

    It depends on `start` (by default, all histories alike) only for a chain that can be trapped.
    """
    size, state_count = transitions.shape
    shares = np.full(size, 1 / size) if start is None else start / start.sum()
    successors = (np.arange(size)[:, None] * state_count + np.arange(state_count)) % size
    # Staying put half of the time changes no long-run share, and stops a cycle from swinging.
    if size <= _MOST_DENSE:
        power = np.eye(size) / 2
        power[np.arange(size)[:, None], successors] += transitions / 2
        for _ in range(60):
            previous, power = power, power @ power
            power[power < 1e-100] = 0.0  # products of these would be slow subnormal numbers
            power /= power.sum(axis=1, keepdims=True)
            if np.allclose(power, previous, rtol=1e-13, atol=0):
                break
        return np.asarray(shares @ power)
    for _ in range(2_000_000_000 // transitions.size):
        moved = np.bincount(successors.ravel(), (shares[:, None] * transitions).ravel(), size)
        if np.abs(moved - shares).sum() < 1e-12:
            return shares
        shares = (shares + moved) / 2
    raise InputError("This chain mixes too slowly to find its long run. Use a lower order.")


def simulate(transitions: Floats, length: int, seed: int = 0) -> Integers:
    """A sequence of states that starts in the long run."""
    if not 0 <= length <= _MOST_CELLS:
        raise InputError(f"A simulated chain has 0 to {_MOST_CELLS:,} steps, not {length:,}.")
    generator, (size, state_count) = np.random.default_rng(seed), transitions.shape
    history = int(generator.choice(size, p=stationary(transitions)))
    cumulative = np.cumsum(transitions, axis=1)
    bounds, states = (cumulative / cumulative[:, -1:]).tolist(), []
    for draw in generator.random(length).tolist():
        states.append(bisect_right(bounds[history], draw))
        history = (history * state_count + states[-1]) % size
    return np.array(states, dtype=np.intp)


def _history_count(state_count: int, order: int) -> int:
    count = int(state_count ** min(order, 64))
    if order > 30 or count > MOST_HISTORIES or count * state_count > _MOST_CELLS:
        raise InputError(
            f"{state_count:,} states at order {order:,} make too large a table. Use a lower order."
        )
    return count


def _order(transitions: Floats) -> int:
    if transitions.ndim == 2 and min(transitions.shape) > 1:
        size, state_count = transitions.shape
        order = round(np.log(size) / np.log(state_count))
        if state_count**order == size:
            return int(order)
    raise InputError(
        "A transition matrix needs a column for each of two or more states, and a row for each "
        "state (or for each run of N states)."
    )
