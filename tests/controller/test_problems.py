import numpy as np
import pytest

from bdr_workbench.errors import InputError
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.problem_outline import OUTLINES, outlined_problem


@pytest.fixture
def begin(controller):
    def begin_problem(kind, classes="A, B", features="", order=1):
        controller.open.problem(outlined_problem(kind, classes, features, order))
        return controller.problem

    return begin_problem


def typed(controller, name, table=0):
    return controller.project.problem.tables(name)[table].values.tolist()


@pytest.mark.parametrize("kind", OUTLINES)
def test_every_kind_of_problem_decides_without_rows(controller, begin, kind):
    begin(kind, OUTLINES[kind].classes, OUTLINES[kind].features)
    why = explain(controller.analysis)
    assert np.exp(why.log_posteriors).sum() == pytest.approx(1)
    assert (controller.results.whole, len(controller.table.rows())) == (None, 0)


def test_the_spam_homework(controller, begin):
    begin("categorical", "spam, ham", "free (no, yes)")
    controller.classes.type_parameter("spam", 0, 1, 0, "0.6")
    controller.classes.type_parameter("ham", 0, 1, 0, "0.1")
    cells = controller.results.cells
    assert cells.belief.probabilities[0] == pytest.approx([4 / 13, 6 / 7])
    assert cells.correct == pytest.approx(0.75)


def test_a_typed_zero_lifts_an_infinite_loss(controller, begin):
    begin("categorical", "dart, regular", "colour (dull, bright)")
    controller.loss.type_cell(0, 1, "inf")
    assert controller.analysis.unused_actions == ("regular",)
    controller.classes.type_parameter("dart", 0, 0, 0, "0")
    assert (controller.results.cells.decisions.tolist(), controller.analysis.unused_actions) == (
        [1, 0],
        (),
    )


def test_probabilities_typed_in_turn_stay_as_typed(controller, begin):
    begin("categorical", features="x (a, b, c)")
    for row, text in enumerate(["0.2", "0.7", "0.1"]):
        controller.classes.type_parameter("A", 0, row, 0, text)
    assert typed(controller, "A") == [[0.2], [0.7], [0.1]]


def test_a_covariance_stays_symmetric_and_an_impossible_one_is_refused(controller, begin):
    begin("gaussian-shared", features="x, y")
    controller.classes.type_parameter("A", 1, 0, 1, "0.5")
    with pytest.raises(InputError, match="not positive definite"):
        controller.classes.type_parameter("A", 1, 0, 1, "2")
    assert typed(controller, "B", 1) == [[1, 0.5], [0.5, 1]]


def test_another_model_keeps_what_it_can_use(controller, begin):
    begin("gaussian-full", features="x, y")
    controller.classes.type_parameter("B", 0, 0, 0, "7")
    controller.classes.type_parameter("A", 1, 0, 1, "0.5")
    controller.classes.set_model("gaussian-diagonal")
    assert (typed(controller, "B")[0], typed(controller, "A", 1)) == ([7], [[1, 0], [0, 1]])


def test_drawn_rows_are_seeded_follow_the_priors_and_refit_to_the_parameters(controller, begin):
    edits = begin("exponential", features="gap")
    controller.classes.type_parameter("B", 0, 0, 0, "5")
    controller.classes.type_prior("A", "0.25")
    edits.draw_rows(8000, 3)
    first = controller.analysis.rows.values
    edits.draw_rows(8000, 3)
    assert np.array_equal(controller.analysis.rows.values, first)
    assert controller.analysis.data.class_sizes["A"] == pytest.approx(2000, abs=150)
    edits.estimate_from_rows()
    assert controller.analysis.fitted.density.rates[1, 0] == pytest.approx(5, rel=0.05)


def test_a_typed_chain_is_right_85_times_in_100_and_can_be_simulated(controller, begin):
    edits = begin("chain", "dry, wet")
    controller.classes.type_parameter("dry", 0, 0, 0, "0.9")
    controller.classes.type_parameter("dry", 0, 1, 0, "0.3")
    assert controller.analysis.priors == pytest.approx([0.75, 0.25])
    assert controller.results.cells.correct == pytest.approx(0.85)
    edits.draw_rows(20_000, 0)
    assert controller.results.whole.scores.error_rate == pytest.approx(0.15, abs=0.01)
    edits.estimate_from_rows()
    transitions = controller.results.cells.belief.probabilities.T
    assert transitions == pytest.approx(np.array([[0.9, 0.1], [0.3, 0.7]]), abs=0.02)


def test_a_state_that_is_left_for_good_still_follows_its_own_row(controller, begin):
    begin("chain", "new, old")
    controller.classes.type_parameter("new", 0, 0, 0, "0.9")
    controller.classes.type_parameter("new", 0, 1, 0, "0")
    assert controller.results.cells.belief.probabilities[0] == pytest.approx([0.9, 0])


@pytest.mark.parametrize(
    ("kind", "classes", "features", "cause"),
    [
        ("gaussian-full", "A", "x", "2 to 256 class names"),
        ("gaussian-full", "A, A", "x", "name of its own"),
        ("gaussian-full", "A, B", "", "feature names"),
        ("categorical", "A, B", "x (a, b", "in brackets"),
        ("categorical", "A, B", "x (a)", "value names"),
    ],
)
def test_a_faulty_outline_is_refused(kind, classes, features, cause):
    with pytest.raises(InputError, match=cause):
        outlined_problem(kind, classes, features)


@pytest.mark.parametrize("other", ["gaussian-shared", "gaussian-identity", "exponential"])
def test_typed_numbers_come_back_from_a_model_that_cannot_hold_them(controller, begin, other):
    begin("gaussian-full", "A, B", "x, y")
    controller.classes.type_parameter("B", 0, 0, 0, "-3")
    controller.classes.type_parameter("B", 1, 0, 1, "0.5")
    before = controller.project.problem.parameters
    for model in (other, "gaussian-diagonal", "gaussian-full"):
        controller.classes.set_model(model)
    assert controller.project.problem.parameters == before


def test_numbers_typed_under_another_model_replace_those_that_waited(controller, begin):
    begin("gaussian-full", "A, B", "x, y")
    controller.classes.type_parameter("B", 1, 0, 1, "0.5")
    controller.classes.set_model("gaussian-shared")
    controller.classes.type_parameter("A", 1, 0, 0, "4")
    controller.classes.set_model("gaussian-full")
    assert typed(controller, "B", 1) == [[4, 0], [0, 1]]


def test_each_class_keeps_its_own_numbers(controller, begin):
    begin("gaussian-full", "A, B", "x, y")
    controller.classes.type_parameter("A", 1, 0, 0, "4")
    controller.classes.type_parameter("B", 1, 0, 1, "0.5")
    controller.classes.set_model("gaussian-diagonal")
    assert typed(controller, "A", 1) == [[4, 0], [0, 1]]
    controller.classes.type_parameter("A", 1, 1, 1, "2")
    controller.classes.set_model("gaussian-full")
    assert typed(controller, "A", 1) == [[4, 0], [0, 2]]
    assert typed(controller, "B", 1) == [[1, 0.5], [0.5, 1]]
