import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from bdr_workbench.controller import validating
from bdr_workbench.model.operating import operating_point
from bdr_workbench.model.performance import performance_of
from bdr_workbench.scenes.performance_views import PERFORMANCE_VIEWS
from bdr_workbench.ui.widgets import Notice


def open_tab(user, title):
    bar = user["tabs"].tabBar()
    place = [bar.tabText(index) for index in range(bar.count())].index(title)
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    user.settle()
    return user


def place(user, point, plot="performancePlot"):
    return user[plot].to_widget(point).toPoint()


def rule_at(user):
    return operating_point(user.controller.validation.performance)


@pytest.fixture
def analyst(start, write):
    values = np.random.default_rng(0).normal(np.arange(300) % 2).round(4)
    lines = [f"{value},{'ab'[row % 2]}" for row, value in enumerate(values)]
    return open_tab(start(write("\n".join(["x,class", *lines]))), "Performance")


def test_a_loss_edit_moves_the_held_out_figures_within_the_frame(analyst):
    before = analyst["riskLabel"].text(), analyst["performancePlot"].shown.layers[-1].points
    analyst.controller.loss.type_cell(1, 0, "5")
    risk = f"{performance_of(analyst.analysis).risk:.4g}"
    assert analyst["riskLabel"].text() == f"Risk {risk}" != before[0]
    assert analyst["basisLabel"].text() == "held out, 5 folds"
    assert analyst["scoreList"].figures["This rule"] == risk
    assert (analyst["performancePlot"].shown.layers[-1].points > before[1]).all()


def test_until_the_refits_come_the_headline_is_the_training_risk_and_says_so(user):
    user.controller.classes.set_model("gaussian-diagonal")
    assert (user["riskLabel"].text(), user["basisLabel"].text()) == ("Risk 0.04", "training rows")
    user.settle()
    assert user["basisLabel"].text() == "held out, 5 folds"
    assert user["modelRiskLabel"].text().endswith("if the model is true")


def test_dragging_the_operating_point_sets_the_loss_in_one_step(analyst):
    roc = analyst.controller.validation.performance.roc
    target, plot = roc.points[roc.hull[-4]], analyst["performancePlot"].viewport()
    analyst.drag(plot, place(analyst, rule_at(analyst)), place(analyst, target))
    assert rule_at(analyst) == pytest.approx(target, abs=0.01)
    assert analyst.analysis.loss.cells[0] == (0, 1) and analyst.analysis.loss.cells[1][0] > 1
    analyst.controller.undo()
    assert analyst.controller.project.loss is None


def test_a_drag_that_cannot_move_the_point_leaves_the_loss_and_says_why(analyst):
    controller = analyst.controller
    controller.loss.type_cell(1, 0, "5")
    loss = controller.analysis.loss.with_action("refer", 0.2)
    controller.edit("refer", controller.analysis.with_loss(loss))
    analyst.settle()
    plot = analyst["performancePlot"]
    analyst.drag(plot.viewport(), place(analyst, (0.5, 0.9)), place(analyst, (0.6, 0.95)))
    assert analyst.analysis.loss == loss
    assert any("“refer” takes" in each.text() for each in analyst.window.findChildren(Notice))
    assert "equal cost" not in [key.text for key in plot.shown.legend]


def test_escape_takes_a_drag_back_and_arrows_step_a_row_at_a_time(analyst):
    before, plot = rule_at(analyst), analyst["performancePlot"].viewport()
    analyst.drag(plot, place(analyst, before), place(analyst, (0.8, 0.95)), release=False)
    assert rule_at(analyst) != before
    analyst.press("performancePlot", Qt.Key.Key_Escape)
    analyst.qtbot.mouseMove(plot, QPoint(200, 200))
    analyst.qtbot.mouseRelease(plot, Qt.MouseButton.LeftButton)
    assert analyst.controller.project.loss is None
    analyst.press("performancePlot", Qt.Key.Key_Up)
    assert sum(rule_at(analyst)) == pytest.approx(sum(before) + 1 / 150)


def test_every_plot_shows_and_neighbours_have_no_model_to_check(user):
    open_tab(user, "Performance")
    for name in PERFORMANCE_VIEWS:
        user.choose("performanceChoice", name)
        assert user["performancePlot"].isVisible()
        assert user["performancePlot"].figure.name == name
    user.choose("modelChoice", "nearest-neighbor")
    assert "need a Gaussian model" in user["plotMessage"].text()
    assert not user["performancePlot"].isVisible()


def test_a_click_on_a_confusion_cell_selects_its_rows(user):
    user.choose("methodChoice", "leave-one-out")
    user.click("confusionTable", user.centre("confusionTable", 1, 2))
    assert (user.analysis.view.gaze.selection.table_rows + 1).tolist() == [69, 71, 84]
    open_tab(user, "Performance").choose("performanceChoice", "confusion")
    user.click("performancePlot", place(user, (1, -2)))
    assert (user.analysis.view.gaze.selection.table_rows + 1).tolist() == [134]


