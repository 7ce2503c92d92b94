"""The observation that the cards are about, and what follows from it before any prior or loss."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.datasets import Feature
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.explanation import Explanation, probed_row
from bdr_workbench.theory.closed_forms import hyperplane
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.product import Product


@dataclass(frozen=True, eq=False)
class Evidence:
    features: list[Feature]
    density: Density  # of each of `points`
    points: Floats  # draw × feature; no draws where the probe has no values for these features
    averaged: int = 1  # how many observations a point is the mean of

    @classmethod
    def probed(cls, analysis: Analysis, why: Explanation) -> "Evidence":
        row, typed = probed_row(analysis), analysis.view.gaze.observations
        if typed:
            return cls(why.features, why.density, np.array(typed)[:, None])
        if row is None:
            return cls(why.features, analysis.plane.density, why.point[None, :], why.draws)
        cases, names = analysis.cases, analysis.dataset.feature_names
        members = cases.members.values[[row] if cases.group_of is None else cases.group_of == row]
        places = {name: place for place, name in enumerate(names)}
        return cls(why.features, why.density, members[:, [places[f.name] for f in why.features]])

    @classmethod
    def unprobed(cls, analysis: Analysis) -> "Evidence":
        """All features, with no point."""
        features = list(analysis.dataset.features)
        return cls(features, analysis.fitted.density, np.empty((0, len(features))))

    @cached_property
    def log_density(self) -> Floats:
        """Class × 1, with the rule's two kinds of zero kept apart."""
        together = np.zeros(len(self.points), np.intp)
        return sum_by_group(self.density.log_density(self.points), together, 1)

    @cached_property
    def gaussian(self) -> "GaussianPart | None":
        density, points = self.density, self.points
        if isinstance(density, Gaussians):
            part = GaussianPart(density, points, None)
        elif isinstance(density, Product) and isinstance(density.first, Gaussians):
            others = Evidence([], density.second, points[:, ~density.in_first])
            part = GaussianPart(density.first, points[:, density.in_first], others)
        else:
            return None
        return part if part.used.any() else None


@dataclass(frozen=True, eq=False)
class GaussianPart:
    """The numeric features, less the constant ones."""

    density: Gaussians
    whole_points: Floats
    categories: Evidence | None

    @property
    def used(self) -> Booleans:
        return self.density.informative

    @cached_property
    def points(self) -> Floats:
        return self.whole_points[:, self.used]

    @cached_property
    def means(self) -> Floats:
        return self.density.means[:, self.used]

    @cached_property
    def names(self) -> list[str]:
        return [self.density.features[index] for index in np.flatnonzero(self.used).tolist()]

    @cached_property
    def shared(self) -> bool:
        first, *others = self.density.covariances
        return all(np.array_equal(first.values, other.values) for other in others)

    @cached_property
    def terms(self) -> Floats:
        """d_j² and log((2π)^d |Σ_j|), each summed over the draws; with none, 0 and one draw's.

        The fitted covariances are already factored, which at 784 features saves most of a second.
        """
        covariances, terms = self.density.covariances, np.zeros((2, len(self.means)))
        for index, mean in enumerate(self.means):
            covariance, offsets = covariances[index % len(covariances)], (self.points - mean).T
            terms[1, index] = covariance.log_normaliser * max(len(self.points), 1)
            with np.errstate(over="ignore", invalid="ignore"):
                if np.isnan(offsets).any():
                    seen = ~np.isnan(offsets).all(axis=0)
                    offsets, normalisers, _ = covariance.complete(offsets)
                    terms[1, index] = normalisers[seen].sum()
                terms[0, index] = np.square(covariance.whiten(offsets)).sum()
        return np.where(np.isnan(terms), np.inf, terms)

    @cached_property
    def even_hyperplane(self) -> tuple[Floats, Floats] | None:
        """w and x₀ for one observation, equal priors and 0/1 loss; others only shift x₀ along w."""
        covariance = self.density.covariances[0].matrix()
        return hyperplane(self.means, covariance, np.full(2, 0.5), 1 - np.eye(2))
