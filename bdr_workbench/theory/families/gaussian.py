"""The five Gaussian models: estimation, and what to do about singular estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Family, ParameterTable, Sample, Tables
from bdr_workbench.theory.estimation import (
    RESCUE_SHRINKAGE,
    class_moments,
    constant_notes,
    stand_in_notes,
)
from bdr_workbench.theory.moments import Centred, joint_moments
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.typed import build_mixed, mixed_template

MOST_COVARIANCE_CELLS = 100_000_000


@dataclass(frozen=True)
class Shape:
    """The constraints on the covariances."""

    shared: bool
    correlated: bool = False
    spherical: bool = False
    estimated: bool = True


def fit_gaussians(shape: Shape, sample: Sample, settings: Settings) -> Gaussians:
    return estimate_gaussians(shape, sample, settings)[0]


def estimate_gaussians(shape: Shape, sample: Sample, settings: Settings) -> tuple[Gaussians, bool]:
    """The densities, and whether a singular covariance had to be shrunk."""
    classes, overall_mean, overall_variances = class_moments(sample, shape.correlated)
    informative = overall_variances > 0
    used = np.flatnonzero(informative)
    target = overall_variances[used]
    observed = np.array([group.observed for group in classes])
    means = np.where(observed > 0, [group.mean for group in classes], overall_mean)
    notes, lacking = constant_notes(sample, informative), not observed.all()
    if lacking:
        notes += stand_in_notes(sample, informative & (observed == 0))

    covariances, rescued, unsettled = [], [], False
    everyone = list(range(len(classes)))
    for members in [everyone] if shape.shared else [[index] for index in everyone]:
        groups = [classes[index] for index in members]
        if shape.correlated:
            joint = joint_moments(groups)
            means[members[0] : members[-1] + 1] += joint.shifts
            unsettled |= not joint.converged
            freedom = max(joint.rows - settings.unbiased * len(members), 1)
            estimate = Covariance(joint.covariance * (joint.rows / freedom)).of(used)
        else:
            estimate = Covariance(_variances(shape, groups, used, settings.unbiased))
        if shape.estimated and lacking:
            estimate = _with_stand_ins(estimate, observed[members].sum(axis=0)[used] == 0, target)
        if shape.estimated:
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
    density = Gaussians(means, tuple(covariances), informative, sample.features, tuple(notes))
    return density, bool(rescued)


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


def memory_objection(shape: Shape, sample: Sample) -> str | None:
    matrices = 1 if shape.shared else len(sample.classes)
    features = sum(categories is None for categories in sample.categories)
    if shape.correlated and matrices * features**2 > MOST_COVARIANCE_CELLS:
        return (
            f"With {features:,} features its covariances would take too much memory. "
            "Choose the diagonal model, or fewer features."
        )
    return None


def _template(shape: Shape, description: Sample) -> list[list[ParameterTable]]:
    """Unit Gaussians, in a row for one feature and otherwise on a circle."""
    names, count = description.features, len(description.classes)
    means = np.zeros((count, len(names)))
    if len(names) == 1:
        means[:, 0] = 2 * np.arange(count)
    else:
        angles = np.pi * (1.25 + 2 * np.arange(count) / count)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        means[:, :2] = (circle * max(np.sqrt(2), count / 2)).round(1) + 0.0
    spread = ParameterTable("Covariance Σ", names, names, np.eye(len(names)), shape.shared)
    return [
        [ParameterTable("Mean μ", names, ["mean μ"], mean[:, None])]
        + [replace(spread, values=spread.values.copy())] * shape.estimated
        for mean in means
    ]


def _build(shape: Shape, description: Sample, tables: Tables) -> Gaussians:
    size = len(description.features)
    covariances = [
        checked_covariance(shape, name, own[1].values if shape.estimated else np.eye(size))
        for name, own in zip(description.classes, tables, strict=True)
    ]
    return Gaussians(
        np.array([own[0].values[:, 0] for own in tables]),
        tuple(covariances[:1] if shape.shared else covariances),
        np.ones(size, dtype=bool),
        description.features,
    )


def checked_covariance(shape: Shape, name: str | None, matrix: Floats) -> Covariance:
    subject = "The shared covariance" if name is None else f"The covariance of {quoted(name)}"
    variances = np.diagonal(matrix)
    if not (variances > 0).all():
        raise InputError(f"{subject} is not positive definite. Make each variance more than 0.")
    if not np.allclose(matrix, matrix.T, rtol=1e-9, atol=0):
        raise InputError(f"{subject} is not symmetric. Make it the same across its diagonal.")
    if not shape.correlated and np.count_nonzero(matrix) > len(matrix):
        raise InputError(f"{subject} must be diagonal in this model. Make the other cells 0.")
    if shape.spherical and (variances != variances[0]).any():
        raise InputError(f"{subject} must be σ²I in this model. Make its variances equal.")
    covariance = Covariance((matrix + matrix.T) / 2 if shape.correlated else variances)
    if covariance.is_singular():
        raise InputError(
            f"{subject} is not positive definite. Make the variances larger, or the cells off the "
            "diagonal smaller."
        )
    return covariance


def _family(name: str, title: str, description: str) -> Family:
    shape = SHAPES[f"gaussian-{name}"]
    settings = ("unbiased", "shrinkage") if shape.estimated else ()
    template = partial(_template, shape)
    return Family(
        f"gaussian-{name}",
        f"Gaussian, {title}",
        description,
        settings,
        partial(fit_gaussians, shape),
        partial(memory_objection, shape),
        template=partial(mixed_template, template),
        build=partial(build_mixed, template, partial(_build, shape)),
    )


FULL = Shape(shared=False, correlated=True)
SHARED = Shape(shared=True, correlated=True)
SHAPES = {
    "gaussian-full": FULL,
    "gaussian-shared": SHARED,
    "gaussian-diagonal": Shape(shared=False),
    "gaussian-spherical": Shape(shared=True, spherical=True),
    "gaussian-identity": Shape(shared=True, spherical=True, estimated=False),
}
GAUSSIAN_FAMILIES = (
    _family(
        "full",
        "full covariance (QDA)",
        "Each class has its own covariance, so boundaries can curve.",
    ),
    _family(
        "shared",
        "shared covariance (LDA)",
        "All classes have one covariance, so boundaries between two classes are straight.",
    ),
    _family(
        "diagonal",
        "diagonal (naive Bayes)",
        "Features are independent within each class.",
    ),
    _family("spherical", "spherical (σ²I)", "One variance for all features and classes."),
    _family(
        "identity",
        "identity (nearest mean)",
        "Every covariance is the identity: template matching.",
    ),
)
