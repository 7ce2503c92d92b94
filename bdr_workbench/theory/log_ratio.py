"""The law of the log likelihood ratio of two Gaussian or two exponential classes.

It is a generalised chi-square, whose tails are one integral in any dimension.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Floats
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.families.exponential import Exponentials
from bdr_workbench.theory.normal import Gaussians

_LEAN = np.pi / 8  # of the contour from the vertical; past π/4 a normal term would grow
_FIRST_STEP, _LAST_STEP = 0.06, 0.005
_BATCH = 48
_LAST_NODE = 90.0  # the slowest integrand falls as exp(−u/2)
_FAINT, _NEGLIGIBLE = -22.0, -30.0  # logs of a node against the first: may alias, may be cut


@dataclass(frozen=True, eq=False)
class LogRatio:
    """log(p(x|1) / p(x|0)) for x from class 0, on axes where class 1 is N(0, I)."""

    variances: Floats  # of class 0
    shifts: Floats  # its squared means
    draws: int

    @classmethod
    def of(cls, density: Density, draws: int = 1) -> "LogRatio | None":
        if isinstance(density, Exponentials) and len(density.rates) == 2:
            # A gap is the sum of two squared normals.
            ratios = density.rates[1] / density.rates[0]
            return cls(ratios, np.zeros(len(ratios)), 2 * draws * density.draws)
        if not isinstance(density, Gaussians) or len(density.means) != 2:
            return None
        first, second = density.covariances[0], density.covariances[-1]
        offset = second.whiten((density.means[0] - density.means[1])[density.informative, None])[
            :, 0
        ]
        if np.array_equal(first.values, second.values):
            return cls(np.ones(1), np.array([offset @ offset]), draws)
        if first.independent and second.independent:
            return cls(first.variances / second.variances, offset**2, draws)
        axes, deviations, _ = np.linalg.svd(second.whiten(first.colour(np.eye(len(offset)))))
        return cls(deviations**2, (offset @ axes) ** 2, draws)

    @property
    def swapped(self) -> "LogRatio":
        """Minus the ratio, for x from class 1."""
        return LogRatio(1 / self.variances, self.shifts / self.variances, self.draws)

    @property
    def deviation(self) -> float:
        squares = np.square(self.variances - 1) / 2 + self.variances * self.shifts
        return float(np.sqrt(self.draws * squares.sum()))

    def cumulant(self, powers: NDArray[Any]) -> NDArray[Any]:
        """log ∫ p(x|0)^(1−s) p(x|1)^s dx, for real or complex powers s."""
        from scipy.special import log1p  # NumPy's loses the digits of small complex numbers

        s = powers[..., None]
        growth = s * (self.variances - 1)
        terms = (
            s * np.log(self.variances) - log1p(growth) + self.shifts * s * (s - 1) / (1 + growth)
        )
        return np.asarray(terms.sum(axis=-1) * (self.draws / 2))

    def tails(self, threshold: float) -> tuple[float, float]:
        """The probabilities below and above a threshold, each to full relative precision."""
        mean = self.draws / 2 * (np.log(self.variances) - (self.variances - 1) - self.shifts).sum()
        with np.errstate(all="ignore"):
            tail = self._tail(threshold, 1 if threshold > mean else -1)
        return (1 - tail, tail) if threshold > mean else (tail, 1 - tail)

    def _tail(self, threshold: float, side: int) -> float:
        """∫ exp(K(±s) ∓ s t) / (2πi s) ds, on a hyperbola through the saddle point."""

        def exponent(s: NDArray[Any]) -> NDArray[Any]:
            return np.asarray(self.cumulant(side * s) - side * s * threshold - np.log(s))

        pole, scale = max((side * (1 - self.variances)).max(), 0.0), self.deviation

        def place(v: Floats) -> Floats:
            return np.asarray(1 / (pole + scale * np.exp(-v)))

        saddle = place(np.array(least_place(lambda v: exponent(place(v)), -5.0, 120.0, rounds=4)))
        peak, spans = float(exponent(saddle)), 1 + side * saddle * (self.variances - 1)
        if not peak + np.log(saddle) > -745:  # Chernoff's bound underflows
            return 0.0
        bends = (
            np.square((self.variances - 1) / spans) / 2 + self.variances * self.shifts / spans**3
        )
        width = 1 / np.sqrt(self.draws * bends.sum() + saddle**-2)

        step = _FIRST_STEP
        while (area := _area(lambda z: exponent(saddle + width * z) - peak, step)) is None:
            step /= 2
        return float(np.clip(np.exp(peak + np.log(width)) * area / np.pi, 0, 1))


def _area(exponent: Callable[[NDArray[Any]], NDArray[Any]], step: float) -> float | None:
    """Im ∫ exp(exponent(z)) dz from 0 upwards; None if the step is too long to follow it.

    Leaning left or right damps the oscillation. The first of the two to die out is taken.
    """
    leans = np.array([[1.0], [-1.0]]) * np.tan(_LEAN)
    sums = np.full(2, -0.5)  # the trapezoidal rule counts half of the first node
    tame = np.ones(2, dtype=bool)
    for start in np.arange(0, _LAST_NODE, step * _BATCH):
        u = start + step * np.arange(_BATCH + 1)
        logs = exponent(leans * (np.cosh(u) - 1) + 1j * np.sinh(u))
        logs += np.log(leans * np.sinh(u) + 1j * np.cosh(u))
        turns, logs = np.abs(np.diff(logs.imag)), logs[:, :-1]
        spent = np.logical_or.accumulate(logs.real < _NEGLIGIBLE, axis=1)
        logs[spent] = -np.inf
        sums += np.exp(logs).imag.sum(axis=1)
        tame &= (logs.real < 3).all(axis=1)
        if step > _LAST_STEP:
            tame &= ((logs.real < _FAINT) | (turns < np.pi)).all(axis=1)
            if not tame.any():
                return None
        if (tame & spent[:, -1]).any():
            tame &= spent[:, -1]
            break
    return float(sums[tame.argmax()] * step)


def least_place(
    function: Callable[[Floats], Floats], low: float, high: float, rounds: int
) -> float:
    """Where a function with one dip is least. Every round narrows the range 16-fold."""
    for _ in range(rounds):
        places = np.linspace(low, high, 33)
        values = function(places)
        best = int(np.where(np.isfinite(values), values, np.inf).argmin())
        low, high = places[max(best - 1, 0)], places[min(best + 1, 32)]
    return float(places[best])
