import pytest

from bdr_workbench.controller import Controller, validating
from bdr_workbench.model import held_out
from bdr_workbench.model.performance import performance_of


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
