"""How the rule is judged."""

from dataclasses import dataclass
from typing import Literal

from bdr_workbench.errors import InputError

Method = Literal["training", "test", "hold-out", "folds", "leave-one-out"]

MOST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Validation:
    method: Method | None = None  # None for the test rows if there are any, else folds
    folds: int = 5
    held_share: float = 0.3  # of a hold-out
    seed: int = 0
    fold_by: str | None = None  # rows that share this column's value stay in one fold
    positive: str | None = None  # the class that is set against the rest; None for the last
    feature: str | None = None  # the one whose histogram is shown; None for the plot's

    def __post_init__(self) -> None:
        if not 0 < self.held_share < 1:
            raise InputError("A hold-out takes a share of the rows between 0 and 1, such as 0.3.")
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(f"The seed must be from 0 to {MOST_SEED:,}.")
