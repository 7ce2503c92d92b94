"""A card as text for the clipboard."""

from bdr_workbench.errors import InputError
from bdr_workbench.formulas.card import Card, Formula, Fraction, Piece, Table
from bdr_workbench.formulas.program import Language

FORMATS = ("LaTeX", "NumPy", "MATLAB")


def formats_of(card: Card) -> tuple[str, ...]:
    return FORMATS if card.program else FORMATS[:1]


def copied(card: Card, form: str) -> str:
    if form == "LaTeX":
        parts = [
            _table(block) if isinstance(block, Table) else latex_of(block)
            for block in card.blocks
            if isinstance(block, Formula | Table)
        ]
        return "".join([f"% {card.title}\n", *(f"\\[\n{part}\n\\]\n" for part in parts)])
    if card.program is None:
        raise InputError("This card has nothing to compute.")
    language: Language = "NumPy" if form == "NumPy" else "MATLAB"
    return card.program().text(card.title, language)


def latex_of(formula: Formula) -> str:
    return " ".join(map(_piece, formula))


def _piece(piece: Piece) -> str:
    if isinstance(piece, Fraction):
        return rf"\frac{{{' '.join(piece.top)}}}{{{' '.join(piece.bottom)}}}"
    return piece


def _table(table: Table) -> str:
    """Rows go by their numbers, which keeps names out."""
    places = range(len(table.columns))
    lines = [" & ".join(["", *(latex for _, latex in table.columns)]) + r" \\ \hline"]
    for row in range(len(table.rows)):
        index = rf"\mathbf{{{row}}}" if row == table.winner else str(row)
        lines.append(" & ".join([index, *(table.entry(row, c).latex for c in places)]) + r" \\")
    return "\n".join([rf"\begin{{array}}{{r|{'r' * len(places)}}}", *lines, r"\end{array}"])
