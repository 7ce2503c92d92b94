"""An empty row is a gap in a sequence, and nothing in any other table."""

import pandas as pd
import pytest

from bdr_workbench.datasets import import_files, load_dataset
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.project import Project, Structure

STATES = ["0", "1", "1", "2", "", "0", "2", "1", "", "", "1", "0", "0"]


def states_in(path):
    return import_files(path, label=1, features=()).table.columns[0].cells(slice(None))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\r\n", "\n\n"])
@pytest.mark.parametrize("gap", ["", '""', "NA"])
def test_gaps_are_kept_but_not_spacing_or_padding(write, end, gap):
    lines = ["", "state", "", *(state or gap for state in STATES), "", ""]
    assert states_in(write(end.join(lines))) == STATES


@pytest.mark.parametrize(("end", "gap"), [("\n", ""), ("\r\r\n", '""')])
def test_gaps_in_a_large_file(write, end, gap):
    states = [state and f"long name of state {state}" for state in STATES] * 6000
    assert states_in(write(end.join(["state", *(s or gap for s in states), ""]))) == states


def test_gaps_in_a_sheet(tmp_path):
    path = tmp_path / "states.xlsx"
    pd.DataFrame({"state": pd.to_numeric(STATES)}).to_excel(path, index=False)
    assert states_in(path) == STATES


def test_gaps_in_one_line(write):
    assert states_in(write(",".join(STATES))) == STATES


def test_a_gap_breaks_the_chain_in_training_and_test_rows(write):
    paths = [write("\n".join(["state", *STATES]), name) for name in ("a.csv", "b.csv")]
    imported = import_files(paths[0], test_paths=paths[1], label=1, features=())
    data = Analysis(Project.of(imported).with_structure(Structure(2))).dataset
    assert (len(data.training), len(data.test)) == (4, 4)


def test_labels_and_classes_in_one_column_ignore_empty_rows(write):
    features = write("1.5,2\n2.5,3\n\n3.5,1\n4.5,7\n5.5,2\n", "x.csv")
    assert list(load_dataset(features, write("1\n2\n1\n\n2\n1\n", "y.csv")).y) == [1, 2, 1, 2, 1]
    classes = [write("1.5\n2.5\n\n3.5\n", name) for name in ("cats.txt", "dogs.txt")]
    assert len(load_dataset(classes).y) == 6


@pytest.mark.parametrize("name", [None, "kind"])
@pytest.mark.parametrize("gap", [1, 20, 39])
def test_a_missing_label_keeps_the_others_in_their_rows(tmp_path, name, gap):
    pd.DataFrame({"u": range(40), "v": [n % 2 + 0.5 for n in range(40)]})[["v", "u"]].to_csv(
        tmp_path / "X.csv", index=False
    )
    labels = pd.Series([None if n == gap else n % 2 for n in range(40)], name=name, dtype="Int64")
    labels.to_csv(tmp_path / "y.csv", index=False)
    data = load_dataset(tmp_path / "X.csv", tmp_path / "y.csv")
    assert list(data.X[:, 0] - 0.5) == list(data.y) and len(data.y) == 39


@pytest.mark.parametrize("title", ["sep=,\n", "Daily weather\n\n", "Daily weather, 2020\n\n"])
def test_a_title_above_one_column_is_skipped(write, title):
    path = write(title + "\n".join(["weather", *["sun", "rain", "rain"] * 12]))
    column = import_files(path, label=1, features=()).table.columns[0]
    assert (column.name, len(column)) == ("weather", 36)


def test_a_quoted_empty_last_cell_is_a_row(write):
    assert states_in(write('state\na\nb\na\nb\n""\n\n')) == ["a", "b", "a", "b", ""]
