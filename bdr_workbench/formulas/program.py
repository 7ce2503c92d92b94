"""A short calculation, written out in NumPy or MATLAB with every digit of its parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.errors import InputError

Language = Literal["NumPy", "MATLAB"]

MOST_NUMBERS = 1_000_000


@dataclass(frozen=True)
class Step:
    numpy: str
    matlab: str


@dataclass(frozen=True, eq=False)
class Program:
    parameters: dict[str, ArrayLike] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    results: tuple[str, ...] = ()
    legend: tuple[str, ...] = ()  # what the indices stand for

    def then(self, *steps: Step, results: Sequence[str] = (), **parameters: ArrayLike) -> "Program":
        return Program(
            self.parameters | parameters,
            self.steps + steps,
            (*self.results, *results),
            self.legend,
        )

    def text(self, title: str, language: Language) -> str:
        arrays = {name: np.asarray(values) for name, values in self.parameters.items()}
        if (size := sum(array.size for array in arrays.values())) > MOST_NUMBERS:
            raise InputError(
                f"The code would hold {size:,} numbers, too many to copy. Use fewer features."
            )
        legend = list(map(_one_line, self.legend))
        if language == "NumPy":
            paragraphs = [
                [f"# {title}", "import numpy as np"],
                [f"# {line}" for line in legend],
                [f"{name} = {_numpy(array)}" for name, array in arrays.items()],
                [dedent(step.numpy).strip() for step in self.steps],
                [f'print("{name} =", {name})' for name in self.results],
            ]
        else:
            paragraphs = [
                [f"% {line}" for line in (title, *legend, "Decisions are numbered from 0.")],
                [f"{name} = {_matlab(array)};" for name, array in arrays.items()],
                [dedent(step.matlab).strip() for step in self.steps],
                list(self.results),
            ]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def numbered(title: str, names: Sequence[str]) -> str:
    return f"{title}: " + ", ".join(f"{index} = {name}" for index, name in enumerate(names))


def _one_line(text: str) -> str:
    """A name with a line break in it must not end its comment."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _numpy(array: np.ndarray) -> str:
    listing = repr(array.tolist()).replace("inf", "np.inf").replace("nan", "np.nan")
    return f"np.array({listing})".replace("], [", "],\n    [") if array.ndim else listing


def _matlab(array: np.ndarray) -> str:
    """Vectors are rows, and a stack of matrices is a cell array."""
    if array.ndim == 3:
        return "{" + ", ...\n    ".join(map(_matlab, array)) + "}"
    if array.ndim == 2:
        return "[" + ";\n    ".join(_matlab(row)[1:-1] for row in array) + "]"
    return repr(array.tolist()).lower().replace("inf", "Inf").replace("nan", "NaN")
