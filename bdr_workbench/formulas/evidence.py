"""The observation that the cards are about, and what follows from it before any prior or loss."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.caching import cached_property
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.by_hand import gaussian_part
from bdr_workbench.model.probe import Observation
from bdr_workbench.theory.closed_forms import hyperplane
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.product import Product


@dataclass(frozen=True, eq=False)
class Evidence(Observation):
    """It has no points where the probe has no values for its features."""

    @classmethod
    def of(cls, seen: Observation) -> "Evidence":
        return cls(seen.features, seen.density, seen.points, seen.averaged, seen.subject)

    @classmethod
    def unprobed(cls, analysis: Analysis) -> "Evidence":
        """All features, with no point."""
        features = list(analysis.dataset.features)
        return cls(features, analysis.fitted.density, np.empty((0, len(features))))

    @cached_property
    def gaussian(self) -> "GaussianPart | None":
        found, density = gaussian_part(self.density, len(self.features)), self.density
        if found is None:
            return None
        others = None
        if isinstance(density, Product):
            others = Evidence([], density.second, self.points[:, ~density.in_first])
        part = GaussianPart(found[0], self.points[:, found[1]], others)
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
