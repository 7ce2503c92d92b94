"""The model's own risk, against theory and independent integrals."""

from itertools import product

import numpy as np
import pytest
from numpy import inf
from scipy import integrate, optimize, stats

from bdr_workbench.theory.coding import Coding
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.families.exponential import Exponentials
from bdr_workbench.theory.families.gaussian import SHAPES
from bdr_workbench.theory.families.poisson import Poissons
from bdr_workbench.theory.model_risk import RiskModel, gaussian_separation, interval_masses
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.tables import IndependentTables
from tests.theory.samples import IRIS, SPECIES, fit

EVEN = np.array([0.5, 0.5])
INTEGRABLE = [
    *SHAPES,
    "exponential",
    "poisson",
    "categorical",
    "joint-table",
    "histogram",
    "kernel",
    "mixture",
]
NORMALISED = [name for name in FAMILIES if name != "nearest-neighbor"]
ASYMMETRIC = np.array([[0, 1, 4, 0.3], [2, -0.1, 1, 0.3], [1, 3, 0, 0.4]])
UNEVEN = np.array([0.2, 0.3, 0.5])


def gaussians(means, covariances):
    means = np.array(means, dtype=float).reshape(len(means), -1)
    factored = tuple(Covariance(np.atleast_1d(np.array(each, float))) for each in covariances)
    return Gaussians(means, factored, np.ones(means.shape[1], bool), ["x"] * means.shape[1])


def coin(*heads):
    coding = Coding(["x"], [np.arange(2.0)], [None])
    return IndependentTables(coding, np.array([[1 - p, p] for p in heads]), typed=True)


def risk(density, priors=EVEN, loss=None, draws=1):
    priors = np.array(priors, dtype=float)
    loss = 1 - np.eye(len(priors)) if loss is None else np.array(loss, dtype=float)
    features = density.sample(0, 1, np.random.default_rng(0)).shape[1]
    found = RiskModel(density, features, len(priors), draws).risk(priors, loss)
    np.testing.assert_allclose(found.confusion.sum(axis=1), 1, rtol=1e-9)
    return found


def exactly(value):
    return pytest.approx(value, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("density", "priors", "draws", "error"),
    [
        (gaussians([[0, 0], [3, 1]], [[[2, 0.5], [0.5, 1]]]), [0.7, 0.3], 1, 0.12515582),
        (gaussians([[3, 6], [3, -2]], [np.diag([0.5, 2]), np.diag([2, 2])]), EVEN, 1, 0.00207316),
        (gaussians(np.zeros((2, 10)), [np.eye(10), 4 * np.eye(10)]), EVEN, 1, 0.06615537),
        (gaussians([0, 0], [1, 4]), EVEN, 10, 0.06615537),
        (Exponentials(np.array([[1.0], [2]]), ["x"]), EVEN, 1, 0.375),
        (Exponentials(np.array([[1.0], [2]]), ["x"]), EVEN, 10, 0.13933611),
        (Exponentials(np.array([[1.0], [2]]), ["x"]), [0.8, 0.2], 10, 0.11108070),
        (coin(0.6, 0.1), EVEN, 1, 0.25),
    ],
)
def test_worked_bayes_errors(density, priors, draws, error):
    found = risk(density, priors, draws=draws)
    assert (found.value, found.standard_error) == (pytest.approx(error, abs=6e-9), 0)


@pytest.mark.parametrize("apart", [1e-6, 0.1, 3, 20, 70])
def test_far_tails(apart):
    error = stats.norm.sf(apart / 2)
    assert risk(gaussians([[0, 0], [apart, 0]], [[1, 1]])).value == exactly(error)
    assert risk(gaussians([0, apart, 2 * apart], [1]), [1 / 3] * 3).value == exactly(4 / 3 * error)


@pytest.mark.parametrize("seed", range(25))
def test_two_spherical_gaussians_follow_the_noncentral_chi_square(seed):
    generator = np.random.default_rng(seed)
    size, variance = generator.choice([1, 2, 3, 40]), 1 + 10 ** generator.uniform(-1, 4)
    mean = generator.normal(size=size) * generator.uniform(0, 10) * np.sqrt(variance / size)
    cost, mixing = 10 ** generator.uniform(-1, 6), generator.normal(size=(size, size))
    # Class 0 is decided inside a ball, and no linear map changes the risk.
    centre = -mean / (variance - 1)
    level = size * np.log(variance) + 2 * np.log(cost) + mean @ mean / (variance - 1)
    radius = max(level, 0) * variance / (variance - 1)
    missed = stats.ncx2.sf(radius, size, centre @ centre)
    taken = stats.ncx2.cdf(radius / variance, size, np.square(mean - centre).sum() / variance)
    square = mixing @ mixing.T
    found = risk(
        gaussians([0 * mean, mixing @ mean], [square, variance * square]), loss=[[0, cost], [1, 0]]
    )
    assert [found.confusion[0, 1], found.confusion[1, 0]] == exactly([missed, taken])


