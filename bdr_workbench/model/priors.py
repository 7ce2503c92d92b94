"""The user's choice of priors, kept by class name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.theory.priors import normalised, with_prior

PriorMode = Literal["sample", "equal", "custom"]


@dataclass(frozen=True)
class Priors:
    mode: PriorMode = "sample"
    weights: tuple[tuple[str, float], ...] = ()
    typed: tuple[str, ...] = ()  # classes whose prior was typed, oldest first

    @classmethod
    def named(cls, choice: str | Sequence[float], classes: Sequence[str]) -> "Priors":
        """From “sample”, “equal”, or one weight per class."""
        if isinstance(choice, str) and choice in ("sample", "equal"):
            return cls("sample" if choice == "sample" else "equal")
        weights = normalised(choice, len(classes)).tolist()
        return cls("custom", tuple(zip(classes, weights, strict=True)))

    def values(self, classes: Sequence[str], counts: Floats | Integers) -> Floats:
        if self.mode == "custom":
            weights = dict(self.weights)
            return normalised(
                [weights.get(name, 1 / len(classes)) for name in classes], len(counts)
            )
        return normalised(counts if self.mode == "sample" else counts > 0, len(counts))

    def with_value(
        self,
        classes: Sequence[str],
        counts: Floats | Integers,
        name: str,
        value: float,
        typed: bool,
    ) -> "Priors":
        """Set one prior, and let the others make up the rest.

        Typed priors give way last, so that typing a whole list in turn yields that list.
        """
        if not 0 <= value <= 1:
            raise InputError(f"A prior is a probability. Type a number from 0 to 1, not {value:g}.")
        current = self.values(classes, counts)
        held = [other for other in self.typed if typed and other != name and other in classes]
        while held and (
            len(held) == len(classes) - 1
            or current[np.isin(classes, held)].sum() + value > 1 + 1e-12
        ):
            held.pop(0)
        changed = with_prior(current, classes.index(name), value, np.isin(classes, held))
        return self.with_values(classes, changed, (*held, name) if typed else ())

    def with_values(
        self, classes: Sequence[str], values: Floats, typed: tuple[str, ...] = ()
    ) -> "Priors":
        """Custom priors for these classes; a class that is switched off keeps its share."""
        weights = dict(self.weights) if self.mode == "custom" else {}
        share = sum(weights.get(name, 0.0) for name in classes) or 1.0
        weights.update(zip(classes, (values * share).tolist(), strict=True))
        return Priors("custom", tuple(weights.items()), typed)
