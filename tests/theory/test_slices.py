import numpy as np
import pytest

from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.slices import sliced


@pytest.mark.parametrize("metric", ["euclidean", "standardized", "mahalanobis", "manhattan"])
@pytest.mark.parametrize("axes", [1, 2])
def test_neighbours_on_a_slice_of_many_features_are_those_of_the_whole(metric, axes):
    generator = np.random.default_rng(0)
    points, labels = generator.normal(size=(200, 20)) * np.arange(1, 21), np.arange(200) % 3
    sample = Sample(points, labels, "abc", list(map(str, range(20))), [None] * 20)
    density = fit_density(sample, Settings("nearest-neighbor", k=5, metric=metric))
    basis, places = generator.normal(size=(axes, 20)), generator.normal(0, 5, (500, axes))
    expected = density.log_density(points[0] + places @ basis)
    assert np.array_equal(sliced(density, points[0], basis).log_density(places), expected)
