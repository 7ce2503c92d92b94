import pytest
from PySide6.QtCore import Qt

from bdr_workbench.model.lessons import lessons
from bdr_workbench.theory.families import FAMILIES


def fill(user, name, text):
    user[name].selectAll()
    user.qtbot.keyClicks(user[name], text)


def enter(user, name, text):
    fill(user, name, text)
    user.press(name, Qt.Key.Key_Return)
    user.window.activateWindow()
    user.settle()


def test_a_teacher_types_a_problem_writes_notes_and_hands_out_one_file(user, start, tmp_path):
    user.trigger("newProblem")
    fill(user, "problemClasses", "cod, salmon")
    enter(user, "problemFeatures", "length")
    user.type_in("parameterTable", 0, 0, "-2")
    assert user["riskLabel"].text() == "Risk 0.02275"  # Φ(−2)
    assert user["basisLabel"].text() == "if the model is true"
    user.click("drawRows")
    assert user["errorLabel"].text().split()[1:3] == ["of", "1,000"]
    user.click("sourceTabs", user["sourceTabs"].tabRect(1).center())
    user.qtbot.keyClicks(user["notesEditor"], "<i>Risk</i> is {{risk}}")
    user.click("editNotes")
    assert user.window.windowTitle().startswith("New problem*")
    user.trigger("save")
    user.answer_dialog(tmp_path / "homework")
    assert user.window.windowTitle().startswith("homework.bdr –")

    student = start(tmp_path / "homework.bdr")
    assert student.cells("parameterTable") == [["−2"]]
    assert student["riskLabel"].text() == user["riskLabel"].text()
    assert student["notesPage"].toPlainText().startswith("<i>Risk</i> is 0.0")


def test_an_impossible_parameter_is_refused_in_place(user):
    user.trigger("newProblem")
    enter(user, "problemTitle", "Homework")
    user.click("parameterTabs", user["parameterTabs"].tabRect(1).center())
    user.type_in("parameterTable", 0, 0, "-1")
    assert "not positive definite" in user["parameterPanel"].problem.text()
    assert user.cells("parameterTable") == [["1", "0"], ["0", "1"]]


@pytest.mark.parametrize("lesson", lessons().values(), ids=lambda lesson: lesson.name)
def test_a_lesson_opens_from_the_menu_with_its_text(user, lesson):
    user.pick("lessonsMenu", lesson.title)
    assert user["notesPage"].isVisible()
    assert user["notesPage"].toPlainText().startswith(lesson.title)
    assert (user.window.width(), user.window.height()) == (1366, 768)


def test_a_lessons_figures_follow_the_loss(user):
    user.pick("lessonsMenu", "snakes")
    assert "decides dart" in user["notesPage"].toPlainText()
    user.type_in("lossTable", 0, 1, "10")
    assert "decides regular" in user["notesPage"].toPlainText()


def test_a_days_gaps_are_typed_and_decided_together(user):
    user.pick("lessonsMenu", "petrol")
    user.click("typedObservations")
    fill(user, "typedObservations", "0.3 0.9 0.2 0.6")
    assert user["whySubject"].text().startswith("4 observations with mean gap (minutes) = 0.5")
    assert "Decide worked" in user["whyDecision"].text()
    user.click("sourceTabs", user["sourceTabs"].tabRect(0).center())
    enter(user, "observationCount", "10")
    assert user.analysis.plane.draws == 10


def test_a_column_becomes_a_sequence_by_a_choice(start, write):
    rows = [f"{n * 0.37:.2f},{state}" for n, state in enumerate("aabb" * 20)]
    user = start(write("\n".join(["x,class", *rows])))
    user.choose("structureChoice", "sequence")
    enter(user, "sequenceOrder", "2")
    assert user["errorLabel"].text().startswith("0 of 78 wrong")
    assert user["correctLabel"].text().startswith("P(correct) 1 ")


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_classifies_penguins_or_is_disabled_with_the_reason(user, name):
    user.trigger("example_penguins")
    item = user["modelChoice"].model().item(user["modelChoice"].findData(name))
    if FAMILIES[name].tabular or name == "poisson":
        assert not item.isEnabled()
        assert "bill length" in item.toolTip()
    else:
        user.choose("modelChoice", name)
        assert user.analysis.fitted.family.name == name
        assert user.controller.results.whole.scores.error_rate < 0.45


def test_undo_never_goes_behind_the_files_that_the_program_started_on(start, iris_file):
    assert start(iris_file).controller.history.past == ()
