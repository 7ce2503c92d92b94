import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from bdr_workbench.controller import Controller, validating
from bdr_workbench.model import held_out
from bdr_workbench.model.folds import plan_of
from bdr_workbench.model.operating import operating_point
from bdr_workbench.model.performance import performance_of, positive_of


@pytest.fixture
def refits(monkeypatch):
    """The model of every refit."""
    models, fit = [], held_out.fit_density
    monkeypatch.setattr(
        held_out, "fit_density", lambda *given: models.append(given[1].model) or fit(*given)
    )
    return models


def test_nothing_is_refitted_until_it_is_looked_at_and_then_only_once(refits, controller):
    controller.classes.set_model("gaussian-shared")
    assert not refits
    for cost in "234":
        controller.loss.type_cell(1, 2, cost)
        controller.classes.type_prior("setosa", f"0.{cost}")
        controller.validation.headline()
    assert refits == ["gaussian-shared"] * 5


def test_the_figures_are_never_those_of_an_earlier_fit(mailbox):
    controller = Controller(post=mailbox.put)
    validation = controller.validation
    for model in ("gaussian-shared", "gaussian-diagonal", "gaussian-identity"):
        controller.classes.set_model(model)
        assert validation.headline().pending and validation.performance is None
    mailbox.deliver_until(lambda: validation.performance)
    assert validation.performance.analysis.fitted is controller.analysis.fitted


def test_with_many_rows_the_last_edit_of_a_drag_arrives_from_the_background(mailbox, monkeypatch):
    monkeypatch.setattr(validating, "_QUICK_SCORE", 0)
    controller = Controller(post=mailbox.put)
    headline = controller.validation.headline
    mailbox.deliver_until(lambda: not headline().pending)
    first = headline().value
    for cost in (2, 3, 50):
        controller.loss.set_cell(1, 2, cost, "drag")
        assert headline().pending and headline().value is first
    mailbox.deliver_until(lambda: not headline().pending)
    assert headline().value.risk == performance_of(controller.analysis).risk != first.risk


def test_rows_stay_together_in_folds_under_another_label(controller):
    controller.open.example("penguins")
    controller.validation.set_fold_by("island")
    controller.data.set_label("sex")
    assert plan_of(controller.analysis).fold_by == "island"
    controller.data.set_label("island")
    assert plan_of(controller.analysis).fold_by is None


def test_the_positive_class_survives_a_new_name(controller):
    controller.validation.set("positive class", positive="setosa")
    controller.classes.rename("setosa", "small")
    assert positive_of(controller.analysis) == 0


def test_a_loss_edit_moves_the_confusion_the_risk_and_the_operating_point_together(
    controller, iris, reference_posteriors
):
    controller.validation.set("method", method="training")
    X, y = iris
    for cost in (1, 40):
        controller.loss.type_cell(2, 1, str(cost))
        loss = np.array([[0, 1, 1], [1, 0, 1], [1, cost, 0]])
        decided = (reference_posteriors(X, y, X) @ loss).argmin(axis=1)
        performance = performance_of(controller.analysis)
        assert np.array_equal(performance.scores.confusion, confusion_matrix(y, decided))
        assert performance.risk == pytest.approx(loss[y, decided].mean())
        rates = [np.mean(decided[rows] == 2) for rows in (y != 2, y == 2)]
        assert operating_point(performance) == pytest.approx(tuple(rates))
