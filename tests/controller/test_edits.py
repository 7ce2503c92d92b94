from math import inf

import numpy as np
import pytest

from bdr_workbench.controller import history
from bdr_workbench.controller.loss_edits import stepped
from bdr_workbench.errors import InputError
from bdr_workbench.model.view import Window

EDITS = {
    "loss": lambda c: c.loss.type_cell(2, 1, "20"),
    "paste": lambda c: c.loss.paste(1, 1, "2\t3\n4\t5"),
    "preset": lambda c: c.loss.apply_preset("ordinal"),
    "action": lambda c: c.loss.add_action(),
    "prior": lambda c: c.classes.type_prior("setosa", "0.9"),
    "prior mode": lambda c: c.classes.set_prior_mode("equal"),
    "model": lambda c: c.classes.set_model("gaussian-identity"),
    "unbiased": lambda c: c.classes.set_option("unbiased", True),
    "shrinkage": lambda c: c.classes.set_option("shrinkage", "0,5"),
    "class off": lambda c: c.classes.use("setosa", False),
    "class order": lambda c: c.classes.move("setosa", 2),
    "features": lambda c: c.data.use_features(["petal width"], False),
    "axes": lambda c: c.view.set_axis(1, None),
    "section": lambda c: c.view.set_section((1, 1), (2, 2)),
    "example": lambda c: c.open.example("wine"),
}


def confusion(controller):
    return controller.results.whole.scores.confusion.tolist()


@pytest.mark.parametrize("name", EDITS)
def test_every_edit_is_one_step_of_undo_and_redo(controller, name):
    before = controller.project, confusion(controller)
    EDITS[name](controller)
    after = controller.project, confusion(controller)
    assert after[0] != before[0]
    controller.undo()
    assert (controller.project, confusion(controller)) == before
    controller.redo()
    assert (controller.project, confusion(controller)) == after


