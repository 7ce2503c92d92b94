from dataclasses import dataclass

import numpy as np
import pytest
from numpy import inf

from bdr_workbench.theory.grid import DensityGrid
from bdr_workbench.theory.rule import LOG_ZERO, decide, posterior
from tests.theory.samples import IRIS, SPECIES, fit, pixels

COSTS = [[0, 1], [-3, 0, 1, 7], [0, 1, inf], [0, inf], [0, 1e-30, 1, 1e30], [0, 1, 1e300, -1e300]]


def random_rules(random, count):
    for _ in range(count):
        priors = random.choice([0, 1e-300, 1e-12, 0.3, 1, 1], 3)
        priors[random.integers(3)] = 1
        costs = np.array(COSTS[random.integers(len(COSTS))], dtype=float)
        yield priors / priors.sum(), random.choice(costs, (3, random.integers(3, 6)))


@dataclass
class Painted:
    """Log densities given pixel by pixel."""

    logs: np.ndarray
    stepped = slow = True

    def log_density_on_grid(self, xs, ys):
        return self.logs

    def bounds_on_tiles(self, *tiles):
        return None


@pytest.mark.parametrize("model", ["gaussian-full", "gaussian-shared", "gaussian-diagonal"])
@pytest.mark.parametrize(("offset", "reach"), [(0, 0.3), (0, 4), (1e9, 4), (0, 300)])
def test_the_grid_decides_as_the_plain_rule_does_at_every_pixel(model, offset, reach):
    density = fit(model, IRIS[:, 2:] + offset, SPECIES)
    xs = offset + 4.8 + reach * np.linspace(-1, 1, 96)
    ys = offset + 1.6 + reach * np.linspace(-1, 1, 64)
    grid, logs = DensityGrid(density, xs, ys, 3), density.log_density(pixels(xs, ys))
    for priors, loss in random_rules(np.random.default_rng(int(reach)), 80):
        expected = decide(posterior(logs, priors), loss)
        assert (grid.decisions(priors, loss).ravel() == expected).all(), (priors, loss)


@pytest.mark.parametrize("patch", [5, 16])
def test_the_grid_keeps_both_kinds_of_zero_apart(patch):
    random = np.random.default_rng(patch)
    logs = random.choice([-inf, LOG_ZERO, 90 * LOG_ZERO, -900, -1, -1, 0.5], (3, 16, 16))
    logs = logs.repeat(patch, axis=1).repeat(patch, axis=2)[:, :80, :80]
    grid = DensityGrid(Painted(logs), np.arange(80.0), np.arange(80.0), 3)
    for priors, loss in random_rules(random, 150):
        expected = decide(posterior(logs.reshape(3, -1), priors), loss)
        assert (grid.decisions(priors, loss).ravel() == expected).all(), (priors, loss)


@pytest.mark.parametrize("reach", [0.01, 3, 300])
def test_a_gaussians_bounds_hold_for_every_pair_of_classes_at_every_pixel(reach):
    random = np.random.default_rng(0)
    rows = random.normal(size=(150, 2)) @ [[1, 0.9], [0, 0.2]] * 10.0 ** -SPECIES[:, None]
    density, axis = fit("gaussian-full", rows, SPECIES), np.linspace(-reach, reach, 64)
    middles, half = axis.reshape(8, 8).mean(axis=1), (axis[7] - axis[0]) / 2
    bounds = density.bounds_on_tiles(middles, middles, half, half)
    lowest, highest = (each.repeat(8, axis=1).repeat(8, axis=2) for each in bounds)
    logs = density.log_density_on_grid(axis, axis)
    assert (logs[:, None] - logs <= highest[:, None] - lowest).all()


def test_margins_place_a_straight_boundary_between_its_pixels():
    density = fit("gaussian-identity", [(0, 0), (0, 1), (6.6, 0), (6.6, 1)], [0, 0, 1, 1])
    grid = DensityGrid(density, np.arange(8.0), np.arange(8.0), 2)
    sides = np.array([0, 1])
    left, right = grid.margins(np.ones(2) / 2, 1 - np.eye(2), sides + 3, sides, 1 - sides)
    assert 3 + left / (left + right) == pytest.approx(3.3)
