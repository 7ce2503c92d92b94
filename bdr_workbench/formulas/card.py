"""What a card holds. Users' names appear in its texts and tables, and never in its formulas."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from bdr_workbench.formulas.program import Program
from bdr_workbench.model.numbers import exact_number, number_from_log, short_number

DIGITS = 4


@dataclass(frozen=True)
class Fraction:
    top: tuple[str, ...]
    bottom: tuple[str, ...]


Piece = str | Fraction


class Formula(tuple[Piece, ...]):
    """A line of LaTeX in pieces.

    The line can wrap between pieces, and an edit typesets only the pieces that it changes.
    """

    def __new__(cls, *pieces: Piece) -> "Formula":
        return super().__new__(cls, pieces)


@dataclass(frozen=True)
class Text:
    words: str
    role: Literal["subject", "verdict", "remark"] = "remark"


@dataclass(frozen=True)
class Entry:
    text: str
    exact: str = ""
    latex: str = ""

    @classmethod
    def of(cls, value: float) -> "Entry":
        return cls(short_number(value, DIGITS), exact_number(value), number(value))

    @classmethod
    def of_log(cls, log: float) -> "Entry":
        text = number_from_log(log, DIGITS)
        return cls(text, exact_number(math.exp(log)) if abs(log) < 700 else "", _as_latex(text))


@dataclass(frozen=True, eq=False)
class Table:
    rows: Sequence[str]
    columns: Sequence[tuple[str, str]]  # each heading as plain text and as LaTeX
    entry: Callable[[int, int], Entry]
    of_actions: bool = True  # whether the rows are the classes, then any extra actions
    winner: int | None = None


Block = Formula | Text | Table


@dataclass(frozen=True, eq=False)
class Card:
    key: str
    title: str
    idea: str
    blocks: Sequence[Block]
    program: Callable[[], Program] | None = None  # None where there is nothing to compute


def number(value: float) -> str:
    return _as_latex(short_number(value, DIGITS))


def number_of_log(log: float) -> str:
    return Entry.of_log(log).latex


def operand(value: float) -> str:
    """A number that can follow a sign."""
    return f"({number(value)})" if value < 0 else number(value)


def _as_latex(text: str) -> str:
    mantissa, _, exponent = text.replace("−", "-").partition("e")
    return mantissa.replace("∞", r"\infty") + (rf"\times 10^{{{exponent}}}" if exponent else "")
