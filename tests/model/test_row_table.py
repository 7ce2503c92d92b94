import numpy as np
import pytest

from bdr_workbench.model.row_table import DECISION, FIRST_POSTERIOR, RISK, ROW, TRUTH


def column_of(rows, column, exact=False):
    return [rows.text(place, column)[exact] for place in range(len(rows))]


def test_the_errors_of_iris_are_its_three_known_rows(controller):
    controller.table.set_filter("errors")
    rows = controller.table.rows()
    assert column_of(rows, ROW) == ["71", "84", "134"]
    assert column_of(rows, TRUTH) == ["versicolor", "versicolor", "virginica"]
    assert column_of(rows, DECISION) == ["virginica", "virginica", "versicolor"]


def test_rows_show_their_posteriors_and_risk(controller, iris, reference_posteriors):
    expected, rows = reference_posteriors(*iris, iris[0]), controller.table.rows()
    shown = [float(text) for text in column_of(rows, FIRST_POSTERIOR + 1, exact=True)]
    assert shown == pytest.approx(expected[:, 1], rel=1e-9)
    risks = [float(text) for text in column_of(rows, RISK, exact=True)]
    assert risks == pytest.approx(np.sort(expected)[:, :2].sum(axis=1), rel=1e-9)


def test_sorting_twice_turns_the_order_round_and_keeps_missing_values_last(controller):
    controller.open.example("penguins")
    mass = next(n for n, title in enumerate(controller.table.rows().titles) if "mass" in title)
    for first in ("2700", "6300"):
        controller.table.sort_by(mass)
        masses = column_of(controller.table.rows(), mass)
        assert (masses[0], masses[-2:]) == (first, ["", ""])


def test_the_table_can_list_just_the_selection(controller):
    controller.probe.select(np.array([9, 4]))
    controller.table.set_filter("selected")
    assert column_of(controller.table.rows(), ROW) == ["5", "10"]
