"""A column means the same in every file, however little of it each file shows."""

import pytest

from bdr_workbench.datasets import build_dataset, import_files, load_dataset
from bdr_workbench.errors import InputError
from bdr_workbench.export.predictions import save_predictions
from bdr_workbench.model.added_rows import with_test_files
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.project import Project

CODES = [*map(str, range(10, 25)), *(f"{letter}x" for letter in "ABCDEFGHIJKLMNOP")]


@pytest.fixture
def file_of(write_rows):
    def written(cells, name):
        return write_rows([(cell, "ab"[n % 2]) for n, cell in enumerate(cells)], name, "f,class")

    return written


@pytest.fixture(params=["files", "project"])
def with_test(request):
    def dataset(training, test):
        if request.param == "files":
            return load_dataset(training, test=test)
        project, _ = with_test_files(Project.of(import_files(training)), [test])
        return build_dataset(project.source.table, project.roles)

    return dataset


def categories_in(data, rows):
    return [data.features[0].categories[int(v)] if v == v else None for v in rows.values[:, 0]]


@pytest.mark.parametrize(
    ("training", "test", "meant"),
    [
        (["1.0", "2.0", "high"], ["1.0", "2.0"], None),
        (["1.0", "2.0", "high"], ["1", "2"], ["1.0", "2.0"]),
        (["1.0", "2.0", "high"], ["1.0", "2.0", "1.0", "high"], None),
        (["01", "1", "XX"], ["01", "1"], None),
        (["NA", "EU", "AS"], ["NA", "NA", ""], ["NA", "NA", None]),
        (["None", "1", "many"], ["None", "1"], None),
        (["red", "blue", "null"], ["red", "null"], ["red", None]),
        (["red", "blue"], ["red"], None),
        (CODES, CODES[:15], None),
    ],
)
def test_test_rows_have_the_categories_of_training(file_of, with_test, training, test, meant):
    path = file_of(training * 6, "a.csv")
    data = with_test(path, file_of(test, "b.csv"))
    assert data.features == load_dataset(path).features
    assert categories_in(data, data.test) == (meant or test)


@pytest.mark.parametrize(
    ("training", "test", "classes", "unseen"),
    [("01 02 XX", "01 02", "01 02 XX", ()), ("01 02", "01 02 XX", "1 2", ("XX",))],
)
def test_test_rows_have_the_classes_of_training(
    write_rows, with_test, training, test, classes, unseen
):
    paths = [
        write_rows([(n + 0.5, c) for n, c in enumerate(names.split() * 4)], name, "x,class")
        for names, name in ((training, "a.csv"), (test, "b.csv"))
    ]
    data = with_test(*paths)
    assert (data.class_names, data.unseen_classes) == (tuple(classes.split()), unseen)
    assert list(data.test.labels[:2]) == [0, 1]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "parts",
    [(["01", "02"], ["01", "XX"]), (["NA", "NA"], ["NA", "EU"]), (["1.0"] * 2, ["1.0", "x"])],
)
def test_stacked_files_are_typed_as_one(file_of, parts, order):
    first, second = (part * 3 for part in parts[::order])
    data = load_dataset(file_of(first, "part1.csv"), file_of(second, "part2.csv"))
    assert categories_in(data, data.training) == first + second


def test_a_marker_alone_in_its_file_is_missing_among_numbers(file_of, with_test):
    data = with_test(file_of([1.5, 2.5, 3.5, 4.5], "a.csv"), file_of(["unknown"] * 2, "b.csv"))
    assert data.features[0].kind == "numeric"
    assert str(data.test.values.tolist()) == "[[nan], [nan]]"


def test_a_short_test_file_has_the_header_of_training(write, with_test):
    training = write("sky,wind,go\n" + "sun,low,yes\nfog,high,no\n" * 3, "a.csv")
    assert len(with_test(training, write("sky,wind,go\nfog,low,no\n", "b.csv")).test) == 1


def test_another_unit_is_refused(file_of, with_test, tmp_path):
    training = file_of([f"{n}.5 cm" for n in range(8)], "a.csv")
    other = file_of(["110 mm", "410 mm"], "b.csv")
    analysis = Analysis(Project.of(import_files(training)))
    for attempt in (
        lambda: with_test(training, other),
        lambda: load_dataset(training, other),
        lambda: save_predictions(analysis, [other], tmp_path / "out.csv"),
    ):
        with pytest.raises(InputError, match=r"“f” has different units.*“cm” and “mm”"):
            attempt()
    assert with_test(training, file_of(["11cm", "41cm"], "c.csv")).test.values[0, 0] == 11


def test_a_class_that_a_feature_is_called_is_no_header(write_rows, lab):
    features = write_rows(lab.X, "x.csv", "ant,u,v,w")
    assert list(load_dataset(features, write_rows(lab.words, "y.csv")).y) == list(lab.words)


def test_test_values_that_match_no_training_value_are_reported(tmp_path):
    training, test = tmp_path / "a.csv", tmp_path / "b.csv"
    training.write_text("smokes,class\n" + "y,ill\nn,well\n" * 5)
    test.write_text("smokes,class\nY,ill\nY,ill\nn,well\n")
    notes = " ".join(load_dataset(training, test=test).notes)
    assert "No training row has “Y” in “smokes” (2 test rows)" in notes
    assert "one file has “y” and another has “Y”" in " ".join(load_dataset(training, test).notes)
