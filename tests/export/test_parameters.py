import csv
import json

import numpy as np
import pytest
from scipy.io import loadmat

from bdr_workbench.model.lessons import lessons
from bdr_workbench.theory.families import FAMILIES


def test_json_and_mat_hold_the_estimates_with_all_their_digits(controller, iris, tmp_path):
    controller.loss.type_cell(2, 0, "inf")
    for name in ("rule.json", "rule.mat"):
        controller.export.parameters(tmp_path / name)
    rows = iris[0][iris[1] == 1]
    mean, covariance = rows.mean(axis=0), np.cov(rows.T, bias=True)

    document = json.loads((tmp_path / "rule.json").read_text("utf-8"))
    tables = {
        each["title"]: np.array(each["values"]) for each in document["parameters"]["versicolor"]
    }
    assert tables["Mean μ"][:, 0] == pytest.approx(mean, rel=1e-13)
    assert tables["Covariance Σ"] == pytest.approx(covariance, rel=1e-12)
    assert document["loss"] == [[0, 1, 1], [1, 0, 1], ["inf", 1, 0]]

    variables = loadmat(tmp_path / "rule.mat", simplify_cells=True)
    assert variables["mu"][1] == pytest.approx(mean, rel=1e-13)
    assert variables["Sigma"][:, :, 1] == pytest.approx(covariance, rel=1e-12)
    assert variables["parameters"][1][1].values == pytest.approx(covariance, rel=1e-12)
    assert (variables["classes"][1], variables["loss"][2, 0]) == ("versicolor", np.inf)


def test_latex_shows_names_as_typed(controller, blobs_file, tmp_path):
    controller.open.files([blobs_file([r"\input{x}", "5%_$&", "[a]"])], ask=False)
    controller.export.parameters(tmp_path / "rule.tex")
    text = (tmp_path / "rule.tex").read_text("ascii")
    for name in (r"\textbackslash{}input\{x\}", r"5\%\_\$\&", "{[}a{]}"):
        assert f"\n{name} & $0.3333$ \\\\" in text


@pytest.mark.parametrize("name", [*FAMILIES, *lessons()])
def test_every_family_and_lesson_has_parameters_in_every_format(controller, write, tmp_path, name):
    if name in FAMILIES:
        counts = np.random.default_rng(0).poisson([1, 2], (40, 2))
        lines = [f"{a},{b},{'pq'[n % 2]}" for n, (a, b) in enumerate(counts)]
        controller.open.files([write("\n".join(["a,b,class", *lines]))], ask=False)
        controller.classes.set_model(name)
    else:
        controller.open.lesson(name)
    for suffix in ("json", "mat", "tex"):
        controller.export.parameters(tmp_path / f"rule.{suffix}")
    model = controller.analysis.fitted.family.name
    assert json.loads((tmp_path / "rule.json").read_bytes())["model"] == model
    assert loadmat(tmp_path / "rule.mat", simplify_cells=True)["model"] == model
    assert r"\begin{tabular}" in (tmp_path / "rule.tex").read_text("utf-8")


def test_no_cell_of_a_table_becomes_a_formula(controller, tmp_path):
    controller.export.table([["=1+1", "@x", "a;=2", "−0.5", "-x"]], 1, tmp_path / "table.csv")
    text = (tmp_path / "table.csv").read_text("utf-8-sig")
    assert next(csv.reader([text])) == ["'=1+1", "'@x", "a;=2", "-0.5", "'-x"]
    assert '"a;=2"' in text