@pytest.mark.parametrize("name", ["loss", "paste", "preset", "action", "prior", "prior mode"])
def test_a_loss_or_prior_edit_evaluates_no_density(controller, name, monkeypatch):
    fitted, grid = controller.analysis.fitted, controller.analysis.plane.grid
    window = controller.analysis.window
    before = grid(window, 64, 64)
    monkeypatch.setattr(type(fitted.density), "log_density", lambda *_: pytest.fail("evaluated"))
    EDITS[name](controller)
    assert controller.analysis.fitted is fitted
    assert controller.analysis.plane.grid(window, 64, 64) is before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda c: c.loss.type_cell(0, 1, "high"), "“high” is not a number"),
        (lambda c: c.loss.paste(2, 2, "1\t2\n3\t4"), "does not fit"),
        (lambda c: c.loss.paste(0, 0, "1\tx"), "Row 1, column 2"),
        (lambda c: c.loss.add_action("setosa"), "already a class"),
        (lambda c: c.classes.type_prior("setosa", "-1"), "from 0 to 1"),
        (lambda c: c.classes.set_option("shrinkage", "2"), "from 0 to 1"),
        (lambda c: c.data.set_features([]), "no feature"),
        (lambda c: c.open.text(" "), "no text"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(controller, edit, cause):
    before = controller.history, controller.analysis
    with pytest.raises(InputError, match=cause):
        edit(controller)
    assert (controller.history, controller.analysis) == before


def test_the_last_two_classes_cannot_be_switched_off(controller):
    controller.classes.use("setosa", False)
    with pytest.raises(InputError, match="at least two classes"):
        controller.classes.use("virginica", False)
    assert controller.analysis.classes == ("versicolor", "virginica")


def test_priors_that_would_all_be_zero_are_refused(controller):
    controller.classes.set_prior("setosa", 1.0)
    with pytest.raises(InputError, match="priors are all zero"):
        controller.classes.use("setosa", False)
    assert controller.analysis.priors.tolist() == [1, 0, 0]


def test_a_loss_row_is_the_true_class(controller):
    controller.loss.type_cell(2, 1, "20")
    assert confusion(controller) == [[50, 0, 0], [0, 44, 6], [0, 0, 50]]
    controller.loss.transpose()
    assert controller.analysis.loss.cells == ((0, 1, 1), (1, 0, 20), (1, 1, 0))


def test_losses_and_priors_stay_with_their_classes(controller):
    controller.loss.type_cell(2, 1, "20")
    controller.loss.type_cell(0, 2, "7")
    controller.classes.type_prior("setosa", "0.5")
    controller.classes.type_prior("versicolor", "0.4")
    controller.classes.use("setosa", False)
    controller.classes.move("virginica", 0)
    assert controller.analysis.loss.cells == ((0, 20), (1, 0))
    assert controller.analysis.priors == pytest.approx([0.2, 0.8])
    controller.classes.use("setosa", True)
    assert controller.analysis.loss.cells == ((0, 1, 20), (7, 0, 1), (1, 1, 0))
    assert controller.analysis.priors == pytest.approx([0.1, 0.5, 0.4])


def test_typing_each_prior_in_turn_gives_those_priors(controller):
    for priors in (["0.2", "0.3", "0.5"], ["0.7", "0.2", "0.1"], ["0", "0", "1"]):
        for name, text in zip(controller.analysis.classes, priors, strict=True):
            controller.classes.type_prior(name, text)
        assert controller.analysis.priors == pytest.approx([float(text) for text in priors])


def test_the_balanced_preset_makes_risk_the_mean_error_rate(controller):
    controller.open.example("breast-cancer")
    controller.loss.apply_preset("balanced")
    counts = np.array(confusion(controller))
    assert controller.results.whole.scores.risk == pytest.approx(
        1 - np.mean(np.diag(counts) / counts.sum(1))
    )


def test_an_extra_action_is_added_renamed_and_removed(controller):
    controller.loss.add_action()
    assert controller.analysis.loss.values[:, 3].tolist() == [0.3] * 3
    controller.loss.rename_action("reject", "refer")
    controller.loss.paste(0, 3, "0.7\n0.7\n0.7")
    assert controller.analysis.unused_actions == ("refer",)  # a blind guess risks only 2/3
    controller.loss.remove_action("refer")
    assert controller.analysis.loss.actions == controller.analysis.classes


def test_a_loss_survives_a_file(controller, tmp_path):
    controller.loss.add_action("refer", 0.25)
    controller.loss.type_cell(2, 0, "∞")
    saved = controller.analysis.loss
    controller.loss.save(tmp_path / "loss.csv")
    controller.open.example("iris")
    controller.loss.load(tmp_path / "loss.csv")
    assert controller.analysis.loss == saved


def test_a_gesture_is_one_step_and_can_be_abandoned(controller):
    first, second = object(), object()
    for value in (2, 3, 4):
        controller.loss.set_cell(0, 1, value, first)
    controller.loss.set_cell(0, 1, 9, second)
    controller.abandon(second)
    assert controller.analysis.loss.cells[0][1] == 4
    assert (len(controller.history.past), controller.history.future) == (1, ())


def test_looking_around_is_no_edit_and_outlasts_undo(controller):
    controller.loss.type_cell(0, 1, "3")
    controller.undo()
    controller.view.set_window(Window((2, 3), (1, 2)))
    controller.redo()
    assert controller.analysis.loss.cells[0][1] == 3
    assert controller.analysis.window == Window((2, 3), (1, 2))
    controller.view.set_axis(0, "sepal length")
    assert controller.analysis.window == controller.analysis.plane.home


def test_history_drops_old_tables_past_its_size(controller, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 30_000)
    for _ in range(4):
        controller.open.example("wine")  # 178 × 14 × 8 bytes = 19,936
    assert len(controller.history.past) == 1


@pytest.mark.parametrize(
    ("value", "steps", "result"),
    [(1, 1, 1.1), (1, -1, 0.95), (0, 1, 0.01), (0.01, -5, 0), (3, 2, 3.5), (10, -1, 9.75),
     (1.234, 1, 1.3), (inf, 1, inf), (inf, -1, 1000), (-1, 1, -0.95)],
)  # fmt: skip
def test_scrubbing_climbs_a_ladder_of_round_values(value, steps, result):
    assert stepped(value, steps) == result


def test_a_variance_is_typed_in_a_column_where_a_diagonal_is_too_large_to_show(
    controller, blobs_file
):
    controller.open.files([blobs_file("ab", features=120)], ask=False)
    controller.classes.set_model("gaussian-diagonal")
    controller.classes.type_parameter("b", 1, 7, 0, "9")
    assert controller.analysis.fitted.density.parameters(1)[1].values[7].tolist() == [9]


def test_going_back_to_a_label_brings_back_its_loss_priors_and_features(controller):
    controller.open.example("penguins")
    controller.loss.type_cell(1, 0, "5")
    controller.classes.set_prior_mode("equal")
    controller.validation.set_fold_by("island")
    controller.loss.type_cell(1, 0, "9")
    before = controller.project
    controller.data.set_label("island")
    assert controller.project.loss is None
    controller.data.set_label(before.roles.label)
    after = controller.project
    assert (after.loss, after.priors, after.roles) == (before.loss, before.priors, before.roles)