@pytest.mark.parametrize("seed", range(25))
def test_two_gaussians_with_a_saddle_or_a_parabola_between_them(seed):
    generator = np.random.default_rng(seed)
    (a, b), wide = generator.normal(size=2) * generator.choice([0, 1, 5]), generator.uniform(1.5, 9)
    other = generator.choice([1, 1 + 1e-9, 1.01, 0.9, 0.3])

    def inside(y, mean, deviation):
        """The mass of the stretch of x in which class 0 is decided."""
        rest = (y - b) ** 2 / other - y**2 + np.log(other * wide)
        half = np.sqrt(max(rest + a**2 / (wide - 1), 0) * wide / (wide - 1))
        ends = (np.array([-half, half]) - a / (wide - 1) - mean) / deviation
        return np.diff(stats.norm.cdf(ends if mean > 0 else -ends[::-1]))[0]

    def weighted(z):
        return inside(b + z * np.sqrt(other), a, np.sqrt(wide)) * np.exp(-z * z / 2)

    kinks = np.roots(
        [1 / other - 1, -2 * b / other, b**2 / other + np.log(other * wide) + a**2 / (wide - 1)]
    )
    kinks = ((kinks.real - b) / np.sqrt(other)).clip(-19, 19)
    taken = integrate.quad(weighted, -20, 20, points=kinks, epsabs=0, epsrel=1e-9)[0]
    found = risk(gaussians([[0, 0], [a, b]], [[1, 1], [wide, other]]))
    assert found.confusion[1, 0] == exactly(taken / np.sqrt(2 * np.pi))


def test_a_reject_option_between_two_gaussians():
    found = risk(gaussians([[0, 0], [2, 0]], [[1, 1]]), loss=[[0, 1, 0.1], [1, 0, 0.1]])
    right, wrong = stats.norm.cdf(1 - np.log(9) / 2), stats.norm.sf(1 + np.log(9) / 2)
    assert found.confusion[0] == exactly([right, wrong, 1 - right - wrong])


@pytest.mark.parametrize("model", INTEGRABLE)
def test_one_feature_is_exact_where_the_integral_is_known(model):
    discrete = FAMILIES[model].discrete
    values = np.rint(IRIS[:, 0] * 2) if discrete else IRIS[:, 0]
    density = fit(model, np.column_stack([values]), SPECIES, components=2, bins=8)
    places, width = (np.arange(200.0), 1) if discrete else (np.arange(4.3, 200, 5e-5), 5e-5)
    if not discrete:
        places = (
            np.concatenate([np.arange(-4, 4.3 - width / 2, width), places[places < 16]]) + width / 2
        )
    if FAMILIES[model].tabular:
        places = np.unique(values)
    if model == "exponential":
        places, width = (np.arange(400_000) + 0.5) * 5e-4, 5e-4
    masses = np.exp(density.log_density(places[:, None])) * width
    found = risk(density, UNEVEN, ASYMMETRIC)
    assert found.standard_error == 0
    assert found.value == pytest.approx(
        (ASYMMETRIC.T * UNEVEN @ masses).min(axis=0).sum(), rel=1e-6
    )

    edges = np.array([-1.0, 5, 5, 6.5, 12])
    intervals = np.searchsorted(edges, places, side="right")
    expected = [np.bincount(intervals, own, 6) for own in masses]
    np.testing.assert_allclose(interval_masses(density, 3, edges), expected, atol=1e-7)
    np.testing.assert_allclose(interval_masses(density, 3, np.empty(0)), 1)


def test_interval_masses_keep_their_digits_in_the_tails():
    edges, rate = np.array([30.0, 31]), np.array([[2.0]])
    for density, beyond in [
        (gaussians([0], [1]), stats.norm.sf(edges)),
        (Exponentials(rate, ["x"]).of_mean(3), stats.gamma.sf(edges, 3, scale=1 / 6)),
        (Poissons(rate, ["x"]).of_mean(3), stats.poisson.sf(3 * edges - 1, 6)),
    ]:
        assert interval_masses(density, 1, edges)[0] == exactly([1, -np.diff(beyond)[0], beyond[1]])


def test_a_narrow_class_is_found_inside_wide_ones():
    found = risk(gaussians([0, 0, 1e3], [1, 1e-12, 1]), [0.5, 0.5, 0])
    edge = np.sqrt(np.log(1e12) / (1e12 - 1))
    assert found.value == exactly(stats.norm.cdf(edge) - 0.5 + stats.norm.sf(edge * 1e6))


def test_several_discrete_draws():
    heads = np.arange(41)
    masses = stats.binom.pmf(heads, 40, [[0.6], [0.1]])
    assert risk(coin(0.6, 0.1), draws=40).value == exactly(masses.min(axis=0).sum() / 2)
    table = fit("joint-table", np.rint(IRIS[:, :2] / 2), SPECIES)
    cells = table.probabilities.reshape(3, -1)
    triples = np.array([a * b * c for a, b, c in product(cells.T, repeat=3)])
    expected = (triples * UNEVEN @ ASYMMETRIC).min(axis=1).sum()
    assert risk(table, UNEVEN, ASYMMETRIC, draws=3).value == exactly(expected)


