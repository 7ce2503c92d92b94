"""The five Gaussian models: estimation, and what to do about singular estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Family, Sample
from bdr_workbench.theory.moments import Centred, joint_moments, overall_moments
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.settings import Settings

RESCUE_SHRINKAGE = 0.1  # classifies digits two to three times better than a token ridge
_MOST_COVARIANCE_CELLS = 100_000_000


@dataclass(frozen=True)
class Shape:
    """The constraints on the covariances."""

    shared: bool
    correlated: bool = False
    spherical: bool = False
    estimated: bool = True


def fit_gaussians(shape: Shape, sample: Sample, settings: Settings) -> Gaussians:
    with np.errstate(over="ignore", invalid="ignore"):
        classes = [Centred.of(sample.of_class(index)) for index in range(len(sample.classes))]
        overall_mean, overall_variances = overall_moments(classes)
    _refuse_extreme_units(overall_variances, sample)
    informative = overall_variances > 0
    used = np.flatnonzero(informative)
    target = overall_variances[used]
    observed = np.array([group.observed for group in classes])
    means = np.where(observed > 0, [group.mean for group in classes], overall_mean)
    notes = _feature_notes(sample, informative, observed)

    covariances, rescued, unsettled = [], [], False
    everyone = list(range(len(classes)))
    for members in [everyone] if shape.shared else [[index] for index in everyone]:
        groups = [classes[index] for index in members]
        if shape.correlated:
            joint = joint_moments(groups)
            means[members] += joint.shifts
            unsettled |= not joint.converged
            freedom = max(joint.rows - settings.unbiased * len(members), 1)
            estimate = Covariance(joint.covariance * (joint.rows / freedom)).of(used)
        else:
            estimate = Covariance(_variances(shape, groups, used, settings.unbiased))
        if shape.estimated:
            estimate = _with_stand_ins(estimate, observed[members].sum(axis=0)[used] == 0, target)
            estimate, was_singular = _regularised(estimate, shape, settings, target)
            rescued += [sample.classes[index] for index in members] * was_singular
        covariances.append(estimate)

    if rescued:
        notes.append(_rescue_note(rescued, shape))
    if unsettled:
        notes.append(
            "Too many values are missing for the covariance estimate to settle, so it is "
            "approximate. The diagonal model is exact."
        )
    return Gaussians(means, tuple(covariances), informative, sample.features, tuple(notes))


def _variances(shape: Shape, groups: Sequence[Centred], used: Integers, unbiased: bool) -> Floats:
    if not shape.estimated:
        return np.ones(len(used))
    observed = np.array([group.observed[used] for group in groups])
    freedom = (observed - unbiased * (observed > 0)).sum(axis=0)
    squares = np.sum([group.squares[used] for group in groups], axis=0)
    if shape.spherical:
        return np.full(len(used), squares.sum() / max(freedom.sum(), 1))
    return np.asarray(squares / np.maximum(freedom, 1))


def _with_stand_ins(estimate: Covariance, unobserved: np.ndarray, variances: Floats) -> Covariance:
    """Give a feature that the class never shows the variance that it has overall."""
    if not unobserved.any():
        return estimate
    stand_ins = variances * unobserved
    return Covariance(estimate.values + (stand_ins if estimate.independent else np.diag(stand_ins)))


def _regularised(
    estimate: Covariance, shape: Shape, settings: Settings, variances: Floats
) -> tuple[Covariance, bool]:
    """The estimate with the chosen shrinkage, or with enough of it when it would be singular."""
    if shape.spherical and len(variances):
        variances = np.full(len(variances), variances.mean())
    chosen = estimate.shrunk(settings.shrinkage, variances) if settings.shrinkage else estimate
    if chosen.is_singular():
        return estimate.shrunk(RESCUE_SHRINKAGE, variances), True
    return chosen, False


def _rescue_note(classes: Sequence[str], shape: Shape) -> str:
    owners = listed(classes, most=12)
    subject = f"shared by {owners}" if shape.shared else f"of {owners}"
    return (
        f"The covariance {subject} is singular (too few rows, or a constant or repeated feature), "
        f"so it was shrunk by {RESCUE_SHRINKAGE} towards the overall variances."
    )


def _feature_notes(sample: Sample, informative: np.ndarray, observed: Integers) -> list[str]:
    notes = []
    if constant := list(compress(sample.features, ~informative)):
        notes.append(f"Left out because constant over all classes: {listed(constant)}.")
    for name, counts in zip(sample.classes, observed, strict=True):
        if unseen := list(compress(sample.features, informative & (counts == 0))):
            notes.append(
                f"Class “{name}” has no value of {listed(unseen)}; the estimate over all classes "
                "stands in."
            )
    return notes


def _refuse_extreme_units(variances: Floats, sample: Sample) -> None:
    faint = variances < 1e-290
    columns = sample.points[:, faint]
    faint[faint] = np.fmax.reduce(columns, axis=0) > np.fmin.reduce(columns, axis=0)
    if tiny := list(compress(sample.features, faint)):
        raise InputError(
            f"The values of {listed(tiny)} are too small to square. Use smaller units."
        )
    if huge := list(compress(sample.features, ~np.isfinite(variances))):
        raise InputError(f"The values of {listed(huge)} are too large to square. Use larger units.")


def _objection(shape: Shape, sample: Sample) -> str | None:
    matrices = 1 if shape.shared else len(sample.classes)
    features = sum(categories is None for categories in sample.categories)
    if shape.correlated and matrices * features**2 > _MOST_COVARIANCE_CELLS:
        return (
            f"With {features:,} features its covariances would take too much memory. "
            "Choose the diagonal model, or fewer features."
        )
    return None


def _family(name: str, title: str, description: str, shape: Shape) -> Family:
    settings = ("unbiased", "shrinkage") if shape.estimated else ()
    fit, objection = partial(fit_gaussians, shape), partial(_objection, shape)
    return Family(f"gaussian-{name}", f"Gaussian, {title}", description, settings, fit, objection)


_SPHERICAL = Shape(shared=True, spherical=True)
GAUSSIAN_FAMILIES = (
    _family(
        "full",
        "full covariance (QDA)",
        "Each class has its own covariance, so boundaries can curve.",
        Shape(shared=False, correlated=True),
    ),
    _family(
        "shared",
        "shared covariance (LDA)",
        "All classes have one covariance, so boundaries between two classes are straight.",
        Shape(shared=True, correlated=True),
    ),
    _family(
        "diagonal",
        "diagonal (naive Bayes)",
        "Features are independent within each class.",
        Shape(shared=False),
    ),
    _family(
        "spherical", "spherical (σ²I)", "One variance for all features and classes.", _SPHERICAL
    ),
    _family(
        "identity",
        "identity (nearest mean)",
        "Every covariance is the identity: template matching.",
        replace(_SPHERICAL, estimated=False),
    ),
)
