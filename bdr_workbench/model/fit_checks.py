"""Does the model fit? Each class's training rows beside what its density expects."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.theory.closed_forms import squared_distances

_CURVE_POINTS = 400
_MOST_BARS = 60
_MOST_QUANTILES = 150  # of one class, before its far tail


@dataclass(frozen=True, eq=False)
class Histograms:
    edges: Floats
    heights: Floats  # class × bin, as a density or, for a discrete feature, a probability
    places: Floats
    expected: Floats  # class × place
    discrete: bool


def checked_feature(analysis: Analysis) -> int:
    features, name = list(analysis.data.sample.features), analysis.project.validation.feature
    wishes = (name, analysis.view.axes[0])
    return features.index(
        next((each for each in wishes if each in features), analysis.data.best_axes[0])
    )


def histograms(analysis: Analysis) -> Histograms | None:
    """None when the feature has no values."""
    sample, feature = analysis.data.sample, checked_feature(analysis)
    values, density = sample.points[:, feature], analysis.fitted.density.marginal([feature])
    seen = ~np.isnan(values)
    if not seen.any():
        return None
    low, high, levels = values[seen].min(), values[seen].max(), density.levels(0)
    if levels is not None:
        places = np.union1d(levels[(levels >= low) & (levels <= high)], values[seen])
    discrete = levels is not None and len(places) <= _MOST_BARS
    if discrete:
        half = np.diff(places).min() / 2 if len(places) > 1 else 0.5
        edges = np.concatenate([[low - half], (places[1:] + places[:-1]) / 2, [high + half]])
    else:
        edges = _edges(values[seen], len(sample.classes))
        places = np.linspace(edges[0], edges[-1], _CURVE_POINTS)
    counts = np.array(
        [
            np.histogram(values[seen & (sample.labels == j)], edges)[0]
            for j in range(len(sample.classes))
        ]
    )
    heights = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    expected = np.exp(density.log_density(density.snapped(places[:, None])))
    if levels is not None and not discrete and len(levels) > 1:
        expected /= np.median(np.diff(levels))
    return Histograms(
        edges, heights if discrete else heights / np.diff(edges), places, expected, discrete
    )


def _edges(values: Floats, class_count: int) -> Floats:
    """Bins that hold equally many of the values that a rounded measurement can take."""
    distinct = np.unique(values)
    span = float(distinct[-1] - distinct[0]) or abs(float(distinct[0])) or 1.0
    bars = np.clip(2 * np.sqrt(len(values) * np.sqrt(class_count) / 2), 8, _MOST_BARS)
    grain = np.diff(distinct).min(initial=span)
    width = (
        span / bars
        if grain < span / 1e6 or len(distinct) < 3
        else grain * np.ceil(span / bars / grain)
    )
    start = distinct[0] - min(grain, width) / 2 - width
    return np.asarray(start + width * np.arange(int(span / width) + 4))


def gaussian_objection(analysis: Analysis) -> str | None:
    if analysis.fitted.family.name.startswith("gaussian") and analysis.data.sample.is_numeric.any():
        return None
    return "Mahalanobis distances need a Gaussian model of numeric features."


def distance_quantiles(analysis: Analysis) -> list[Floats]:
    """For each class, row × (the χ quantile, its Mahalanobis distance), over its complete rows."""
    from scipy.special import gammaincinv

    sample = analysis.data.sample.numeric
    density = analysis.fitted.density.marginal(
        np.flatnonzero(analysis.data.sample.is_numeric).tolist()
    )
    pairs: list[Floats] = []
    for index in range(len(sample.classes)):
        points, shape = (
            sample.points[sample.complete & (sample.labels == index)],
            density.ellipsoid(index),
        )
        freedom = np.count_nonzero(np.diag(shape[1])) if shape else 0
        if not (shape and freedom and len(points)):
            pairs.append(np.empty((0, 2)))
            continue
        squares = np.sort(squared_distances(points, shape[0][None], shape[1][None])[0])
        count = len(squares)
        even = np.linspace(0, count - 1, _MOST_QUANTILES)
        ranks = np.unique(np.append(even, count - np.geomspace(1, count, 60)).round().astype(int))
        expected = 2 * gammaincinv(freedom / 2, (ranks + 0.5) / count)
        pairs.append(np.sqrt(np.column_stack([expected, squares[ranks]])))
    return pairs