def test_two_counts():
    rates, counts = np.array([[1.0, 20], [3, 50]]), np.arange(200)
    masses = [np.outer(*stats.poisson.pmf(counts, 2 * own[:, None])) for own in rates]
    assert risk(Poissons(rates, ["x", "y"]), draws=2).value == exactly(
        np.minimum(*masses).sum() / 2
    )


@pytest.mark.parametrize("draws", [1, 2])
@pytest.mark.parametrize("model", NORMALISED)
def test_every_family_agrees_with_plain_simulation(model, draws):
    generator = np.random.default_rng(0)
    columns = [np.rint(IRIS[:, :2] * 3), np.ones(150), generator.integers(2 + SPECIES)]
    density = fit(
        model, np.column_stack(columns), SPECIES, [None] * 3 + [list("abcd")], components=2
    )
    losses = []
    for index in range(3):
        logs = sum(
            density.log_density(density.sample(index, 20_000, generator)) for _ in range(draws)
        )
        risks = ASYMMETRIC.T * UNEVEN @ np.exp(logs - logs.max(axis=0))
        losses.append(UNEVEN[index] * ASYMMETRIC[index, risks.argmin(axis=0)])
    found, error = (
        risk(density, UNEVEN, ASYMMETRIC, draws),
        np.sqrt(np.var(losses, axis=1).sum() / 20_000),
    )
    assert found.value == pytest.approx(
        np.sum(losses) / 20_000, abs=4 * np.hypot(error, found.standard_error)
    )
    assert risk(density, UNEVEN, draws=draws).standard_error < 5e-4


@pytest.mark.parametrize("size", [2, 30])
def test_a_simulation_knows_its_error_and_forgets_earlier_questions(size):
    density = gaussians(np.outer([0, 1, 2], np.full(size, size**-0.5)), [np.ones(size)])
    found, model = risk(density, [1 / 3] * 3), RiskModel(density, size, 3)
    assert 0 < found.standard_error < 5e-4
    assert found.value == pytest.approx(4 / 3 * stats.norm.sf(0.5), abs=4 * found.standard_error)
    model.risk(UNEVEN, ASYMMETRIC)
    assert model.risk(np.full(3, 1 / 3), 1 - np.eye(3)).value == found.value


@pytest.mark.parametrize(
    "density",
    [
        gaussians([0, 200], [1]),
        Poissons(np.array([[1.0], [5e3]]), ["x"]),
        coin(0.6, 0.1),
        fit("kernel", IRIS[:100], SPECIES[:100]),
    ],
)
def test_infinite_losses_and_zero_priors(density):
    snake = [[0, inf], [10, 0]]
    assert risk(density, [0.1, 0.9], snake).value == exactly(9)
    assert risk(density, [0, 1], snake).value == 0
    assert risk(density, loss=[[0, inf], [inf, 0]]).value == inf
    assert risk(density, loss=[[0, inf, 2], [inf, 0, 2]]).value == exactly(2)


def test_a_typed_zero_makes_an_infinite_loss_avoidable():
    assert risk(coin(0, 0.6), loss=[[0, inf], [10, 0]]).value == exactly(2)
    assert risk(coin(0, 1), loss=[[0, inf], [inf, 0]], draws=3).value == 0


def test_classes_that_nothing_tells_apart():
    for density in gaussians([[1, 2]] * 2, [[3, 4]] * 2), fit("kernel", np.ones(4), [0, 0, 1, 1]):
        assert risk(density).confusion.tolist() == [[1, 0], [1, 0]]
        assert risk(density, [0.3, 0.7], draws=2).value == exactly(0.3)


def test_neighbours_have_no_model_risk():
    assert RiskModel(fit("nearest-neighbor", IRIS, SPECIES), 4, 3).risk(UNEVEN, ASYMMETRIC) is None


def test_bounds_for_two_gaussians():
    density, priors = fit("gaussian-full", IRIS[50:], SPECIES[:100]), np.array([0.3, 0.7])
    (first, a), (second, b) = density.ellipsoid(0), density.ellipsoid(1)

    def bound(s):
        blend, offset = s * a + (1 - s) * b, first - second
        volumes = np.linalg.det(blend) / np.linalg.det(a) ** s / np.linalg.det(b) ** (1 - s)
        exponent = s * (1 - s) / 2 * offset @ np.linalg.solve(blend, offset)
        return 0.3 ** (1 - s) * 0.7**s * np.exp(-exponent) / np.sqrt(volumes)

    found = gaussian_separation(density, priors)
    assert found.d_prime**2 == exactly(
        (first - second) @ np.linalg.solve((a + b) / 2, first - second)
    )
    assert found.bhattacharyya == exactly(bound(0.5))
    assert found.chernoff == exactly(optimize.minimize_scalar(bound, bounds=(0, 1)).fun)
    assert risk(density, priors).value < found.chernoff < found.bhattacharyya
    assert gaussian_separation(fit("gaussian-full", IRIS, SPECIES), UNEVEN) is None
