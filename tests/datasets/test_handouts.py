"""Layouts in which courses hand their data out."""

import gzip

import numpy as np
import pandas as pd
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
    [
        (" ", "{};\n"),
        (", ", "[{}]\n"),
        (", ", " ({}),\n"),
        (",", "{}.|17\n"),
        (";", "{};\n"),
        (" & ", "{} \\\\\n"),
        (",", '"{}"\n'),
    ],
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


def test_a_mask_gives_the_split(load_mat, lab):
    assert_array_equal(load_mat(X=lab.X, y=lab.y, istrain=np.arange(60) < 45).X, lab.X[:45])


@pytest.mark.parametrize(("between", "before_label"), [(",", "\t"), (" ", ", "), ("\t", ";")])
def test_the_label_may_have_a_separator_of_its_own(write, lab, between, before_label):
    rows = zip(lines(lab.X, between).splitlines(), lab.words, strict=True)
    data = load_dataset(write("\n".join(map(before_label.join, rows))))
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.words)


@pytest.mark.parametrize("between", [",", "\t", "   "])
def test_a_header_may_have_a_separator_of_its_own(write, lab, between):
    names = ["wing length", "b", "c", "d"]
    text = between.join([*names, "kind\n"]) + lines(np.column_stack([lab.X, lab.words]))
    assert load_dataset(write(text)).feature_names == names


@pytest.mark.parametrize("frame", ["60\n{}", "60 4 3\n{}", "3 4 60\n{}", "{}END\n"])
def test_counts_above_and_an_end_mark_below_are_no_rows(write, lab, frame):
    assert_array_equal(load_dataset(write(frame.format(lines(np.c_[lab.X, lab.y])))).X, lab.X)


def test_a_unit_after_each_number_leaves_it_a_number(write_rows, lab):
    rows = [(f"{a} cm", f"{b}kg", y) for (a, b), y in zip(lab.X[:, :2], lab.y, strict=True)]
    assert_array_equal(load_dataset(write_rows(rows, header="a,b,class")).X, lab.X[:, :2])


def test_a_sheet_may_hold_each_line_of_a_csv_file_in_one_cell(tmp_path, lab):
    cells = lines(np.c_[lab.X, lab.y], ",").split()
    pd.DataFrame({"a,b,c,d,class": cells}).to_excel(tmp_path / "a.xlsx", index=False)
    assert_array_equal(load_dataset(tmp_path / "a.xlsx").X, lab.X)


def test_classes_side_by_side_may_have_titles(write, lab):
    rows = [[*row[:2], "", *row[2:]] for row in lab.X]
    data = load_dataset(write("Salmon,,,Bass,\nlength,width,,length,width\n" + lines(rows, ",")))
    assert_array_equal(data.X, np.vstack([lab.X[:, :2], lab.X[:, 2:]]))


def test_test_rows_without_labels_do_not_stop_the_training_rows(write_rows, lab):
    paths = write_rows(np.c_[lab.y, lab.X], "train.csv"), write_rows(lab.X_test, "test.csv")
    data = load_dataset(*paths)
    assert_array_equal(data.X, lab.X)
    assert data.test is None
    assert "no labels in “test.csv”" in data.notes[0]


def test_letters_run_together_are_one_value_each(write, load_mat, lab):
    letters = "".join(word[0] for word in lab.words)
    assert "".join(load_mat(X=lab.X, y=letters).y) == letters
    assert (
        "".join(import_files(write(letters + "\n")).table.columns[0].cells(slice(None))) == letters
    )


def test_idx_files_hold_images_and_labels(write, lab, random):
    images = random.integers(0, 256, (60, 8, 8), dtype=np.uint8)
    head = np.array([2051, 60, 8, 8], ">u4").tobytes(), np.array([2049, 60], ">u4").tobytes()
    data = load_dataset(
        write(gzip.compress(head[0] + images.tobytes()), "train-images-idx3-ubyte.gz"),
        write(head[1] + lab.y.astype(np.uint8).tobytes(), "train-labels-idx1-ubyte"),
    )
    assert_array_equal(data.X, images.reshape(60, 64))
    assert_array_equal(data.y, lab.y)


@pytest.mark.parametrize("repeats", [20, 50_000])
@pytest.mark.parametrize("rows", ["0.5,ant\n1.5,bee\n", "red,ant\ntan,bee\n"])
def test_the_header_of_a_second_file_joined_on_is_no_row(write, rows, repeats):
    data = load_dataset(write(("x,class\n" + rows * repeats) * 2))
    assert data.y.tolist() == ["ant", "bee"] * 2 * repeats
    assert data.features[0].categories in (None, ("red", "tan"))
