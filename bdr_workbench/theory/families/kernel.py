"""A Gaussian kernel on every training row, with a bandwidth per class and feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.caching import cached_property
from bdr_workbench.phrases import listed
from bdr_workbench.theory.density import Density, Family, ParameterTable, Sample, grid_points
from bdr_workbench.theory.estimation import (
    RESCUE_SHRINKAGE,
    by_observed_features,
    class_moments,
    complete_rows,
    incomplete_objection,
    log_sum,
    thinned,
)
from bdr_workbench.theory.product import fit_varying
from bdr_workbench.theory.rule import LOG_ZERO
from bdr_workbench.theory.settings import Settings

_BLOCK_CELLS = 2**16
_FARTHEST = 1e100  # in bandwidths; whatever lies beyond is as good as infinitely far
_NEGLIGIBLE = -36.0  # the log of a kernel's share below which rounding would lose it
_STEEPEST = 300.0  # the largest exponent that a factor may reach; two of them do not overflow
_LARGEST_PATCH = 2**21  # kernels × (rows + columns), which bounds the memory of the factors


@dataclass(frozen=True, eq=False)
class Kernels(Density):
    means: Floats  # class × feature
    bandwidths: Floats  # class × feature
    centres: Sequence[Floats]  # per class, feature × row, from the mean and in bandwidths
    features: Sequence[str]
    notes: tuple[str, ...] = ()

    @property
    def slow(self) -> bool:
        return True

    def log_density(self, points: Floats) -> Floats:
        return by_observed_features(
            points,
            len(self.means),
            lambda columns, values: self.marginal(columns)._complete(values),
        )

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        result = np.empty((len(self.means), len(ys), len(xs)))
        for index, centres in enumerate(self.centres):
            across, up = self._scaled(index, xs, 0), self._scaled(index, ys, 1)
            _fill_patch(across, up, centres, result[index])
        result += self._log_weights[:, None, None]
        return np.maximum(result, LOG_ZERO, out=result)

    def marginal(self, columns: Sequence[int]) -> "Kernels":
        chosen = list(columns)
        return Kernels(
            self.means[:, chosen],
            self.bandwidths[:, chosen],
            [centres[chosen] for centres in self.centres],
            [self.features[index] for index in chosen],
        )

    def parameters(self, class_index: int) -> list[ParameterTable]:
        values = np.column_stack([self.bandwidths[class_index], self.means[class_index]])
        return [ParameterTable("Bandwidth h", self.features, ["bandwidth h", "mean"], values)]

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        centres = generator.choice(self.centres[class_index].T, count)
        return np.asarray(
            self.means[class_index] + self.bandwidths[class_index] * generator.normal(centres)
        )

    def _complete(self, points: Floats) -> Floats:
        sums = [_log_kernel_sum(self._scaled(j, points), c) for j, c in enumerate(self.centres)]
        return np.asarray(np.maximum(sums + self._log_weights[:, None], LOG_ZERO))

    def _scaled(self, index: int, values: Floats, feature: int | slice = slice(None)) -> Floats:
        with np.errstate(over="ignore"):
            scaled = (values - self.means[index, feature]) / self.bandwidths[index, feature]
        return np.asarray(scaled.clip(-_FARTHEST, _FARTHEST))

    @cached_property
    def _log_weights(self) -> Floats:
        sizes = np.array([centres.shape[1] for centres in self.centres])
        return np.asarray(-np.log(sizes) - np.log(np.sqrt(2 * np.pi) * self.bandwidths).sum(axis=1))


def _log_kernel_sum(points: Floats, centres: Floats) -> Floats:
    """log Σ exp(−½ |x − c|²), through −½ |x − c|² = x·c − ½ |c|² − ½ |x|²."""
    lifted = np.vstack([centres, -0.5 * np.square(centres).sum(axis=0)])
    result = -0.5 * np.einsum("pf,pf->p", points, points)
    step = max(_BLOCK_CELLS // centres.shape[1], min(4 * len(centres), 256))
    for start in range(0, len(points), step):
        block = points[start : start + step]
        terms = np.column_stack([block, np.ones(len(block))]) @ lifted
        result[start : start + step] += log_sum(terms, axis=1)
    return np.asarray(result)


def _fill_patch(xs: Floats, ys: Floats, centres: Floats, out: Floats) -> None:
    """`_log_kernel_sum` on a grid, exactly, as a product of row factors by column factors.

    Against the kernel nearest to the patch's middle, every other kernel's logarithm is linear in x
    and y. That ratio factors, and it does not underflow far from the data as the kernels do.
    """
    x, y = (xs.min() + xs.max()) / 2, (ys.min() + ys.max()) / 2
    nearest = centres[:, np.hypot(centres[0] - x, centres[1] - y).argmin()]
    slopes = centres - nearest[:, None]
    at_middle = (np.array([x, y]) - nearest) @ slopes - 0.5 * np.square(slopes).sum(axis=0)
    rises = np.abs(slopes) * [[xs.max() - x], [ys.max() - y]]
    felt = at_middle + rises.sum(axis=0) > _NEGLIGIBLE
    centres, slopes, at_middle, rises = (
        centres[:, felt],
        slopes[:, felt],
        at_middle[felt],
        rises[:, felt],
    )

    if rises.sum(axis=0).max() < _STEEPEST and len(at_middle) * sum(out.shape) < _LARGEST_PATCH:
        across = np.exp(np.outer(slopes[0], xs - x) + at_middle[:, None] / 2)
        up = np.exp(np.outer(ys - y, slopes[1]) + at_middle / 2)
        np.log(up @ across, out=out)
        out -= 0.5 * np.square(xs - nearest[0])
        out -= 0.5 * np.square(ys - nearest[1])[:, None]
    elif out.size * len(at_middle) <= _BLOCK_CELLS // 2 or out.size == 1:
        out[:] = _log_kernel_sum(grid_points(xs, ys), centres).reshape(out.shape)
    elif len(xs) >= len(ys):
        for half in slice(len(xs) // 2), slice(len(xs) // 2, None):
            _fill_patch(xs[half], ys, centres, out[:, half])
    else:
        for half in slice(len(ys) // 2), slice(len(ys) // 2, None):
            _fill_patch(xs, ys[half], centres, out[half])


def _fit(sample: Sample, settings: Settings) -> Kernels:
    overall = class_moments(sample)[2]
    sample, notes = complete_rows(sample)
    sample, more = thinned(sample)
    classes = class_moments(sample)[0]
    variances = np.array([group.squares / np.maximum(group.observed - 1, 1) for group in classes])
    flat = (variances == 0).any(axis=1)
    if flat.any():
        pooled = np.average(variances, axis=0, weights=sample.counts)
        variances[flat] = pooled + RESCUE_SHRINKAGE * (overall - pooled)
        more.append(
            f"A feature is constant within {listed(np.array(sample.classes)[flat].tolist())}, so "
            f"the pooled variances stand in, shrunk by {RESCUE_SHRINKAGE} towards the overall ones."
        )
    factors = sample.counts ** (-1 / (len(sample.features) + 4))
    if settings.bandwidth is None:
        chosen = " to ".join(
            dict.fromkeys(f"{each:.2g}" for each in (factors.min(), factors.max()))
        )
        more.append(f"Scott's rule chose a bandwidth of {chosen} standard deviations.")
    else:
        factors[:] = settings.bandwidth
    bandwidths = factors[:, None] * np.sqrt(variances)
    centres = [group.offsets / h[:, None] for group, h in zip(classes, bandwidths, strict=True)]
    means = np.array([group.mean for group in classes])
    return Kernels(means, bandwidths, centres, sample.features, (*notes, *more))


KERNEL = Family(
    "kernel",
    "Kernel density (Parzen)",
    "A small Gaussian on every training row, so a class can take any smooth shape.",
    ("bandwidth",),
    partial(fit_varying, _fit),
    lambda sample: incomplete_objection(sample.numeric),
    slow=True,
)
