"""Time fits, posteriors and regions beside scikit-learn: python -m tests.benchmarks.numerics

Add a word, such as kernel, to run only the cases whose name holds it. The two sides take turns,
and the ratio is of their medians; above 1, the workbench is faster.
"""

import statistics
import sys
import time
from functools import partial

import numpy as np
from scipy import stats
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer

from bdr_workbench import BayesClassifier
from bdr_workbench.theory.density import grid_points
from bdr_workbench.theory.grid import DensityGrid

SECONDS_PER_CASE = 2


def blobs(rows, features, classes=3):
    random = np.random.default_rng(0)
    labels = np.arange(rows) % classes
    return random.normal(size=(rows, features)) + random.normal(0, 2, (classes, features))[
        labels
    ], labels


def counts(rows, features, most):
    points, labels = blobs(rows, features)
    return np.clip(np.rint(points + most / 2), 0, most), labels


class PerClass:
    """A classifier from one density estimator per class."""

    def __init__(self, make):
        self.make = make

    def fit(self, points, labels):
        self.densities = [self.make().fit(points[labels == j]) for j in np.unique(labels)]
        return self

    def predict_proba(self, points):
        return softmax([density.score_samples(points) for density in self.densities], axis=0).T


class ScipyRates:
    """scikit-learn has no exponential or Poisson classes, so scipy.stats stands in."""

    def __init__(self, log_density):
        self.log_density = log_density

    def fit(self, points):
        self.means = points.mean(axis=0)
        return self

    def score_samples(self, points):
        return self.log_density(points, self.means).sum(axis=1)


def posteriors(make_data, ours, *rivals):
    points, labels = make_data()
    return [
        lambda rule=rule: rule.fit(points, labels).predict_proba(points) for rule in (ours, *rivals)
    ], 1


def regions(make_data, ours, rival, stride=1):
    """A very slow rival gets every `stride`-th pixel, and its time is scaled up."""
    points, labels = make_data()
    xs, ys = map(np.linspace, points.min(axis=0) - 1, points.max(axis=0) + 1, (1000, 800))
    density, priors = ours.fit(points, labels).density_, ours.priors_
    pixels = grid_points(xs, ys)[::stride]
    rival.fit(points, labels)
    return [
        lambda: DensityGrid(density, xs, ys, len(priors)).decisions(priors, ours.loss_),
        lambda: rival.predict_proba(pixels),
    ], stride


def cases():
    qda = [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")]
    kernel = PerClass(partial(KernelDensity, bandwidth=0.26, rtol=1e-4))
    for shape in (
        (150, 4),
        (10**4, 2),
        (10**6, 2),
        (10**5, 10),
        (10**6, 10),
        (2000, 64),
        (10**5, 64),
        (6000, 784),
    ):
        yield (
            "gaussian-full {:,} × {}".format(*shape),
            partial(posteriors, partial(blobs, *shape), BayesClassifier(), *qda),
        )

    gaps = partial(PerClass, partial(ScipyRates, lambda x, mean: stats.expon.logpdf(x, 0, mean)))
    binned = make_pipeline(
        KBinsDiscretizer(20, encode="ordinal", strategy="uniform"), CategoricalNB()
    )
    for model, settings, make_data, rival in [
        (
            "gaussian-shared",
            {},
            partial(blobs, 10**5, 10),
            LinearDiscriminantAnalysis(solver="lsqr"),
        ),
        ("gaussian-diagonal", {}, partial(blobs, 10**5, 10), GaussianNB()),
        ("exponential", {}, partial(counts, 10**5, 10, 20), gaps()),
        (
            "poisson",
            {},
            partial(counts, 10**5, 10, 20),
            PerClass(partial(ScipyRates, stats.poisson.logpmf)),
        ),
        ("categorical", {}, partial(counts, 10**5, 10, 5), CategoricalNB()),
        ("categorical", {}, partial(counts, 5000, 600, 1), BernoulliNB()),
        ("joint-table", {}, partial(counts, 10**5, 4, 5), CategoricalNB()),
        ("histogram", {"bins": 20}, partial(blobs, 10**5, 10), binned),
        ("kernel", {}, partial(blobs, 10**4, 2), kernel),
        ("kernel", {}, partial(blobs, 3000, 20), kernel),
        (
            "mixture",
            {"components": 3},
            partial(blobs, 30_000, 4),
            PerClass(partial(GaussianMixture, 3, random_state=0)),
        ),
        ("nearest-neighbor", {"k": 5}, partial(blobs, 10**5, 3), KNeighborsClassifier(n_jobs=-1)),
        ("nearest-neighbor", {"k": 5}, partial(blobs, 5000, 784), KNeighborsClassifier(n_jobs=-1)),
    ]:
        yield (
            "{} {:,} × {}".format(model, *make_data.args),
            partial(posteriors, make_data, BayesClassifier(model, **settings), rival),
        )

    plane = partial(blobs, 10**4, 2)
    for classes in 3, 10:
        yield (
            f"regions, gaussian-full, {classes} classes",
            partial(regions, partial(plane, classes), BayesClassifier(), qda[0]),
        )
    yield "regions, kernel", partial(regions, plane, BayesClassifier("kernel"), kernel, 199)
    for k in 1, 15:
        ours, rival = BayesClassifier("nearest-neighbor", k=k), KNeighborsClassifier(k, n_jobs=-1)
        yield f"regions, nearest-neighbor, k = {k}", partial(regions, plane, ours, rival)
    mixture = PerClass(partial(GaussianMixture, 3, random_state=0))
    yield (
        "regions, mixture",
        partial(regions, plane, BayesClassifier("mixture", components=3), mixture),
    )
    yield "regions, histogram", partial(regions, plane, BayesClassifier("histogram"), binned)


def medians(runs):
    times, deadline = [[] for _ in runs], time.perf_counter() + SECONDS_PER_CASE
    while len(times[0]) < 3 or (time.perf_counter() < deadline and len(times[0]) < 50):
        for run, own in zip(runs, times, strict=True):
            start = time.perf_counter()
            run()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def main():
    print(f"{'case':42}{'ours, ms':>10}{'theirs, ms':>12}{'ratio':>8}")
    for name, prepare in cases():
        if all(word in name for word in sys.argv[1:]):
            runs, scale = prepare()
            ours, *rivals = medians(runs)
            theirs = scale * min(rivals)
            print(
                f"{name:42}{ours * 1e3:10.1f}{theirs * 1e3:12.1f}{theirs / ours:8.1f}", flush=True
            )


if __name__ == "__main__":
    main()
