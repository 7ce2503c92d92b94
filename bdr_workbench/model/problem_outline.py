"""From a few typed names to a problem with starting values."""

import re
from dataclasses import dataclass

from bdr_workbench.datasets import Feature
from bdr_workbench.errors import InputError
from bdr_workbench.model.problem import Problem
from bdr_workbench.theory.density import Family
from bdr_workbench.theory.families import FAMILIES

_FEATURE = re.compile(r"\s*([^,()]+?)\s*(?:\(([^()]*)\))?\s*(?:,|$)")


@dataclass(frozen=True)
class Outline:
    """A kind of problem, with names to start from."""

    title: str
    hint: str
    classes: str = "A, B"
    features: str = ""


def _outline(family: Family) -> Outline:
    hint = f"{family.description} You type each class's parameters in the window next."
    if family.tabular:
        return Outline(family.title, hint, features="x (no, yes)")
    return Outline(family.title, hint, features="x1, x2" if "gaussian" in family.name else "x")


OUTLINES = {
    **{name: _outline(family) for name, family in FAMILIES.items() if family.template},
    "chain": Outline(
        "Markov chain",
        "The classes are its states. You type the transition matrix next.",
        "dry, wet",
    ),
    "posterior": Outline(
        "Only a posterior and a loss", "You type each class's posterior, and the loss, next."
    ),
}


def outlined_problem(kind: str, classes: str, features: str, order: int = 1) -> Problem:
    names = _names(classes)
    if kind == "chain":
        return Problem.of_chain(names, order)
    if kind == "posterior":
        return Problem(names, kind="posterior")
    text = features.strip()
    if _FEATURE.sub("", text):
        raise InputError(
            "Write features between commas, with any values in brackets: x, colour (red, blue)."
        )
    observed = [
        Feature(match[1], None if match[2] is None else _names(match[2]))
        for match in _FEATURE.finditer(text)
    ]
    return Problem.of_densities(names, observed, kind)


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())
