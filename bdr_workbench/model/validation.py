"""How the rule is judged."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Validation:
    fold_by: str | None = None  # rows that share this column's value stay in one fold
