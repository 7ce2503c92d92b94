"""A density family needs one file and one line of the registry. This is such a file."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.stats import laplace

from bdr_workbench.cli import main
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import LIGHT
from bdr_workbench.scenes.views import VIEWS, figure_of
from bdr_workbench.theory.density import Density, Family, ParameterTable
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.masses import interval_masses


@dataclass(frozen=True, eq=False)
class Laplaces(Density):
    centres: np.ndarray  # class × feature; every scale is 1
    features: list

    def log_density(self, points):
        return np.nansum(-np.abs(points - self.centres[:, None]) - np.log(2), axis=2)

    def marginal(self, columns):
        return Laplaces(self.centres[:, list(columns)], [self.features[each] for each in columns])

    def parameters(self, class_index):
        return [ParameterTable("Centre", self.features, ["median"], self.centres[[class_index]].T)]

    def sample(self, class_index, count, generator):
        return generator.laplace(self.centres[class_index], size=(count, len(self.features)))


def fit(sample, settings):
    rows = (sample.points[sample.labels == index] for index in range(len(sample.classes)))
    return Laplaces(np.array([np.nanmedian(own, axis=0) for own in rows]), sample.features)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    family = Family("laplace", "Laplace", "A peak with long tails.", (), fit, lambda sample: None)
    monkeypatch.setitem(FAMILIES, family.name, family)


def test_the_command_line_scores_it_and_finds_its_bayes_risk(write, capsys):
    path = write("x,class\n-0.5,a\n0,a\n0.5,a\n1.5,b\n2,b\n2.5,b")
    assert main(["evaluate", str(path), "--model", "laplace", "--leave-one-out", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    risk = report["model_risk"]
    assert report["errors"] == 0 and risk["standard_error"] < 1e-3
    assert risk["value"] == pytest.approx(laplace.sf(1), abs=4 * risk["standard_error"])


def test_its_masses_between_thresholds_are_integrated():
    masses = interval_masses(Laplaces(np.array([[0.0], [2.0]]), ["x"]), 2, np.array([-1, 0.5, 99]))
    expected = np.diff(laplace([[0], [2]]).cdf([-np.inf, -1, 0.5, 99, np.inf]))
    np.testing.assert_allclose(masses, expected, atol=1e-4)


@pytest.mark.parametrize("features", [["petal length"], ["sepal width", "petal length"]])
def test_every_view_draws_it(controller, features):
    controller.classes.set_model("laplace")
    controller.data.set_features(features)
    if len(features) == 1:
        controller.contrast.start_own_rule()
    analysis = controller.analysis
    names = [name for name, view in VIEWS.items() if not view.objection(analysis)]
    assert {"regions", "profile", "roc"} <= set(names)
    for name in names:
        assert figure_of(analysis, name).draw(Canvas(48, 32, LIGHT)).layers
