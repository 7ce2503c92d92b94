import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMenu

HIGHLIGHT = 0xFFE45C


def show_tab(user, title):
    bar = user["tabs"].tabBar()
    place = next(n for n in range(bar.count()) if bar.tabText(n) == title)
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    user.settle()


def open_button(user):
    return (
        user["importDialog"]
        .findChild(QDialogButtonBox)
        .button(QDialogButtonBox.StandardButton.Open)
    )


def settle_review(user):
    user.qtbot.waitUntil(lambda: not user["importDialog"].review.reader.activity, timeout=60_000)


def test_the_table_filters_to_errors_and_sorts_by_a_heading(user):
    show_tab(user, "Table")
    user.choose("rowFilter", "errors")
    assert [row[0] for row in user.cells("rowTable")] == ["71", "84", "134"]
    header = user["rowTable"].horizontalHeader()
    risk = QPoint(header.sectionViewportPosition(3) + 20, 8)
    user.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=risk)
    risks = [float(row[3]) for row in user.cells("rowTable")]
    assert risks == sorted(risks)
    assert user.cells("rowTable")[0][0] == "84"


def test_a_row_selected_in_the_table_is_highlighted_in_the_plot(user):
    assert not (user.pixels("regionsPlot") == HIGHLIGHT).any()
    show_tab(user, "Table")
    user.click("rowTable", user.centre("rowTable", 13, 1))
    show_tab(user, "Regions")
    ys, xs = np.nonzero(user.pixels("regionsPlot") == HIGHLIGHT)
    place = user.at((1.1, 0.1))
    assert abs(xs.mean() - place.x()) < 6 and abs(ys.mean() - place.y()) < 6
    assert user["whySubject"].text().startswith("Row 14,")


def test_rows_selected_in_the_plot_are_marked_in_the_table(user, iris):
    corners = user.at((5.95, 1.0)), user.at((7.2, 2.45))
    user.drag(user["regionsPlot"].viewport(), *corners, Qt.KeyboardModifier.ShiftModifier)
    show_tab(user, "Table")
    expected = np.flatnonzero((iris[0][:, 2] > 5.95) & (iris[0][:, 3] < 2.45))
    assert user["rowTable"].rowAt(0) <= expected[0] <= user["rowTable"].rowAt(200)
    assert user["rowTable"].grid.cell(expected[0], 0).fill
    user.choose("rowFilter", "selected")
    assert [int(row[0]) - 1 for row in user.cells("rowTable")] == expected.tolist()


def test_a_confident_guess_says_what_it_assumed_and_leads_back_to_the_preview(start, iris_file):
    iris_file.write_text(iris_file.read_text().replace(",", ";").replace(".", ","))
    user = start(iris_file)
    assert "decimal comma" in user["assumptions"].text()
    user.click("reviewImport")
    settle_review(user)
    assert user.cells("importColumns")[0] == ["feature ▾"] * 4 + ["label ▾"]
    user.click("importColumns", user.centre("importColumns", 0, 1))
    user.pick(
        next(m for m in user["importDialog"].findChildren(QMenu) if m.isVisible()), "set aside"
    )
    user.qtbot.mouseClick(open_button(user), Qt.MouseButton.LeftButton)
    user.settle()
    assert user.analysis.dataset.feature_names == ["sepal length", "petal length", "petal width"]


def test_a_ragged_row_opens_the_preview_with_its_line(user, iris_file):
    iris_file.write_text(iris_file.read_text().replace("4.6,3.1,1.5", "4.6,3.1,9,1.5", 1))
    user.window.open_files([iris_file])
    user.settle()
    assert "ine 5" in user["importProblem"].text()
    assert not open_button(user).isEnabled()
    assert user.cells("importRaw")[4][:3] == ["4.6", "3.1", "9"]
    assert "Iris" in user.window.windowTitle()


def test_a_guess_is_overruled_in_the_preview(start, iris_file):
    user = start(iris_file)
    user.trigger("review")
    settle_review(user)
    user.choose("import_separator", ";")
    settle_review(user)
    assert not open_button(user).isEnabled()
    user.choose("import_separator", ",")
    settle_review(user)
    assert open_button(user).isEnabled()


def test_a_table_opens_from_the_clipboard(user, iris_file):
    QApplication.clipboard().setText(iris_file.read_text().replace(",", "\t"))
    user.trigger("paste")
    assert "Pasted table" in user.window.windowTitle()
    assert user["trainingLabel"].text() == "0.02 on training rows"


def test_the_table_lists_the_errors_that_the_result_counts(user):
    user.controller.validation.set("validation", method="leave-one-out")
    show_tab(user, "Table")
    user.choose("rowFilter", "held-out errors")
    rows = user.cells("rowTable")
    assert [row[0] for row in rows] == ["69", "71", "84", "134"]  # as R's qda(CV=TRUE) has them
    assert rows[0][2] == "versicolor (virginica)"
    user.controller.validation.set("validation", method="training")
    user.settle()
    assert "none of these rows has been held out" in user["rowSummary"].text()


def test_a_number_can_be_named_as_the_missing_marker(start, write):
    lines = [f"{n + 0.5},{'ab'[n % 2]}" for n in range(20)]
    user = start(write("\n".join(["x,class", *lines, "-999,a"])))
    user.click("reviewImport")
    settle_review(user)
    user["importMarkers"].setFocus()
    user.qtbot.keyClicks(user["importMarkers"], "-999")
    user.qtbot.keyClick(user["importMarkers"], Qt.Key.Key_Return)
    settle_review(user)
    user.qtbot.mouseClick(open_button(user), Qt.MouseButton.LeftButton)
    user.settle()
    assert np.isnan(user.analysis.dataset.X[-1, 0])
