"""Whether the numbers of one column in several files are on one scale."""

from collections.abc import Sequence

from bdr_workbench.datasets.table import Column
from bdr_workbench.phrases import listed, quoted


def _unit(column: Column) -> str:
    return "".join(column.template.format("").split()).replace("lbs", "lb")


def unit_clash(pieces: Sequence[Column]) -> str:
    """The message for pieces that name different units; empty if they do not."""
    units = [unit for unit in dict.fromkeys(map(_unit, pieces)) if unit]
    if len(units) < 2:
        return ""
    return (
        f"Column {quoted(pieces[0].name)} has different units in different files: "
        f"{listed(units)}. Convert it to one unit, or leave it out."
    )


def unit_notes(column: Column, known: Column) -> list[str]:
    """A note, if only one of the two names its unit."""
    if _unit(column) == _unit(known):
        return []
    ours, theirs = (quoted(each.template.format(5)) for each in (column, known))
    return [f"In {quoted(column.name)}, {ours} was taken to mean the training data's {theirs}."]
