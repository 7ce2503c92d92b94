"""Layouts in which courses hand their data out."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from bdr_workbench.datasets import import_files, import_text, load_dataset
from bdr_workbench.errors import InputError


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def load_mat(tmp_path):
    def loaded(**variables):
        savemat(tmp_path / "lab.mat", variables)
        return load_dataset(tmp_path / "lab.mat")

    return loaded


def lines(rows, separator=" ", line="{}\n"):
    return "".join(line.format(separator.join(map(str, row))) for row in np.asarray(rows).tolist())


@pytest.mark.parametrize(
    ("separator", "line"),
    [(" ", "{};\n"), (", ", "[{}]\n"), (", ", " ({}),\n"), (",", "{}.|17\n"), (";", "{};\n")],
)
def test_what_stands_around_each_row_is_no_part_of_it(write, lab, separator, line):
    data = load_dataset(write(lines(np.column_stack([lab.X, lab.y]), separator, line)))
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.y)


@pytest.mark.parametrize("header", ["", "a b c d\n"])
@pytest.mark.parametrize("heading", ["Class {}\n", "# Class {}\n", "\nClass {}:\n"])
def test_a_heading_names_the_class_of_the_rows_under_it(write, lab, heading, header):
    text = "".join(heading.format(n) + header + lines(lab.X[lab.y == n]) for n in (1, 2, 3))
    data = load_dataset(path := write(text))
    assert data.class_names == ("Class 1", "Class 2", "Class 3")
    assert_array_equal(data.X, lab.X[np.argsort(lab.y, kind="stable")])
    assert len(import_files(path, import_files(path).layout).table) == 60
    assert import_text(text).table.column("class").texts == data.class_names


def test_comments_and_stray_words_are_no_headings(write, lab):
    rows = np.column_stack([lab.X, lab.y])
    data = load_dataset(write(f"# first half\n{lines(rows[:30])}# the rest\n{lines(rows[30:])}"))
    assert_array_equal(data.y, lab.y)
    with pytest.raises(InputError, match="line 32"):
        text = f"a b c d\n{lines(lab.X[:30])}oops 1 2 3\n{lines(lab.X[31:])}"
        load_dataset(write(text), write(lines(lab.y[:, None]), "y.txt"))


def test_octave_s_text_holds_variables(write, lab):
    words = "".join(
        f"# name: <cell-element>\n# type: sq_string\n# elements: 1\n# length: {len(w)}\n{w}\n\n"
        for w in lab.words
    )
    stack = lab.X.T.reshape(2, 2, 60).ravel(order="F")
    for shape, values in (("rows: 60\n# columns: 4", lab.X), ("ndims: 3\n 2 2 60", stack[:, None])):
        text = (
            "# Created by Octave 9.2.0\n# name: n\n# type: scalar\n60\n\n\n"
            f"# name: X\n# type: matrix\n# {shape}\n{lines(values)}\n\n"
            f"# name: y\n# type: cell\n# rows: 60\n# columns: 1\n{words}"
        )
        data = load_dataset(write(text, "lab.mat"))
        assert_array_equal(data.X, lab.X)
        assert_array_equal(data.y, lab.words)
    with pytest.raises(InputError, match="damaged"):
        load_dataset(write(text.replace("2 2 60", "2 2 61"), "lab.mat"))


def test_an_arff_row_may_end_with_a_comma(write):
    text = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1.5,a,\n2.5,b,\n"
    assert load_dataset(write(text)).y.tolist() == ["a", "b"]


def test_among_letter_codes_a_first_column_of_two_is_the_likelier_label(write_rows, random):
    columns = [random.choice([*"abcdefg"[:count]], 99) for count in (2, 5, 3, 4, 2, 6, 7)]
    imported = import_files(write_rows(np.column_stack(columns)))
    assert imported.roles.label == "column 1"
    assert "“column 7” could be it too" in imported.doubts[0]


def test_among_yes_or_no_columns_the_sorted_one_is_the_likelier_label(write_rows, random):
    rows = np.column_stack([np.arange(80) // 40, random.integers(0, 2, (80, 9))])
    assert import_files(write_rows(rows)).roles.label == "column 1"


def test_a_speaker_is_no_label(write_rows, lab):
    rows = np.column_stack([lab.X, lab.words, [f"m{n // 10}" for n in range(60)]])
    assert import_files(write_rows(rows, header="a,b,c,d,g,speaker")).roles.label == "g"


def test_a_one_hot_label_may_follow_black_and_white_pixels(write_rows, random):
    digits = np.arange(200) % 10
    rows = np.column_stack([random.integers(0, 2, (200, 64)), np.eye(10, dtype=int)[digits]])
    assert_array_equal(load_dataset(write_rows(rows)).y, digits + 1)


def test_numbered_test_labels_name_the_numbered_class_files(write_rows, lab):
    paths = [write_rows(lab.X[lab.y == n], f"class{n}_train.txt") for n in (1, 2, 3)]
    data = load_dataset(*paths, write_rows(np.column_stack([lab.X_test, lab.y_test]), "test.txt"))
    assert_array_equal(data.test.labels, lab.y_test - 1)


def test_parameters_beside_the_samples_are_neither_classes_nor_labels(load_mat, lab):
    first, second = lab.X[:25, :2], lab.X[25:, :2]
    for data in (
        load_mat(x1=first.T, x2=second.T, mu1=[1, 2], mu2=[2, 3], Sigma=np.eye(2)),
        load_mat(x1=first, x2=second, m1=[1, 2], m2=[2, 3], S1=np.eye(2), S2=np.eye(2)),
    ):
        assert data.class_names == ("x1", "x2")
        assert_array_equal(data.X, lab.X[:, :2])


def test_the_test_variables_show_which_way_the_samples_lie(load_mat, random):
    sizes = {"train2": 40, "train3": 40, "test2": 9, "test3": 9}
    data = load_mat(**{name: random.random((30, size)) for name, size in sizes.items()})
    assert (data.X.shape, data.test.values.shape) == ((80, 30), (18, 30))


def test_lists_of_row_numbers_give_the_split(load_mat, lab, random):
    order = random.permutation(60)
    data = load_mat(fea=lab.X, gnd=lab.y, trainIdx=order[:45] + 1, testIdx=order[45:] + 1)
    assert_array_equal(data.test.values, lab.X[np.sort(order[45:])])


def test_a_fourth_axis_holds_the_classes_of_images(load_mat, random):
    faces = random.random((9, 8, 5, 30))
    data = load_mat(pose=faces)
    assert (len(data.class_names), data.image_shape) == (30, (9, 8))
    assert_array_equal(data.X[7], faces[:, :, 2, 1].ravel())
