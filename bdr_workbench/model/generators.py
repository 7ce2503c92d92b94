"""Seeded shapes to start painting from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.painting import MOST_PAINTED, Painting, rounded

Shape = Callable[[Integers, np.random.Generator], Floats]  # from labels to points in the plane


def _gaussians(labels: Integers, generator: np.random.Generator) -> Floats:
    centres = 2.2 * _circle(generator.uniform(0, 2 * np.pi) + 2 * np.pi * np.arange(3) / 3)
    mixing = 0.8 * np.eye(2) + generator.uniform(-0.4, 0.4, (3, 2, 2))
    noise = generator.normal(size=(len(labels), 2))
    return np.asarray(centres[labels] + np.einsum("pi,pij->pj", noise, mixing[labels]))


def _rings(labels: Integers, generator: np.random.Generator) -> Floats:
    radii = 1.5 + 1.8 * labels + generator.normal(scale=0.4, size=len(labels))
    return np.asarray(radii[:, None] * _circle(generator.uniform(0, 2 * np.pi, len(labels))))


def _moons(labels: Integers, generator: np.random.Generator) -> Floats:
    arcs = 2.5 * _circle(generator.uniform(0, np.pi, len(labels))) - (1.25, 0.6)
    noise = generator.normal(scale=0.45, size=arcs.shape)
    return np.asarray(arcs * (1 - 2 * labels)[:, None] + noise)


def _xor(labels: Integers, generator: np.random.Generator) -> Floats:
    across = generator.choice([-2.0, 2.0], len(labels))
    corners = np.column_stack([across, across * (1 - 2 * labels)])
    return np.asarray(corners + generator.normal(scale=0.9, size=corners.shape))


def _circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


GENERATORS: dict[str, tuple[Shape, int]] = {
    "Gaussians": (_gaussians, 3),
    "Rings": (_rings, 2),
    "Moons": (_moons, 2),
    "XOR": (_xor, 2),
}


def generated(name: str, count: int, seed: int) -> Painting:
    shape, class_count = GENERATORS[name]
    if not (class_count <= count <= MOST_PAINTED and seed >= 0):
        raise InputError(f"Generate from {class_count} to {MOST_PAINTED:,} points.")
    labels = np.arange(count) % class_count
    points = rounded(shape(labels, np.random.default_rng(seed)), (0.1, 0.1))
    blank = Painting.blank(f"{name} (simulated, seed {seed})", class_count)
    return replace(blank, points=points, labels=labels)