def test_the_controls_choose_folds_seed_and_positive_class(user):
    open_tab(user, "Performance")
    user.press("foldCount", Qt.Key.Key_Up)
    user.press("foldSeed", Qt.Key.Key_Up)
    assert (user["scoreBasis"].text(), user.controller.validation.performance.plan.seed) == (
        "held out, 6 folds",
        1,
    )
    user.choose("positiveClass", "setosa")
    assert user["scoreList"].figures["True, false positives"] == "50 · 0"
    user.choose("validationMethod", "hold-out")
    assert " of 45 wrong" in user["errorLabel"].text()


@pytest.mark.parametrize(
    ("offer", "basis"), [("useFolds", "10 folds"), ("runAnyway", "leave-one-out")]
)
def test_folds_are_offered_where_refits_would_take_too_long(user, monkeypatch, offer, basis):
    monkeypatch.setattr(validating, "_PATIENCE", 0)
    user.choose("modelChoice", "histogram")
    user.choose("methodChoice", "leave-one-out")
    assert "150 refits" in user["resultNotes"].text()
    assert user["basisLabel"].text() == "training rows"
    user.click(offer)
    assert user["basisLabel"].text() == f"held out, {basis}"
    assert not user[offer].isVisible()


def test_models_are_compared_sorted_and_adopted(user):
    open_tab(user, "Compare").click("compare")
    rows = user.cells("compareTable")
    risks = [float(row[1]) for row in rows]
    assert len(rows) == sum(not each for each in user.analysis.data.objections.values())
    assert risks == sorted(risks)
    user.click("compareTable", user.centre("compareTable", 4, 0))
    assert user.analysis.fitted.family.title == rows[4][0]
    assert float(user["riskLabel"].text().split()[1]) == pytest.approx(risks[4], rel=0.01)
    user.qtbot.mouseClick(
        user["compareTable"].horizontalHeader().viewport(),
        Qt.MouseButton.LeftButton,
        pos=QPoint(40, 8),
    )
    assert [row[0] for row in user.cells("compareTable")] == sorted(row[0] for row in rows)

    pictures = list(user["compareTable"].table.values())
    user.controller.loss.paste(0, 0, "0,9,9;1,0,1;1,20,0")
    user.settle()
    assert min(float(row[1]) for row in user.cells("compareTable")) > min(risks)
    assert (next(iter(user["compareTable"].table.values())) != pictures[0]).any()
    user.controller.validation.set("seed", seed=3)
    assert not user["compareTable"].isVisible()


def test_cancel_keeps_the_rows_that_have_finished(user):
    open_tab(user, "Compare")
    contest = user.controller.validation.compare.families
    user.controller.on_change.append(
        lambda: (contest.progress or 0) >= 0.2 and user["stopComparing"].click()
    )
    user.click("compare")
    assert 2 <= len(user.cells("compareTable")) <= 3
    assert not user["compareProgress"].isVisible()


def test_a_setting_is_tuned_and_a_click_on_the_curve_uses_a_value(user):
    open_tab(user, "Compare").choose("dial", "nearest-neighbor k")
    user.click("compare")
    user.click("tune")
    assert user["compareTable"].height() > 200 < user["tuningPlot"].height() + 20
    QApplication.processEvents()
    *_, dots, best = user["tuningPlot"].shown.layers
    assert best.points[0, 1] == dots.points[:, 1].min()
    user.click("useBest")
    assert user.controller.validation.performance.risk == best.points[0, 1]
    user.click("tuningPlot", place(user, dots.points[2], "tuningPlot"))
    assert (user.analysis.fitted.settings.model, user.analysis.fitted.settings.k) == (
        "nearest-neighbor",
        5,
    )


def test_an_edited_model_is_scored_as_it_stands_and_says_so(user):
    user.controller.classes.type_parameter("versicolor", 0, 2, 0, "3.5")
    open_tab(user, "Compare")
    assert user["basisLabel"].text() == "training rows, edited model"
    assert user["errorLabel"].text().startswith(f"{user.controller.results.whole.scores.errors} of")
    assert "set by hand" in user["compareMessage"].text()
    assert not user["compare"].isEnabled()


def test_the_model_risk_of_other_data_is_never_shown(user):
    assert "…" not in user["modelRiskLabel"].text()
    user.controller.open.example("wine")
    assert user["modelRiskLabel"].text() == "Risk … if the model is true"


def test_a_drag_never_makes_an_infinite_false_alarm_finite(analyst):
    analyst.controller.loss.type_cell(0, 1, "inf")
    analyst.settle()
    plot = analyst["performancePlot"]
    analyst.drag(plot.viewport(), place(analyst, (0.5, 0.9)), place(analyst, (0.6, 0.95)))
    assert analyst.analysis.loss.cells == ((0, np.inf), (1, 0))
    assert "equal cost" not in [key.text for key in plot.shown.legend]
