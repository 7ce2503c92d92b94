import runpy

import numpy as np
import pypdfium2
import pytest

from bdr_workbench import BayesClassifier, InputError, load_dataset, make_project
from bdr_workbench.model.view import Window
from bdr_workbench.scenes.views import main_view


def rebuilt(controller, folder):
    """Run the script, check its rule and its figure against the window's, and return its text."""
    controller.export.script(folder / "rule.py")
    controller.export.figure(main_view(controller.analysis), folder / "window.pdf")
    names, analysis = runpy.run_path(str(folder / "rule.py")), controller.analysis
    if len(analysis.dataset.training):
        points, rule = names["data"].X, names["rule"]
        logs = analysis.fitted.density.log_density(analysis.dataset.training.values)
        decisions = [analysis.loss.actions[each] for each in analysis.decide(logs)]
        assert list(map(str, rule.predict(points))) == decisions
        expected = BayesClassifier.of(analysis).predict_proba(points)
        assert rule.predict_proba(points) == pytest.approx(expected, abs=1e-12)
    ours, theirs = (
        pypdfium2.PdfDocument(folder / name)[0].render().to_numpy()
        for name in ("rule-figure.pdf", "window.pdf")
    )
    assert np.array_equal(ours, theirs)
    return (folder / "rule.py").read_text("utf-8")


def test_a_rule_on_a_file_is_rebuilt_from_that_file(controller, iris_file, tmp_path):
    controller.open.files([iris_file])
    controller.data.use_features(["sepal width"], False)
    controller.classes.set_model("gaussian-shared")
    controller.classes.set_option("unbiased", True)
    controller.classes.type_prior("setosa", "0.1")
    controller.loss.add_action("reject", 0.1)
    controller.loss.type_cell(2, 0, "inf")
    controller.view.set_axis(0, "sepal length")
    controller.view.set_show("risk")
    controller.view.set_window(Window((4, 7), (0, 2)))
    controller.export.set_style("risk", preset="column", look="grey", title='"Iris"')
    text = rebuilt(controller, tmp_path)
    assert "load_dataset(" in text and "model='gaussian-shared'" in text
    assert str(tmp_path) not in text and len(text.splitlines()) < 50
    assert not list(tmp_path.glob("*.bdr"))


@pytest.mark.parametrize(
    "names", [["2", "10", "1"], ['"a\nimport os"', "{x}", "'''", "\\"]], ids=["numbers", "code"]
)
def test_class_names_are_only_names(controller, blobs_file, tmp_path, names):
    controller.open.files([blobs_file(names)], ask=False)
    controller.loss.type_cell(0, 1, "40")
    assert "\nimport os" not in rebuilt(controller, tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        lambda controller: controller.open.example("penguins"),
        lambda controller: controller.open.lesson("sigmoid"),
        lambda controller: controller.open.lesson("markov-chain"),
        lambda controller: controller.classes.move("virginica", 0),
        lambda controller: controller.loss.add_action("refer", 0.1),
        lambda controller: controller.classes.rename("setosa", "Iris setosa"),
        lambda controller: controller.classes.type_parameter("virginica", 0, 2, 0, "5"),
        lambda controller: controller.paint.generate("Moons", 60, 0),
        lambda controller: controller.probe.place((3.0, 1.0)),
        lambda controller: controller.view.set_plane("fisher"),
    ],
)
def test_what_lives_only_in_the_project_is_saved_beside_it(controller, iris_file, tmp_path, edit):
    controller.open.files([iris_file])
    edit(controller)
    (tmp_path / "rule.bdr").write_text("something else")
    assert "rule-2.bdr" in rebuilt(controller, tmp_path)
    assert (tmp_path / "rule.bdr").read_text() == "something else"


def test_a_data_file_that_has_changed_since_is_not_relied_on(controller, iris_file, tmp_path):
    controller.open.files([iris_file])
    iris_file.write_text(iris_file.read_text().replace("5.1,", "9.1,"))
    assert "load_project(" in rebuilt(controller, tmp_path)


def test_a_project_needs_a_rule_that_was_fitted_to_its_data(iris_file):
    with pytest.raises(InputError, match="Fit it"):
        make_project(load_dataset(iris_file), BayesClassifier())
