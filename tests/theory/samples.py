"""Samples and shorthands that the theory's tests share."""

import numpy as np
from sklearn.datasets import load_iris

from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import decide_many, posterior
from bdr_workbench.theory.settings import Settings

IRIS, SPECIES = load_iris(return_X_y=True)


def sample_of(points, labels, categories=None):
    points = np.array(points, dtype=float).reshape(len(labels), -1)
    features = [f"x{index}" for index in range(points.shape[1])]
    classes = [f"c{index}" for index in range(max(labels) + 1)]
    return Sample(
        points, np.asarray(labels), classes, features, categories or [None] * len(features)
    )


def described(class_count, categories):
    """Classes and features with no rows."""
    features = [f"x{index}" for index in range(len(categories))]
    classes = [f"c{index}" for index in range(class_count)]
    return Sample(np.empty((0, len(features))), np.empty(0, int), classes, features, categories)


def fit(model, points, labels, categories=None, **settings):
    return fit_density(sample_of(points, labels, categories), Settings(model, **settings))


def beliefs(density, points, priors=None):
    logs = density.log_density(np.array(points, dtype=float))
    equal = np.full(len(logs), 1 / len(logs))
    return posterior(logs, equal if priors is None else np.array(priors))


def likeliest(density, points):
    logs = density.log_density(np.array(points, dtype=float))
    return decide_many(logs, np.full(len(logs), 1 / len(logs)), 1 - np.eye(len(logs)))[0]


def pixels(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
