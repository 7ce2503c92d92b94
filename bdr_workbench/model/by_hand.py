"""Gaussian parameters that the user has set, in place of their estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.marks import Matrix
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.families.gaussian import SHAPES, checked_covariance
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.product import Product
from bdr_workbench.theory.typed import LARGEST

Parameter = Literal["mean", "covariance"]


@dataclass(frozen=True)
class HandSet:
    """It rests while the features, or a covariance's model, are other than it was set for."""

    parameter: Parameter
    owner: str | None  # a class; None for the covariance that all share
    features: tuple[str, ...]
    values: Matrix  # a mean is one row
    model: str = ""  # for a covariance

    def __post_init__(self) -> None:
        size = len(self.features)
        height = 1 if self.parameter == "mean" else size
        if len(self.values) != height or any(len(row) != size for row in self.values):
            raise InputError(f"A {self.parameter} that was set by hand has the wrong size.")
        largest = LARGEST if self.parameter == "mean" else 2 * LARGEST**2
        if not (np.abs(self.values) <= largest).all():
            raise InputError(f"A {self.parameter} that was set by hand is too large.")


def gaussian_part(density: Density, feature_count: int) -> tuple[Gaussians, Integers] | None:
    """The Gaussians within a density, and which features they are of."""
    if isinstance(density, Gaussians):
        return density, np.arange(feature_count)
    if isinstance(density, Product) and isinstance(density.first, Gaussians):
        return density.first, np.flatnonzero(density.in_first)
    return None


def varying_names(part: Gaussians) -> tuple[str, ...]:
    return tuple(name for name, used in zip(part.features, part.informative, strict=True) if used)


def in_force(
    edits: Sequence[HandSet], part: Gaussians, classes: Sequence[str], model: str
) -> tuple[HandSet, ...]:
    names = varying_names(part)
    return tuple(
        edit
        for edit in edits
        if edit.features == names
        and edit.owner in (*classes, None)
        and (edit.owner is not None if edit.parameter == "mean" else edit.model == model)
    )


def adjusted(
    estimate: Density, edits: Sequence[HandSet], classes: Sequence[str], model: str
) -> Density:
    if isinstance(estimate, Product):
        return replace(estimate, first=adjusted(estimate.first, edits, classes, model))
    assert isinstance(estimate, Gaussians)
    means, covariances = estimate.means.copy(), list(estimate.covariances)
    for edit in edits:
        index = 0 if edit.owner is None else classes.index(edit.owner)
        if edit.parameter == "mean":
            means[index, estimate.informative] = edit.values[0]
        else:
            owner, matrix = edit.owner, np.array(edit.values)
            covariances[index % len(covariances)] = checked_covariance(SHAPES[model], owner, matrix)
    return replace(estimate, means=means, covariances=tuple(covariances))
