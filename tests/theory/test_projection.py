import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.projection import derived_axes
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.slices import sliced


def sample_of(points, labels):
    return Sample(points, labels, "abc"[: labels.max() + 1], "wxyz", [None] * 4)


def test_the_axes_are_those_of_scikit_learn_in_any_units(iris):
    points, labels = iris
    odd = points * [1e6, 1, 1e-3, 1] + [0, 1e6, 0, 0]
    lda = LinearDiscriminantAnalysis().fit_transform(points, labels)
    for fisher, expected in ((True, lda), (False, PCA(2).fit_transform(scale(points)))):
        axes = derived_axes(sample_of(odd, labels), fisher)
        for ours, theirs in zip(axes.coordinates(odd).T, expected.T, strict=True):
            assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1, abs=1e-9)
        assert axes.basis @ axes.weights == pytest.approx(np.eye(2), abs=1e-9)


@pytest.mark.parametrize("first_row", [0, 50])
def test_fishers_plane_holds_the_class_means(iris, first_row):
    points, labels = iris[0][first_row:], iris[1][first_row:] - first_row // 50
    axes = derived_axes(sample_of(points, labels), fisher=True)
    means = np.array([points[labels == label].mean(axis=0) for label in np.unique(labels)])
    assert axes.centre + axes.coordinates(means) @ axes.basis == pytest.approx(means, abs=1e-6)


@pytest.mark.parametrize("model", ["gaussian-full", "gaussian-diagonal", "nearest-neighbor"])
@pytest.mark.parametrize("origin", [[5, 3, 4, 1], [5, np.nan, 4, 1]])
def test_a_slice_has_the_density_of_the_whole(iris, model, origin):
    density = fit_density(sample_of(*iris), Settings(model))
    basis = np.array([[1, 0, 0.3, -0.2], [0.1, 0, 1, 0.4]])
    points = np.random.default_rng(0).normal(size=(200, 2))
    expected = density.log_density(origin + points @ basis)
    assert sliced(density, np.array(origin), basis).log_density(points) == pytest.approx(
        expected, rel=1e-10
    )


@pytest.mark.parametrize("fisher", [False, True])
def test_rare_pixels_throw_no_row_far_out_when_a_sample_gives_the_axes(fisher, monkeypatch):
    monkeypatch.setattr("bdr_workbench.theory.projection._MOST_CELLS", 0)
    points, labels = load_digits(return_X_y=True)
    generator, names = np.random.default_rng(0), list(map(str, range(164)))
    specks = generator.choice([0, 1, 255], (len(points), 100), p=[0.99, 0.009, 0.001])
    points = np.hstack([points, specks])
    axes = derived_axes(Sample(points, labels, names[:10], names, [None] * 164), fisher)
    reach = np.abs(axes.coordinates(points))
    assert (reach.max(axis=0) < 2 * np.quantile(reach, 0.99, axis=0)).all()
