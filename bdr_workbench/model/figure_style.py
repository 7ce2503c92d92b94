"""How exported figures look."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FigureStyle:
    dpi: int = 300
