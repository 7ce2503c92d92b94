"""Steps that several families take when they estimate, and the notes that go with them."""

from collections.abc import Callable, Iterator
from itertools import compress

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, listed, quoted
from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.moments import Centred, overall_moments

RESCUE_SHRINKAGE = 0.1  # classifies digits two to three times better than a token ridge
MOST_ROWS_PER_CLASS = 20_000  # for the families whose cost per row is high


def class_moments(
    sample: Sample, scatter_only: bool = False
) -> tuple[list[Centred], Floats, Floats]:
    """Each class centred, then each feature's mean and variance over all classes."""
    with np.errstate(over="ignore", invalid="ignore"):
        classes = (scatter_only and _summed(sample)) or [
            Centred.of(sample.of_class(index)) for index in range(len(sample.classes))
        ]
        mean, variances = overall_moments(classes)
    if huge := list(compress(sample.features, ~np.isfinite(variances))):
        raise InputError(f"The values of {listed(huge)} are too large to square. Use larger units.")
    faint = variances < 1e-290
    if faint.any():
        columns = sample.points[:, faint]
        faint[faint] = np.fmax.reduce(columns, axis=0) > np.fmin.reduce(columns, axis=0)
    if tiny := list(compress(sample.features, faint)):
        raise InputError(
            f"The values of {listed(tiny)} are too small to square. Use smaller units."
        )
    return classes, mean, variances


def _summed(sample: Sample) -> list[Centred]:
    """Every class's scatter, or nothing where working on a copy is needed or is quicker."""
    points, count = sample.points, len(sample.classes)
    # With few rows per class, the scatters would be larger than the data.
    if not points.flags.forc or len(points) < count * max(points.shape[1], 1000):
        return []
    classes = [Centred.summed(points, np.flatnonzero(sample.labels == j)) for j in range(count)]
    return list(filter(None, classes)) if all(classes) else []


def constant_notes(sample: Sample, informative: Booleans) -> list[str]:
    constant = list(compress(sample.features, ~informative))
    return [f"Left out because constant over all classes: {listed(constant)}."] * bool(constant)


def stand_in_notes(sample: Sample, unobserved: Booleans) -> list[str]:
    """`unobserved` is class × feature."""
    return [
        f"Class {quoted(name)} has no value of {listed(compress(sample.features, lacking))}; the "
        "estimate over all classes stands in."
        for name, lacking in zip(sample.classes, unobserved, strict=True)
        if lacking.any()
    ]


def incomplete_objection(sample: Sample) -> str | None:
    """For a family that can learn from complete rows only."""
    if sample.complete.all():
        return None
    counts = np.bincount(sample.labels[sample.complete], minlength=len(sample.classes))
    if lacking := list(compress(sample.classes, counts == 0)):
        return (
            f"It learns from complete rows, and every row of {listed(lacking)} has a missing "
            "value. Switch off the features that are missing most."
        )
    return None


def complete_rows(sample: Sample) -> tuple[Sample, list[str]]:
    if sample.complete.all():
        return sample, []
    left_out = counted(int((~sample.complete).sum()), "row")
    note = f"{left_out} with missing values had to be left out of the estimate."
    return sample.rows(np.flatnonzero(sample.complete)), [note]


def thinned(sample: Sample) -> tuple[Sample, list[str]]:
    """A seeded choice of rows in each class that has very many."""
    large = sample.counts > MOST_ROWS_PER_CLASS
    if not large.any():
        return sample, []
    generator = np.random.default_rng(0)
    kept = [
        generator.permutation(np.flatnonzero(sample.labels == index))[:MOST_ROWS_PER_CLASS]
        for index in range(len(sample.classes))
    ]
    note = (
        f"The density of {listed(compress(sample.classes, large))} rests on a random "
        f"{MOST_ROWS_PER_CLASS:,} rows of the class."
    )
    return sample.rows(np.sort(np.concatenate(kept))), [note]


def by_observed_features(
    points: Floats, class_count: int, log_density: Callable[[list[int], Floats], Floats]
) -> Floats:
    """Log densities from `log_density(columns, values)`, called for each pattern of gaps."""
    result = np.zeros((class_count, len(points)))
    for rows, columns in _patterns(~np.isnan(points)):
        if len(columns):
            whole = (len(rows), len(columns)) == points.shape
            values = points if whole else points[np.ix_(rows, columns)]
            result[:, slice(None) if whole else rows] = log_density(columns.tolist(), values)
    return result


def _patterns(observed: Booleans) -> Iterator[tuple[Integers, Integers]]:
    if observed.all():
        if len(observed):
            yield np.arange(observed.shape[0]), np.arange(observed.shape[1])
        return
    keys = np.packbits(observed, axis=1)
    order = np.lexsort(keys.T)
    changes = np.flatnonzero((keys[order[1:]] != keys[order[:-1]]).any(axis=1))
    for rows in np.split(order, changes + 1):
        yield rows, np.flatnonzero(observed[rows[0]])


def log_sum(terms: Floats, axis: int) -> Floats:
    """log Σ exp of finite terms, which are overwritten."""
    largest = terms.max(axis=axis, keepdims=True)
    terms -= largest
    np.maximum(terms, -100.0, out=terms)  # adds nothing that shows, and exp is slow to underflow
    return np.asarray(np.log(np.exp(terms, out=terms).sum(axis=axis)) + largest.squeeze(axis))
